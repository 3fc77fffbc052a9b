"""Makes nodes, and works out their ranges.

Each value takes the narrowest type that holds its range, and generation stops with OverflowError
if even the double word does not. So no limb or accumulator can overflow, in any language.
"""

from collections.abc import Sequence

from ecfast.codegen.limbs import nodes
from ecfast.codegen.limbs.nodes import Constant, Expression, Statement, Variable


def literal(number: int) -> Constant:
    """Give a constant of one word."""
    return Constant(number, number, False)


class Builder:
    """Collects the statements of one function."""

    def __init__(self, word_bits: int, checking: bool = False) -> None:
        self.word_bits = word_bits
        self.checking = checking
        self.statements: list[Statement] = []

    def fits(self, least: int, most: int, *, words: int) -> bool:
        """Tell whether one or two signed words hold a range, and also its negation."""
        return max(-least, most) < (1 << (words * self.word_bits - 1))

    def can_add(self, terms: Sequence[Expression], *, words: int) -> bool:
        """Tell whether every partial sum fits, in any order."""
        least = sum([term.least for term in terms if term.least < 0])
        most = sum([term.most for term in terms if term.most > 0])
        return self.fits(least, most, words=words)

    def constant(self, number: int) -> Constant:
        """Give the node for a value whose range is one number."""
        return literal(number)

    def let(self, value: Expression) -> Expression:
        """Name a value."""
        return self.narrowed(value, value.least, value.most)

    def narrowed(self, value: Expression, least: int, most: int) -> Expression:
        """Name a value that the caller has proved to lie in this range."""
        if least == most:
            return self.constant(least)
        wide = not self.fits(least, most, words=1)
        if wide and not self.fits(least, most, words=2):
            raise OverflowError(f"the range from {least} to {most} does not fit a double word")
        if self.checking:
            self.statements.append(nodes.Check(value, least, most))
        variable = Variable(least, most, wide, len(self.statements))
        self.statements.append(nodes.Let(variable, value))
        return variable

    def load(self, block: int, index: int, least: int, most: int) -> Expression:
        """Read a stored limb, which keeps to this range."""
        return self.let(nodes.Load(least, most, False, block, index))

    def load_flag(self, block: int) -> Expression:
        return self.let(nodes.LoadFlag(0, 1, False, block))

    def times(self, first: Expression, second: Expression) -> Expression:
        """Give a product, which is not yet named."""
        if second.least == second.most == 1:
            return first
        least, most, wide = self._product_range(first, second)
        return nodes.Product(least, most, wide, first, second)

    def _product_range(self, first: Expression, second: Expression) -> tuple[int, int, bool]:
        """Give a product's range, whose ends are at its factors' ends, and whether it is wide."""
        for factor in (first, second):
            if not self.fits(factor.least, factor.most, words=2 if factor.wide else 1):
                raise OverflowError(f"a factor of up to {factor.magnitude} does not fit its type")
        corners = [a * b for a in (first.least, first.most) for b in (second.least, second.most)]
        least, most = min(corners), max(corners)
        if not self.fits(least, most, words=2):
            raise OverflowError(f"a product from {least} to {most} does not fit a double word")
        return least, most, first.wide or second.wide or not self.fits(least, most, words=1)

    def total(self, terms: Sequence[Expression]) -> Expression:
        """Name a sum."""
        terms = [term for term in terms if not term.is_zero]
        if len(terms) == 1 and isinstance(terms[0], Variable):
            return terms[0]
        if not self.can_add(terms, words=2):
            raise OverflowError("a column does not fit a double word")
        return self.let(self._addition(terms))

    def _addition(self, terms: Sequence[Expression]) -> nodes.Addition:
        """Add single words among themselves first, where they fit: that needs no carries."""
        parts = [term for term in terms if term.wide]
        narrow = [term for term in terms if not term.wide]
        if not self.can_add(narrow, words=1):
            parts += [nodes.Widening(term.least, term.most, True, term) for term in narrow]
        elif narrow:
            parts.append(addition(narrow, wide=False))
        return addition(parts, wide=any(part.wide for part in parts))

    def low_bits(self, value: Expression, count: int) -> Expression:
        """Give the value modulo 2^count."""
        if value.least >= 0 and value.most < (1 << count):
            return value
        return self.let(nodes.LowBits(0, (1 << count) - 1, False, value, count))

    def low_product(self, value: Expression, factor: int, count: int) -> Expression:
        """Give value * factor modulo 2^count, for a count below the word size."""
        return self.let(nodes.LowProduct(0, (1 << count) - 1, False, value, factor, count))

    def shifted(self, value: Expression, count: int) -> Expression:
        """Give the value divided by 2^count, rounded down."""
        least, most = value.least >> count, value.most >> count
        wide = not self.fits(least, most, words=1)
        return self.let(nodes.ShiftRight(least, most, wide, value, count))

    def flag_mask(self, flag: Expression) -> Variable:
        """Give -1 where a flag is 1, and 0 where it is 0."""
        return self._mask(nodes.Negation(-1, 0, False, flag))

    def odd_mask(self, value: Expression) -> Variable:
        """Give -1 where a value is odd, and otherwise 0."""
        return self.flag_mask(nodes.Parity(0, 1, False, value))

    def sign_mask(self, word: Expression) -> Variable:
        """Give -1 where a single word is negative, and otherwise 0."""
        if word.wide:
            raise OverflowError("a sign is taken from a single word only")
        return self._mask(nodes.ShiftRight(-1, 0, False, word, self.word_bits - 1))

    def _mask(self, value: Expression) -> Variable:
        variable = Variable(-1, 0, False, len(self.statements))
        self.statements.append(nodes.LetMask(variable, value))
        return variable

    def masked(self, mask: Variable, constant: int) -> Expression:
        """Give a constant where the mask is set, and otherwise 0. It is not yet named."""
        return nodes.Masked(min(constant, 0), max(constant, 0), False, mask, constant)

    def select(self, mask: Variable, if_set: Expression, if_clear: Expression) -> Expression:
        least = min(if_set.least, if_clear.least)
        most = max(if_set.most, if_clear.most)
        return self.let(nodes.Selection(least, most, False, mask, if_set, if_clear))

    def both_set(self, first: Expression, second: Expression) -> Expression:
        return self.let(nodes.BothSet(0, 1, False, first, second))

    def all_zero(self, limbs: Sequence[Expression]) -> Expression:
        """Give the flag that says whether these words are all 0. None may be negative."""
        if any(limb.least < 0 or limb.wide for limb in limbs):
            raise OverflowError("a test for zero takes single words that are not negative")
        return self.let(nodes.AllZero(0, 1, False, limbs))


def addition(terms: Sequence[Expression], *, wide: bool) -> nodes.Addition:
    """Give the sum of terms whose partial sums are known to fit its type."""
    least = sum([term.least for term in terms])
    most = sum([term.most for term in terms])
    return nodes.Addition(least, most, wide, terms)
