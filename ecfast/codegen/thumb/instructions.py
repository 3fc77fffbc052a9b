"""Straight-line Thumb instructions on values, each of which is assigned once."""

from collections.abc import Mapping
from dataclasses import dataclass, field

WORD_BITS = 32
WORD_BYTES = 4
ALL_ONES = (1 << WORD_BITS) - 1


@dataclass(eq=False)
class Value:
    """A word. A constant or an input stays where it is until an instruction needs it."""

    constant: int | None = None
    # A pointer, and an offset in bytes.
    address: "tuple[Value, int] | None" = None


@dataclass(frozen=True)
class Instruction:
    """A format string over the registers of the outputs, and then those of the inputs."""

    text: str
    outputs: tuple[Value, ...]
    inputs: tuple[Value, ...]
    # So many of the first outputs overwrite the inputs of the same number.
    updates: int = 0
    # A subroutine takes its inputs in these registers, and overwrites those in `clobbers` too.
    registers: tuple[str, ...] = ()
    clobbers: tuple[str, ...] = ()


@dataclass(frozen=True)
class Routine:
    """The instructions of one function, whose arguments are pointers."""

    pointers: tuple[Value, ...]
    instructions: tuple[Instruction, ...]
    # The lines of the subroutines that it calls, by their local labels.
    subroutines: Mapping[int, tuple[str, ...]] = field(default_factory=dict)


def is_modified_immediate(number: int) -> bool:
    """Tell whether Thumb-2 can encode a word: as a shifted byte, or as a byte that repeats."""
    if number < 256 or number.bit_length() - (number & -number).bit_length() < 8:
        return True
    low = number & 0xFF
    second = (number >> 8) & 0xFF
    return number in (low * 0x00010001, second * 0x01000100, low * 0x01010101)
