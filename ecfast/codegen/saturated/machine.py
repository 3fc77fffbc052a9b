"""The operations that saturated arithmetic asks of a processor."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol


@dataclass(eq=False)
class Word:
    """A virtual register. An input stays at its address until an instruction needs it loaded."""

    # A pointer, and an offset in bytes.
    address: "tuple[Word, int] | None" = None


# An int is a constant, taken modulo W.
Source = Word | int
# The least significant word comes first.
Number = Sequence[Source]


class Machine(Protocol):
    """Takes down straight-line code on any number of virtual registers.

    No operation may branch on, or index by, the value of a word. Only the `require` operations
    of a checking build do.

    A parameter named `target` is updated in place, and is returned if it is one word. It is never
    an input's word: to keep a value, update a `copy` of it.

    There is one flag, the carry. The additions and subtractions of numbers, `set_carry` and
    `test_top_bit` define it. `copy` and `take_if_carry` keep it. Any other operation may destroy
    it, after reading it if it needs to.
    After `subtract`, "the carry is set" means that it borrowed. A processor that holds the
    opposite in its flag, as ARM does, notes which operation came last and turns its conditions.
    """

    word_bits: int
    # Whether `take_if_carry` is one instruction, and there are registers for both of its choices.
    has_conditional_move: bool = True

    def copy(self, source: Source) -> Word:
        """Give a word that may be updated. It should cost nothing if the source is now dead."""

    def store(self, source: Word, pointer: Word, offset: int) -> None:
        """Write a word to memory, so many bytes past a pointer."""

    # Carry chains.

    def add(self, target: Sequence[Word], source: Number) -> None:
        """Add a number that is no longer than the target, or is the target, and leave the carry."""

    def subtract(self, target: Sequence[Word], source: Number) -> None:
        """Subtract a number that is no longer than the target, and leave the borrow."""

    def add_with_carry(self, target: Sequence[Word], source: Number) -> None:
        """Do as `add` does, and add 1 more if the carry is set."""

    def subtract_with_borrow(self, target: Sequence[Word], source: Number) -> None:
        """Do as `subtract` does, and subtract 1 more if the carry is set."""

    def halve(self, target: Sequence[Word], *, is_signed: bool = True) -> None:
        """Shift a number right by one bit. A signed one is in two's complement."""

    # The carry as data.

    def set_carry(self, flag: Source) -> None:
        """Set the carry to a word that is 0 or 1."""

    def add_carry(self, target: Word) -> Word:
        """Add 1 if the carry is set."""

    def add_if_carry(self, target: Word, constant: int) -> Word:
        """Add a constant, modulo W, if the carry is set."""

    def test_top_bit(self, source: Word) -> None:
        """Set the carry to a word's top bit."""

    def carry_mask(self) -> Word:
        """Give all ones if the carry is set, and otherwise 0."""

    def take_if_carry(self, target: Word, source: Source) -> Word:
        """Replace the target by the source if the carry is set."""

    # Single words, modulo W.

    def bit_and(self, target: Word, source: Source) -> Word:
        """Clear the bits that the source lacks."""

    def bit_or(self, target: Word, source: Source) -> Word:
        """Set the bits that the source has."""

    def negate(self, target: Word) -> Word:
        """Take the word from 0."""

    def shift_right(self, target: Word, count: int) -> Word:
        """Shift zeros in at the top, for 0 < count < w."""

    def shift_left(self, target: Word, count: int) -> Word:
        """Shift zeros in at the bottom, for 0 < count < w."""

    def sign_mask(self, target: Word) -> Word:
        """Fill the word with its top bit."""

    def multiply_low(self, target: Word, source: Source) -> Word:
        """Keep the low word of a product."""

    # Unsigned products. A row is the unit, since processors differ most in how they carry along
    # one: x86-64 runs two carry chains beside mulx, and UMAAL needs no flag at all.

    def word_products(self, multiplier: Source, number: Number) -> list[tuple[Word, Word]]:
        """Give the low and the high word of the multiplier's product by each word."""

    def scaled(self, multiplier: Source, number: Number) -> list[Word]:
        """Give multiplier * number, which is one word longer than the number."""

    def add_scaled(self, target: list[Word], multiplier: Source, number: Number) -> list[Word]:
        """Add multiplier * number to a target of the same length, and append the top word.

        For k words, the sum is at most (W^k - 1) + (W - 1)(W^k - 1), which is below W^(k + 1).
        """

    def product(self, first: Number, second: Number) -> list[Word] | None:
        """Give the whole product, if the processor has a better order for it than row by row.

        For a square, the two numbers are the same object.
        """
        return None

    def finish_square(self, cross: list[Word], number: Number) -> list[Word]:
        """Give 2 W cross plus each number[i]^2 W^(2i), which the caller knows to fit 2k words.

        The number has k words. `cross` has 2k - 2, which may be overwritten.
        """

    # The assertions of a checking build.

    def require_carry(self, *, is_set: bool) -> None:
        """Stop the program unless the carry is as stated."""

    def require_carry_matches(self, mask: Word) -> None:
        """Stop the program unless the mask is what `carry_mask` would give."""
