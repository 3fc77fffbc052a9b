"""Checks exported classes in a JVM, and times pieces of Java there in interleaved rounds.

A piece of work is a method `static long NAME(int times)`, which does something so many times and
returns anything that depends on the results.
"""

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ecfast.devices.jdk import Classes, compiled
from ecfast.errors import VerificationError
from ecfast.export.contents import EXCHANGES
from ecfast.export.java.source import JavaExport
from ecfast.export.java.syntax import braced, constant_array, runtime
from ecfast.native.stopwatch import TIMED_KEYS, steady_medians

_HARNESS = "JvmHarness"
_ROUNDS = 31
_ANY_JVM = "-XX:+IgnoreUnrecognizedVMOptions"


class WarmUp(NamedTuple):
    """The JVM's flags, and the calls that each piece of work gets first, within a limit."""

    flags: tuple[str, ...]
    calls: int
    milliseconds: int


# The optimising compiler takes each method after 100 calls in place of 5000, and the work waits
# for it. The code that it makes is what a long-running program would reach.
_EARLY = ("-XX:-TieredCompilation", "-XX:CompileThresholdScaling=0.02", "-Xbatch")
# There is room for hundreds of kernels, and none is discarded while the others are compiled.
_KEPT = ("-XX:ReservedCodeCacheSize=512m", "-XX:-UseCodeCacheFlushing")
QUICK = WarmUp((_ANY_JVM, *_EARLY, *_KEPT), 200, 3000)
# The JVM as it comes, which needs up to 15000 calls of a method.
DEFAULT_JVM = WarmUp((), 10_000, 60_000)


def timed(
    sources: Mapping[str, str],
    work: Sequence[str],
    *,
    exports: Sequence[JavaExport] = (),
    libraries: Sequence[Path] = (),
    warm_up: WarmUp = QUICK,
    rounds: int = _ROUNDS,
    summary: Callable[[Sequence[Mapping[str, float]]], dict[str, float]] = steady_medians,
) -> dict[str, float]:
    """Give the seconds for one repetition of each piece of work, which is named CLASS.METHOD.

    The sources are by class name. The exports are compiled with them, and must first give their
    known answers. `summary` makes one time of the rounds.
    """
    harness = (Path(__file__).parent / f"{_HARNESS}.java").read_text(encoding="ascii")
    everything = {_HARNESS: harness, **sources, **{e.class_name: e.source for e in exports}}
    with compiled(everything, libraries) as classes:
        if exports:
            _check(classes, exports)
        numbers = map(str, (warm_up.calls, warm_up.milliseconds, rounds))
        lines = classes.output(_HARNESS, "time", *numbers, *work, flags=warm_up.flags).splitlines()
    # The JVM may print warnings first.
    samples = ([1e-9 * float(each) for each in line.split()] for line in lines[-rounds:])
    return summary([dict(zip(work, sample, strict=True)) for sample in samples])


def _check(classes: Classes, exports: Sequence[JavaExport]) -> None:
    """Run every `main` in one JVM. The first that finds a wrong answer ends it."""
    names = (each.class_name for each in exports)
    result = classes.run(_HARNESS, "check", *names, flags=(_ANY_JVM, "-XX:TieredStopAtLevel=1"))
    passed = sum(line.startswith("ok: ") for line in result.stdout.splitlines())
    if passed < len(exports):
        contents = exports[passed].contents
        cause = result.stderr.strip() or result.stdout.strip().rpartition("\n")[2]
        raise VerificationError(
            f"the exported Java for {contents.settings.method.name} on {contents.curve.equation} "
            f"does not give Sage's answers: {cause}"
        )


def work_class(class_name: str, members: Iterable[str]) -> str:
    """Write a class of these members, among which `constant_array` may be used."""
    return braced(f"final class {class_name}", [*members, runtime("text.java")])


def kernel_work(export: JavaExport, function: str, class_name: str) -> str:
    """Write a class whose work `run` calls a multiplication, on the generator and varying keys."""
    contents = export.contents
    size = contents.scalar_bytes
    bound = contents.curve.group.order
    if function == "mul_chain":
        size = contents.chain_bytes
        bound = 256**size
    source = random.Random(0)
    keys = b"".join(source.randrange(bound).to_bytes(size) for _ in range(TIMED_KEYS))
    point = contents.generator_for(function)
    out_bytes = contents.sizes.sec1_bytes if function in EXCHANGES else len(point)
    arguments = "out, key" if function == "mul_base" else "out, key, POINT"
    repetition = [
        f"next = (next + 1) % {TIMED_KEYS};",
        f"System.arraycopy(KEYS, next * {size}, key, 0, {size});",
        f"total += {export.class_name}.{function}({arguments}) + out[0];",
    ]
    body = [
        f"byte[] out = new byte[{out_bytes}];",
        f"byte[] key = new byte[{size}];",
        "long total = 0;",
        braced("for (int i = 0; i < times; i++)", repetition),
        "return total;",
    ]
    members = [
        constant_array("byte", "KEYS", keys),
        constant_array("byte", "POINT", point),
        "private static int next;",
        braced("static long run(int times)", body),
    ]
    return work_class(class_name, members)
