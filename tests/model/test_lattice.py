from itertools import product

import pytest

import ecfast
from ecfast.exact.session import sage
from ecfast.model.field import PrimeField
from ecfast.model.lattice import plane_lattice

GLV = [name for name in ecfast.curves() if ecfast.curve(name).endomorphism]


@pytest.mark.parametrize("name", GLV)
def test_basis_is_as_short_as_paris(name):
    phi = ecfast.curve(name).endomorphism
    columns = sage().pari.matrix(2, 2, [phi.order, -phi.lambda_, 0, 1])
    reduced = columns * columns.qflll()
    (a, b), (c, d) = phi.lattice.basis
    assert abs(a * d - b * c) == phi.order
    assert (a + b * phi.lambda_) % phi.order == (c + d * phi.lambda_) % phi.order == 0
    assert a * a + b * b <= min(int(reduced[i].norml2()) for i in range(2))


@pytest.mark.parametrize(("r", "s"), [(1, 1), (0, 1), (-1, 2)])
def test_shortest_vector_by_enumeration(r, s):
    for n in map(int, sage().prime_range(11, 400)):
        for root in PrimeField(n).quadratic_roots(r, s):
            vectors = product(range(-21, 22), repeat=2)
            least = min(
                max(abs(x), abs(y)) for x, y in vectors if (x or y) and (x + y * root) % n == 0
            )
            assert plane_lattice(n, root).shortest() == least
            assert least >= ecfast.eac.shortest_relation(n, r, s)
