"""Arithmetic modulo 2^(64n) - C, a multiple of p = 2^k - c, with C below a word.

An element is any n words: reduction is incomplete.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import gcd

from ecfast.codegen.plan import Plan
from ecfast.codegen.x86 import integers
from ecfast.codegen.x86.builder import Builder, Source, Word
from ecfast.codegen.x86.integers import Number
from ecfast.program.merging import Sum


@dataclass
class _Excess:
    """n words and perhaps one more, which is signed and lies between `least` and `most`."""

    words: Number
    least: int = 0
    most: int = 0


class Fold:
    def __init__(self, plan: Plan, asm: Builder) -> None:
        self.plan, self.asm = plan, asm
        self._products = integers.Products(asm)
        self.modulus = plan.split(plan.prime.p)

    def evaluate(self, total: Sum, operands: Sequence[Number]) -> list[Word]:
        """The whole sum gathers in n + 1 words, and the last is folded in once."""
        alone = len(total.terms) == 1 and total.terms[0].coefficient == 1 and not total.halvings
        crowded = (self.plan.overflow + 1) * (total.weight + 1) >= 1 << 63
        if pair := total.as_pair:
            return self._sum_of_two(operands[pair[0]], operands[pair[1]], pair[2])
        parts: list[tuple[int, _Excess]] = []
        products = [
            (term.coefficient, [operands[i] for i in term.factors]) for term in total.products
        ]
        common = gcd(*(times for times, _ in products))
        if (
            len(products) > 1
            and not crowded
            and all(abs(times) <= 2 * common for times, _ in products)
        ):
            lazy = self._lazy_sum([(times // common, factors) for times, factors in products])
            parts, products = [(common, _Excess(self._reduce(lazy)) if common > 3 else lazy)], []
        for times, factors in products:
            part = self._fold(self._products.of(*factors))
            if (crowded and not alone) or abs(times) > 3:
                part = _Excess(self._reduce(part))
            parts.append((times, part))
        parts += [(term.coefficient, _Excess(operands[term.factors[0]])) for term in total.linear]
        result = self._gather(parts)
        for _ in range(total.halvings):
            words = self._widened(result)
            integers.halve(self.asm, words, self.modulus)
            result = _Excess(words, result.least >> 1, (result.most + 1) >> 1)
        return self._reduce(result)

    def _overflow_if_carry(self) -> Word:
        return self.asm.apply("and", self.asm.carry_mask(), self.plan.overflow)

    def _sum_of_two(self, first: Number, second: Number, subtracts: bool) -> list[Word]:
        """As `_reduce` would do it, with the excess left in the carry flag."""
        asm, words = self.asm, self.asm.copies(first)
        apply = asm.subtract if subtracts else asm.add
        apply(words, second)
        apply(words, [self._overflow_if_carry()])
        apply(words[: 1 + (self.plan.overflow >> 63)], [self._overflow_if_carry()])
        if self.plan.checking:
            asm.require("nc")
        return words

    def _lazy_sum(self, products: list[tuple[int, list[Number]]]) -> _Excess:
        """At double length, and folded once. A carry out, 2^(128n), is C in the top word."""
        asm, overflow = self.asm, self.plan.overflow
        # What is subtracted is multiplied first, which measures faster.
        ordered = sorted(products, key=lambda each: each[0])
        wides = [
            (times > 0, self._products.of(*factors))
            for times, factors in ordered
            for _ in range(abs(times))
        ]
        first = wides.pop()[1] if wides[-1][0] else [0] * (2 * self.plan.limbs)
        total = asm.copies([*first, 0])
        for positive, wide in reversed(wides):
            (asm.add if positive else asm.subtract)(total, wide)
        carries = asm.apply("imul", total.pop(), overflow)
        *low, top = self._fold(total).words
        added = sum(positive for positive, _ in wides)
        words = [*low, asm.derive("add", top, carries)]
        return _Excess(words, (added - len(wides)) * overflow, (added + 1) * overflow)

    def _fold(self, wide: list[Word]) -> _Excess:
        n = self.plan.limbs
        words = integers.add_scaled(
            self.asm, self.asm.copies(wide[:n]), self.plan.overflow, wide[n:]
        )
        return _Excess(words, 0, self.plan.overflow)

    def _widened(self, value: _Excess) -> list[Word]:
        return self.asm.copies([*value.words, 0][: self.plan.limbs + 1])

    def _gather(self, parts: list[tuple[int, _Excess]]) -> _Excess:
        additions = []
        for coefficient, part in sorted(parts, key=lambda each: each[0] < 0):
            size = abs(coefficient)
            if size > 3:
                words = integers.scaled(self.asm, size, part.words)
                additions.append((coefficient > 0, _Excess(words, 0, size - 1)))
            else:
                additions += [(coefficient > 0, part)] * size
        result = additions.pop(0)[1] if additions[0][0] else _Excess([0] * self.plan.limbs)
        for positive, part in additions:
            words = self._widened(result)
            if positive:
                self.asm.add(words, part.words)
                result = _Excess(words, result.least + part.least, result.most + part.most + 1)
            else:
                self.asm.subtract(words, part.words)
                result = _Excess(words, result.least - part.most - 1, result.most - part.least)
        return result

    def _reduce(self, value: _Excess) -> list[Word]:
        """Add top * C to the n words, and C again if that carries (or -C if it borrows).

        After a carry the words are below top * C, so the second addition stays within `width`
        words; likewise after a borrow.
        """
        asm, overflow = self.asm, self.plan.overflow
        words = asm.copies(value.words)
        if len(words) == self.plan.limbs:
            return words
        top = words.pop()
        reach = max(value.most, -value.least) + 1
        width = 1 if reach * overflow < 1 << 64 else 2
        if reach > 1 << (63 if value.least else 64):
            raise OverflowError("the excess of a sum does not fit its word")
        if self.plan.checking:
            asm.derive("sub", value.most - value.least, asm.derive("sub", top, value.least))
            asm.require("nc")
        if (value.least, value.most) == (-1, 0):
            asm.subtract(words, [asm.apply("and", top, overflow)])
            asm.subtract(words[:width], [self._overflow_if_carry()])
        elif value.least == 0:
            asm.add(words, self._times_overflow(top, value.most, width))
            asm.add(words[:width], [self._overflow_if_carry()])
        else:
            sign = asm.derive("sar", top, 63)
            product = self._times_overflow(top, reach, width)
            if width == 2:
                asm.apply("sub", product[1], asm.derive("and", sign, overflow))
            asm.add(words, [*product, *[sign] * (len(words) - width)])
            carry = asm.derive("adc", sign, 0)
            again: list[Source] = [asm.derive("imul", carry, overflow)]
            if width == 2 or self.plan.checking:
                negative = asm.derive("sar", carry, 63)
                again += [negative] * (width == 2)
            asm.add(words[:width], again)
            if self.plan.checking:
                # Adding -C carries exactly when it does not borrow.
                asm.derive("adc", negative, 0)
                asm.require("z")
            return words
        if self.plan.checking:
            asm.require("nc")
        return words

    def _times_overflow(self, top: Word, most: int, width: int) -> list[Word]:
        if most == 1:
            return [self.asm.derive("and", self.asm.negated(top), self.plan.overflow)]
        if width == 1:
            return [self.asm.derive("imul", top, self.plan.overflow)]
        return integers.scaled(self.asm, self.plan.overflow, [top])

    def canonical(self, number: Number) -> list[Word]:
        """The least residue. One fold at bit k leaves less than 2^k + C, which is below 2p."""
        asm, field = self.asm, self.plan.prime
        words = asm.copies(number)
        if shift := field.bits % 64:
            excess = asm.apply("imul", asm.derive("shr", words[-1], shift), field.c)
            asm.apply("and", words[-1], (1 << shift) - 1)
            asm.add(words, [excess])
        return integers.subtract_once(asm, words, self.modulus)
