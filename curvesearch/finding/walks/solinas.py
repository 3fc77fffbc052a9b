"""Solinas primes: 2^bits, up to three smaller powers of 2, and 1, each with a sign."""

from bisect import bisect_right
from functools import cached_property
from itertools import pairwise
from math import comb

from curvesearch.finding.walks.base import Walk

# Exponents are multiples of the first of these, as in NIST's primes. A size has only some dozens
# of such primes, so the others follow.
_ALIGNMENTS = (32, 16, 8, 4, 2, 1)
# P-256 and P-384 have so many terms between the first and the last.
_MOST_MIDDLE_TERMS = 3


class Solinas(Walk):
    """By the exponents' alignment, then the number of terms, then the exponents, then the signs.

    Smaller exponents come first, compared from the greatest: they leave less to fold. The second
    term is negative, and no exponent is above bits - 2, which gives p its length.
    """

    @cached_property
    def _tiers(self) -> list[tuple[int, int, int]]:
        """List each alignment and number of middle terms, with its number of places."""
        return [
            (alignment, terms, comb((self.bits - 2) // alignment, terms) << terms)
            for alignment in _ALIGNMENTS
            for terms in range(_MOST_MIDDLE_TERMS + 1)
        ]

    @property
    def span(self) -> range:
        return range(sum(size for _, _, size in self._tiers))

    def at(self, place: int) -> int | None:
        for alignment, terms, size in self._tiers:
            if place < size:
                return self._candidate(alignment, terms, place)
            place -= size
        return None

    def _candidate(self, alignment: int, terms: int, number: int) -> int | None:
        rank, signs = divmod(number, 1 << terms)
        middle = [alignment * (each + 1) for each in _combination(rank, terms, self.bits)]
        if alignment != _ALIGNMENTS[0] and all(each % (2 * alignment) == 0 for each in middle):
            return None
        exponents = [*middle, 0]
        # A number has one form without adjacent powers, so no prime comes twice.
        if any(higher - lower < 2 for higher, lower in pairwise(exponents)):
            return None
        # The second term's digit is always 0, which stands for minus.
        digits = f"{signs:0{terms + 1}b}"
        powers = zip(exponents, digits, strict=True)
        return (1 << self.bits) + sum((1 if d == "1" else -1) << each for each, d in powers)


def _combination(rank: int, size: int, bound: int) -> list[int]:
    """Give the set with this rank among those of `size` numbers below the bound, greatest first.

    The sets whose numbers are all below n come first, and there are comb(n, size) of them.
    """
    if size == 0:
        return []
    greatest = bisect_right(range(bound), rank, key=lambda n: comb(n, size)) - 1
    return [greatest, *_combination(rank - comb(greatest, size), size - 1, greatest)]
