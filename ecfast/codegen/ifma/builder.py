"""Makes nodes on lanes of 64 bits, whose only product of two variables is half of a long one."""

from collections.abc import Sequence
from dataclasses import replace

from ecfast.codegen.ifma.layout import RADIX
from ecfast.codegen.limbs import nodes
from ecfast.codegen.limbs.builder import Builder, addition, literal
from ecfast.codegen.limbs.nodes import Expression

LIMB_MASK = (1 << RADIX) - 1


class IfmaBuilder(Builder):
    """Collects the statements of one function. A lane is a word, and there is no double word."""

    def __init__(self, checking: bool) -> None:
        super().__init__(64, checking)
        # The instructions read only a factor's low 52 bits, so they take it before it is masked.
        self._unmasked: dict[Expression, Expression] = {}

    def fits(self, least: int, most: int, *, words: int) -> bool:
        return super().fits(least, most, words=1)

    def times(self, first: Expression, second: Expression) -> Expression:
        """Give a multiple of a value. The second factor is a constant."""
        assert second.is_constant
        if first.is_constant:
            return literal(first.least * second.least)
        return super().times(first, second)

    def low_bits(self, value: Expression, count: int) -> Expression:
        if value.is_constant:
            return literal(value.least % (1 << count))
        masked = super().low_bits(value, count)
        if count == RADIX:
            self._unmasked[masked] = value
        return masked

    def halves(self, first: Expression, second: Expression) -> tuple[Expression, Expression]:
        """Give the low and the high 52 bits of a product of two limbs. They are not yet named."""
        for factor in (first, second):
            if factor.least < 0 or factor.most > LIMB_MASK:
                raise OverflowError(f"a factor of up to {factor.magnitude} is no limb")
        most = first.most * second.most
        if not most or (first.is_constant and second.is_constant):
            return literal(most & LIMB_MASK), literal(most >> RADIX)
        if second.is_constant and second.least == 1:
            return first, literal(0)
        factors = self._unmasked.get(first, first), self._unmasked.get(second, second)
        return (
            nodes.MultiplyAdd(0, min(most, LIMB_MASK), False, literal(0), *factors, is_high=False),
            nodes.MultiplyAdd(0, most >> RADIX, False, literal(0), *factors, is_high=True),
        )

    def _addition(self, terms: Sequence[Expression]) -> nodes.Addition:
        """Add in the order given, so that each half takes the sum so far as its own addend.

        The constants come first, as one, since they are ready first.
        """
        total: Expression = literal(sum(term.least for term in terms if term.is_constant))
        for term in terms:
            if term.is_constant:
                continue
            if isinstance(term, nodes.MultiplyAdd):
                least, most = total.least + term.least, total.most + term.most
                total = replace(term, least=least, most=most, addend=total)
            elif total.is_zero:
                total = term
            else:
                total = addition([total, term], wide=False)
        return addition([total], wide=False)
