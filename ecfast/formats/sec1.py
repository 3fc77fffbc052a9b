"""SEC 1's domain parameters, as DER or PEM. A named curve is read as its OID."""

import base64
import binascii
import re
import textwrap
from typing import Any

from ecfast.errors import InvalidValueError
from ecfast.formats.numbers import parse_number
from ecfast.formats.points import decode_point, encode_point
from ecfast.model.binary import BinaryField
from ecfast.model.curve import Claims, Description
from ecfast.model.equation import Coordinates
from ecfast.model.field import FiniteField
from ecfast.model.forms import make_equation, make_field
from ecfast.model.weierstrass import Weierstrass

_BEGIN, _END = (f"-----{word} EC PARAMETERS-----" for word in ("BEGIN", "END"))
# Parameters at the limit on fields take under 2 KiB.
_DER_BYTES = 1 << 14


def is_der(data: bytes) -> bool:
    """An OID, or a sequence that starts with its version. The digit 0 is a sequence's tag too."""
    return bool(re.match(rb"\x06|\x30(?:[\x00-\x80]|\x81.|\x82..)\x02\x01", data, re.DOTALL))


def der_of_pem(text: str) -> bytes:
    if not (begin := re.search(_BEGIN, text, re.IGNORECASE)):
        raise InvalidValueError(
            "it is PEM with no EC PARAMETERS block; openssl ec -param_out gives those of a key"
        )
    body, dashes, rest = text[begin.end() :].partition("-----")
    if not dashes:
        raise InvalidValueError("the EC PARAMETERS block has no END line")
    if re.search(_BEGIN, rest, re.IGNORECASE):
        raise InvalidValueError("it holds several EC PARAMETERS blocks; keep one in each file")
    try:
        return base64.b64decode("".join(body.split()), validate=True)
    except (binascii.Error, ValueError) as error:
        raise InvalidValueError(f"the EC PARAMETERS block is not base64: {error}") from None


def _decode(data: Any, kind: Any) -> Any:
    from pyasn1.codec.ber.decoder import decode
    from pyasn1.error import PyAsn1Error

    try:
        value, rest = decode(bytes(data), kind)
    # pyasn1 lets other errors through on some malformed lengths.
    except (PyAsn1Error, TypeError, IndexError, OverflowError, RecursionError, MemoryError):
        raise InvalidValueError("the DER is cut short, or is not SEC 1's EC parameters") from None
    if rest.strip():
        raise InvalidValueError(f"{len(rest)} bytes follow the DER of the EC parameters")
    return value


def read_der(data: bytes) -> Claims | str:
    from pyasn1_modules import rfc3279 as schema

    if len(data) > _DER_BYTES:
        raise InvalidValueError(f"the DER is past the limit of {_DER_BYTES} bytes")
    choice = _decode(data, schema.EcpkParameters())
    if not choice.isValue or choice.getName() == "implicitlyCA":
        raise InvalidValueError("the parameters are implicit, so they name no curve")
    if choice.getName() == "namedCurve":
        return ".".join(str(parse_number(part, "the OID")) for part in choice["namedCurve"])
    given = choice["ecParameters"]
    return explicit_claims(
        _field(given["fieldID"], schema),
        *(int.from_bytes(bytes(given["curve"][name])) for name in "ab"),
        base=bytes(given["base"]),
        order=parse_number(int(given["order"]), "the order"),
        cofactor=parse_number(int(given["cofactor"]), "the cofactor")
        if given["cofactor"].isValue
        else None,
    )


def explicit_claims(
    field: FiniteField, *coefficients: int, base: bytes, order: int, cofactor: int | None
) -> Claims:
    equation = make_equation(Weierstrass, field, dict(zip("ab", coefficients, strict=True)))
    hybrid = base[:1] in (b"\x06", b"\x07")
    try:
        x, y, is_identity = decode_point(equation, b"\x04" + base[1:] if hybrid else base, "sec1")
    except InvalidValueError as error:
        raise InvalidValueError(f"the generator is wrong: {error}") from None
    if is_identity:
        raise InvalidValueError("the generator is the identity")
    return Claims(equation, order, cofactor or None, (field.public(x), field.public(y)))


def _field(identifier: Any, schema: Any) -> FiniteField:
    if identifier["fieldType"] == schema.prime_field:
        return make_field(int(_decode(identifier["parameters"], schema.Prime_p())))
    if identifier["fieldType"] != schema.characteristic_two_field:
        raise InvalidValueError("the field's type is neither prime nor characteristic two")
    field = _decode(identifier["parameters"], schema.Characteristic_two())
    if field["basis"] == schema.tpBasis:
        middle = [_decode(field["parameters"], schema.Trinomial())]
    elif field["basis"] == schema.ppBasis:
        middle = list(_decode(field["parameters"], schema.Pentanomial()).values())
    else:
        raise InvalidValueError("the field's basis is no polynomial: normal bases are unsupported")
    return make_field(2, {parse_number(int(k), "a power"): 1 for k in (field["m"], *middle, 0)})


def write_der(curve: Description) -> bytes:
    """Explicit parameters of the short Weierstrass model."""
    from pyasn1.codec.der.encoder import encode
    from pyasn1_modules import rfc3279 as schema

    group, field, given = curve.group, curve.equation.field, schema.ECParameters()
    if field.degree == 1:
        kind, inner = schema.prime_field, schema.Prime_p(field.p)
    elif isinstance(field, BinaryField) and len(field.tail) in (2, 4):
        kind, inner = schema.characteristic_two_field, schema.Characteristic_two()
        basis, powers = schema.tpBasis, schema.Trinomial(field.tail[1])
        if len(field.tail) == 4:
            basis, powers = schema.ppBasis, schema.Pentanomial()
            powers["k1"], powers["k2"], powers["k3"] = field.tail[1:]
        inner["m"], inner["basis"], inner["parameters"] = field.degree, basis, encode(powers)
    else:
        raise InvalidValueError(
            "SEC 1 has only prime fields, and binary ones modulo a trinomial or pentanomial"
        )
    given["version"], given["order"], given["cofactor"] = 1, group.order, group.cofactor
    given["fieldID"]["fieldType"], given["fieldID"]["parameters"] = kind, encode(inner)
    for name, value in group.equation.parameters.items():
        given["curve"][name] = field.number(value).to_bytes(-(-field.bits // 8))
    given["base"] = encode_point(group.equation, Coordinates(*group.generator), False, "sec1")
    return bytes(encode(given))


def write_pem(curve: Description) -> str:
    lines = textwrap.wrap(base64.b64encode(write_der(curve)).decode(), 64)
    return "\n".join([_BEGIN, *lines, _END, ""])
