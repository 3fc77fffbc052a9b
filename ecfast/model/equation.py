"""What every form of curve equation provides."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from ecfast.errors import InvalidValueError
from ecfast.model.field import PrimeField
from ecfast.model.primes import square_root

if TYPE_CHECKING:
    from ecfast.model.weierstrass import Weierstrass

Affine = tuple[int, int]


class Coordinates(NamedTuple):
    """A point in a curve's own form. At infinity, each coordinate that is infinite reads 0."""

    x: int
    y: int
    at_infinity: bool = False


INFINITY = Coordinates(0, 0, at_infinity=True)


@dataclass(frozen=True)
class Equation(ABC):
    """A non-singular curve, with an isomorphism of groups to a short Weierstrass model."""

    field: PrimeField

    form: ClassVar[str]  # as std-curves names it
    singular_if: ClassVar[str]

    def __post_init__(self) -> None:
        p = self.field.p
        for name, value in self.parameters.items():
            object.__setattr__(self, name, value % p)
        if p == 3:
            raise InvalidValueError("a curve needs a prime p above 3")
        if self.discriminant % p == 0:
            raise InvalidValueError(f"the curve is singular: {self.singular_if} modulo p")

    @classmethod
    def parameter_names(cls) -> list[str]:
        return [each.name for each in fields(cls)[1:]]

    @property
    def parameters(self) -> dict[str, int]:
        return {name: getattr(self, name) for name in self.parameter_names()}

    @property
    @abstractmethod
    def discriminant(self) -> int:
        """A number that is 0 modulo p exactly when the curve is singular."""

    @property
    @abstractmethod
    def model(self) -> "Weierstrass": ...

    @abstractmethod
    def y_squared_ratio(self, x: int) -> tuple[int, int]:
        """y^2 as a numerator and a denominator, which are never both 0 modulo p."""

    @abstractmethod
    def to_model(self, point: Coordinates) -> Affine | None: ...

    @abstractmethod
    def from_model(self, point: Affine | None) -> Coordinates: ...

    def y_squared(self, x: int) -> int | None:
        """None if y is infinite at this x."""
        numerator, denominator = self.y_squared_ratio(x)
        return self.field.divide(numerator, denominator) if denominator % self.field.p else None

    def negate(self, point: Coordinates) -> Coordinates:
        return point._replace(y=-point.y % self.field.p)

    def lift(self, x: int) -> Affine | None:
        """The affine point with this x and the smaller y, if there is one."""
        square = self.y_squared(x)
        y = None if square is None else square_root(square, self.field.p)
        return None if y is None else (x, y)

    def checked(self, x: int, y: int, what: str) -> Coordinates:
        if not (0 <= x < self.field.p and 0 <= y < self.field.p):
            raise InvalidValueError(
                f"{what} is not on the curve: a coordinate is outside the range 0 to p - 1"
            )
        numerator, denominator = self.y_squared_ratio(x)
        if (y * y * denominator - numerator) % self.field.p:
            raise InvalidValueError(f"{what} is not on the curve {self}")
        return Coordinates(x, y)
