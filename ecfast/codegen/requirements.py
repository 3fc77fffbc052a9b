"""The phrases in which targets say what their C needs."""

from collections.abc import Sequence

# For the barriers on masks, and for the look-ups.
GNU_C = "GNU C inline assembly and vector extensions"
# `runtime/safegcd.h` and the limb code use the signed type, and `runtime/carryless.h` the unsigned.
INT128 = "a compiler with __int128"


def listed(names: Sequence[str]) -> str:
    """Join names as a sentence does: "A, B and C"."""
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last
