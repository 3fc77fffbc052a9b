"""Makes nodes on vectors of 64-bit lanes.

A word is 32 bits and a lane is a double word, so a product of two words is one instruction.
"""

from collections.abc import Sequence

from ecfast.codegen.limbs import nodes
from ecfast.codegen.limbs.builder import Builder, addition
from ecfast.codegen.limbs.nodes import Constant, Expression, Variable

FACTOR_BITS = 32


class VectorBuilder(Builder):
    """Collects the statements of one function. It folds constants, which would cost a vector."""

    def __init__(self, checking: bool) -> None:
        super().__init__(FACTOR_BITS, checking)
        # Where the limbs of the inputs lie. A second factor is read from there each time, since
        # the registers cannot hold both factors of a product of elements.
        self._loads: dict[Expression, nodes.Load] = {}

    def constant(self, number: int) -> Constant:
        return Constant(number, number, not self.fits(number, number, words=1))

    def load(self, block: int, index: int, least: int, most: int) -> Expression:
        source = nodes.Load(least, most, False, block, index)
        value = self.let(source)
        self._loads[value] = source
        return value

    def times(self, first: Expression, second: Expression) -> Expression:
        if second.least == second.most == 1:
            return self.constant(first.least) if first.is_constant else first
        least, most, wide = self._product_range(first, second)
        if least == most:
            return self.constant(least)
        if first.is_constant:
            first, second = second, first
        is_shift = False
        if second.is_constant:
            second = self.constant(second.least)
            is_shift = second.magnitude.bit_count() == 1
        if is_shift or first.wide or second.wide:
            return nodes.Product(least, most, wide, first, second)
        return nodes.WordProduct(least, most, wide, first, self._loads.get(second, second))

    def _addition(self, terms: Sequence[Expression]) -> nodes.Addition:
        """Add all terms in whole lanes, with the constants as one at the end."""
        parts = [term for term in terms if not term.is_constant]
        if constant := sum(term.least for term in terms if term.is_constant):
            parts.append(self.constant(constant))
        return addition(parts, wide=True)

    def low_bits(self, value: Expression, count: int) -> Expression:
        if value.is_constant:
            return self.constant(value.least % (1 << count))
        return super().low_bits(value, count)

    def blend(self, mask: Variable, if_set: Expression, if_clear: Expression) -> Expression:
        """Select with the vector unit's own instruction."""
        least = min(if_set.least, if_clear.least)
        most = max(if_set.most, if_clear.most)
        return self.let(nodes.Blend(least, most, False, mask, if_set, if_clear))

    def shuffle(self, sources: Sequence[tuple[Expression, int]]) -> Expression:
        """Make a vector from a vector and a lane for each of its own lanes."""
        least = min(vector.least for vector, _ in sources)
        most = max(vector.most for vector, _ in sources)
        wide = any(vector.wide for vector, _ in sources)
        return self.let(nodes.Shuffle(least, most, wide, sources))
