"""A search's rate, and an estimate of the time that it still needs."""

import time
from datetime import timedelta
from math import inf, log

from curvesearch.checkpoint import State
from curvesearch.families import FAMILIES
from curvesearch.plan import Plan
from ecfast.model.field import show_number

_LONGEST_SHOWN_SECONDS = 1e10


def things_tried(plan: Plan) -> str:
    return "coefficients" if FAMILIES[plan.family].counts_points else "primes"


class Pace:
    """Measured from when it is made, so that a resumed search's earlier work does not count."""

    def __init__(self, plan: Plan, state: State, count: int | None) -> None:
        self._plan, self._state, self._family = plan, state, FAMILIES[plan.family]
        self._count = min(count or inf, 1e18)
        self._began, self._tried, self._part = time.monotonic(), state.tried, self._part_done()

    def _part_done(self) -> float:
        """A family that stays on one field has no end in sight."""
        plan, (bits, c, place) = self._plan, self._state.position
        if bits not in plan.bits or (self._family.counts_points and plan.max_coefficient is None):
            return 0
        width = plan.max_c + 1 - plan.min_c
        if plan.max_coefficient is None:
            part = (place - plan.min_c) / width
        else:
            part = place / (plan.max_coefficient + 1)
            part = part if width == 1 or not c else (c - plan.min_c) / width
        return (plan.bits.index(bits) + part) / len(plan.bits)

    def status(self, found: int) -> str:
        (bits, _, place), tried = self._state.position, self._state.tried
        elapsed, counts = time.monotonic() - self._began, self._family.counts_points
        if not (rate := (tried - self._tried) / elapsed):
            return "starting the search"
        # The tries for a hit by the prime number theorem, until the search's own hits say better.
        odds = log(2) * bits * self._family.stretch
        guess = odds * (1 if counts else 0.25) * (odds / 2 if self._plan.twist_secure else 1)
        left = (self._count - found) * (tried + guess) / (found + 1) / rate
        if (part := self._part_done()) > self._part:
            left = min(left, elapsed * (1 - part) / (part - self._part))
        text = (
            f"{bits} bits, at {'coefficient' if counts else 'c ='} {show_number(place)}: "
            f"{found} found, {tried} {things_tried(self._plan)} tried, {rate:.1f}/s"
        )
        if left > _LONGEST_SHOWN_SECONDS:
            return text
        return f"{text}, about {timedelta(seconds=round(left))} left"
