"""One element of an optimal extension field with a small p, with a coefficient in each lane.

Modulo x^m - alpha, coefficient k of ab is the sum of a[i] * row[m + k - i], where the row is
alpha b and then b. So each a[i] multiplies a window of the row.

Elements are stored as the scalar code has them, so it can take any step that vectors cannot.
"""

from contextlib import suppress

from ecfast.codegen.contract import Plan
from ecfast.codegen.limbs import nodes
from ecfast.codegen.limbs.arithmetic import scalar_arithmetic
from ecfast.codegen.limbs.nodes import Expression, Statement
from ecfast.codegen.limbs.vectors import FACTOR_BITS, VectorBuilder
from ecfast.model.extension import ExtensionField
from ecfast.program.instructions import Op
from ecfast.program.merging import Action, Sum, Term

# Montgomery's multiplier must fit a signed factor, and a halving adds a bit to it.
_MULTIPLIER_BITS = FACTOR_BITS - 1
_WIDEST_RADIX = _MULTIPLIER_BITS - 1


def suits(plan: Plan) -> bool:
    """Tell whether the field is an optimal extension whose coefficient is one short limb."""
    return plan.coefficients > 2 and plan.limbs == 1 and plan.radix <= _WIDEST_RADIX


def vector_step(plan: Plan, lanes: int, action: Action) -> list[Statement] | None:
    """Give the statements of one step, or None if it has no vector form or outgrows a lane.

    Operand i is the block i + 1, and the result goes to block 0.
    """
    step = _Step(plan, lanes)
    if action is Op.SELECT:
        return step.stored(step.select())
    if isinstance(action, Sum):
        with suppress(OverflowError):
            return step.stored(step.total(action))
    return None


class _Step:
    def __init__(self, plan: Plan, lanes: int) -> None:
        assert isinstance(plan.field, ExtensionField)
        self.plan = plan
        self.lanes = lanes
        self.m = plan.field.degree
        self.alpha = plan.field.tail[0]
        self.span = scalar_arithmetic(plan).span
        self.code = VectorBuilder(plan.checking)
        # The first coefficient of each of an element's vectors.
        self.starts = range(0, self.m, lanes)

    def stored(self, vectors: list[Expression]) -> list[Statement]:
        stores = [
            nodes.StoreRun(0, start, self._count(start), vector)
            for start, vector in zip(self.starts, vectors, strict=True)
        ]
        return [*self.code.statements, *stores]

    def select(self) -> list[Expression]:
        mask = self.code.flag_mask(nodes.Broadcast(0, 1, False, nodes.LoadFlag(0, 1, False, 1)))
        vectors = []
        for start in self.starts:
            if_clear = self._vector(2, start)
            if_set = self._vector(1, start)
            vectors.append(self.code.blend(mask, if_set, if_clear))
        return vectors

    def total(self, total: Sum) -> list[Expression]:
        """Give a sum by one Montgomery reduction: addends enter times R, a halving adds a bit."""
        code = self.code
        plan = self.plan
        columns: list[list[Expression]] = [[] for _ in self.starts]
        for term in total.products:
            for column, product in zip(columns, self._product(term), strict=True):
                column.append(product)
        for term in total.linear:
            factor = code.constant(plan.prime.signed(term.coefficient * plan.unit))
            for column, start in zip(columns, self.starts, strict=True):
                column.append(code.times(self._vector(term.factors[0], start), factor))
        return [self._reduced(code.total(each), plan.radix + total.halvings) for each in columns]

    def _count(self, start: int) -> int:
        """Count the coefficients in a vector. The last one may not be full."""
        return min(self.m - start, self.lanes)

    def _vector(self, operand: int, start: int) -> Expression:
        run = nodes.LoadRun(*self.span, False, operand + 1, start, self._count(start))
        return self.code.let(run)

    def _broadcast(self, operand: int, index: int) -> Expression:
        coefficient = nodes.Load(*self.span, False, operand + 1, index)
        return self.code.let(nodes.Broadcast(*self.span, False, coefficient))

    def _row(self, operand: int, coefficient: int) -> list[tuple[Expression, int]]:
        """Give the vector and the lane of each place in a multiple of the operand's row."""
        code = self.code
        row: list[tuple[Expression, int]] = []
        for factor in map(code.constant, (coefficient * self.alpha, coefficient)):
            for start in self.starts:
                scaled = code.total([code.times(self._vector(operand, start), factor)])
                if scaled.wide:
                    raise OverflowError("a multiple of a coefficient does not fit a factor")
                row += [(scaled, lane) for lane in range(self._count(start))]
        # A window is shuffled out of two aligned vectors: a load across two stores would stall.
        aligned = [self._window(row, start) for start in range(0, 2 * self.m, self.lanes)]
        return [(vector, lane) for vector in aligned for lane in range(self.lanes)]

    def _product(self, term: Term) -> list[Expression]:
        code = self.code
        first, second = term.factors
        row = self._row(second, term.coefficient)
        sums: list[list[Expression]] = [[] for _ in self.starts]
        for place in range(2 * self.m - 1, 0, -1):
            window = self._window(row, place)
            for terms, start in zip(sums, self.starts, strict=True):
                i = self.m + start - place
                if 0 <= i < self.m:
                    terms.append(code.total([code.times(self._broadcast(first, i), window)]))
                # Two running sums take turns, since a vector addition can take two cycles.
                if len(terms) == 3:
                    older, newer, product = terms
                    terms[:] = [newer, code.total([older, product])]
        return [code.total(terms) for terms in sums]

    def _window(self, row: list[tuple[Expression, int]], start: int) -> Expression:
        """Give a vector of the row. A lane past the end repeats the last, and is never stored."""
        last = len(row) - 1
        return self.code.shuffle([row[min(start + lane, last)] for lane in range(self.lanes)])

    def _reduced(self, value: Expression, bits: int) -> Expression:
        """Divide by 2^bits modulo p, as Montgomery does."""
        code = self.code
        p = self.plan.field.p
        if bits > _MULTIPLIER_BITS:
            raise OverflowError("the multiplier does not fit a factor")
        multiple = code.low_product(value, -pow(p, -1, 1 << bits) % (1 << bits), bits)
        result = code.shifted(code.total([value, code.times(multiple, code.constant(p))]), bits)
        if result.least < self.span.least or result.most > self.span.most:
            raise OverflowError("one reduction does not bring the sum into range")
        return result
