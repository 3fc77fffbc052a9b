"""Numbers as columns of unsummed terms: column i has weight 2^(radix*i)."""

from collections.abc import Iterable, Sequence

from ecfast.codegen.limbs.bounded import Bounded, Statements, literal
from ecfast.codegen.plan import Plan

Limbs = Sequence[Bounded]


class Columns:
    def __init__(self, plan: Plan, code: Statements, limbs: Limbs = ()) -> None:
        self.plan, self.code = plan, code
        self.terms: list[list[Bounded]] = []
        self.add_scaled(limbs, 1)

    def add(self, column: int, term: Bounded) -> None:
        if not term.is_zero:
            self.terms += [[] for _ in range(column + 1 - len(self.terms))]
            self.terms[column].append(term)

    def add_scaled(self, limbs: Iterable[Bounded], factor: Bounded | int, start: int = 0) -> None:
        scale = literal(factor) if isinstance(factor, int) else factor
        for column, limb in enumerate(limbs, start):
            self.add(column, self.code.times(limb, scale))

    def add_digits(self, factor: Bounded, digits: Sequence[int], start: int = 0) -> None:
        for column, digit in enumerate(digits, start):
            self.add(column, self.code.times(factor, literal(digit)))

    def add_product(self, first: Limbs, second: Limbs, coefficient: int) -> None:
        """Add coefficient * first * second."""
        code = self.code
        widest = 2 * coefficient * max(max(-limb.least, limb.most) for limb in first)
        by_rows = self.plan.multiplication == "operand-scanning"
        if by_rows or not code.fits(-abs(widest), 0, words=1):
            product = Columns(self.plan, code)
            if by_rows:
                product._scan_operands(first, second)
            else:
                product.add_product(first, second, 1)
            self.add_scaled(product.carried(0, 2 * len(first)), coefficient)
            return
        multiples = {
            times: [code.total([code.times(limb, literal(times * coefficient))]) for limb in first]
            for times in ((1, 2) if first is second else (1,))
        }
        for i, j, times in limb_pairs(len(first), square=first is second):
            self.add(i + j, code.times(multiples[times][i], second[j]))

    def _scan_operands(self, first: Limbs, second: Limbs) -> None:
        """Row by row, carrying after every word product."""
        for i, j, times in limb_pairs(len(first), square=first is second):
            factor = self.code.total([first[i]] * times)
            self.add(i + j, self.code.times(factor, second[j]))
            self.carry(i + j)

    def gather(self, column: int) -> Bounded:
        """Sum a column into one term, carrying early where a double word would overflow."""
        terms: list[Bounded] = []
        for term in self.terms[column] if column < len(self.terms) else ():
            if not self.code.can_add([*terms, term], words=2):
                terms = [self._split(column, self.code.total(terms))]
            terms.append(term)
        return self._replace(column, self.code.total(terms))

    def carry(self, column: int) -> Bounded:
        """Leave one limb of `radix` bits in a column, and move the rest up."""
        return self._replace(column, self._split(column, self.gather(column)))

    def range(self, column: int) -> tuple[int, int]:
        terms = self.terms[column] if column < len(self.terms) else ()
        return sum(term.least for term in terms), sum(term.most for term in terms)

    def carried(self, start: int, stop: int) -> list[Bounded]:
        """The columns from `start` on as single words: all that there are, and up to `stop`."""
        limbs: list[Bounded] = []
        while (column := start + len(limbs)) < max(stop, len(self.terms)):
            limb = self.gather(column)
            is_last = column + 1 >= max(stop, len(self.terms))
            limbs.append(limb if is_last and not limb.wide else self.carry(column))
        return limbs

    def _split(self, column: int, value: Bounded) -> Bounded:
        self.add(column + 1, self.code.shifted(value, self.plan.radix))
        return self.code.low_bits(value, self.plan.radix)

    def _replace(self, column: int, value: Bounded) -> Bounded:
        if column < len(self.terms):
            self.terms[column] = [value]
        return value


def limb_pairs(count: int, *, square: bool) -> list[tuple[int, int, int]]:
    """The limb products (i, j, multiplicity). A square takes each pair once."""
    return [
        (i, j, 2 if square and i != j else 1)
        for i in range(count)
        for j in range(i if square else 0, count)
    ]


def signed_digits(plan: Plan, number: int) -> list[int]:
    """Limbs of least size, which are mostly 0 for a prime of special form."""
    half = 1 << (plan.radix - 1)
    offset = sum(half << (plan.radix * i) for i in range(plan.limbs - 1))
    *low, top = plan.split(number + offset)
    return [*(digit - half for digit in low), top]
