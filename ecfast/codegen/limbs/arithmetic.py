"""The two reductions on unsaturated limbs, and what they share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from ecfast.codegen.limbs.bounded import Bounded, Statements, literal
from ecfast.codegen.limbs.columns import Columns, Limbs, signed_digits
from ecfast.codegen.plan import Plan
from ecfast.program.merging import Sum

# No reduction needs more than a few passes; this stops the generator if one would not end.
_MAX_PASSES = 8


class Span(NamedTuple):
    least: int
    most: int


class Arithmetic(ABC):
    """Every stored element has each limb within `limb_spans` and its value within `span`."""

    limb_spans: list[Span]
    span: Span

    def __init__(self, plan: Plan, code: Statements) -> None:
        self.plan, self.code = plan, code
        self.p = plan.prime.p
        self._shared: dict[tuple[str, ...], Limbs] = {}
        self.digits = signed_digits(plan, self.p)

    @abstractmethod
    def evaluate(self, total: Sum, operands: Sequence[Limbs]) -> Limbs: ...

    def _columns(self, limbs: Limbs = ()) -> Columns:
        return Columns(self.plan, self.code, limbs)

    def _products(self, total: Sum, operands: Sequence[Limbs]) -> Columns:
        columns = self._columns()
        for term in total.products:
            first, second = (operands[factor] for factor in term.factors)
            is_shared = self.plan.multiplication == "karatsuba"
            sums = self._shared_product(first, second) if is_shared else []
            reach = term.coefficient * max((max(-s.least, s.most) for s in sums), default=0)
            # With a bit to spare, for what is already in the column.
            if sums and self.code.fits(0, 2 * abs(reach), words=2):
                columns.add_scaled(sums, term.coefficient)
            else:
                columns.add_product(first, second, term.coefficient)
        return columns

    def _shared_product(self, first: Limbs, second: Limbs) -> Limbs:
        """The sums of a product's columns, computed once for both coefficients."""
        key = tuple(limb.text for limb in (*first, *second))
        if key not in self._shared:
            product = self._columns()
            product.add_product(first, second, 1)
            self._shared[key] = [product.gather(i) for i in range(2 * len(first) - 1)]
        return self._shared[key]

    def _add_modulus_if(self, limbs: Limbs, mask: str) -> Columns:
        columns = self._columns(limbs)
        for i, digit in enumerate(self.digits):
            text = f"({mask} & {literal(digit).text})"
            columns.add(i, Bounded(text, min(digit, 0), max(digit, 0)))
        return columns

    def _halve(self, limbs: Limbs) -> Columns:
        code = self.code
        even = self._add_modulus_if(limbs, code.mask(f"-({limbs[0].text} & 1)"))
        result = self._columns()
        for i in range(len(limbs)):
            limb = even.gather(i)
            result.add(i, code.shifted(limb, 1))
            if i:
                result.add_digits(code.low_bits(limb, 1), [1 << (self.plan.radix - 1)], i - 1)
        return result

    def _normalise(self, columns: Columns, span: Span) -> Limbs:
        """Carry every limb into the last, whose range then follows from the value's."""
        last = self.plan.limbs - 1
        low = [columns.carry(i) for i in range(last)]
        top = columns.gather(last)
        if len(columns.terms) > self.plan.limbs:
            raise OverflowError("a value has outgrown its limbs")
        shift = self.plan.radix * last
        return [*low, self.code.let(top.text, span.least >> shift, span.most >> shift)]

    def _shrink(self, limbs: Limbs, span: Span) -> Limbs:
        """Bring normalised limbs into [-p, 2p), by taking off an estimated multiple of p."""
        code, radix, p = self.code, self.plan.radix, self.p
        shift = max(self.plan.prime.bits - 4, 0)
        # value - q*p = (low bits) + (error of the reciprocal)*p + (rounding of q)*p.
        while span.least < -p or span.most >= 2 * p:
            first = shift // radix
            parts = [code.shifted(limbs[first], shift % radix)]
            for i in range(first + 1, len(limbs)):
                parts.append(code.times(limbs[i], literal(1 << (radix * i - shift))))
            head = code.total(parts)
            precision = code.word_bits - 8
            estimate = code.total([code.times(head, literal((1 << (shift + precision)) // p))])
            columns = self._columns(limbs)
            columns.add_digits(code.shifted(estimate, precision), [-d for d in self.digits])
            smaller = Span(
                min(head.least, 0) * p >> precision,
                p + (1 << shift) + (max(head.most, 0) * p >> precision),
            )
            if smaller.most - smaller.least >= span.most - span.least:
                raise OverflowError("the estimate of the quotient does not converge")
            span = smaller
            limbs = self._normalise(columns, span)
        return limbs

    def canonical(self, limbs: Limbs) -> Limbs:
        """The least residue, in limbs of `radix` bits."""
        limbs = self._shrink(self._normalise(self._columns(limbs), self.span), self.span)
        lowered = self._columns(self._raise_if_negative(limbs, Span(0, 2 * self.p - 1)))
        lowered.add_digits(literal(-1), self.digits)
        limbs = self._normalise(lowered, Span(-self.p, self.p - 1))
        return self._raise_if_negative(limbs, Span(0, self.p - 1))

    def _raise_if_negative(self, limbs: Limbs, result: Span) -> Limbs:
        negative = self.code.mask(f"{limbs[-1].text} >> {self.code.word_bits - 1}")
        return self._normalise(self._add_modulus_if(limbs, negative), result)


class Fold(Arithmetic):
    """Incomplete reduction: a limb may be an eighth beyond its `radix` bits, on either side."""

    def __init__(self, plan: Plan, code: Statements) -> None:
        super().__init__(plan, code)
        slack = 1 << (plan.radix - 3)
        limb = Span(-slack, (1 << plan.radix) + slack)
        weight = sum(1 << (plan.radix * i) for i in range(plan.limbs))
        self.limb_spans = [limb] * plan.limbs
        self.span = Span(limb.least * weight, limb.most * weight)
        single = code.fits(0, plan.overflow, words=1)
        self.overflow = [plan.overflow] if single else plan.split(plan.overflow)

    def evaluate(self, total: Sum, operands: Sequence[Limbs]) -> Limbs:
        columns = self._products(total, operands)
        for term in total.linear:
            columns.add_scaled(operands[term.factors[0]], term.coefficient)
        limbs = self._settle(columns)
        for _ in range(total.halvings):
            limbs = self._settle(self._halve(limbs))
        return limbs

    def _fold_high(self, columns: Columns) -> None:
        n = self.plan.limbs
        high = columns.carried(n, n)
        del columns.terms[n:]
        for i, limb in enumerate(high):
            columns.add_digits(limb, self.overflow, i)

    def _is_settled(self, columns: Columns, i: int) -> bool:
        least, most = columns.range(i)
        return self.limb_spans[i].least <= least and most <= self.limb_spans[i].most

    def _settle(self, columns: Columns) -> Limbs:
        """Fold and carry until the ranges show that every limb is within its span."""
        n = self.plan.limbs
        slack = self.limb_spans[0].most - (1 << self.plan.radix)
        for _ in range(_MAX_PASSES):
            self._fold_high(columns)
            # One column left over waits for the carries, and is folded with them.
            if len(columns.terms) > n + 1:
                continue
            # Where every carry fits the slack, none waits for the one below it.
            largest = max(abs(end) for i in range(n) for end in columns.range(i))
            is_light = largest >> self.plan.radix < slack // 2
            for i in reversed(range(n)) if is_light else range(n):
                if not self._is_settled(columns, i):
                    columns.carry(i)
            if len(columns.terms) <= n and all(self._is_settled(columns, i) for i in range(n)):
                return [columns.gather(i) for i in range(n)]
        raise OverflowError("folding does not converge")


class Montgomery(Arithmetic):
    """Limbs are normalised, and the value lies in [-p, 2p)."""

    def __init__(self, plan: Plan, code: Statements) -> None:
        super().__init__(plan, code)
        self.span = Span(-self.p, 2 * self.p - 1)
        top = Span(*(plan.split(end)[-1] for end in self.span))
        self.limb_spans = [Span(0, (1 << plan.radix) - 1)] * (plan.limbs - 1) + [top]

    def evaluate(self, total: Sum, operands: Sequence[Limbs]) -> Limbs:
        columns, least, most = self._columns(), 0, 0
        if total.products:
            columns = self._reduce(self._products(total, operands))
            weight = sum(abs(term.coefficient) for term in total.products)
            reach = (weight * 4 * self.p**2 >> (self.plan.radix * self.plan.limbs)) + 1
            least, most = -reach, self.p + reach
        for term in total.linear:
            columns.add_scaled(operands[term.factors[0]], term.coefficient)
            low, high = sorted(term.coefficient * end for end in self.span)
            least, most = least + low, most + high
        limbs = self._normalise(columns, Span(least, most))
        for _ in range(total.halvings):
            least, most = least >> 1, (most + self.p) >> 1
            limbs = self._normalise(self._halve(limbs), Span(least, most))
        return self._shrink(limbs, Span(least, most))

    def _reduce(self, columns: Columns) -> Columns:
        """Divide by 2^(radix*limbs), adding less than that many times p."""
        code, radix = self.code, self.plan.radix
        mask = (1 << radix) - 1
        inverse = -pow(self.p, -1, 1 << radix) & mask
        for i in range(self.plan.limbs):
            low = columns.gather(i)
            multiple = code.let(f"(ulimb){low.text} * {inverse:#x}u & {mask:#x}", 0, mask)
            columns.add_digits(multiple, self.digits, i)
            columns.carry(i)
        del columns.terms[: self.plan.limbs]
        return columns
