"""`Kernel.mul_many` on lists: chunks of a batch, on threads."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain
from typing import Any, TypeVar

from ecfast._ext.batch import Batch
from ecfast._ext.point import are_members
from ecfast.arithmetic.inputs import at_index, domain_of
from ecfast.arithmetic.multiplier import Multiplier
from ecfast.arithmetic.point import Point, PointSet
from ecfast.errors import EcfastError, InvalidTypeError, InvalidValueError, as_integer, as_positive
from ecfast.methods.base import Domain

Result = TypeVar("Result")
# At 256 bits: few enough that Ctrl-C is prompt, and enough that the inversion is as good as free.
_CHUNK = 256
_CHUNK_BITS = 256
# An interpreted table is about this many times slower than a compiled one.
_INTERPRETER_SLOWDOWN = 4
# A chunk is a whole number of groups of lanes.
_GROUP = 4


@dataclass(frozen=True)
class Batcher:
    """What a batch needs of its kernel."""

    curve: PointSet
    multiplier: Multiplier
    # The kernel's own `mul`, for the inputs that no native batch takes.
    multiply_one: Callable[[Any, Point], Any]
    # Whether a product is all the ladder's own work, so that a batch can run natively.
    is_native: bool

    def batch(self, domain: Domain, count: int, base: Point | None) -> Batch:
        """Give the native batch. If all its points are `base`, an offline phase runs just once."""
        has_offline_phase = self.multiplier.settings.method.has_offline_phase
        if has_offline_phase and base is not None and not base.at_infinity:
            return Batch(self.multiplier.for_base(base.words))
        return self.multiplier.batch(domain, count)

    def multiply(
        self, scalars: list[Any], points: list[Any], start: int = 0, base: Point | None = None
    ) -> list[Any]:
        """Multiply one chunk, whose first index in the whole batch is `start`."""
        is_odd_prime = self.curve.description.group.is_odd_prime
        if self.is_native and is_odd_prime and are_members(self.curve, scalars, points):
            return self.batch(Domain.SUBGROUP, len(points), base).multiply(scalars, points)

        results: list[Any] = [None] * len(points)
        waiting: dict[Domain, dict[int, int]] = {Domain.SUBGROUP: {}, Domain.CURVE: {}}
        for at, (k, point) in enumerate(zip(scalars, points, strict=True)):
            try:
                if self.is_native and not isinstance(k, bytes | bytearray):
                    k = as_integer(k, "a scalar")
                    domain = domain_of(self.curve, self.multiplier.settings.method, point)
                    if not point.at_infinity:
                        waiting[domain][at] = k
                        continue
                results[at] = self.multiply_one(k, point)
            except EcfastError as error:
                raise at_index(start + at, error) from None
        for domain, entries in waiting.items():
            if entries:
                batch = self.batch(domain, len(entries), base)
                products = batch.multiply(list(entries.values()), [points[at] for at in entries])
                for at, product in zip(entries, products, strict=True):
                    results[at] = product
        return results


def _chunk_size(multiplier: Multiplier) -> int:
    """A multiplication's time grows at least as the square of the field's size."""
    plan = multiplier.recipe.plan
    slowdown = 1 if plan.target.is_compiled else _INTERPRETER_SLOWDOWN
    size = min(_CHUNK * _CHUNK_BITS**2 // (plan.field.bits**2 * slowdown), _CHUNK)
    return max(size - size % _GROUP, _GROUP)


def in_chunks(
    multiplier: Multiplier, count: int, threads: int | None, work: Callable[[int, int], Result]
) -> Iterator[Result]:
    """Give work(start, stop) in order. Only a few chunks wait at a time, so memory stays flat."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    workers = (cores or 1) if threads is None else as_positive(threads, "threads")
    size = _chunk_size(multiplier)
    spans = ((start, min(start + size, count)) for start in range(0, count, size))
    multiplier.find_lanes(count)
    # Membership may need Sage here, which runs in the main thread only.
    settings = multiplier.settings
    needs_sage = settings.method.needs_subgroup and not settings.curve.group.holds_all_torsion
    if workers == 1 or count <= size or needs_sage:
        yield from (work(*span) for span in spans)
        return
    pool = ThreadPoolExecutor(workers)
    pending = deque[Future[Result]]()
    try:
        for span in spans:
            pending.append(pool.submit(work, *span))
            if len(pending) > 4 * workers:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)
    finally:
        pool.shutdown(cancel_futures=True)


def multiply_lists(batcher: Batcher, scalars: Any, points: Any, threads: int | None) -> list[Any]:
    if not isinstance(scalars, Iterable) or not isinstance(points, Iterable | Point):
        raise InvalidTypeError("mul_many takes a sequence of scalars and one of points")
    factors = scalars if isinstance(scalars, list | tuple) else list(scalars)
    bases = points if isinstance(points, list | tuple | Point) else list(points)
    if not isinstance(bases, Point) and len(factors) != len(bases):
        raise InvalidValueError(f"there are {len(factors)} scalars but {len(bases)} points")

    def work(start: int, stop: int) -> list[Any]:
        some = list(factors[start:stop])
        if isinstance(bases, Point):
            return batcher.multiply(some, [bases] * len(some), start, bases)
        return batcher.multiply(some, list(bases[start:stop]), start)

    return list(chain.from_iterable(in_chunks(batcher.multiplier, len(factors), threads, work)))
