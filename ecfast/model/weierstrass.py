"""Short Weierstrass equations, with the affine group law that checks parameters on loading."""

from collections.abc import Iterator
from dataclasses import dataclass

from ecfast.model.equation import INFINITY, Affine, Coordinates, Equation
from ecfast.model.primes import least_non_square


@dataclass(frozen=True)
class Weierstrass(Equation):
    """y^2 = x^3 + ax + b, with a and b reduced. None stands for the identity.

    The arithmetic here is variable-time, for public values only.
    """

    a: int
    b: int

    form = "Weierstrass"
    singular_if = "4a^3 + 27b^2 = 0"

    @property
    def discriminant(self) -> int:
        return 4 * self.a**3 + 27 * self.b**2

    @property
    def model(self) -> "Weierstrass":
        return self

    @property
    def j_invariant(self) -> int:
        return self.field.divide(1728 * 4 * self.a**3, self.discriminant)

    def to_model(self, point: Coordinates) -> Affine | None:
        return None if point.at_infinity else (point.x, point.y)

    def from_model(self, point: Affine | None) -> Coordinates:
        return Coordinates(*point) if point else INFINITY

    def y_squared_ratio(self, x: int) -> tuple[int, int]:
        return (x * x + self.a) * x + self.b, 1

    def points(self) -> Iterator[Affine]:
        """One point of each pair P, -P, by ascending x."""
        return filter(None, map(self.lift, range(self.field.p)))

    def twist(self) -> "Weierstrass":
        """The quadratic twist."""
        d = least_non_square(self.field.p)
        return Weierstrass(self.field, self.a * d**2, self.b * d**3)

    def add(self, first: Affine | None, second: Affine | None) -> Affine | None:
        if first is None or second is None:
            return first or second
        p = self.field.p
        (x1, y1), (x2, y2) = first, second
        if x1 != x2:
            slope = (y2 - y1) * pow(x2 - x1, -1, p) % p
        elif (y1 + y2) % p:
            slope = (3 * x1 * x1 + self.a) * pow(2 * y1, -1, p) % p
        else:
            return None
        x3 = (slope * slope - x1 - x2) % p
        return x3, (slope * (x1 - x3) - y1) % p

    def multiply(self, k: int, point: Affine | None) -> Affine | None:
        """k times the point, for k >= 0."""
        result = None
        for bit in bin(k)[2:]:
            result = self.add(result, result)
            if bit == "1":
                result = self.add(result, point)
        return result

    def __str__(self) -> str:
        return "y^2 = " + self.field.polynomial((1, "x^3"), (self.a, "x"), (self.b, ""))
