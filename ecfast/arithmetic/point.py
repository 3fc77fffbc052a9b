"""Points."""

from typing import TYPE_CHECKING, Any, Self

from ecfast._ext.point import PointCore
from ecfast.errors import InvalidValueError, as_integer
from ecfast.exact.curves import sage_point
from ecfast.formats.points import encode_point
from ecfast.model.equation import Affine, Coordinates
from ecfast.model.field import Public, Value
from ecfast.report.table import Table

if TYPE_CHECKING:
    from ecfast.arithmetic.curve import Curve


class Point(PointCore):
    """An immutable point in its curve's own coordinates. Make one with `Curve.point`."""

    __slots__ = ()
    # Makes a NumPy integer defer to __rmul__.
    __array_ufunc__ = None

    if TYPE_CHECKING:

        @property
        def curve(self) -> Curve: ...

    def __init__(self, *arguments: object) -> None:
        raise InvalidValueError("make a point with curve.point(x, y) or curve.from_bytes(data)")

    @classmethod
    def _at(cls, curve: "Curve", point: Coordinates, membership: bool | None = None) -> Self:
        """For coordinates that are known to be on the curve."""
        field = curve.description.equation.field
        size = 8 * field.words
        words = (field.pack(point.x) | field.pack(point.y) << 8 * size).to_bytes(2 * size, "little")
        return cls._make(curve, words, point.at_infinity, curve.cofactor == 1 or membership)

    @property
    def _coordinates(self) -> Coordinates:
        return Coordinates(self._value(0), self._value(1), self._at_infinity)

    @property
    def on_model(self) -> Affine | None:
        return self.curve.description.equation.to_model(self._coordinates)

    def _value(self, axis: int) -> Value:
        size = len(self._words) // 2
        packed = int.from_bytes(self._words[axis * size : (axis + 1) * size], "little")
        return self.curve.description.equation.field.unpack(packed)

    def _coordinate(self, axis: int) -> Public:
        if self._at_infinity:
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
        return not self._at_infinity

    @property
    def is_identity(self) -> bool:
        return self == self.curve.identity

    @property
    def in_subgroup(self) -> bool:
        """Whether this is a multiple of the generator. Found once, and then remembered."""
        if self._membership is None:
            self._membership = self.curve._test_membership(self)
        return self._membership

    def to_bytes(self, compressed: bool = False, encoding: str = "sec1") -> bytes:
        return encode_point(
            self.curve.description.equation, self._coordinates, compressed, encoding
        )

    def to_sage(self) -> Any:
        """The point on the curve's Weierstrass model."""
        return sage_point(self.curve.description.equation.model, self.on_model)

    def _times(self, k: Any) -> "Point":
        return self.curve._multiply(as_integer(k, "a scalar"), self)

    def __add__(self, other: "Point") -> "Point":
        return self.curve._add(self, other) if isinstance(other, Point) else NotImplemented

    def __sub__(self, other: "Point") -> "Point":
        return self + -other if isinstance(other, Point) else NotImplemented

    def __neg__(self) -> "Point":
        negated = self.curve.description.equation.negate(self._coordinates)
        return self._at(self.curve, negated, self._membership)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Point):
            return NotImplemented
        same = self._words == other._words and self._at_infinity == other._at_infinity
        return same and self.curve == other.curve

    def __hash__(self) -> int:
        return hash((self._words, self._at_infinity))

    def __reduce__(self) -> tuple[Any, ...]:
        x, y = map(self.curve.description.equation.field.public, self._coordinates[:2])
        return _restore, (self.curve, x, y, self._at_infinity)

    @property
    def _shown(self) -> list[str]:
        show = self.curve.description.equation.field.show
        return [
            "infinity" if self._at_infinity and not number else show(number)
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


def _restore(curve: "Curve", x: Public, y: Public, at_infinity: bool) -> Point:
    if not at_infinity:
        return curve.point(x, y)
    field = curve.description.equation.field
    return Point._at(curve, Coordinates(field.element(x, "x"), field.element(y, "y"), True))
