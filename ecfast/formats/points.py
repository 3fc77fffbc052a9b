"""Points as bytes: SEC 1's layout in a curve's own coordinates, and RFC 8032's."""

from ecfast.errors import InvalidTypeError, InvalidValueError, require_choice
from ecfast.model.edwards import EdwardsForm
from ecfast.model.equation import Coordinates, Equation
from ecfast.model.primes import square_root

_ENCODINGS = ("sec1", "rfc8032")


def as_bytes(data: object, what: str) -> bytes:
    if not isinstance(data, bytes | bytearray | memoryview):
        raise InvalidTypeError(f"{what} must be bytes, not {type(data).__name__}")
    return bytes(data)


def encode_point(equation: Equation, point: Coordinates, compressed: bool, encoding: str) -> bytes:
    require_choice(encoding, _ENCODINGS, "the encoding")
    if encoding == "sec1" and point == equation.from_model(None):
        return b"\x00"
    if encoding == "rfc8032":
        _require_edwards(equation)
    if point.at_infinity:
        raise InvalidValueError("a point at infinity of an Edwards curve has no encoding")
    if encoding == "rfc8032":
        size = equation.field.bits // 8 + 1
        return (point.y | (point.x & 1) << (8 * size - 1)).to_bytes(size, "little")
    size = -(-equation.field.bits // 8)
    x, y = point.x.to_bytes(size, "big"), point.y.to_bytes(size, "big")
    return bytes([2 + point.y % 2]) + x if compressed else b"\x04" + x + y


def decode_point(equation: Equation, data: object, encoding: str) -> Coordinates:
    require_choice(encoding, _ENCODINGS, "the encoding")
    data = as_bytes(data, "an encoded point")
    if encoding == "rfc8032":
        return _decode_rfc8032(_require_edwards(equation), data)
    size = -(-equation.field.bits // 8)
    lengths = {b"\x00": 1, b"\x02": 1 + size, b"\x03": 1 + size, b"\x04": 1 + 2 * size}
    if (prefix := data[:1]) not in lengths:
        raise InvalidValueError(
            f"an encoded point starts with 00, 02, 03 or 04, not {prefix.hex() or 'nothing'}"
        )
    if len(data) != lengths[prefix]:
        raise InvalidValueError(
            f"a point that starts with {prefix.hex()} has {lengths[prefix]} bytes, not {len(data)}"
        )
    if prefix == b"\x00":
        return equation.from_model(None)
    x, y = int.from_bytes(data[1 : 1 + size], "big"), int.from_bytes(data[1 + size :], "big")
    if prefix != b"\x04":
        y = _root(equation, equation.y_squared(x), data[0] & 1, "x")
    return equation.checked(x, y, "the encoded point")


def _require_edwards(equation: Equation) -> EdwardsForm:
    if not isinstance(equation, EdwardsForm):
        raise InvalidValueError("the encoding rfc8032 applies to Edwards curves only")
    return equation


def _decode_rfc8032(equation: EdwardsForm, data: bytes) -> Coordinates:
    size = equation.field.bits // 8 + 1
    if len(data) != size:
        raise InvalidValueError(f"an encoded point has {size} bytes, not {len(data)}")
    sign, y = divmod(int.from_bytes(data, "little"), 1 << (8 * size - 1))
    return equation.checked(
        _root(equation, equation.x_squared(y), sign, "y"), y, "the encoded point"
    )


def _root(equation: Equation, square: int | None, parity: int, given: str) -> int:
    p = equation.field.p
    root = None if square is None else square_root(square, p)
    if root is None or (root == 0 and parity):
        raise InvalidValueError(
            f"the encoded point is not on the curve: no point has this {given} and sign"
        )
    return root if root % 2 == parity else p - root
