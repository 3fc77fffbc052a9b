"""The lattice of vectors that stand for the scalar 0.

A vector (k1, k2) stands for k1 + k2*lambda modulo n; in one dimension, (k,) stands for k.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import product
from math import isqrt

Vector = tuple[int, ...]


@dataclass(frozen=True)
class Lattice:
    basis: tuple[Vector, ...]

    @property
    def dimension(self) -> int:
        return len(self.basis)

    @cached_property
    def first_axis(self) -> tuple[Fraction, ...]:
        """The coefficients of (1, 0, ...) in the basis, by Cramer's rule."""
        minors = _signed_minors(self.basis)
        determinant = _dot(minors, tuple(vector[0] for vector in self.basis))
        return tuple(Fraction(minor, determinant) for minor in minors)

    def combine(self, coefficients: Vector) -> Vector:
        return tuple(_dot(coefficients, column) for column in zip(*self.basis, strict=True))

    def shortest(self) -> int:
        """The least maximum norm of a non-zero vector, for a Gauss-reduced basis.

        Such a vector is at most sqrt(2) times as long as the first of the basis, so its
        coefficients are at most 1 in size. In four dimensions this is a lower bound: no vector
        is shorter than the first over sqrt(2), and its largest part is at least half its length.
        """
        if self.dimension == 4:
            return isqrt(_dot(self.basis[0], self.basis[0]) // 8)
        steps = product((-1, 0, 1), repeat=self.dimension)
        return min(max(map(abs, self.combine(step))) for step in steps if any(step))


def _dot(u: Vector, v: Vector) -> int:
    return sum(a * b for a, b in zip(u, v, strict=True))


def _signed_minors(rows: tuple[Vector, ...]) -> Vector:
    """The cofactors of the first column."""

    def determinant(minor: tuple[Vector, ...]) -> int:
        return _dot(_signed_minors(minor), tuple(row[0] for row in minor)) if minor else 1

    rest = [row[1:] for row in rows]
    return tuple((-1) ** i * determinant((*rest[:i], *rest[i + 1 :])) for i in range(len(rows)))


def _reduced(short: Vector, other: Vector, units: Callable[[Vector], list[Vector]]) -> Lattice:
    """Gauss's reduction, over the integers or the Gaussian integers.

    `units` gives a vector's multiples by a basis of that ring, which are orthogonal.
    """
    while True:
        for step in units(short):
            quotient = round(Fraction(_dot(step, other), _dot(step, step)))
            other = tuple(b - quotient * a for a, b in zip(step, other, strict=True))
        if _dot(other, other) >= _dot(short, short):
            return Lattice((*units(short), *units(other)))
        short, other = other, short


def line_lattice(order: int) -> Lattice:
    """The multiples of the order: the lattice of a method with no endomorphism."""
    return Lattice(((order,),))


def plane_lattice(order: int, eigenvalue: int) -> Lattice:
    """The vectors with k1 + k2*eigenvalue = 0 modulo the order, by Gauss's reduction."""
    return _reduced((order, 0), (-eigenvalue, 1), lambda vector: [vector])


def gaussian_lattice(plane: Lattice, eigenvalue: int) -> Lattice:
    """Four dimensions, from the plane lattice of a psi with psi^2 = -1 and a second eigenvalue.

    psi acts as i, so this is a plane over the Gaussian integers (Longa and Sica).
    """
    return _reduced(
        (*plane.basis[0], 0, 0), (-eigenvalue, 0, 1, 0), lambda v: [v, (-v[1], v[0], -v[3], v[2])]
    )


def euclid_lattice(order: int, eigenvalue: int) -> Lattice:
    """The basis of Dosso, Herbaut, Meloni and Veron's Algorithm 4, for j = 0.

    Euclid's algorithm stops at the first remainder u that is at most sqrt(order), with
    u + b*eigenvalue = 0. The second vector is the first times a sixth root of unity.
    """
    previous, remainder, previous_b, b = order, eigenvalue, 0, -1
    while remainder**2 > order:
        quotient = previous // remainder
        previous, remainder = remainder, previous - quotient * remainder
        previous_b, b = b, previous_b - quotient * b
    return Lattice(((remainder, b), (remainder - b, remainder)))
