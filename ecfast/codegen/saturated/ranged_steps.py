"""One operation's steps in GF(p) or GF(p^2), with each coefficient's range carried along."""

from collections.abc import Sequence

from ecfast.codegen.coefficients import Expansion, Part
from ecfast.codegen.contract import Plan
from ecfast.codegen.saturated.bounded import Bounded
from ecfast.codegen.saturated.integers import copies
from ecfast.codegen.saturated.layout import RANGED_BITS
from ecfast.codegen.saturated.machine import Machine, Number, Word
from ecfast.codegen.saturated.mersenne import MersenneFold
from ecfast.codegen.saturated.ranged_fold import RangedFold
from ecfast.program.merging import Frobenius, Scale, Step, Sum


def tracks_ranges(plan: Plan) -> bool:
    """Tell whether a plan's arithmetic is `RangedFold`, which narrows the stored range.

    In a prime field that pays where p leaves spare bits, so that most sums need no reduction. On a
    Zen 5 it took 3% to 11% off a multiplication. On 32-bit words it has not been tuned.
    """
    if plan.reduction != "fold":
        return False
    if plan.coefficients == 2:
        return plan.prime.bits <= RANGED_BITS
    has_spare_bits = plan.prime.bits < plan.shape.bits
    return plan.radix == 64 and has_spare_bits and plan.overflow < 1 << plan.radix


def ranged_fold(plan: Plan, machine: Machine) -> RangedFold:
    if plan.overflow == 2 and plan.prime.bits <= RANGED_BITS:
        return MersenneFold(plan, machine)
    return RangedFold(plan, machine)


class _RangedExpansion(Expansion[Bounded]):
    """Makes the sum of an element's coefficients once, however many products take it."""

    def __init__(self, plan: Plan, fold: RangedFold) -> None:
        super().__init__(plan, fold.total, fold.constant)
        self._fold = fold
        self._known: dict[tuple[Bounded, Bounded, int], Bounded] = {}

    def combined(self, first: Bounded, second: Bounded, sign: int) -> Bounded:
        if (first, second, sign) not in self._known:
            if sign > 0 and first.most + second.most < self._fold.r:
                result = self._fold.integers.add(first, second)
            else:
                result = super().combined(first, second, sign)
            self._known[first, second, sign] = result
        return self._known[first, second, sign]

    def karatsuba(self, a: list[Bounded], b: list[Bounded]) -> list[list[Part[Bounded]]]:
        """Give the three coefficients at double length.

        If neither sum is reduced, (a0 + a1)(b0 + b1) - a0 b0 - a1 b1 is a0 b1 + a1 b0 as an
        integer. It then has that range, and needs no multiple of p to keep it natural.
        """
        integers = self._fold.integers
        exact = all(x[0].most + x[1].most < self._fold.r for x in (a, b))
        first, second = (self.combined(x[0], x[1], 1) for x in (a, b))
        low, high = integers.multiply(a[0], b[0]), integers.multiply(a[1], b[1])
        both = integers.multiply(first, second)
        middle: list[Part[Bounded]] = [(1, (both,)), (-1, (low,)), (-1, (high,))]
        if exact:
            most = a[0].most * b[1].most + a[1].most * b[0].most
            middle = [(1, (integers.remainder(both, [low, high], most),))]
        return [[(1, (low,))], middle, [(1, (high,))]]


class RangedSteps:
    """Gives each result as n words a coefficient. Those of an output are in the stored range."""

    def __init__(self, plan: Plan, machine: Machine, outputs: set[int]) -> None:
        self.plan = plan
        self.machine = machine
        self._outputs = outputs
        self._fold = ranged_fold(plan, machine)
        self._integers = self._fold.integers
        self._expansion = _RangedExpansion(plan, self._fold)
        self._elements: dict[int, list[Bounded]] = {}

    def define_constant(self, value: int, coefficients: Sequence[int]) -> None:
        self._elements[value] = [self._fold.constant(each) for each in coefficients]

    def define_input(self, value: int, words: Number) -> None:
        most = self._fold.stored_most
        self._elements[value] = [self._integers.within(each, 0, most) for each in self._cut(words)]

    def compute(self, step: Step, action: Sum | Scale | Frobenius) -> list[Word]:
        columns = self._expansion.columns(action, [self._elements[each] for each in step.operands])
        halvings = action.halvings if isinstance(action, Sum) else 0
        element = [self._finished(step, self._fold.total(each, halvings)) for each in columns]
        return self._define(step, element)

    def selected(self, step: Step, words: Number) -> list[Word]:
        """Take the words that a selection chose. Their range covers both of its choices."""
        _, if_set, if_clear = step.operands
        choices = zip(self._elements[if_set], self._elements[if_clear], strict=True)
        element = [
            self._finished(step, self._integers.within(part, 0, max(one.most, other.most)))
            for part, (one, other) in zip(self._cut(words), choices, strict=True)
        ]
        return self._define(step, element)

    def _finished(self, step: Step, number: Bounded) -> Bounded:
        if step.result in self._outputs:
            number = self._fold.for_storing(number)
        else:
            number = self._fold.for_later_steps(number)
        # It may be an input's own words, which an output can overwrite before the next use.
        words = copies(self.machine, number.padded(self.plan.limbs))
        return Bounded(words, number.least, number.most)

    def _define(self, step: Step, element: list[Bounded]) -> list[Word]:
        self._elements[step.result] = [self._shortest(each) for each in element]
        return [word for each in element for word in each.words if isinstance(word, Word)]

    def _shortest(self, number: Bounded) -> Bounded:
        if number.is_constant:
            return self._integers.constant(number.most)
        words = number.words[: self._integers.length(number.most)]
        return Bounded(words, number.least, number.most)

    def _cut(self, words: Number) -> list[Number]:
        size = self.plan.limbs
        return [words[start : start + size] for start in range(0, len(words), size)]
