"""Numbers as people type them: 23, -0x05, 00:ff:a3, FFFF FF5B, 2^255 - 19, 3*2**64 + 1."""

import re
from typing import Any

from ecfast.errors import InvalidValueError, as_integer, excerpt
from ecfast.model import limits

_ATOM = r"\s*(0x[0-9a-f]+|[0-9]+)\s*"
_FACTOR = re.compile(rf"{_ATOM}(?:\^{_ATOM})?")
_MONOMIAL = re.compile(r"(?:(0x[0-9a-f]+|[0-9]+)\s*\*?\s*)?x(?:\s*\^\s*([0-9]+))?")
_GROUPED_HEX = re.compile(r"(-?)(0x\s*)?([0-9a-f]++(?:[\s:]++[0-9a-f]++)++):?")
# Room for a number at the limit, written in decimal, several times over.
_MAX_CHARACTERS = limits.NUMBER_BITS


def parse_number(value: Any, what: str) -> int:
    """An integer of any type, grouped hex, or a sum of products of powers in decimal or 0x hex."""
    if isinstance(value, bool):
        raise InvalidValueError(f"{what} must be a number, not {value}")
    if not isinstance(value, str):
        return _within_limit(as_integer(value, what), what)
    if len(value) > _MAX_CHARACTERS:
        raise _too_large(what)
    if match := _GROUPED_HEX.fullmatch(value.strip().lower()):
        sign, prefix, digits = match.groups()
        if not prefix and "".join(digits.split()).isdecimal():
            raise _ambiguous(value, what)
        return _within_limit(int(sign + re.sub(r"[\s:]", "", digits), 16), what)
    if re.fullmatch(r"\s*-?[0-9]++\.[0-9]++(?:e[+-]?[0-9]++)?\s*", value, re.IGNORECASE):
        raise InvalidValueError(
            f"{what} is not a number in full: {excerpt(value)} may have been rounded, as "
            "spreadsheets do; save it as text, with every digit"
        )
    total = 0
    for sign, term in _signed_terms(value):
        product = -1 if sign == "-" else 1
        for factor in term.split("*"):
            match = _FACTOR.fullmatch(factor)
            if not match:
                raise InvalidValueError(
                    f"{what} is not a number: {excerpt(value)}; "
                    "write decimal, hex with 0x before it, or like 2^255-19"
                )
            base, exponent = _atom(match[1], what), _atom(match[2] or "1", what)
            if (base.bit_length() - 1) * exponent > limits.NUMBER_BITS:
                raise _too_large(what)
            product *= base**exponent
            # One bit more than the limit, so that 2^8192 - 1 can be written.
            _within_limit(product // 2, what)
        total += product
    return _within_limit(total, what)


def parse_element(value: Any, what: str) -> int | tuple[int, ...]:
    """A number, or an extension field's coefficients, low degree first."""
    if isinstance(value, tuple | list):
        return tuple(parse_number(each, what) for each in value)
    return parse_number(value, what)


def parse_polynomial(value: Any, what: str) -> dict[int, int]:
    """{power: coefficient}, from text like "x^10 - 2" or from coefficients, low degree first."""
    if isinstance(value, tuple | list):
        return {power: parse_number(each, what) for power, each in enumerate(value)}
    if not isinstance(value, str) or len(value) > 4 * _MAX_CHARACTERS:
        raise InvalidValueError(f"{what} is a polynomial like x^10 - 2, or its coefficients")
    terms: dict[int, int] = {}
    for sign, term in _signed_terms(value):
        match = _MONOMIAL.fullmatch(term)
        coefficient = parse_number((match[1] or "1") if match else term, what)
        power = parse_number(match[2] or "1", what) if match else 0
        terms[power] = terms.get(power, 0) + (-coefficient if sign == "-" else coefficient)
    return terms


def _signed_terms(value: str) -> list[tuple[str, str]]:
    text = value.strip().lower().replace("\N{MINUS SIGN}", "-").replace("**", "^")
    _, *pieces = re.split(r"([+-])", text if text.startswith(("+", "-")) else f"+{text}")
    return [(sign, term.strip()) for sign, term in zip(pieces[::2], pieces[1::2], strict=True)]


def _atom(text: str, what: str) -> int:
    if text.startswith("0x"):
        return int(text, 16)
    digits = text.lstrip("0") or "0"
    if len(digits) > limits.NUMBER_BITS // 3:
        raise _too_large(what)
    if 1 < len(digits) < len(text):
        # Padding with zeros is a habit of hex.
        raise _ambiguous(text, what)
    return int(digits)


def _ambiguous(text: str, what: str) -> InvalidValueError:
    return InvalidValueError(
        f"{what} could be decimal or hex: {excerpt(text)}; put 0x before hex, and write decimal "
        "with no spaces or leading zeros"
    )


def _within_limit(number: int, what: str) -> int:
    if number.bit_length() > limits.NUMBER_BITS:
        raise _too_large(what)
    return number


def _too_large(what: str) -> InvalidValueError:
    return InvalidValueError(f"{what} is past the limit of {limits.NUMBER_BITS} bits")
