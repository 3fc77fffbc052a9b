"""What a walk over primes provides."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar

from curvesearch.finding.query import Query
from curvesearch.finding.walks.sieve import SEGMENT, Congruence, is_congruent
from ecfast.exact.numbers import is_pseudoprime


class Walk(ABC):
    """A numbered list of candidates for p. A candidate's number is its place.

    Checkpoints hold places, so a walk's numbering never changes.
    """

    # The places in one unit of work.
    width: ClassVar[int] = SEGMENT

    def __init__(self, query: Query, bits: int) -> None:
        self.query = query
        self.bits = bits

    @property
    @abstractmethod
    def span(self) -> range:
        """The places. There may be more than `len` can count."""

    @abstractmethod
    def at(self, place: int) -> int | None:
        """Give the candidate at a place, or None for a place that the numbering leaves empty."""

    def primes(self, span: range, congruences: Sequence[Congruence]) -> Iterator[tuple[int, int]]:
        """Give each place in the span that has a probable prime above 3, with that prime."""
        for place in span:
            p = self.at(place)
            if p and p > 3 and is_congruent(p, congruences) and is_pseudoprime(p):
                yield place, p

    def query_at(self, place: int) -> Query:
        """Give the search that the prime at this place is tried for."""
        return self.query

    def shown(self, place: int) -> str:
        """Name a place, for a line of progress."""
        return f"{self.bits} bits, at candidate {place}"
