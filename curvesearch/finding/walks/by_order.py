"""The primes over which a curve has a given number of points, by Broeker and Stevenhagen's method.

If Frobenius is an element of norm p, then 1 less it has the norm N, the number of points. So each
solution of x^2 - Dy^2 = 4N gives the candidate p = N + 1 - x.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from curvesearch.finding.query import MOST_DISCRIMINANT, OWN_FAMILIES, Query
from curvesearch.finding.walks.base import Walk
from curvesearch.finding.walks.sieve import Congruence
from ecfast.exact.numbers import factor, is_fundamental, norm_traces
from ecfast.model import limits

# The places for one discriminant. A cofactor up to 2^12 has at most 48 divisors, so at most 96
# ideals have the norm N. Each has at most six generators, and conjugates share their trace: 288.
_SLOTS = 512


class ByOrder(Walk):
    """By ascending |D| among the fundamental discriminants, and then by ascending p."""

    width = _SLOTS << 11

    def __init__(self, query: Query, bits: int, discriminant: int | None) -> None:
        super().__init__(query, bits)
        # An ordinary curve has y >= 1, and so |D| <= 4N.
        self._sizes = range(3, min(MOST_DISCRIMINANT, 4 * (query.order or 0)) + 1)
        if discriminant:
            self._sizes = range(-discriminant, 1 - discriminant)

    @property
    def span(self) -> range:
        return range(self._sizes.start * _SLOTS, self._sizes.stop * _SLOTS)

    @cached_property
    def _factors(self) -> Counter[int]:
        assert self.query.order and self.query.cofactor
        small = Counter(factor(self.query.cofactor, seconds=0).primes)
        return small + Counter([self.query.order // self.query.cofactor])

    def _candidates(self, size: int) -> list[int]:
        if not is_fundamental(-size):
            return []
        found = sorted((self.query.order or 0) + 1 - x for x in norm_traces(-size, self._factors))
        return [p for p in found if p.bit_length() <= limits.FIELD_BITS]

    def at(self, place: int) -> int | None:
        size, slot = divmod(place, _SLOTS)
        candidates = self._candidates(size)
        return candidates[slot] if slot < len(candidates) else None

    def primes(self, span: range, congruences: Sequence[Congruence]) -> Iterator[tuple[int, int]]:
        for size in range(span.start // _SLOTS, limits.ceil_div(span.stop, _SLOTS)):
            first = size * _SLOTS
            stop = min(first + len(self._candidates(size)), span.stop)
            yield from super().primes(range(max(first, span.start), stop), congruences)

    def query_at(self, place: int) -> Query:
        """Narrow a search to the place's discriminant. Two of them have families of their own."""
        if self.query.family != "cm":
            return self.query
        discriminant = -(place // _SLOTS)
        if discriminant in OWN_FAMILIES:
            return replace(self.query, family=OWN_FAMILIES[discriminant])
        return replace(self.query, discriminant=discriminant)

    def shown(self, place: int) -> str:
        return f"at the discriminant -{min(place // _SLOTS, self._sizes[-1])}"
