"""Times a table's field operations on this machine."""

import random
import time
from collections.abc import Callable, Mapping, Sequence
from statistics import median

from ecfast._ext.table import Table, TallyTable
from ecfast.codegen.source import Recipe
from ecfast.cost.counting import Weights
from ecfast.formulas.operations import layout_of
from ecfast.formulas.schema import lookup_name
from ecfast.native import blocks, timings
from ecfast.native.loader import load_table

Work = Callable[[int], object]
EMPTY_CALL = "a call of an operation that does nothing"
_ROUNDS = 15
_ROUND_SECONDS = 0.001
_SCANNED_ENTRIES = 16
# An addition is a difference of two timings, which noise could bring to nothing.
_LEAST_RATIO = 100


def _rounds(work: Mapping[str, Work], rounds: int, round_seconds: float) -> list[dict[str, float]]:
    """The seconds for one repetition of each piece of work, in interleaved rounds."""

    def timed(name: str, repetitions: int) -> float:
        start = time.perf_counter()
        work[name](repetitions)
        return time.perf_counter() - start

    repetitions = dict.fromkeys(work, 1)
    for name in work:
        work[name](1)
        while timed(name, repetitions[name]) < round_seconds:
            repetitions[name] *= 2
    return [{name: timed(name, n) / n for name, n in repetitions.items()} for _ in range(rounds)]


def best_seconds(
    work: Mapping[str, Work], rounds: int = _ROUNDS, round_seconds: float = _ROUND_SECONDS
) -> dict[str, float]:
    return minima(_rounds(work, rounds, round_seconds))


def minima(samples: Sequence[Mapping[str, float]]) -> dict[str, float]:
    """The best round of each piece of work, which is one that nothing interrupted."""
    return {name: min(sample[name] for sample in samples) for name in samples[0]}


def steady_seconds(work: Mapping[str, Work], rounds: int = _ROUNDS) -> dict[str, float]:
    """Time pieces of work in interleaved rounds, and give their `steady_medians`."""
    return steady_medians(_rounds(work, rounds, _ROUND_SECONDS))


def steady_medians(samples: Sequence[Mapping[str, float]]) -> dict[str, float]:
    """Medians, with every round scaled to the pace of the quickest.

    On a shared machine, minima would give a brief quiet spell to some of the work only.
    """
    usual = {name: median(sample[name] for sample in samples) for name in samples[0]}
    paces = [median(sample[name] / usual[name] for name in usual) for sample in samples]
    return {
        name: min(paces)
        * median(each[name] / pace for each, pace in zip(samples, paces, strict=True))
        for name in usual
    }


def field_probes(recipe: Recipe) -> dict[str, Work]:
    """Loops of field operations, under names that are the same in every process."""
    table = load_table(recipe)
    source = random.Random(0)
    field = recipe.plan.field
    numbers = (field.pack(field.at(source.randrange(1, field.size))) for _ in range(3))
    a, b, c = (blocks.load(table, number) for number in numbers)
    inputs = {
        "field_probe_mul": (a + b, c),
        "field_probe_sqr": (a + b,),
        "field_probe_mul_sub": (a + b, c),
        "field_inv": (a,),
        "field_is_zero": (a,),
    }
    if recipe.points:
        row = a * _entry_elements(recipe) * _SCANNED_ENTRIES
        inputs[lookup_name(_entry_elements(recipe))] = (
            row,
            bytes(8),
            _SCANNED_ENTRIES.to_bytes(8, "little"),
        )

    def repeater(on: Table, name: str) -> Work:
        return lambda times: on.call(name, *inputs[name], repeat=times)

    probes = {f"{recipe.fingerprint} {name}": repeater(table, name) for name in inputs}
    return probes | {EMPTY_CALL: repeater(TallyTable(table, dry=True), "field_inv")}


def _entry_elements(recipe: Recipe) -> int:
    assert recipe.points is not None
    return layout_of(recipe.points).entry


def weights_from(recipe: Recipe, seconds: Mapping[str, float]) -> Weights:
    """Nanoseconds for each operation, from the timings of its probes."""

    def timing(name: str) -> float:
        return 1e9 * seconds.get(f"{recipe.fingerprint} {name}", 0)

    counts = recipe.programs["field_probe_mul_sub"].counts
    extra = timing("field_probe_mul_sub") - timing("field_probe_mul")
    multiply = timing("field_probe_mul") / counts.M
    addition = max(extra / counts.A, multiply / _LEAST_RATIO)
    is_full_product = recipe.plan.field.degree == 1 and recipe.plan.reduction != "fold"
    scan = addition / 8
    if recipe.points:
        entry = _entry_elements(recipe)
        scan = timing(lookup_name(entry)) / (entry * _SCANNED_ENTRIES)
    return Weights(
        M=multiply,
        S=timing("field_probe_sqr") / recipe.programs["field_probe_sqr"].counts.S,
        A=addition,
        I=timing("field_inv"),
        C=multiply if is_full_product else 2 * addition,
        scan=scan,
        test=timing("field_is_zero"),
    )


def remembered(work: Mapping[str, Work]) -> dict[str, float]:
    """This machine's timings, from the cache where it has them."""
    known = timings.read()
    if missing := {name: each for name, each in work.items() if name not in known}:
        known |= steady_seconds(missing)
        timings.update({name: known[name] for name in missing})
    return known


def remeasured(probes: Mapping[str, Work], beside: Mapping[str, Work]) -> dict[str, float]:
    """Time probes anew, in the same rounds as other work. The cache takes the probes' timings."""
    seconds = steady_seconds({**probes, **beside}, 21)
    timings.update({name: seconds[name] for name in probes})
    return seconds


def measured_weights(recipe: Recipe) -> Weights:
    """No whole multiplication is timed."""
    return weights_from(recipe, remembered(field_probes(recipe)))
