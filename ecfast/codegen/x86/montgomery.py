"""Montgomery arithmetic modulo any odd prime. An element is a least residue."""

from collections.abc import Sequence
from math import gcd

from ecfast.codegen.plan import Plan
from ecfast.codegen.x86 import integers
from ecfast.codegen.x86.builder import WORD, Builder, Word
from ecfast.codegen.x86.integers import Number
from ecfast.program.merging import Sum


class Montgomery:
    def __init__(self, plan: Plan, asm: Builder) -> None:
        self.plan, self.asm = plan, asm
        self._products = integers.Products(asm)
        self.modulus = plan.split(plan.prime.p)
        # Without a spare top bit, a sum below 2p needs one more word.
        self.headroom = [0] if plan.prime.bits % 64 == 0 else []

    def evaluate(self, total: Sum, operands: Sequence[Number]) -> list[Word]:
        """A sum such as ab - cd is reduced once; any other term has its own correction."""
        products = [
            (term.coefficient, self._products.of(*(operands[i] for i in term.factors)))
            for term in sorted(total.products, key=lambda term: term.coefficient)
        ]
        common = gcd(*(times for times, _ in products))
        parts: list[tuple[int, Number]]
        if len(products) > 1 and all(abs(times) == common for times, _ in products):
            wide = self._gather([(times // common, product) for times, product in products])
            parts = [(common, self._reduce(wide))]
        else:
            parts = [(times, self._reduce(product)) for times, product in products]
        parts += [(term.coefficient, operands[term.factors[0]]) for term in total.linear]
        if total.halvings == 1:
            # Whole multiples join after the halving: 3a/2 is a/2 + a.
            odd = [(1 if times > 0 else -1, part) for times, part in parts if times % 2]
            whole = [(int(times / 2), part) for times, part in parts if abs(times) > 1]
            return self._gather([(1, self._half(self._gather(odd))), *whole] if odd else whole)
        result = self._gather(parts)
        for _ in range(total.halvings):
            result = self._half(result)
        return result

    def canonical(self, number: Number) -> list[Word]:
        return self.asm.copies(number)

    def _gather(self, parts: list[tuple[int, Number]]) -> list[Word]:
        result: Number | None = None
        for coefficient, part in sorted(parts, key=lambda each: each[0] < 0):
            size = abs(coefficient)
            for addend in [part] * size if size <= 2 else [self._multiple(size, part)]:
                if coefficient < 0:
                    result = self._subtract(result or [0] * len(addend), addend)
                else:
                    result = self._add(result, addend) if result else addend
        assert result
        if self.plan.checking:
            self.asm.subtract(self.asm.copies(result[-self.plan.limbs :]), self.modulus)
            self.asm.require("c")
        return self.asm.copies(result)

    def _multiple(self, times: int, number: Number) -> Number:
        result = number
        for bit in bin(times)[3:]:
            result = self._add(result, result)
            if bit == "1":
                result = self._add(result, number)
        return result

    def _add(self, first: Number, second: Number) -> list[Word]:
        """Also for double-length numbers, modulo p times 2^(64n)."""
        total = self.asm.copies([*first, *self.headroom])
        self.asm.add(total, second)
        low = len(first) - self.plan.limbs
        return [*total[:low], *integers.subtract_once(self.asm, total[low:], self.modulus)]

    def _subtract(self, first: Number, second: Number) -> list[Word]:
        """Also for double-length numbers."""
        asm = self.asm
        total = asm.copies(first)
        asm.subtract(total, second)
        borrow = asm.carry_mask()
        asm.add(total[-self.plan.limbs :], integers.masked(asm, self.modulus, borrow))
        return total

    def _half(self, number: Number) -> list[Word]:
        words = self.asm.copies([*number, 0])
        integers.halve(self.asm, words, self.modulus)
        return words[:-1]

    def _reduce(self, wide: list[Word]) -> list[Word]:
        """wide / 2^(64n), for wide below p * 2^(64n). The low half reduces to at most p."""
        n = self.plan.limbs
        window = self.asm.copies(wide[:n])
        gap = (1 << 64 * n) - self.plan.prime.p - 1
        zeros = ((gap & -gap).bit_length() - 1) // 64
        if zeros > 0 and gap >> 64 * zeros <= WORD:
            for done in range(0, n, zeros):
                count = min(zeros, n - done)
                window = self._drop_words(window, count, zeros - count, gap >> 64 * zeros)
        else:
            for _ in range(n):
                window = self._drop_word(window)
        return self._add(window, wide[n:])

    def _drop_words(self, window: list[Word], count: int, skip: int, gap: int) -> list[Word]:
        """Several at once, where p + 1 = 2^(64n) - gap * 2^(64(count + skip)): m is those words."""
        product = integers.scaled(self.asm, gap, window[:count])
        window = [*window[count:], *window[:count]]
        self.asm.subtract(window[skip:], product)
        return window

    def _drop_word(self, window: list[Word]) -> list[Word]:
        """(window + m*p) / 2^64, for the m that makes it exact."""
        asm, p, n = self.asm, self.plan.prime.p, self.plan.limbs
        if p & WORD == WORD and (p + 1).bit_length() <= 64 * n:
            # m is the lowest word itself, and p + 1 has no lowest word to multiply.
            return integers.add_scaled(asm, window[1:], window[0], self.plan.split(p + 1)[1:])
        multiplier = asm.derive("imul", window[0], -pow(p, -1, 1 << 64) & WORD)
        gap = (1 << 64 * n) - p
        gap_words = -(-gap.bit_length() // 64)
        if 2 * gap_words > n:
            return integers.add_scaled(asm, window, multiplier, self.modulus)[1:]
        # m*p = m*2^(64n) - m*gap, and the gap is short.
        product = integers.scaled(asm, multiplier, self.plan.split(gap)[:gap_words])
        # The lowest words are equal, so nothing is borrowed from the rest.
        window = [*window[1:], asm.copy(multiplier)]
        asm.subtract(window, product[1:])
        return window
