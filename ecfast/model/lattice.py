"""The lattice of vectors that stand for the scalar 0.

A vector (k1, k2) stands for k1 + k2*lambda modulo n; in one dimension, (k,) stands for k.
"""

from dataclasses import dataclass
from fractions import Fraction
from itertools import product

Vector = tuple[int, ...]


@dataclass(frozen=True)
class Lattice:
    basis: tuple[Vector, ...]

    @property
    def dimension(self) -> int:
        return len(self.basis)

    @property
    def first_axis(self) -> tuple[Fraction, ...]:
        """The coefficients of (1, 0, ...) in the basis."""
        if self.dimension == 1:
            return (Fraction(1, self.basis[0][0]),)
        (a, b), (c, d) = self.basis
        return Fraction(d, a * d - b * c), Fraction(-b, a * d - b * c)

    def combine(self, coefficients: Vector) -> Vector:
        return tuple(_dot(coefficients, column) for column in zip(*self.basis, strict=True))

    def shortest(self) -> int:
        """The least maximum norm of a non-zero vector, for a Gauss-reduced basis.

        Such a vector is at most sqrt(2) times as long as the first of the basis, so its
        coefficients are at most 1 in size.
        """
        steps = product((-1, 0, 1), repeat=self.dimension)
        return min(max(map(abs, self.combine(step))) for step in steps if any(step))


def _dot(u: Vector, v: Vector) -> int:
    return sum(a * b for a, b in zip(u, v, strict=True))


def line_lattice(order: int) -> Lattice:
    """The multiples of the order: the lattice of a method with no endomorphism."""
    return Lattice(((order,),))


def plane_lattice(order: int, eigenvalue: int) -> Lattice:
    """The vectors with k1 + k2*eigenvalue = 0 modulo the order, by Gauss's reduction."""
    short: Vector = (order, 0)
    other: Vector = (-eigenvalue, 1)
    while True:
        quotient = round(Fraction(_dot(short, other), _dot(short, short)))
        other = tuple(b - quotient * a for a, b in zip(short, other, strict=True))
        if _dot(other, other) >= _dot(short, short):
            return Lattice((short, other))
        short, other = other, short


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
