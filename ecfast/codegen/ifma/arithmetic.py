"""The two reductions on limbs of 52 bits. R is 2^(52 n).

A factor must be a limb from 0 to 2^52 - 1, so every step ends with a full pass of carries. A
column has 11 more bits to add halves of products in. Columns are kept from going negative, and
so the total of their upper ends bounds the value.
"""

from collections import defaultdict
from collections.abc import Sequence

from ecfast.codegen.contract import Plan
from ecfast.codegen.ifma.builder import LIMB_MASK, IfmaBuilder
from ecfast.codegen.ifma.layout import HEADROOM, RADIX
from ecfast.codegen.limbs.arithmetic import Arithmetic, Span
from ecfast.codegen.limbs.builder import literal
from ecfast.codegen.limbs.columns import Columns, Limbs, limb_pairs
from ecfast.codegen.limbs.nodes import Expression
from ecfast.program.merging import Sum, Term

# A column holds 2^11 limbs. The products of one sum may put a quarter of that in it, and as much
# again when it is lifted. Its linear terms, six at most, may then have coefficients up to the
# second number: 2 * 6 * 64 = 768, which leaves 256 for the reduction's 2n halves and its carries.
_MOST_HALVES = 512
_LARGEST_MULTIPLE = 64
# `layout.can_fold` leaves three folds and a short one to do. This stops the generator otherwise.
_MAX_PASSES = 8
# A quotient by p is estimated from a value's bits above 2^(k - 10), for a p of k bits.
_HEAD_BITS = 10


class IfmaArithmetic(Arithmetic):
    """A stored element is a number from 0 to `span.most`, in limbs that are fully carried."""

    code: IfmaBuilder

    def __init__(self, plan: Plan, most: int) -> None:
        super().__init__(plan, IfmaBuilder(plan.checking))
        self.digits = plan.split(self.p)
        self.span = Span(0, most)
        self.limb_spans = [Span(0, LIMB_MASK)] * (plan.limbs - 1) + [Span(0, plan.split(most)[-1])]

    def _with_fitting_products(
        self, total: Sum, operands: Sequence[Limbs]
    ) -> tuple[Sum, Sequence[Limbs]]:
        """Reduce each product by itself, if together they would overflow a column."""
        weight = sum(abs(term.coefficient) for term in total.products)
        if 2 * self.plan.limbs * weight <= _MOST_HALVES:
            return total, operands
        terms = total.linear
        reduced = list(operands)
        for term in total.products:
            terms.append(Term(term.coefficient, (len(reduced),)))
            reduced.append(self.evaluate(Sum((Term(1, term.factors),)), operands))
        return Sum(tuple(terms), total.halvings), reduced

    def _add_row(self, columns: Columns, factor: Expression, limbs: Limbs, start: int = 0) -> None:
        """Add one limb times a number, whose lowest limb goes to the column `start`."""
        for column, limb in enumerate(limbs, start):
            low, high = self.code.halves(factor, limb)
            columns.add(column, low)
            columns.add(column + 1, high)

    def _add_multiple(self, columns: Columns, factor: Expression, constant: int, at: int) -> None:
        self._add_row(columns, factor, list(map(literal, self.plan.split(constant))), at)

    def _products(self, total: Sum, operands: Sequence[Limbs]) -> Columns:
        """Add up the products. The instructions only add, so each coefficient has its own sum."""
        sums: dict[int, Columns] = defaultdict(self._columns)
        for term in total.products:
            first, second = (operands[factor] for factor in term.factors)
            for i, j, times in limb_pairs(len(first), square=first is second):
                self._add_row(sums[times * term.coefficient], first[i], [second[j]], i + j)
        columns = sums.pop(1) if 1 in sums else self._columns()
        for coefficient, part in sums.items():
            columns.add_scaled(part.gathered(), coefficient)
        return columns

    def _add_linear(self, columns: Columns, total: Sum, operands: Sequence[Limbs]) -> None:
        for term in total.linear:
            limbs = operands[term.factors[0]]
            if abs(term.coefficient) <= _LARGEST_MULTIPLE:
                columns.add_scaled(limbs, term.coefficient)
                continue
            multiple = self._columns()
            self._add_row(multiple, literal(abs(term.coefficient)), limbs)
            columns.add_scaled(multiple.gathered(), 1 if term.coefficient > 0 else -1)

    def _halved(self, columns: Columns, times: int) -> Columns:
        for _ in range(times):
            columns = self._halve([columns.gather(i) for i in range(self._length(columns))])
        return columns

    def _length(self, columns: Columns) -> int:
        return max(len(columns.terms), self.plan.limbs)

    def _head_from(self, columns: Columns, bit: int) -> Expression:
        """Add up the columns over 2^bit, each rounded down."""
        code = self.code
        parts = []
        for i, column in enumerate(columns.gathered()):
            shift = RADIX * i - bit
            if shift >= 0:
                parts.append(code.times(column, literal(1 << shift)))
            else:
                parts.append(code.shifted(column, -shift))
        return code.total(parts)

    def _subtract_once(self, limbs: Limbs) -> Limbs:
        """Give the least residue of a value below 2p. Adding R - p carries out if it is above."""
        code = self.code
        columns = self._columns(limbs)
        columns.add_scaled(map(literal, self.plan.split((1 << self.plan.shape.bits) - self.p)), 1)
        lowered = [columns.carry(i) for i in range(self.plan.limbs)]
        mask = code.flag_mask(code.narrowed(columns.gather(self.plan.limbs), 0, 1))
        return [code.select(mask, *pair) for pair in zip(lowered, limbs, strict=True)]


