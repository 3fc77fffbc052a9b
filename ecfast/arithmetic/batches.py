"""`Kernel.mul_many`: chunks of a batch, on threads."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeVar

from ecfast._ext.batch import Batch
from ecfast._ext.point import are_members
from ecfast._ext.table import NativeTable
from ecfast.arithmetic.ladders import Domain, build_ladder
from ecfast.arithmetic.point import Point
from ecfast.codegen.plan import lane_plan
from ecfast.errors import (
    EcfastError,
    InvalidTypeError,
    InvalidValueError,
    UnavailableError,
    as_integer,
    as_positive,
)
from ecfast.native.loader import built_in, load_table

if TYPE_CHECKING:
    from ecfast.arithmetic.kernel import Kernel

Result = TypeVar("Result")
# At 256 bits: few enough that Ctrl-C is prompt, and enough that the inversion is as good as free.
_CHUNK = 256
# From this many points on, compiling a curve's lanes is repaid within a few batches.
_WORTH_COMPILING = 1 << 13


def at_index(index: int, error: EcfastError) -> EcfastError:
    return type(error)(f"at index {index}: {error}")


class Runner:
    """The native batches of one kernel, made as they are first needed."""

    def __init__(self, kernel: "Kernel") -> None:
        self._kernel, self._plain = kernel, dict[Domain, Batch]()
        self._lanes: Batch | None = None
        self._looked_for = 0

    def prepare(self, count: int) -> None:
        """Find the lanes: in the wheel, or for a large batch by compiling them."""
        kernel, effort = self._kernel, 1 + (count >= _WORTH_COMPILING)
        if self._lanes or effort <= self._looked_for:
            return
        self._looked_for, plan = effort, lane_plan(kernel.recipe.plan)
        settings = kernel.settings
        uses_lanes = settings.method.constant_time and settings.curve.group.is_odd_prime
        if plan and uses_lanes and type(kernel.table) is NativeTable:
            recipe = replace(kernel.recipe, plan=plan)
            with suppress(UnavailableError):
                if table := load_table(recipe) if effort > 1 else built_in(recipe):
                    self._lanes = Batch(build_ladder(table, kernel.settings, Domain.SUBGROUP), True)

    def multiply_every_way(self, scalars: list[Any], points: list[Any]) -> list[list[Any]]:
        """Give the products by each way that a batch can take: without lanes, and with them.

        The lanes are compiled now if a large batch would compile them later.
        """
        products = [Runner(self._kernel).multiply(scalars, points, 0)]
        self.prepare(_WORTH_COMPILING)
        if self._lanes:
            products.append(self.multiply(scalars, points, 0))
        return products

    def batch(self, domain: Domain, count: int) -> Batch:
        if self._lanes and domain is Domain.SUBGROUP and count > 2:
            return self._lanes
        if domain not in self._plain:
            # Outside the subgroup, the Montgomery ladder can end early.
            defers = domain is Domain.SUBGROUP or self._kernel.method != "ladder"
            self._plain[domain] = Batch(self._kernel._ladder(domain), defers)
        return self._plain[domain]

    def multiply(self, scalars: list[Any], points: list[Any], start: int) -> list[Any]:
        kernel = self._kernel
        is_native, group = kernel._runs_batches, kernel.settings.curve.group
        if is_native and group.is_odd_prime and are_members(kernel.curve, scalars, points):
            return self.batch(Domain.SUBGROUP, len(points)).multiply(scalars, points)

        results: list[Any] = [None] * len(points)
        waiting: dict[Domain, list[tuple[int, int]]] = {Domain.SUBGROUP: [], Domain.CURVE: []}
        for at, (k, point) in enumerate(zip(scalars, points, strict=True)):
            try:
                if is_native and not isinstance(k, bytes | bytearray):
                    k, domain = as_integer(k, "a scalar"), kernel._domain(point)
                    if not point._at_infinity:
                        waiting[domain].append((at, k))
                        continue
                results[at] = kernel.mul(k, point)
            except EcfastError as error:
                raise at_index(start + at, error) from None
        for domain, entries in waiting.items():
            if entries:
                inputs = [k for _, k in entries], [points[at] for at, _ in entries]
                products = self.batch(domain, len(entries)).multiply(*inputs)
                for (at, _), product in zip(entries, products, strict=True):
                    results[at] = product
        return results


def in_chunks(
    kernel: "Kernel", count: int, threads: int | None, work: Callable[[int, int], Result]
) -> Iterator[Result]:
    """work(start, stop) in order. Only a few chunks wait at a time, so memory stays flat."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    workers = (cores or 1) if threads is None else as_positive(threads, "threads")
    group, slow = kernel.settings.curve.group, 1 + 3 * (kernel.backend == "generic")
    size = max(min(_CHUNK * 256**2 // (group.equation.field.bits**2 * slow), _CHUNK) // 4 * 4, 4)
    spans = ((start, min(start + size, count)) for start in range(0, count, size))
    kernel._runner.prepare(count)
    # Membership may need Sage here, which runs in the main thread only.
    needs_sage = kernel.settings.method.dimension > 1 and not group.holds_all_torsion
    if workers == 1 or count <= size or needs_sage:
        yield from (work(*span) for span in spans)
        return
    pool, pending = ThreadPoolExecutor(workers), deque[Future[Result]]()
    try:
        for span in spans:
            pending.append(pool.submit(work, *span))
            if len(pending) > 4 * workers:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)
    finally:
        pool.shutdown(cancel_futures=True)


def multiply_lists(kernel: "Kernel", scalars: Any, points: Any, threads: int | None) -> list[Any]:
    if not isinstance(scalars, Iterable) or not isinstance(points, Iterable | Point):
        raise InvalidTypeError("mul_many takes a sequence of scalars and one of points")
    factors = scalars if isinstance(scalars, list | tuple) else list(scalars)
    bases = points if isinstance(points, list | tuple | Point) else list(points)
    if not isinstance(bases, Point) and len(factors) != len(bases):
        raise InvalidValueError(f"there are {len(factors)} scalars but {len(bases)} points")

    def work(start: int, stop: int) -> list[Any]:
        some = [bases] * (stop - start) if isinstance(bases, Point) else list(bases[start:stop])
        return kernel._runner.multiply(list(factors[start:stop]), some, start)

    return list(chain.from_iterable(in_chunks(kernel, len(factors), threads, work)))
