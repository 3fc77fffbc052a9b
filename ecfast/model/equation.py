"""What every form of curve equation provides."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import ClassVar, NamedTuple, Self

from ecfast.errors import InvalidValueError
from ecfast.model.field import FiniteField, Public, Value

Affine = tuple[Value, Value]


class Coordinates(NamedTuple):
    """A point in a curve's own form. At infinity, each coordinate that is infinite reads 0."""

    x: Value
    y: Value
    at_infinity: bool = False


INFINITY = Coordinates(0, 0, at_infinity=True)


@dataclass(frozen=True)
class Equation(ABC):
    """A non-singular curve, with an isomorphism of groups to a Weierstrass model."""

    field: FiniteField

    form: ClassVar[str]  # as std-curves names it
    singular_if: ClassVar[str]

    def __post_init__(self) -> None:
        for name, value in self.parameters.items():
            object.__setattr__(self, name, self.field.reduce(value))
        if self.field.p == 3:
            raise InvalidValueError("a curve needs a prime p above 3, or a binary field")
        if not self.field.reduce(self.discriminant):
            raise InvalidValueError(f"the curve is singular: {self.singular_if}")

    @classmethod
    def parameter_names(cls) -> list[str]:
        return [each.name for each in fields(cls)[1:]]

    @property
    def parameters(self) -> dict[str, Value]:
        return {name: getattr(self, name) for name in self.parameter_names()}

    @property
    @abstractmethod
    def discriminant(self) -> Value:
        """Zero exactly when the curve is singular."""

    @property
    @abstractmethod
    def model(self) -> "Model": ...

    @abstractmethod
    def y_squared_ratio(self, x: Value) -> tuple[Value, Value]:
        """y^2 as a numerator and a denominator, which are never both 0."""

    @abstractmethod
    def to_model(self, point: Coordinates) -> Affine | None: ...

    @abstractmethod
    def from_model(self, point: Affine | None) -> Coordinates: ...

    def root_of(self, numerator: Value, denominator: Value) -> Value | None:
        field = self.field
        return (
            field.sqrt(field.divide(numerator, denominator)) if field.reduce(denominator) else None
        )

    def lift(self, x: Value) -> Affine | None:
        """The affine point with this x and the smaller y, if there is one."""
        y = self.root_of(*self.y_squared_ratio(x))
        return None if y is None else (x, y)

    def other_y(self, x: Value, y: Value) -> Value:
        """The y of the other point with this x."""
        return self.field.reduce(-y)

    def y_bit(self, x: Value, y: Value) -> int:
        """What tells the two points with this x apart; 0 where they are one."""
        return self.field.parity(y)

    def negate(self, point: Coordinates) -> Coordinates:
        return point._replace(y=self.other_y(point.x, point.y))

    def contains(self, x: Value, y: Value) -> bool:
        numerator, denominator = self.y_squared_ratio(x)
        return not self.field.reduce(y * y * denominator - numerator)

    def checked(self, x: Public, y: Public, what: str) -> Coordinates:
        x, y = self.field.exact(x, "x"), self.field.exact(y, "y")
        if x is None or y is None:
            raise InvalidValueError(
                f"{what} is not on the curve: a coordinate is outside the range of the field"
            )
        if not self.contains(x, y):
            raise InvalidValueError(f"{what} is not on the curve {self}")
        return Coordinates(x, y)


@dataclass(frozen=True)
class Model(Equation):
    """A Weierstrass equation, with the affine group law that checks parameters on loading.

    None stands for the identity. The arithmetic is variable-time, for public values only.
    """

    a: Value
    b: Value

    form = "Weierstrass"

    @property
    def model(self) -> Self:
        return self

    @property
    @abstractmethod
    def a_invariants(self) -> tuple[Value, ...]: ...

    @property
    @abstractmethod
    def j_invariant(self) -> Value: ...

    @abstractmethod
    def twist(self) -> Self:
        """The quadratic twist."""

    def to_model(self, point: Coordinates) -> Affine | None:
        return None if point.at_infinity else (point.x, point.y)

    def from_model(self, point: Affine | None) -> Coordinates:
        return Coordinates(*point) if point else INFINITY

    def points(self) -> Iterator[Affine]:
        """One point of each pair P, -P, in the order of their x."""
        return filter(None, map(self.lift, self.field.elements()))

    def add(self, first: Affine | None, second: Affine | None) -> Affine | None:
        if first is None or second is None:
            return first or second
        x1, y1 = first
        x2, y2 = second
        field = self.field
        a1, a2, _, a4, _ = self.a_invariants
        if x1 != x2:
            slope = field.divide(y2 - y1, x2 - x1)
        elif y2 != self.other_y(x1, y1):
            slope = field.divide((3 * x1 + 2 * a2) * x1 + a4 - a1 * y1, 2 * y1 + a1 * x1)
        else:
            return None
        x3 = field.reduce((slope + a1) * slope - a2 - x1 - x2)
        return x3, self.other_y(x3, slope * (x3 - x1) + y1)

    def multiply(self, k: int, point: Affine | None) -> Affine | None:
        """k times the point, for k >= 0."""
        result = None
        for bit in bin(k)[2:]:
            result = self.add(result, result)
            if bit == "1":
                result = self.add(result, point)
        return result