class IfmaFold(IfmaArithmetic):
    """For p = 2^k - c. A stored value is below R/2, and R is congruent to the plan's overflow."""

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan, (1 << (plan.shape.bits - 1)) - 1)

    def evaluate(self, total: Sum, operands: Sequence[Limbs]) -> Limbs:
        total, operands = self._with_fitting_products(total, operands)
        columns = self._products(total, operands)
        self._add_linear(columns, total, operands)
        columns.make_non_negative()
        self._fold_high(columns)
        return self._settle(self._halved(columns, total.halvings))

    def canonical(self, limbs: Limbs) -> Limbs:
        """Fold at bit k. That leaves less than 2^k + C/2, which is below 2p since c <= C <= p/4."""
        columns = self._columns(limbs)
        self._fold_from(columns, self.plan.prime.bits)
        return self._subtract_once(self._normalise(columns, Span(0, 2 * self.p - 1)))

    def _fold_high(self, columns: Columns) -> None:
        """Fold until at most one column lies past the limbs, with room for the two bits below."""
        n = self.plan.limbs
        for _ in range(_MAX_PASSES):
            if len(columns.terms) <= n + 1 and columns.range(n)[1] < 1 << (RADIX - 3):
                return
            high: list[Expression] = []
            while (column := n + len(high)) < len(columns.terms):
                high.append(columns.carry(column))
            del columns.terms[n:]
            for i, limb in enumerate(high):
                self._add_multiple(columns, limb, self.plan.overflow, i)
        raise OverflowError("folding does not converge")

    def _fold_from(self, columns: Columns, bit: int) -> None:
        """Take what the upper columns have from this bit on, and add it times 2^bit modulo p."""
        first, offset = divmod(bit, RADIX)
        upper = self._columns(columns.gathered(first))
        del columns.terms[first:]
        columns.add(first, self.code.low_bits(upper.gather(0), offset))
        self._add_multiple(columns, self._head_from(upper, offset), (1 << bit) % self.p, 0)

    def _settle(self, columns: Columns) -> Limbs:
        """Fold at R/4, which leaves the last limb room for any carry that comes up to it."""
        for _ in range(_MAX_PASSES):
            if columns.most <= self.span.most:
                return self._normalise(columns, Span(0, columns.most))
            self._fold_high(columns)
            self._fold_from(columns, self.plan.shape.bits - HEADROOM["fold"])
        raise OverflowError("folding does not converge")


class IfmaMontgomery(IfmaArithmetic):
    """For any p. A stored value is below 2p."""

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan, 2 * plan.prime.p - 1)

    def evaluate(self, total: Sum, operands: Sequence[Limbs]) -> Limbs:
        total, operands = self._with_fitting_products(total, operands)
        columns = self._products(total, operands)
        if total.products:
            columns.make_non_negative()
            self._reduce(columns)
        self._add_linear(columns, total, operands)
        columns.make_non_negative()
        columns = self._halved(columns, total.halvings)
        if columns.most <= self.span.most:
            return self._normalise(columns, Span(0, columns.most))
        return self._less_a_multiple(columns)

    def canonical(self, limbs: Limbs) -> Limbs:
        return self._subtract_once(limbs)

    def _reduce(self, columns: Columns) -> None:
        """Divide by R, after adding the multiple of p below R p that makes this exact.

        The low half of a row's first product only rounds its column up to a multiple of 2^52, so
        the carry is taken without it.
        """
        code = self.code
        inverse = literal(-pow(self.p, -1, 1 << RADIX) % (1 << RADIX))
        lowest, *digits = map(literal, self.digits)
        for i in range(self.plan.limbs):
            column = columns.gather(i)
            multiple = code.total([code.halves(code.low_bits(column, RADIX), inverse)[0]])
            columns.add(i + 1, code.shifted(code.total([column, literal(LIMB_MASK)]), RADIX))
            columns.add(i + 1, code.halves(multiple, lowest)[1])
            self._add_row(columns, multiple, digits, i + 1)
        del columns.terms[: self.plan.limbs]

    def _less_a_multiple(self, columns: Columns) -> Limbs:
        """Bring a value V below 2p, by taking off an estimated multiple of p.

        The head h is V/2^s less under 1 for each of the m columns. Let the reciprocal be
        2^(s + 52)/p - d, and the estimate q be h times that over 2^52, less f, with d and f from 0
        to 1. Then V - q p is not negative, and it is below m 2^s + h p / 2^52 + p. Since the result
        is below R, it is found as V + q (R - p) modulo R.
        """
        code = self.code
        n = self.plan.limbs
        shift = max(self.plan.prime.bits - _HEAD_BITS, 0)
        head = self._head_from(columns, shift)
        rounding = len(columns.terms) << shift if shift else 0
        if rounding + (head.most * self.p >> RADIX) >= self.p:
            raise OverflowError("the estimate of the quotient is too coarse")
        reciprocal = literal((1 << (shift + RADIX)) // self.p)
        quotient = code.total([code.halves(head, reciprocal)[1]])
        self._add_multiple(columns, quotient, (1 << self.plan.shape.bits) - self.p, 0)
        *low, top = [columns.carry(i) for i in range(n)]
        return [*low, code.narrowed(top, *self.limb_spans[-1])]


def ifma_arithmetic(plan: Plan) -> IfmaArithmetic:
    """Begin a function on one element in each lane."""
    return IfmaFold(plan) if plan.reduction == "fold" else IfmaMontgomery(plan)
