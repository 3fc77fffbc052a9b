"""Times a table's field operations on this machine."""

import random
import time
from collections.abc import Callable, Mapping
from functools import lru_cache

from ecfast.arithmetic.counting import Weights
from ecfast.codegen.source import Recipe
from ecfast.native import blocks
from ecfast.native.loader import load_table

_ROUNDS = 15
_ROUND_SECONDS = 0.001
_SCANNED_ENTRIES = 16


def best_seconds(
    work: Mapping[str, Callable[[int], object]],
    rounds: int = _ROUNDS,
    round_seconds: float = _ROUND_SECONDS,
) -> dict[str, float]:
    """The seconds for one repetition of each piece of work: the best of interleaved rounds."""

    def timed(name: str, repetitions: int) -> float:
        start = time.perf_counter()
        work[name](repetitions)
        return time.perf_counter() - start

    repetitions = dict.fromkeys(work, 1)
    for name in work:
        work[name](1)
        while timed(name, repetitions[name]) < round_seconds:
            repetitions[name] *= 2
    samples = [{name: timed(name, n) / n for name, n in repetitions.items()} for _ in range(rounds)]
    return {name: min(sample[name] for sample in samples) for name in work}


@lru_cache(maxsize=64)
def measured_weights(recipe: Recipe) -> Weights:
    """Nanoseconds for each operation. No whole multiplication is timed."""
    table, source = load_table(recipe), random.Random(0)
    field = recipe.plan.field
    numbers = (field.pack(field.at(source.randrange(1, field.size))) for _ in range(3))
    a, b, c = (blocks.load(table, number) for number in numbers)
    entry_elements = table.block_bytes("lookup")[0] // len(a)
    row = a * entry_elements * _SCANNED_ENTRIES
    inputs = {
        "field_probe_mul": (a + b, c),
        "field_probe_sqr": (a + b,),
        "field_probe_mul_sub": (a + b, c),
        "field_inv": (a,),
        "lookup": (row, bytes(8), _SCANNED_ENTRIES.to_bytes(8, "little")),
    }

    def repeater(name: str) -> Callable[[int], object]:
        return lambda times: table.call(name, *inputs[name], repeat=times)

    seconds = best_seconds({name: repeater(name) for name in inputs})
    multiply, square, with_additions, invert, lookup = (1e9 * each for each in seconds.values())
    addition = max(with_additions - multiply, 0) / recipe.programs["field_probe_mul_sub"].counts.A
    multiply /= recipe.programs["field_probe_mul"].counts.M
    return Weights(
        M=multiply,
        S=square / recipe.programs["field_probe_sqr"].counts.S,
        A=addition,
        I=invert,
        C=multiply if field.degree == 1 and recipe.plan.reduction != "fold" else 2 * addition,
        scan=lookup / (entry_elements * _SCANNED_ENTRIES),
    )
