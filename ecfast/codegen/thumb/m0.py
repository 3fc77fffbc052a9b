"""The Cortex-M0's instructions: two operands, and a product that keeps only its low 32 bits.

Its logical instructions, its product and its moves all leave the carry alone.
"""

from ecfast.codegen.thumb.builder import Builder
from ecfast.codegen.thumb.instructions import Instruction, Value

_HALF_BITS = 16
_FULL_LABEL = 2
_SHORT_LABEL = 3

# (r0, r1) = r2 * (r6 + 2^16 r7) + r0 + r1, from the four products of 16-bit halves. The total fits
# two words, so no addition to r1 carries.
_FULL_PRODUCT = (
    "lsrs r3, r2, #16",
    "uxth r2, r2",
    "movs r4, r2",
    "muls r4, r6",
    "muls r2, r7",
    "adds r0, r1",
    "movs r1, #0",
    "adcs r1, r1",
    "adds r0, r4",
    "movs r4, r3",
    "muls r4, r7",
    "adcs r1, r4",
    "muls r3, r6",
    *("lsls r4, r2, #16", "lsrs r2, r2, #16", "adds r0, r4", "adcs r1, r2"),
    *("lsls r4, r3, #16", "lsrs r3, r3, #16", "adds r0, r4", "adcs r1, r3"),
    "bx lr",
)
# The same for a multiplier below 2^16, in r6, which takes two products.
_SHORT_PRODUCT = (
    "lsrs r3, r2, #16",
    "uxth r2, r2",
    "muls r2, r6",
    "muls r3, r6",
    "lsls r4, r3, #16",
    "lsrs r3, r3, #16",
    "adds r0, r1",
    "movs r1, #0",
    "adcs r3, r1",
    "adds r0, r2",
    "adcs r3, r1",
    "adds r0, r4",
    "adcs r1, r3",
    "bx lr",
)


class M0Builder(Builder):
    """A product of words is a subroutine, which keeps a field's product under a kilobyte."""

    def __init__(self) -> None:
        super().__init__()
        self._halves: dict[Value, tuple[Value, ...]] = {}

    def write(self, stores: list[tuple[Value, Value, int]]) -> None:
        for value, pointer, offset in stores:
            self.emit(f"str {{0}}, [{{1}}, #{offset}]", 0, value, pointer)

    def arithmetic(self, mnemonic: str, first: Value, second: Value) -> Value:
        if mnemonic in ("adds", "subs"):
            return self.emit(f"{mnemonic} {{0}}, {{1}}, {{2}}", 1, first, second)[0]
        return self.emit(f"{mnemonic} {{0}}, {{2}}", 1, first, second, updates=1)[0]

    def logic(self, mnemonic: str, first: Value, second: Value) -> Value:
        if second.constant is not None:
            # A constant is loaded anew anyway, so that is the operand to overwrite.
            first, second = second, first
        return self.deferred(f"{mnemonic}s {{0}}, {{2}}", first, second, updates=1)

    def flag_less_one(self) -> Value:
        return self.emit("sbcs {0}, {0}", 1)[0]

    def select(self, mask: Value, if_set: Value, if_clear: Value) -> Value:
        difference = self.logic("and", self.logic("eor", if_set, if_clear), mask)
        return self.logic("eor", difference, if_clear)

    def multiply_add(
        self, multiplier: Value, factor: Value, first: Value, second: Value
    ) -> tuple[Value, Value]:
        if multiplier.constant is None and factor.constant is not None:
            multiplier, factor = factor, multiplier
        halves = self._halves_of(multiplier)
        label = _FULL_LABEL if len(halves) == 2 else _SHORT_LABEL
        self.subroutines[label] = _FULL_PRODUCT if len(halves) == 2 else _SHORT_PRODUCT
        low, high = Value(), Value()
        registers = ("r0", "r1", "r2", "r6", "r7")[: 3 + len(halves)]
        inputs = (first, second, factor, *halves)
        self.append(
            Instruction(f"bl {label}f", (low, high), inputs, 2, registers, ("r2", "r3", "r4"))
        )
        return low, high

    def _halves_of(self, word: Value) -> tuple[Value, ...]:
        if word.constant is not None:
            high, low = divmod(word.constant, 1 << _HALF_BITS)
            return (self.value(low), self.value(high)) if high else (word,)
        if word not in self._halves:
            (low_half,) = self.emit("uxth {0}, {1}", 1, word)
            (high_half,) = self.emit(f"lsrs {{0}}, {{1}}, #{_HALF_BITS}", 1, word)
            # Only the present row's halves are kept. Splitting again is as quick as loading them.
            self._halves = {word: (low_half, high_half)}
        return self._halves[word]
