"""Arithmetic modulo p = 2^(64n) - c, where c is longer than a word but under half as long as p.

An element is any n words. Every value on the way is non-negative and has a proven bound.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ecfast.codegen.plan import Plan
from ecfast.codegen.x86 import integers
from ecfast.codegen.x86.builder import WORD, Builder, Word
from ecfast.codegen.x86.integers import Number
from ecfast.program.merging import Sum


class _Value(NamedTuple):
    words: Number
    most: int


def _words_of(number: int) -> list[int]:
    return [number >> start & WORD for start in range(0, number.bit_length(), 64)]


class WideFold:
    def __init__(self, plan: Plan, asm: Builder) -> None:
        self.plan, self.asm, self.n, self.top = plan, asm, plan.limbs, 1 << 64 * plan.limbs
        self.p, self.c = plan.prime.p, plan.overflow

    def evaluate(self, total: Sum, operands: Sequence[Number]) -> list[Word]:
        if pair := total.as_pair:
            return self._sum_of_two(operands[pair[0]], operands[pair[1]], pair[2])
        parts = [
            (t.coefficient, _Value(operands[t.factors[0]], self.top - 1)) for t in total.linear
        ]
        products = [
            (t.coefficient, integers.multiply(self.asm, *(operands[i] for i in t.factors)))
            for t in sorted(total.products, key=lambda term: term.coefficient)
        ]
        wides = [(times, _Value(words, (self.top - 1) ** 2)) for times, words in products]
        if len(wides) > 1:
            wides = [(1, self._gather(wides))]
        value = self._gather([(times, self._fold(wide)) for times, wide in wides] + parts)
        for _ in range(total.halvings):
            # With a clear sign bit.
            words = self._widened(value.words, 2 * (value.most + self.p))
            integers.halve(self.asm, words, _words_of(self.p))
            value = _Value(words, (value.most + self.p) >> 1)
        while value.most + self.c >= 2 * self.top:
            value = self._fold(value)
        words = self._widened(value.words, value.most)
        if len(words) > self.n:
            # After a carry, little is left in the n words.
            width = len(_words_of(value.most - self.top + self.c))
            carried = self.asm.negated(words.pop())
            self._add(words[:width], integers.masked(self.asm, _words_of(self.c), carried))
        return words

    def canonical(self, number: Number) -> list[Word]:
        return integers.subtract_once(self.asm, self.asm.copies(number), _words_of(self.p))

    def _sum_of_two(self, first: Number, second: Number, subtracts: bool) -> list[Word]:
        """A second carry leaves less than c, so the last correction stays within 2c."""
        asm, words = self.asm, self.asm.copies(first)
        apply = asm.subtract if subtracts else asm.add
        apply(words, second)
        for width in (self.n, len(_words_of(2 * self.c))):
            apply(words[:width], integers.masked(asm, _words_of(self.c), asm.carry_mask()))
        self._require_no_carry()
        return words

    def _require_no_carry(self) -> None:
        if self.plan.checking:
            self.asm.require("nc")

    def _add(self, target: list[Word], source: Number) -> None:
        self.asm.add(target, source[: len(target)])
        self._require_no_carry()

    def _widened(self, words: Number, most: int) -> list[Word]:
        size = max(len(_words_of(most)), self.n)
        return self.asm.copies([*words, *[0] * size][:size])

    def _gather(self, parts: list[tuple[int, _Value]]) -> _Value:
        """A multiple of p outweighs what is subtracted."""
        owed = sum(-times * part.most for times, part in parts if times < 0)
        offset = -(-owed // self.p) * self.p
        most = offset + sum(times * part.most for times, part in parts if times > 0)
        addends: list[tuple[bool, Number]] = []
        for times, (words, _) in parts:
            if abs(times) > 3:
                addends.append((times > 0, integers.scaled(self.asm, abs(times), words)))
            else:
                addends += [(times > 0, words)] * abs(times)
        addends += [(True, _words_of(offset))] * bool(offset)
        (_, first), *others = sorted(addends, key=lambda each: not each[0])
        total = self._widened(first, most)
        for is_positive, words in others:
            (self.asm.add if is_positive else self.asm.subtract)(total, words[: len(total)])
            self._require_no_carry()
        return _Value(total, most)

    def _fold(self, value: _Value) -> _Value:
        """The low n words, plus c times the rest."""
        asm, most = self.asm, self.top - 1 + (value.most >> 64 * self.n) * self.c
        high = value.words[self.n : len(_words_of(value.most))]
        lowest, *others = _words_of(self.c)
        product = integers.scaled(asm, lowest, high)
        for place, word in enumerate(others, 1):
            if word > 1:
                product[place:] = integers.add_scaled(asm, product[place:], word, high)
            else:
                product.append(asm.copy(0))
                if word:
                    asm.add(product[place:], high)
        total = self._widened(product, most)
        self._add(total, value.words[: self.n])
        return _Value(total, most)
