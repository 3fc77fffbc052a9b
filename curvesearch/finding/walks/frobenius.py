"""Primes 4p = t^2 - Dv^2 for which 2^N divides both p - 1 and the prime order less 1.

A curve with the trace t has hn = p + 1 - t points, where the cofactor h is 2^e times an odd number.
Then n = 1 modulo 2^N just if p = h - 1 + t modulo 2^(N + e). So p and n are both 1 just if

    t = 2 - h modulo 2^N,  and  Dv^2 = (t - 2)^2 - 4h modulo 2^(N + e + 2).

Every such p comes from one of these pairs (t, v), and the walk lists them all.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from math import isqrt
from typing import NamedTuple

from curvesearch.finding.query import Query
from curvesearch.finding.walks.base import Walk
from ecfast.exact.numbers import two_adic_root
from ecfast.model.limits import ceil_div
from ecfast.model.primes import split_twos

# So many values of v are tried with one t. A single t, or a single v, can leave a small prime
# dividing every p or every order, so both must vary from the start.
_BAND = 64


class Roots(NamedTuple):
    """The numbers that are `root` or `-root` modulo `step`."""

    root: int
    step: int

    def below(self, bound: int, rank: int) -> int:
        """Give the one with this rank among those up to the bound, where the greatest has 0."""
        tops = {bound - (bound - each) % self.step for each in (self.root, -self.root)}
        rounds, which = divmod(rank, len(tops))
        return sorted(tops, reverse=True)[which] - rounds * self.step


def _square_roots(square: int, bits: int) -> Roots | None:
    """Solve v^2 = square modulo 2^bits."""
    square %= 1 << bits
    if square == 0:
        return Roots(0, 1 << ceil_div(bits, 2))
    shift, is_odd = divmod(split_twos(square)[0], 2)
    unit = square >> 2 * shift
    # It is reduced, so this also says that it is 1 modulo 2 or 4, where only that is asked.
    if is_odd or unit % 8 != 1:
        return None
    left = bits - 2 * shift
    if left <= 3:
        return Roots(1 << shift, 2 << shift)
    # An odd square has four roots modulo 2^left, which are two modulo half of that.
    return Roots(two_adic_root(unit, left) << shift, 1 << (left - 1 + shift))


@lru_cache(maxsize=1 << 12)
def _values_of_v(discriminant: int, adicity: int, cofactor: int, trace: int) -> Roots | None:
    bits = adicity + split_twos(cofactor)[0] + 2
    product = (trace - 2) ** 2 - 4 * cofactor
    # A fundamental discriminant has at most three factors 2, and there are at least three bits.
    shift = split_twos(-discriminant)[0]
    if product % (1 << shift):
        return None
    inverse = pow(discriminant >> shift, -1, 1 << bits)
    return _square_roots((product >> shift) * inverse, bits - shift)


class Frobenius(Walk):
    """For each t of the class, by size, the 64 greatest p below 2^bits; then the next 64 for each.

    Where several cofactors are allowed, they take turns at each size of t.
    """

    width = 1 << 13

    def __init__(
        self, query: Query, bits: int, discriminant: int, cofactors: Sequence[int]
    ) -> None:
        super().__init__(query, bits)
        self._discriminant = discriminant
        self._adicity = query.two_adicity or 0
        self._allowed = cofactors

    def _trace(self, cofactor: int, number: int) -> int:
        """Give the traces of a class from the one nearest 0, and then on either side in turn."""
        step = 1 << self._adicity
        nearest = (2 - cofactor + step // 2) % step - step // 2
        away = ceil_div(number, 2) * step
        return nearest - away if (number % 2 == 1) == (nearest >= 0) else nearest + away

    @cached_property
    def _traces(self) -> int:
        """Count the traces to try. Hasse's bound is t^2 < 2^(bits + 2)."""
        return 2 * (isqrt(4 << self.bits) >> self._adicity) + 3

    def _least_step(self, cofactor: int) -> int | None:
        """Give the least step of v for any t, or None if no t has a v.

        With t = 2 - h + k 2^N, the condition on v depends only on k modulo 2^max(e + 1 - N, 1).
        Two more traces are taken, since t = 0 is supersingular and t = 1 anomalous.
        """
        period = 1 << max(split_twos(cofactor)[0] + 1 - self._adicity, 1)
        traces = (self._trace(cofactor, number) for number in range(2 * period + 2))
        classes = (
            _values_of_v(self._discriminant, self._adicity, cofactor, trace)
            for trace in traces
            if trace not in (0, 1) and trace**2 < 4 << self.bits
        )
        return min((each.step for each in classes if each), default=None)

    @cached_property
    def _steps(self) -> dict[int, int]:
        return {h: step for h in self._allowed if (step := self._least_step(h))}

    @cached_property
    def _cofactors(self) -> list[int]:
        return list(self._steps)

    @property
    def span(self) -> range:
        if not self._steps:
            return range(0)
        greatest_v = isqrt((4 << self.bits) // -self._discriminant)
        bands = ceil_div(2 * (greatest_v // min(self._steps.values()) + 1), _BAND)
        return range(bands * self._traces * len(self._steps) * _BAND)

    def at(self, place: int) -> int | None:
        rest, within = divmod(place, _BAND)
        rest, turn = divmod(rest, len(self._cofactors))
        band, number = divmod(rest, self._traces)
        cofactor = self._cofactors[turn]
        trace = self._trace(cofactor, number)
        room = (4 << self.bits) - trace**2
        values = _values_of_v(self._discriminant, self._adicity, cofactor, trace)
        if room <= 0 or not values or trace in (0, 1):
            return None
        v = values.below(isqrt(room // -self._discriminant), band * _BAND + within)
        p = (trace**2 - self._discriminant * v**2) // 4
        return p if v > 0 and p.bit_length() == self.bits else None
