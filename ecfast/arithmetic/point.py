"""Points, and what they need of their curve."""

from typing import Any, Protocol, Self

from ecfast._ext.point import CurveCore, PointCore
from ecfast.arithmetic.multiplier import Multiplier
from ecfast.errors import InvalidTypeError, InvalidValueError, as_integer
from ecfast.exact.curves import sage_point
from ecfast.formats.points import encode_point
from ecfast.model.curve import Description
from ecfast.model.equation import Affine, Coordinates
from ecfast.model.field import Public, Value
from ecfast.model.limits import ceil_div
from ecfast.report.table import Table


class Defaults(Protocol):
    """The kernels that a curve's points use where none is named."""

    def multiplier(self, method: str | None = None) -> Multiplier: ...

    def multiply(self, k: int, point: "Point") -> "Point": ...

    def add(self, first: "Point", second: "Point") -> "Point": ...

    def is_member(self, point: "Point") -> bool: ...


class PointSet(CurveCore):
    """The points of a curve. `Curve` adds the kernels, which are made of these points."""

    defaults: Defaults

    def __init__(self, description: Description) -> None:
        self._description = description
        self._identity = self.from_model(None, True)
        self._generator = Point.at(self, description.generator, True)

    @property
    def description(self) -> Description:
        """The checked constants of the curve, which the lower layers work with."""
        return self._description

    @property
    def name(self) -> str:
        return self._description.labels.name

    @property
    def order(self) -> int:
        """The generator's order."""
        return self._description.group.order

    @property
    def cofactor(self) -> int:
        return self._description.group.cofactor

    @property
    def generator(self) -> "Point":
        return self._generator

    @property
    def identity(self) -> "Point":
        return self._identity

    @property
    def scalar_size(self) -> int:
        """The length of a scalar that is given as big-endian bytes."""
        return ceil_div(self.order.bit_length(), 8)

    def from_model(self, point: Affine | None, membership: bool | None = None) -> "Point":
        """Make a point of one of the Weierstrass model, which is not checked."""
        return Point.at(self, self._description.equation.from_model(point), membership)

    def require_own(self, point: object) -> None:
        """Refuse anything but a point of this curve, or of an equal one."""
        if not isinstance(point, Point):
            raise InvalidTypeError(f"expected a point of {self.name}, not {type(point).__name__}")
        if point.curve is not self and point.curve != self:
            raise InvalidValueError(
                f"the point belongs to a different curve: {point.curve!r}, not {self!r}"
            )


class Point(PointCore):
    """An immutable point in its curve's own coordinates. Make one with `Curve.point`."""

    __slots__ = ()
    # Makes a NumPy integer defer to __rmul__.
    __array_ufunc__ = None

    def __init__(self, *arguments: object) -> None:
        raise InvalidValueError("make a point with curve.point(x, y) or curve.from_bytes(data)")

    @classmethod
    def at(cls, curve: PointSet, point: Coordinates, membership: bool | None = None) -> Self:
        """Make a point of coordinates that are known to be on the curve. Nothing is checked."""
        field = curve.description.equation.field
        size = 8 * field.words
        packed = field.pack(point.x) | (field.pack(point.y) << (8 * size))
        words = packed.to_bytes(2 * size, "little")
        return cls.from_words(curve, words, point.at_infinity, curve.cofactor == 1 or membership)

    @property
    def _coordinates(self) -> Coordinates:
        return Coordinates(self._value(0), self._value(1), self.at_infinity)

    @property
    def on_model(self) -> Affine | None:
        """Its coordinates on the curve's Weierstrass model, or None for the identity."""
        return self.curve.description.equation.to_model(self._coordinates)

    def _value(self, axis: int) -> Value:
        size = len(self.words) // 2
        packed = int.from_bytes(self.words[axis * size : (axis + 1) * size], "little")
        return self.curve.description.equation.field.unpack(packed)

    def _coordinate(self, axis: int) -> Public:
        if self.at_infinity:
            what = "the identity" if self.is_identity else "a point at infinity"
            raise InvalidValueError(f"{what} is not affine, so it has no {'xy'[axis]} coordinate")
        return self.curve.description.equation.field.public(self._value(axis))

    @property
    def x(self) -> Public:
        return self._coordinate(0)

    @property
    def y(self) -> Public:
        return self._coordinate(1)

    @property
    def is_affine(self) -> bool:
        return not self.at_infinity

    @property
    def is_identity(self) -> bool:
        return self == self.curve.identity

    @property
    def in_subgroup(self) -> bool:
        """Whether this is a multiple of the generator. Found once, and then remembered."""
        if self.membership is None:
            self._remember_membership(self.curve.defaults.is_member(self))
        return bool(self.membership)

    def to_bytes(self, compressed: bool = False, encoding: str = "sec1") -> bytes:
        return encode_point(
            self.curve.description.equation, self._coordinates, compressed, encoding
        )

    def to_sage(self) -> Any:
        """The point on the curve's Weierstrass model."""
        return sage_point(self.curve.description.equation.model, self.on_model)

    def _times(self, k: Any) -> "Point":
        return self.curve.defaults.multiply(as_integer(k, "a scalar"), self)

    def __add__(self, other: "Point") -> "Point":
        return self.curve.defaults.add(self, other) if isinstance(other, Point) else NotImplemented

    def __sub__(self, other: "Point") -> "Point":
        return self + -other if isinstance(other, Point) else NotImplemented

    def __neg__(self) -> "Point":
        negated = self.curve.description.equation.negate(self._coordinates)
        return self.at(self.curve, negated, self.membership)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Point):
            return NotImplemented
        same = self.words == other.words and self.at_infinity == other.at_infinity
        return same and self.curve == other.curve

    def __hash__(self) -> int:
        return hash((self.words, self.at_infinity))

    def __reduce__(self) -> tuple[Any, ...]:
        x, y = map(self.curve.description.equation.field.public, self._coordinates[:2])
        return _restore, (self.curve, x, y, self.at_infinity)

    @property
    def _shown(self) -> list[str]:
        show = self.curve.description.equation.field.show
        return [
            "infinity" if self.at_infinity and not number else show(number)
            for number in self._coordinates[:2]
        ]

    def _repr_html_(self) -> str:
        shown = (
            {"": "the identity"} if self.is_identity else dict(zip("xy", self._shown, strict=True))
        )
        rows = ({"axis": axis, "value": value} for axis, value in shown.items())
        return Table({"axis": "", "value": f"Point on {self.curve.name}"}, rows).to_html()

    def __repr__(self) -> str:
        if self.is_identity:
            return f"<identity of {self.curve.name}>"
        return f"<({', '.join(self._shown)}) on {self.curve.name}>"


def _restore(curve: PointSet, x: Public, y: Public, at_infinity: bool) -> Point:
    equation = curve.description.equation
    if not at_infinity:
        return Point.at(curve, equation.checked(x, y, "the point"))
    field = equation.field
    return Point.at(curve, Coordinates(field.element(x, "x"), field.element(y, "y"), True))
