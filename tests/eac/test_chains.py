from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecfast import InvalidValueError, eac
from ecfast.exact.session import sage

chains = st.text("01", max_size=60)


def test_the_papers_example():
    assert eac.chi("00011") == eac.chi([0, 0, 0, 1, 1]) == eac.chi("11000") == 23
    assert eac.psi("00011") == (5, 18)


@given(chains, st.integers(), st.integers())
def test_chains_are_products_of_matrices(chain, a, b):
    matrix, vector = sage().matrix, sage().vector
    total = matrix([[1, 0], [0, 1]])
    for step in chain:
        total *= matrix(eac.S1 if step == "1" else eac.S0)
    assert matrix(eac.matrix(chain)) == total
    assert eac.psi(chain, (a, b)) == tuple(vector([a, b]) * total)
    assert eac.mu(chain) == tuple(total * vector([1, 1]))
    assert eac.chi(chain, (a, b)) == vector([a, b]) * total * vector([1, 1])


@given(chains)
def test_reversal_and_the_inverse_of_mu(chain):
    assert eac.chi(eac.reverse(chain)) == eac.chi(chain)
    assert eac.mu_inverse(eac.mu(chain)) == eac.mu_inverse(*eac.mu(chain)) == chain


@pytest.mark.parametrize("length", range(11))
def test_lemma_1_is_sharp(length):
    pairs = [sorted(eac.mu(chain)) for chain in product((0, 1), repeat=length)]
    assert tuple(map(max, zip(*pairs, strict=True))) == eac.mu_bound(length)
    assert eac.chi("0" * length) == eac.fibonacci(length + 4) == sage().pari.fibonacci(length + 4)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: eac.chi("0120"), "step 2"),
        (lambda: eac.chi([0, -1]), "step 1"),
        (lambda: eac.chi(5), "string or sequence"),
        (lambda: eac.chi("01", (1, 2, 3)), "pair"),
        (lambda: eac.mu_inverse(4, 6), "coprime"),
        (lambda: eac.mu_inverse(10**30, 1), "limit"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(InvalidValueError, match=cause):
        call()
