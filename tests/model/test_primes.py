from hypothesis import given
from hypothesis import strategies as st
from specimens import prime_below

from ecfast.exact.session import sage
from ecfast.model.field import PrimeField
from ecfast.model.primes import is_probable_prime, jacobi, square_root

# Strong pseudoprimes to base 2 and to the first twelve bases, strong Lucas ones, and squares.
LIARS = [2047, 3215031751, 318665857834031151167461, 5459, 5777, 10877, 1093**2, 3511**2]
primes = st.integers(4, 1 << 200).map(prime_below) | st.sampled_from([65537, 2**224 - 2**96 + 1])


def test_primality_agrees_with_sage():
    for n in [*range(-3, 20000), *LIARS, *range(2**127 - 300, 2**127 + 300)]:
        assert is_probable_prime(n) == sage().ZZ(n).is_prime(), n


@given(st.integers(), st.integers(0, 1 << 200))
def test_jacobi_symbol(a, half):
    assert jacobi(a, 2 * half + 1) == sage().kronecker(a, 2 * half + 1)


@given(st.integers(), primes)
def test_square_root(a, p):
    roots = sage().GF(p, proof=False)(a).sqrt(extend=False, all=True)
    assert square_root(a, p) == min(map(int, roots), default=None)


@given(st.sampled_from([(1, 1), (0, 1), (-1, 2)]), st.integers(11, 1 << 100).map(prime_below))
def test_quadratic_roots(coefficients, p):
    r, s = coefficients
    roots = sage().GF(p)["x"]([s, r, 1]).roots(multiplicities=False)
    assert PrimeField(p).quadratic_roots(r, s) == tuple(sorted(map(int, roots)))
