"""What the Cortex-M0 and M4 share: values, the carry flag, and rows of products."""

from abc import abstractmethod
from collections.abc import Sequence

from ecfast.codegen.saturated.machine import Machine, Number, Source, Word
from ecfast.codegen.thumb.instructions import (
    ALL_ONES,
    WORD_BITS,
    Instruction,
    Routine,
    Value,
)


class Builder(Machine):
    """Maps each word to its latest value, so a copy costs nothing.

    ARM's flag is clear after a borrow, so the builder notes whether it last subtracted.
    """

    word_bits = WORD_BITS
    has_conditional_move = False

    def __init__(self) -> None:
        self.subroutines: dict[int, tuple[str, ...]] = {}
        self._instructions: list[Instruction] = []
        self._values: dict[Word, Value] = {}
        self._constants: dict[int, Value] = {}
        self._waiting: dict[Value, Instruction] = {}
        self._stores: list[tuple[Value, Value, int]] = []
        self._has_subtracted = False
        # All ones where the flag is clear, if that has been computed since it last changed.
        self._clear_mask: Value | None = None

    def routine(self, pointers: Sequence[Word]) -> Routine:
        """End the function with its stores."""
        stores = []
        for value, pointer, offset in self._stores:
            if value.address and value.address[1] != offset:
                # The output may be this input, and an earlier store would then overwrite it.
                (value,) = self.emit("mov {0}, {1}", 1, value)
            stores.append((value, pointer, offset))
        self.write(stores)
        arguments = tuple(map(self.value, pointers))
        return Routine(arguments, tuple(self._instructions), self.subroutines)

    # What differs between the processors.

    @abstractmethod
    def write(self, stores: list[tuple[Value, Value, int]]) -> None:
        """Store each value at a pointer and an offset."""

    @abstractmethod
    def arithmetic(self, mnemonic: str, first: Value, second: Value) -> Value:
        """Emit adds, adcs, subs or sbcs."""

    @abstractmethod
    def logic(self, mnemonic: str, first: Value, second: Value) -> Value:
        """Give and, orr, eor or mul of two values. It keeps the carry."""

    @abstractmethod
    def flag_less_one(self) -> Value:
        """Give 0 if the processor's flag is set, and otherwise all ones. It keeps the flag."""

    @abstractmethod
    def select(self, mask: Value, if_set: Value, if_clear: Value) -> Value:
        """Choose by a mask. It keeps the carry."""

    @abstractmethod
    def multiply_add(
        self, multiplier: Value, factor: Value, first: Value, second: Value
    ) -> tuple[Value, Value]:
        """Give the low and the high word of multiplier * factor + first + second."""

    # Values.

    def value(self, source: Source) -> Value:
        if isinstance(source, int):
            number = source & ALL_ONES
            return self._constants.setdefault(number, Value(constant=number))
        if source not in self._values:
            place = source.address and (self.value(source.address[0]), source.address[1])
            self._values[source] = Value(address=place)
        return self._values[source]

    def assign(self, target: Word, value: Value) -> Word:
        self._values[target] = value
        return target

    def append(self, instruction: Instruction) -> None:
        for value in instruction.inputs:
            if value in self._waiting:
                self.append(self._waiting.pop(value))
        self._instructions.append(instruction)

    def emit(self, text: str, outputs: int, *inputs: Value, updates: int = 0) -> tuple[Value, ...]:
        results = tuple(Value() for _ in range(outputs))
        self.append(Instruction(text, results, inputs, updates))
        return results

    def deferred(self, text: str, *inputs: Value, updates: int = 0) -> Value:
        """Give the result of an instruction that has nothing to do with the carry.

        It is emitted just before its first use, so a masked constant takes one register at a time.
        """
        result = Value()
        self._waiting[result] = Instruction(text, (result,), inputs, updates)
        return result

    def copy(self, source: Source) -> Word:
        return self.assign(Word(), self.value(source))

    def store(self, source: Word, pointer: Word, offset: int) -> None:
        self._stores.append((self.value(source), self.value(pointer), offset))

    # Carry chains.

    def add(self, target: Sequence[Word], source: Number) -> None:
        self._chain("adds", "adcs", target, source)

    def subtract(self, target: Sequence[Word], source: Number) -> None:
        self._chain("subs", "sbcs", target, source)

    def add_with_carry(self, target: Sequence[Word], source: Number) -> None:
        if self._has_subtracted:
            self._invert_flag()
        self._chain("adcs", "adcs", target, source)

    def subtract_with_borrow(self, target: Sequence[Word], source: Number) -> None:
        if not self._has_subtracted:
            self._invert_flag()
        self._chain("sbcs", "sbcs", target, source)

    def _chain(self, first: str, rest: str, target: Sequence[Word], source: Number) -> None:
        others = [self.value(each) for each in [*source, *[0] * (len(target) - len(source))]]
        mnemonic = first
        for word, other in zip(target, others, strict=True):
            is_idle = mnemonic in ("adds", "subs") and other.constant == 0
            if not is_idle or word is target[-1]:
                self.assign(word, self.arithmetic(mnemonic, self.value(word), other))
                mnemonic = rest
        self._note_flag(has_subtracted=rest == "sbcs")

    def _note_flag(self, *, has_subtracted: bool) -> None:
        self._has_subtracted = has_subtracted
        self._clear_mask = None

    def _invert_flag(self) -> None:
        self.emit("lsrs {0}, {1}, #1", 1, self._mask_if_clear())

    def _mask_if_clear(self) -> Value:
        if self._clear_mask is None:
            self._clear_mask = self.flag_less_one()
        return self._clear_mask

    def halve(self, target: Sequence[Word], *, is_signed: bool = True) -> None:
        above: Word | None = None
        for word in reversed(target):
            original = self.copy(word)
            self.shift("asrs" if is_signed and above is None else "lsrs", word, 1)
            if above is not None:
                self.bit_or(word, self.shift_left(above, WORD_BITS - 1))
            above = original

    # The carry as data.

    def set_carry(self, flag: Source) -> None:
        self.shift("lsrs", self.copy(flag), 1)
        self._note_flag(has_subtracted=False)

    def test_top_bit(self, source: Word) -> None:
        self.shift("lsls", self.copy(source), 1)
        self._note_flag(has_subtracted=False)

    def add_carry(self, target: Word) -> Word:
        if self._has_subtracted:
            self.subtract([target], [self.carry_mask()])
        else:
            self.add_with_carry([target], [])
        return target

    def add_if_carry(self, target: Word, constant: int) -> Word:
        self.add([target], [self.bit_and(self.carry_mask(), constant)])
        return target

    def carry_mask(self) -> Word:
        mask = self._mask_if_clear()
        if not self._has_subtracted:
            mask = self.deferred("mvns {0}, {1}", mask)
        return self.assign(Word(), mask)

    def take_if_carry(self, target: Word, source: Source) -> Word:
        choices = [self.value(target), self.value(source)]
        if self._has_subtracted:
            choices.reverse()
        return self.assign(target, self.select(self._mask_if_clear(), *choices))

    # Single words.

    def bit_and(self, target: Word, source: Source) -> Word:
        return self.assign(target, self.logic("and", self.value(target), self.value(source)))

    def bit_or(self, target: Word, source: Source) -> Word:
        return self.assign(target, self.logic("orr", self.value(target), self.value(source)))

    def multiply_low(self, target: Word, source: Source) -> Word:
        return self.assign(target, self.logic("mul", self.value(target), self.value(source)))

    def negate(self, target: Word) -> Word:
        return self.assign(target, *self.emit("rsbs {0}, {1}, #0", 1, self.value(target)))

    def shift_right(self, target: Word, count: int) -> Word:
        return self.shift("lsrs", target, count)

    def shift_left(self, target: Word, count: int) -> Word:
        return self.shift("lsls", target, count)

    def sign_mask(self, target: Word) -> Word:
        return self.shift("asrs", target, WORD_BITS - 1)

    def shift(self, mnemonic: str, target: Word, count: int) -> Word:
        text = f"{mnemonic} {{0}}, {{1}}, #{count}"
        return self.assign(target, *self.emit(text, 1, self.value(target)))

    # Products.

    def word_products(self, multiplier: Source, number: Number) -> list[tuple[Word, Word]]:
        rows = (self.scaled(multiplier, [word]) for word in number)
        return [(low, high) for low, high in rows]

    def scaled(self, multiplier: Source, number: Number) -> list[Word]:
        return self.add_scaled([self.copy(0) for _ in number], multiplier, number)

    def add_scaled(self, target: list[Word], multiplier: Source, number: Number) -> list[Word]:
        """Add a row. Its carry is a word after a product, and the flag after a plain addition.

        The words 0 and 1 of a constant take no product, which is what makes a sparse prime cheap.
        """
        zero = self.value(0)
        row = self.value(multiplier)
        carry: Value | None = zero
        for word, source in zip(target, number, strict=True):
            factor = self.value(source)
            if factor.constant == 0 and carry is zero:
                continue
            if factor.constant in (0, 1) and carry is None:
                self.add_with_carry([word], [multiplier] if factor.constant else [])
            elif factor.constant == 0 and carry is not None:
                self.add([word], [self.assign(Word(), carry)])
                carry = None
            elif factor.constant == 1 and carry is zero:
                self.add([word], [multiplier])
                carry = None
            else:
                carry = carry or self.value(self.add_carry(self.copy(0)))
                low, carry = self.multiply_add(row, factor, self.value(word), carry)
                self.assign(word, low)
        top = self.add_carry(self.copy(0)) if carry is None else self.assign(Word(), carry)
        return [*target, top]

    def finish_square(self, cross: list[Word], number: Number) -> list[Word]:
        """Double `cross`, and add each square with the carry that is left by the one before."""
        doubled = [*cross, self.copy(0)]
        self.add(doubled, doubled)
        total = [self.copy(0), *doubled]
        carry = self.value(0)
        for position, source in enumerate(number):
            even, odd = total[2 * position : 2 * position + 2]
            word = self.value(source)
            low, high = self.multiply_add(word, word, self.value(even), carry)
            self.assign(even, low)
            self.add([odd], [self.assign(Word(), high)])
            if odd is not total[-1]:
                carry = self.value(self.add_carry(self.copy(0)))
        return total

    # Assertions.

    def require_carry(self, *, is_set: bool) -> None:
        condition = "cs" if is_set != self._has_subtracted else "cc"
        self.emit(f"b{condition} 1f; udf #0; 1:", 0)

    def require_carry_matches(self, mask: Word) -> None:
        self.emit(
            "cmp {0}, {1}; beq 1f; udf #0; 1:", 0, self.value(self.carry_mask()), self.value(mask)
        )
