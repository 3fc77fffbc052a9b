"""Finds a short relation between a point's images that holds just where the order kills it.

On the subgroup, each vector of a decomposition's lattice gives a map alpha = a + b phi + ... with
alpha(P) = 0. Let each endomorphism's polynomial hold on all of the curve's points, and let the two
commute there. Then alpha divides its norm N in the ring that they generate, so alpha(P) = 0 gives
N P = 0. If the order n is all that N shares with the number of points, that is n P = 0.
"""

from itertools import product
from math import gcd, isqrt

from ecfast.model.curve import Description
from ecfast.model.endomorphism import Endomorphism
from ecfast.model.endomorphism.maps import BinaryFrobenius, Frobenius
from ecfast.model.lattice import Vector, determinant

# The vectors that are tried have coefficients up to this size in the reduced basis.
_REACH = 2

Matrix = list[list[int]]


def membership_relation(curve: Description) -> Vector:
    """Give the shortest sound relation that is found, or else the order alone."""
    group = curve.group
    phi = curve.endomorphism
    for dimension in (4, 2):
        decomposition = curve.decomposition(dimension)
        if phi is None or decomposition is None:
            continue
        maps = [phi, phi.second] if dimension == 4 and phi.second else [phi]
        if not (all(map(_holds_everywhere, maps)) and _commute(maps)):
            continue
        small = product(range(-_REACH, _REACH + 1), repeat=dimension)
        vectors = sorted(map(decomposition.lattice.combine, small), key=lambda v: max(map(abs, v)))
        for vector in vectors:
            if gcd(_norm(vector, maps), group.curve_order) == group.order and any(vector):
                return vector
    return (group.order,)


def exceptional_order(curve: Description, dimension: int) -> int:
    """Give a multiple of the order of every point on which the formulas of the maps may fail.

    Those are the points of an isogeny's kernel, and on an Edwards curve the points that some map
    takes to one of order 1, 2 or 4, where the way to its Weierstrass model has no formula.
    """
    phi = curve.endomorphism
    if phi is None or dimension == 1:
        return 1
    return 4 * phi.degree * (phi.second.degree if dimension == 4 and phi.second else 1)


def _frobenius_power(phi: Endomorphism) -> int:
    """Give the e for which its Frobenius maps together raise to the power p^e."""
    power = 0
    for each in phi.composition.maps:
        if isinstance(each, BinaryFrobenius):
            power += each.power
        elif isinstance(each, Frobenius):
            power += 1
    return power


def _holds_everywhere(phi: Endomorphism) -> bool:
    """Tell whether phi^2 + r phi + s is proved to be 0 on all points, as it is on the subgroup.

    An endomorphism other than 0 kills no more points than its degree, and the square root of the
    degree obeys the triangle inequality. So it is 0 if the subgroup is larger than that bound. If
    phi^2 holds the Frobenius map of the whole field, that map fixes every point and is left out.
    """
    field = phi.curve.field
    power = _frobenius_power(phi)
    degree = phi.degree
    if not (phi.r == 0 and 2 * power == field.degree):
        degree *= field.p**power
    return phi.order > (degree + abs(phi.r) * (isqrt(degree) + 1) + abs(phi.s)) ** 2


def _commute(maps: list[Endomorphism]) -> bool:
    """Tell whether two maps are proved to commute on all points.

    In either order they are one Frobenius map and then an isogeny of degree d, the product of
    theirs. The difference of those isogenies has degree at most 4d, and kills a whole subgroup.
    """
    return len(maps) == 1 or maps[0].order > 4 * maps[0].degree * maps[1].degree


def _norm(vector: Vector, maps: list[Endomorphism]) -> int:
    """Give the determinant of multiplying by the vector's map, on the basis of the images."""
    basis: list[Matrix] = [[[1]]]
    for phi in maps:
        factors = [[1, 0], [0, 1]], [[0, -phi.s], [1, -phi.r]]
        basis = [_kronecker(factor, each) for factor in factors for each in basis]
    size = range(len(vector))
    terms = list(zip(vector, basis, strict=True))
    return determinant([tuple(sum(a * m[i][j] for a, m in terms) for j in size) for i in size])


def _kronecker(first: Matrix, second: Matrix) -> Matrix:
    return [[a * b for a in row for b in other] for row in first for other in second]
