"""A search's rate, and an estimate of the time that it still needs."""

import time
from datetime import timedelta
from fractions import Fraction
from functools import lru_cache, partial
from math import inf, log

from curvesearch.finding.checkpoint import State
from curvesearch.finding.families import family_of
from curvesearch.finding.query import BY_FROBENIUS, Query
from ecfast.model.field import show_number

_LONGEST_SHOWN_SECONDS = 1e10
# What a family that counts points calls its place on one field, by what it tries.
_PLACES = {"coefficients": "coefficient", "seeds": "the seed plus"}


class Pace:
    """Measured from when it is made, so that a resumed search's earlier work does not count."""

    def __init__(self, query: Query, state: State, count: int | None) -> None:
        self._query = query
        self._state = state
        self._family = family_of(query)
        self._walk = lru_cache(maxsize=1)(partial(self._family.walk, query))
        self._count = min(count or inf, 1e18)
        self._began = time.monotonic()
        self._tried = state.tried
        self._position = state.position
        self._part = self._part_done()

    def _part_done(self) -> float:
        """Give the share of the range that is done: 0 for a family that stays on one field."""
        query = self._query
        bits, c, place = self._state.position
        if bits not in query.bits or self._family.stays_on_one_field(query):
            return 0
        part: float = 0
        if query.max_coefficient is not None:
            part = place / (query.max_coefficient + 1)
        if not self._family.is_binary:
            span = self._walk(bits).span
            done = c + Fraction(part) if self._family.counts_points else place
            part = float((done - span.start) / max(span.stop - span.start, 1))
        return (query.bits.index(bits) + part) / len(query.bits)

    def _tries_for_hit(self, bits: int) -> float:
        """Guess by the prime number theorem, for as long as the search has no hits to go by."""
        query = self._query
        family = self._family
        odds = log(2) * bits * family.stretch
        guess = 1 if query.order else odds * (1 if family.counts_points else 0.25)
        if query.twist_secure:
            guess *= (odds / 2) ** family.members
        if query.two_adicity and query.primes != BY_FROBENIUS:
            # Only given primes can have more, and their end then bounds the time.
            guess *= 2 ** min(query.two_adicity - 1, 64)
        return guess / family.members

    def _where(self) -> str:
        bits, c, place = self._state.position
        family = self._family
        if not family.counts_points:
            return self._walk(bits).shown(place)
        where = self._walk(bits).shown(c) if self._query.listed else f"{bits} bits"
        if family.tries in _PLACES:
            where += f", at {_PLACES[family.tries]} {show_number(place)}"
        return where

    def status(self, found: int) -> str:
        tried = self._state.tried
        elapsed = time.monotonic() - self._began
        rate = (tried - self._tried) / elapsed
        if not rate and self._state.position == self._position:
            return "starting the search"
        left = inf
        if rate:
            guess = self._tries_for_hit(self._state.position[0])
            left = max(self._count - found, 0) * (tried + guess) / (found + 1) / rate
        if (part := self._part_done()) > self._part:
            left = min(left, elapsed * (1 - part) / (part - self._part))
        text = f"{self._where()}: {found} found, {tried} {self._family.tries} tried, {rate:.1f}/s"
        if left > _LONGEST_SHOWN_SECONDS:
            return text
        return f"{text}, about {timedelta(seconds=round(left))} left"
