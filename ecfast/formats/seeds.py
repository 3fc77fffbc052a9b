"""The seed from which a curve is said to derive. Reading never checks it: the audit does."""

import re
from collections.abc import Mapping
from typing import Any

from ecfast.errors import InvalidValueError, excerpt
from ecfast.formats.members import optional_text, section
from ecfast.model import limits
from ecfast.model.curve import Seed

X962 = "X9.62"
# X9.62 asks for at least the length of a SHA-1 digest.
LEAST_BYTES = 20
MOST_BYTES = limits.NUMBER_BITS // 8
# The categories of std-curves whose standards make their seeds as X9.62 does.
_X962_CATEGORIES = ("nist", "secg", "wtls", "x962", "x963")
_HEX = re.compile(rf"(?:0x)?([0-9a-f]{{1,{2 * MOST_BYTES}}})")


def hex_digits(value: Any) -> str | None:
    """Give the digits of text in hex, which may have 0x, colons and spaces; else None."""
    match = isinstance(value, str) and _HEX.fullmatch(re.sub(r"[\s:]", "", value.lower()))
    return match[1] if match else None


def seed_bytes(value: Any) -> bytes | None:
    """Read a seed in hex, or give None for anything else. Leading zeros count."""
    digits = hex_digits(value)
    return bytes.fromhex(digits.zfill(len(digits) + len(digits) % 2)) if digits else None


def loose_seed(value: Any) -> Seed | None:
    """Read what a key named seed holds, unless it is too short to be told from a plain number."""
    given = seed_bytes(value)
    return Seed(given, is_x962=False) if given and len(given) >= LEAST_BYTES else None


def x962_seed(given: bytes) -> Seed | None:
    """Take the seed of explicit parameters, where X9.62 defines what it means."""
    if len(given) > MOST_BYTES:
        raise InvalidValueError(f"the seed is past the limit of {8 * MOST_BYTES} bits")
    return Seed(given, is_x962=True) if given else None


def read_seed(members: Mapping[str, Any], ours: Mapping[str, Any]) -> Seed | None:
    """Read a std-curves entry's seed. Other schemes have seeds that are no bytes at all."""
    facts = members.get("characteristics")
    text = section(facts, "characteristics").get("seed") if isinstance(facts, Mapping) else None
    scheme = optional_text(ours.get("seed_scheme"), "ecfast.seed_scheme")
    is_stated = scheme is not None and scheme.strip().upper() == X962
    if not (given := seed_bytes(text)):
        if is_stated and text is not None:
            raise InvalidValueError(f"characteristics.seed must be hex, not {excerpt(text)}")
        return None
    category = str(members.get("category")).strip().lower()
    return Seed(given, is_x962=is_stated or (scheme is None and category in _X962_CATEGORIES))
