"""Names a finite field by its size, as text and as mathematics."""

import re

from ecfast.model.field import FiniteField
from ecfast.report.grid import Math

# A prime is written as a sum of powers of two if it has so few, beside a constant so short.
_MOST_POWERS = 5
_CONSTANT_BITS = 20


def _math(text: str) -> Math:
    latex = re.sub(r"\^(\d+)", r"^{\1}", text).replace("GF", r"\mathrm{GF}").replace(" ", "")
    return Math(text, latex)


def _as_powers(p: int) -> str | None:
    """Write a prime as 2^256 - 2^32 - 977, by taking the nearest power of two from what is left."""
    if p.bit_length() <= _CONSTANT_BITS:
        return str(p)
    terms: list[str] = []
    rest = p
    while abs(rest).bit_length() > _CONSTANT_BITS and len(terms) < _MOST_POWERS:
        below = abs(rest).bit_length() - 1
        exponent = below + 1 if 2 * abs(rest) > 3 << below else below
        terms.append(f"{'+' if rest > 0 else '-'} 2^{exponent}")
        rest -= (1 if rest > 0 else -1) << exponent
    if abs(rest).bit_length() <= _CONSTANT_BITS:
        return " ".join([*terms, f"{'+' if rest > 0 else '-'} {abs(rest)}"]).removeprefix("+ ")
    c = (1 << p.bit_length()) - p
    return f"2^{p.bit_length()} - {c}" if c.bit_length() <= min(64, p.bit_length() // 2) else None


def characteristic(field: FiniteField) -> Math | None:
    """Give the prime, if it has a short form."""
    text = _as_powers(field.p)
    return None if text is None else _math(text)


def short_name(field: FiniteField) -> Math:
    """Give GF(p), GF(p^2) or GF(2^283)."""
    base = "2" if field.is_binary else "p"
    return _math(f"GF({base}^{field.degree})" if field.degree > 1 else f"GF({base})")


def full_name(field: FiniteField) -> str:
    """Give GF(2^255 - 19) or GF((2^127 - 1)^2). A prime with no short form is p256, by its bits."""
    prime = _as_powers(field.p) or f"p{field.p.bit_length()}"
    if field.degree == 1:
        return f"GF({prime})"
    return f"GF(({prime})^{field.degree})" if " " in prime else f"GF({prime}^{field.degree})"
