"""Primes that lie in arithmetic progressions: 2^k - c, 2^k + c and Montgomery-friendly ones."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from curvesearch.finding.walks.base import Walk
from curvesearch.finding.walks.sieve import Congruence, progression_primes
from ecfast.model.field import show_number
from ecfast.model.limits import ceil_div

_WORD_BITS = 64


class NearPower(Walk):
    """2^bits - c, or 2^(bits - 1) + c, by ascending c.

    With a two-adicity N, only the p that are 1 modulo 2^N have a place. Otherwise the place is c.
    """

    @cached_property
    def _sign(self) -> int:
        return 1 if self.query.primes == "plus" else -1

    @cached_property
    def _power(self) -> int:
        return 1 << (self.bits - 1 if self._sign > 0 else self.bits)

    @cached_property
    def _stride(self) -> int:
        return 1 << (self.query.two_adicity or 0)

    def _c(self, place: int) -> int:
        return place * self._stride + (self._sign if self.query.two_adicity else 0)

    @property
    def span(self) -> range:
        # From c = 2^(bits - 1) on, p has another length.
        ends = (self.query.min_c, min(self.query.max_c + 1, 1 << (self.bits - 1)))
        return range(*(ceil_div(c - self._c(0), self._stride) for c in ends))

    def at(self, place: int) -> int:
        return self._power + self._sign * self._c(place)

    def primes(self, span: range, congruences: Sequence[Congruence]) -> Iterator[tuple[int, int]]:
        step = self._sign * self._stride
        return progression_primes(self.bits, self.at(0), step, span, congruences)

    def shown(self, place: int) -> str:
        return f"{self.bits} bits, at c = {show_number(self._c(place))}"


def friendly_shifts(bits: int) -> Sequence[int]:
    """Give the k of 2^bits - c 2^k - 1, greatest first. Within one word, it is half the bits."""
    if bits <= _WORD_BITS:
        return [bits // 2]
    # A size just above one word has few primes with that word 0, so a 32-bit word comes last.
    return [*range((bits - 1) // _WORD_BITS * _WORD_BITS, 0, -_WORD_BITS), _WORD_BITS // 2]


class MontgomeryFriendly(Walk):
    """2^bits - c 2^k - 1 for whole words k, by descending k and then by ascending c.

    Such a p is -1 modulo a word, so Montgomery's multiplier is the lowest word itself, and the
    words of p + 1 that are 0 take no product. Where p also fills its words, the saturated reduction
    drops k bits with one row of products.
    """

    @cached_property
    def _runs(self) -> list[tuple[int, range]]:
        """Pair each k with its values of c. A c past one word may repeat a prime of a greater k."""
        runs = []
        for k in friendly_shifts(self.bits):
            most_bits = min(k, _WORD_BITS, self.bits - 1 - k)
            runs.append((k, range(self.query.min_c, min(self.query.max_c + 1, 1 << most_bits))))
        return [(k, values) for k, values in runs if values]

    @property
    def span(self) -> range:
        return range(sum(values.stop - values.start for _, values in self._runs))

    def _parts(self, span: range) -> Iterator[tuple[int, range, int]]:
        """Cut places by k: give each k, its c, and what to add to a c to get its place."""
        first = 0
        for k, values in self._runs:
            offset = first - values.start
            part = range(
                max(values.start, span.start - offset), min(values.stop, span.stop - offset)
            )
            if part:
                yield k, part, offset
            first = values.stop + offset

    def at(self, place: int) -> int:
        k, values, _ = next(self._parts(range(place, place + 1)))
        return (1 << self.bits) - (values.start << k) - 1

    def primes(self, span: range, congruences: Sequence[Congruence]) -> Iterator[tuple[int, int]]:
        top = (1 << self.bits) - 1
        for k, values, offset in self._parts(span):
            for c, p in progression_primes(self.bits, top, -(1 << k), values, congruences):
                yield c + offset, p
