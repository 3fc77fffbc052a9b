"""The program that runs under Valgrind: it reads pickled jobs, and prints the errors of each.

Python is slow there, so a job comes with its ladders already traced.
"""

import ctypes
import gc
import pickle
import random
import sys
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ecfast._ext import taint
from ecfast._ext.table import NativeTable
from ecfast.arithmetic.chain_kernel import ChainKernel
from ecfast.arithmetic.curve import Curve
from ecfast.arithmetic.defaults import kernel_of
from ecfast.arithmetic.kernel import Kernel
from ecfast.arithmetic.point import Point
from ecfast.arithmetic.sums import Summation
from ecfast.arithmetic.terms import Terms
from ecfast.codegen.plan import Plan, make_plan
from ecfast.codegen.source import Recipe
from ecfast.cost.sums import Products, SumPlan
from ecfast.ladders.program import LadderProgram
from ecfast.methods.base import Domain, Settings
from ecfast.methods.sums import Interleaving
from ecfast.native.loader import load_table

# An odd number of terms leaves a run that is not full, and a partial sum with no partner.
_TERMS = 3
# More than eight lanes of the largest element take, as limbs or as words.
_BLOCK_BYTES = 1 << 13


class Job(NamedTuple):
    """A kernel to run. Libraries come by path, as Valgrind hides ADX from the processor's check."""

    settings: Settings
    programs: Mapping[Hashable, LadderProgram]
    lane_verdicts: Mapping[Domain, bool]
    backend: str
    plan_options: Mapping[str, Any]
    library: str | None
    lanes: tuple[Plan, str] | None
    # If there are any, it runs these sums of products in place of the kernel's own method.
    sums: tuple[SumPlan, ...] = ()


class ScalarFunctions(NamedTuple):
    """Functions of a library that Valgrind cannot run whole, by their offsets in it."""

    library: str
    offsets: list[int]


def job_of(kernel: Kernel, library: str | None, lanes: tuple[Plan, str] | None) -> Job:
    """Describe a kernel, with each program that `_calls` will run."""
    settings = kernel.settings
    domains = {settings.usual_domain}
    if not settings.method.needs_subgroup:
        domains.add(Domain.CURVE)
    programs: dict[Hashable, LadderProgram] = {d: kernel.multiplier.program(d) for d in domains}
    verdicts = {domain: kernel.multiplier.runs_in_lanes(domain) for domain in domains}
    if settings.method.has_offline_phase or not verdicts[settings.usual_domain]:
        lanes = None
    options = kernel.recipe.plan.options
    return Job(settings, programs, verdicts, kernel.backend, options, library, lanes)


def sums_job_of(kernel: Kernel, library: str | None, lanes: tuple[Plan, str] | None) -> Job:
    """Describe the ways of `msm` on a default kernel's table. One run here traces them."""
    job = job_of(kernel, library, lanes)
    interleaving = Interleaving(2, kernel.settings.method.dimension, 2, constant_time=True)
    sums = [SumPlan(method, in_lanes=False) for method in (Products(), interleaving)]
    for plan in sums:
        _sum(kernel, plan, bytes(_TERMS * kernel.curve.scalar_size))
    programs = kernel.multiplier.programs
    if job.lanes and programs[interleaving, kernel.settings.usual_domain].runs_in_lanes:
        sums.append(SumPlan(interleaving, in_lanes=True))
    return job._replace(programs=dict(programs), sums=tuple(sums))


def _sum(kernel: Kernel, plan: SumPlan, scalars: bytes) -> Point:
    terms = Terms(kernel.curve, scalars, [kernel.curve.generator] * _TERMS)
    settings = kernel.settings
    return Summation(kernel.multiplier, terms, settings, settings.usual_domain).by_plan(plan, 1)


def _kernel(curve: Curve, job: Job) -> Kernel:
    settings = replace(job.settings, curve=curve.description)
    recipe = Recipe(make_plan(curve.field.model, job.backend, **job.plan_options), settings.points)
    table = NativeTable(job.library) if job.library else load_table(recipe)
    kernel = kernel_of(curve, settings, recipe, table)
    kernel.multiplier.programs.update(job.programs)
    kernel.multiplier.lane_verdicts.update(job.lane_verdicts)
    # Nothing here may choose a back end or compile one: packing checks points on this table.
    kernel.multiplier.stop_looking_for_lanes()
    curve.defaults.basic = kernel.multiplier
    if job.lanes:
        plan, library = job.lanes
        kernel.multiplier.use_lanes(plan, NativeTable(library))
    return kernel


def _function_calls(job: ScalarFunctions) -> Iterator[tuple[bytes, Callable[[Any], object]]]:
    """Give a call of each function, with a secret block for both of its parameters."""
    ctypes.CDLL(job.library)
    maps = Path("/proc/self/maps").read_text().splitlines()
    line = next(each for each in maps if each.endswith(str(Path(job.library).resolve())))
    start = int(line.partition("-")[0], 16)
    for offset in job.offsets:
        function = ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_char_p)(start + offset)
        yield bytes(_BLOCK_BYTES), lambda block, function=function: function(block, block)  # type: ignore[misc]


def _calls(
    kernel: Kernel, sums: Sequence[SumPlan]
) -> Iterator[tuple[bytes, Callable[[Any], object]]]:
    """Give each way into the method: a secret, and the call that takes it."""
    curve = kernel.curve
    base = curve.generator
    source = random.Random(0)
    if isinstance(kernel, ChainKernel):
        # The text of a chain is checked in Python, so the secret enters at the ladder.
        chain = bytes(source.choices(b"01", k=kernel.max_length))
        yield chain, lambda k: kernel.executor_for(len(chain)).run_chain(bytes(k), base.words)
        return
    scalar = source.randrange(curve.order).to_bytes(curve.scalar_size)
    if sums:
        yield from ((scalar * _TERMS, partial(_sum, kernel, plan)) for plan in sums)
        return
    yield scalar, lambda k: kernel.mul(k, base)
    if not kernel.settings.method.needs_subgroup:
        unproven = Point.from_words(curve, base.words, False, None)
        yield scalar, lambda k: kernel.mul(k, unproven)
    yield scalar * 5, lambda k: kernel.mul_many(k, base, 1)


def main() -> None:
    # To Valgrind, some of CPython 3.11's pointers to the integer 0 are undefined. A collection that
    # began within a call would follow them, and its errors would count as the kernel's.
    gc.disable()
    curve, jobs = pickle.load(sys.stdin.buffer)
    for job in jobs:
        errors = 0
        calls = (
            _calls(_kernel(curve, job), job.sums) if isinstance(job, Job) else _function_calls(job)
        )
        for public, call in calls:
            # A copy, since Python shares the objects of single bytes.
            secret = bytes(bytearray(public)) if len(public) > 1 else bytearray(public)
            taint.conceal(secret)
            before = taint.errors()
            call(secret)
            errors += taint.errors() - before
        print(errors, flush=True)
