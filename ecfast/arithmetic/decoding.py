"""Reads a curve's points natively, and words the refusals."""

from collections.abc import Callable
from functools import cached_property

from ecfast._ext import decoder
from ecfast._ext.lifting import BinarySlopes, Lifting, SquareRoots
from ecfast._ext.table import Table
from ecfast.arithmetic.point import Point, PointSet
from ecfast.errors import InvalidValueError
from ecfast.formats import points as encodings
from ecfast.formulas.decoding import ratio_coefficients
from ecfast.model.binary import CharacteristicTwo
from ecfast.model.edwards import EdwardsForm
from ecfast.model.field import Public, Value
from ecfast.model.powers import root_chain, root_of_unity
from ecfast.native import blocks


class PointReader:
    """Makes points of coordinates and of bytes, over a table with the curve's own formulas."""

    def __init__(self, curve: PointSet, table: Table) -> None:
        self._curve = curve
        self._equation = curve.description.equation
        self._field = self._equation.field
        self._table = table
        self._membership = curve.cofactor == 1 or None
        self._compressed_size = 1 + curve.numbering.size
        self.native = decoder.Decoder(table, curve.numbering)

    def point(self, x: Public, y: Public) -> Point:
        words = self.native.at(x, y)
        if isinstance(words, bytes):
            return Point.from_words(self._curve, words, False, self._membership)
        return Point.at(self._curve, self._equation.checked(x, y, "the point"))

    def lift_x(self, x: Public) -> list[Point]:
        """List the affine points with this x, by the numbers of their y."""
        words = self.native.lift(self._y_from_x, x)
        if words == decoder.UNUSUAL:
            value = self._field.exact(x, "x")
            if value is None:
                raise InvalidValueError("x is outside the range of the field")
            words = self.native.lift(self._y_from_x, self._field.public(value))
        if not isinstance(words, bytes):
            return []
        both = dict.fromkeys((words, self.native.with_other_y(words)))
        return [Point.from_words(self._curve, each, False, self._membership) for each in both]

    def from_bytes(self, data: bytes, encoding: str) -> Point:
        words: bytes | int = decoder.UNUSUAL
        if type(data) is bytes and type(encoding) is str:
            if encoding == "sec1" and len(data) == self._compressed_size:
                words = self.native.compressed(self._y_from_x, data)
            elif encoding == "sec1":
                words = self.native.uncompressed(data)
            elif encoding == "rfc8032" and self._curve.is_edwards:
                words = self.native.rfc8032(self._x_from_y, data, self._curve.rfc8032_size)
        if type(words) is bytes:
            return Point.from_words(self._curve, words, False, self._membership)
        if words == decoder.UNUSUAL:
            data = encodings.checked_layout(self._equation, data, encoding)
            if encoding == "rfc8032":
                return self.from_bytes(data, "rfc8032")
            is_identity = data == encodings.IDENTITY
            return self._curve.identity if is_identity else self.from_bytes(data, "sec1")
        if words == decoder.OUT_OF_RANGE:
            raise encodings.out_of_range()
        if words == decoder.OFF_CURVE:
            raise encodings.off_curve(self._equation)
        raise encodings.no_point("x" if encoding == "sec1" else "y")

    @cached_property
    def _y_from_x(self) -> Lifting:
        if isinstance(self._field, CharacteristicTwo):
            return self._binary_slopes(self._field)
        return self._square_roots(self._equation.y_squared_ratio)

    @cached_property
    def _x_from_y(self) -> Lifting:
        assert isinstance(self._equation, EdwardsForm)
        return self._square_roots(self._equation.x_squared_ratio)

    def _element(self, value: Value) -> bytes:
        return blocks.load(self._table, self._field.pack(self._field.reduce(value)))

    def _square_roots(self, ratio: Callable[[Value], tuple[Value, Value]]) -> Lifting:
        field = self._field
        numerator, denominator = map(list, ratio_coefficients(field, ratio))
        if not any(denominator[1:]):
            numerator = [field.divide(each, denominator[0]) for each in numerator]
            denominator = []

        def polynomial(coefficients: list[Value]) -> bytes:
            while coefficients and not coefficients[-1]:
                coefficients.pop()
            return b"".join(map(self._element, reversed(coefficients)))

        twos, chain = root_chain(field)
        polynomials = polynomial(numerator), polynomial(denominator)
        unity = self._element(root_of_unity(field))
        return SquareRoots(self._table, self._curve.numbering, *polynomials, chain, twos, unity)

    def _binary_slopes(self, field: CharacteristicTwo) -> Lifting:
        """Bring the images z^2 + z of the basis to echelon form, each with its z beside it."""
        size = 8 * field.words
        pivots: dict[int, tuple[int, int]] = {}
        for power in range(field.degree):
            z = field.at(1 << power)
            image, preimage = field.pack(z * z + z), field.pack(z)
            while image.bit_length() - 1 in pivots:
                other_image, other_preimage = pivots[image.bit_length() - 1]
                image ^= other_image
                preimage ^= other_preimage
            if image:
                pivots[image.bit_length() - 1] = image, preimage
        rows = (each for bit in range(8 * size) for each in pivots.get(bit, (0, 0)))
        a, b = self._equation.parameters.values()
        return BinarySlopes(
            self._table,
            self._curve.numbering,
            self._element(a),
            self._element(b),
            field.pack(field.sqrt(b)).to_bytes(size, "little"),
            b"".join(each.to_bytes(size, "little") for each in rows),
        )
