"""Runs a search: its units are merged in their fixed order, whichever process did them."""

import os
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path
from typing import Any

import ecfast
from curvesearch.finding import checkpoint as checkpoints
from curvesearch.finding.families import family_of
from curvesearch.finding.options import checked_query
from curvesearch.finding.query import BY_FROBENIUS, Query
from curvesearch.finding.time_left import Pace
from curvesearch.finding.units import Step, Unit, results_of, scan, units
from curvesearch.finding.workers import ClusterPool, LocalPool, Pool, result_of
from ecfast.arithmetic.curve import from_claims
from ecfast.errors import InvalidTypeError, InvalidValueError, as_positive
from ecfast.exact.session import interruptible
from ecfast.formats.stdcurves import read_entry
from ecfast.model.curve import Claims
from ecfast.model.limits import ceil_div
from ecfast.report.progress import Show, progress

# For each worker: the units under way, and those that may wait behind a slow one.
_IN_FLIGHT = 2
_WINDOW = 64
_MAX_JOBS = 1024

Test = Callable[[ecfast.Curve], object]
# One curve, or the two of a cycle.
Result = Sequence[Claims]


class Search(Iterator[ecfast.Curve]):
    """An iterator of curves, with `tried`, `found` and the counter `rejected` so far."""

    def __init__(
        self,
        plan: Query,
        *,
        count: int | None = None,
        jobs: int | None = None,
        scheduler: str | None = None,
        checkpoint: str | os.PathLike[str] | None = None,
        where: Test | None = None,
    ) -> None:
        if jobs is not None and scheduler is not None:
            raise InvalidValueError("jobs does not apply with a scheduler: its workers decide")
        if not isinstance(checkpoint, str | os.PathLike | None):
            raise InvalidTypeError("the checkpoint must be a path")
        self._jobs = 1 if jobs is None else as_positive(jobs, "jobs")
        if self._jobs > _MAX_JOBS:
            raise InvalidValueError(f"jobs is past the limit of {_MAX_JOBS}")
        if not isinstance(scheduler, str | None):
            raise InvalidTypeError("the scheduler must be an address, as text")
        if where is not None and not callable(where):
            raise InvalidTypeError(
                f"where must be a function of a curve, not {type(where).__name__}"
            )
        self._query = plan
        self._family = family_of(plan)
        self._where = where
        self._scheduler = scheduler
        self._count = None
        if count is not None:
            members = self._family.members
            self._count = members * ceil_div(as_positive(count, "count"), members)
        self._path = None if checkpoint is None else Path(checkpoint)
        self._state = checkpoints.load(self._path, plan) if self._path else checkpoints.State()
        self._writer: checkpoints.Writer | None = None
        self._show: Show = lambda _: None
        self._classes: set[tuple[Any, ...]] = set()
        self._pace = Pace(plan, self._state, self._count)
        self._batches = self._run()
        # Results that are merged and still to be tested, and curves that have passed.
        self._untested = deque[Result]()
        self._accepted = deque[ecfast.Curve]()
        # The user's test may differ on resuming, so its rejections stay out of the checkpoint.
        self._turned_down = 0
        # How many of the checkpoint's hits have been taken from it.
        self._taken = 0
        self.found = 0

    @property
    def tried(self) -> int:
        """Primes; where points are counted, sizes of coefficient or seeds; in koblitz, degrees."""
        return self._state.tried

    @property
    def rejected(self) -> Counter[str]:
        """The curves passed over, by reason."""
        return self._state.rejected + Counter({"turned down by where": self._turned_down})

    @property
    def summary(self) -> str:
        reasons = ", ".join(f"{times} {reason}" for reason, times in sorted(self.rejected.items()))
        text = f"{self.tried} {self._family.tries} tried; curves rejected: {reasons or 'none'}"
        if listed := self._query.listed:
            suitable = sum(1 for _ in self._family.places(self._query, self._query.bits[0], 0))
            if suitable < len(listed):
                text += f"; listed primes that do not suit the search: {len(listed) - suitable}"
        return text

    def __next__(self) -> ecfast.Curve:
        while not self._accepted:
            if not self._untested:
                with interruptible(), progress() as self._show:
                    self._untested.extend(next(self._batches))
            self._test_next()
        curve = self._accepted.popleft()
        self.found += 1
        if self.found == self._count:
            self.close()
        return curve

    def close(self) -> None:
        """Stop the workers and free the checkpoint."""
        self._batches.close()
        self._untested.clear()
        self._accepted.clear()

    def _test_next(self) -> None:
        """Put the next result to the user's test. If that raises, the result stays the next one."""
        curves = [from_claims(claims) for claims in self._untested[0]]
        try:
            # A generator turns a StopIteration, which would end the search, into a RuntimeError.
            is_accepted = self._where is None or all(self._where(each) for each in curves)
        except BaseException:
            # Free the workers and the checkpoint. A later call goes on from the same place.
            self._batches.close()
            self._batches = self._run()
            raise
        self._untested.popleft()
        if is_accepted:
            self._accepted.extend(curves)
        else:
            self._turned_down += len(curves)

    def _run(self) -> Generator[list[Result], None, None]:
        """Give the new results of each step that has some, those of the checkpoint first."""
        with ExitStack() as stack:
            if self._path:
                self._writer = stack.enter_context(checkpoints.opened(self._path, self._query))
                self._state = self._writer.state
            state = self._state
            for stored in results_of(state.hits[self._taken :], self._family):
                self._taken += len(stored)
                if result := self._if_new(stored):
                    yield [result]
            self._pace = Pace(self._query, state, self._count)
            for unit, step in stack.enter_context(closing(self._steps())):
                pairs = [(hits, self._if_new(hits)) for hits in results_of(step.hits, self._family)]
                fresh = [hit for hits, result in pairs if result for hit in hits]
                state.position = (unit.bits, unit.c, step.stop)
                state.tried += step.tried
                state.rejected.update(step.rejected)
                state.rejected["isomorphic to an earlier curve"] += len(step.hits) - len(fresh)
                if self._writer:
                    self._writer.merged(fresh)
                    self._taken += len(fresh)
                self._show(self._pace.status(self.found))
                if fresh:
                    yield [result for _, result in pairs if result]

    def _if_new(self, hits: Sequence[dict[str, Any]]) -> Result | None:
        """Read a result, unless its class is known: on one field, j and the order fix it.

        A pair is known by its curve over the smaller field, whichever of the two comes first.
        """
        result = [read_entry(hit) for hit in hits]
        claims = min(result, key=lambda each: each.equation.field.size)
        model = claims.equation.model
        key = (model.field, model.j_invariant, claims.order, claims.cofactor)
        may_return = len(result) > 1 or self._query.primes == BY_FROBENIUS
        if not may_return and self._classes and next(iter(self._classes))[0] != model.field:
            self._classes.clear()
        if key in self._classes:
            return None
        self._classes.add(key)
        return result

    def _steps(self) -> Generator[tuple[Unit, Step], None, None]:
        todo = units(self._query, self._state.position)
        if self._scheduler is None and self._jobs == 1:
            for unit in todo:
                yield from self._finished(unit) or (
                    (unit, step) for step in scan(self._query, unit)
                )
            return
        pool = LocalPool(self._jobs) if self._scheduler is None else ClusterPool(self._scheduler)
        with closing(pool):
            yield from self._in_parallel(todo, pool)

    def _in_parallel(self, todo: Iterator[Unit], pool: Pool) -> Iterator[tuple[Unit, Step]]:
        queue = deque[Unit]()
        ahead = self._state.ahead
        running: dict[Any, Unit] = {}
        while True:
            size = pool.size
            room = min(_IN_FLIGHT * size + 1 - len(running), _WINDOW * size + 1 - len(queue))
            for unit in islice(todo, max(room, 0)):
                queue.append(unit)
                if unit not in ahead:
                    running[pool.submit(self._query, unit)] = unit
            if not queue:
                return
            if queue[0] not in ahead:
                pool.wait(running)
                self._show(
                    self._pace.status(self.found) if size else "waiting for a worker to join"
                )
            if done := [future for future in running if future.done()]:
                results = {running.pop(future): result_of(future) for future in done}
                ahead |= results
                if self._writer:
                    self._writer.finished_early(results)
            if queue[0] in ahead:
                yield from self._finished(queue.popleft()) or ()

    def _finished(self, unit: Unit) -> Iterator[tuple[Unit, Step]] | None:
        """The steps of a unit that is done. What is left of it stays in the checkpoint."""
        ahead = self._state.ahead

        def steps(rest: Unit) -> Iterator[tuple[Unit, Step]]:
            while rest in ahead:
                step, *later = ahead.pop(rest)
                rest = rest._replace(start=step.stop)
                if later:
                    ahead[rest] = later
                yield rest, step

        return steps(unit) if ahead.get(unit) else None


def find(
    family: str,
    *,
    count: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    where: Test | None = None,
    **options: Any,
) -> Search:
    """List the curves of a family, smallest parameters first, one for each isomorphism class.

    The keywords are the options of `curvesearch find`, with underscores; `count` is an upper
    limit. Anomalous curves and those of small embedding degree are passed over.

    `primes` names a shape, or lists the primes to try. `where` is given each curve, in this
    process, and only those for which it is true are listed and counted. The family `cycle` gives
    whole pairs: it rounds `count` up, and `where` must accept both curves.
    """
    query = checked_query(family, **options)
    return Search(
        query, count=count, jobs=jobs, scheduler=scheduler, checkpoint=checkpoint, where=where
    )
