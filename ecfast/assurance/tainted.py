"""The program that runs under Valgrind: it reads pickled jobs, and prints the errors of each.

Python is slow there, so a job comes with its ladders already traced.
"""

import gc
import pickle
import random
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from ecfast._ext import taint
from ecfast._ext.table import NativeTable
from ecfast.arithmetic.chain_kernel import ChainKernel
from ecfast.arithmetic.curve import Curve
from ecfast.arithmetic.defaults import kernel_of
from ecfast.arithmetic.kernel import Kernel
from ecfast.arithmetic.point import Point
from ecfast.codegen.plan import make_plan
from ecfast.codegen.source import Recipe
from ecfast.ladders.program import LadderProgram
from ecfast.methods.base import Domain, Settings
from ecfast.native.loader import load_table


class Job(NamedTuple):
    """A kernel to run. Libraries come by path, as Valgrind hides ADX from the processor's check."""

    settings: Settings
    programs: Mapping[Domain, LadderProgram]
    backend: str
    plan_options: Mapping[str, Any]
    library: str | None
    lanes: str | None


def job_of(kernel: Kernel, library: str | None, lanes: str | None) -> Job:
    """Describe a kernel, with each program that `_calls` will run."""
    settings = kernel.settings
    domains = {settings.usual_domain}
    if not settings.method.needs_subgroup:
        domains.add(Domain.CURVE)
    programs = {domain: kernel.multiplier.program(domain) for domain in domains}
    if settings.method.has_offline_phase or kernel.multiplier.lane_recipe() is None:
        lanes = None
    return Job(settings, programs, kernel.backend, kernel.recipe.plan.options, library, lanes)


def _kernel(curve: Curve, job: Job) -> Kernel:
    settings = replace(job.settings, curve=curve.description)
    recipe = Recipe(make_plan(curve.field.model, job.backend, **job.plan_options), settings.points)
    table = NativeTable(job.library) if job.library else load_table(recipe)
    kernel = kernel_of(curve, settings, recipe, table)
    kernel.multiplier.programs.update(job.programs)
    # Nothing here may choose a back end or compile one: packing checks points on this table.
    kernel.multiplier.stop_looking_for_lanes()
    curve.defaults.made[None, None] = kernel
    if job.lanes:
        kernel.multiplier.use_lanes(NativeTable(job.lanes))
    return kernel


def _calls(kernel: Kernel) -> Iterator[tuple[bytes, Callable[[Any], object]]]:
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
        for public, call in _calls(_kernel(curve, job)):
            # A copy, since Python shares the objects of single bytes.
            secret = bytes(bytearray(public)) if len(public) > 1 else bytearray(public)
            taint.conceal(secret)
            before = taint.errors()
            call(secret)
            errors += taint.errors() - before
        print(errors, flush=True)
