"""The program that runs under Valgrind: it reads jobs as JSON, and prints the errors of each."""

import json
import random
import sys
from collections.abc import Callable, Iterator
from typing import Any

from ecfast._ext import taint
from ecfast._ext.batch import Batch
from ecfast._ext.table import NativeTable
from ecfast.arithmetic import loading, selection
from ecfast.arithmetic.curve import Curve
from ecfast.arithmetic.kernel import Kernel
from ecfast.arithmetic.ladders import Domain, build_ladder, fixed_base_ladder
from ecfast.arithmetic.point import Point
from ecfast.native.loader import load_table


def _kernel(curve: Curve, job: dict[str, Any]) -> Kernel:
    """The library comes by its path: Valgrind hides ADX from the check of the processor."""
    settings = selection.choose_settings(curve.description, job["method"], job["options"])
    (recipe,) = selection.recipes_for(curve.field.model, settings.points, job["backend"], {})
    table = NativeTable(job["library"]) if job["library"] else load_table(recipe)
    return curve._kernel_of(settings, recipe, table)


def _calls(kernel: Kernel, job: dict[str, Any]) -> Iterator[tuple[bytes, Callable[[Any], object]]]:
    """Each way into the method: a secret, and the call that takes it."""
    curve, source, settings = kernel.curve, random.Random(0), kernel.settings
    base, size = curve.generator, curve.scalar_size
    if settings.start:
        # The text of a chain is checked in Python, so the secret enters at the ladder.
        chain = bytes(source.choices(b"01", k=settings.start.longest))
        yield chain, lambda k: kernel._ladder(Domain.CURVE).run(k, base._words)
        return
    scalar = source.randrange(curve.order).to_bytes(size)
    yield scalar, lambda k: kernel.mul(k, base)
    if settings.method.dimension == 1:
        unproven = Point._make(curve, base._words, False, None)
        yield scalar, lambda k: kernel.mul(k, unproven)
    if not kernel._runs_batches:
        return
    if job["lanes"]:
        lanes = build_ladder(NativeTable(job["lanes"]), settings, Domain.SUBGROUP)
        kernel._runner._lanes = Batch(lanes, True)
    yield scalar * 5, lambda k: kernel.mul_many(k, base, 1)
    if job["method"] == "window" and settings.curve.group.is_odd_prime:
        fixed = fixed_base_ladder(kernel.table, settings, base._words)
        yield scalar, lambda k: fixed.run(kernel._encoded(k, fixed), b"")


def main() -> None:
    request = json.load(sys.stdin)
    curve = loading.curve(request["curve"])
    for job in request["jobs"]:
        kernel, errors = _kernel(curve, job), 0
        # Nothing here may choose a back end or compile one: packing checks points on this table.
        curve._kernels[None, None], kernel._runner._looked_for = kernel, 2
        for public, call in _calls(kernel, job):
            # A copy, since Python shares the objects of single bytes.
            secret = bytes(bytearray(public)) if len(public) > 1 else bytearray(public)
            taint.conceal(secret)
            before = taint.errors()
            call(secret)
            errors += taint.errors() - before
        print(errors, flush=True)


if __name__ == "__main__":
    main()
