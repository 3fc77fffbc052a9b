"""Operation counts, from the tallies of the ladders that run."""

import random
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from ecfast._ext.table import TallyTable
from ecfast.arithmetic.ladders import Domain, Settings, build_ladder, naf_entries
from ecfast.codegen.plan import make_plan
from ecfast.codegen.source import Recipe
from ecfast.native.loader import load_table
from ecfast.program.counts import Counts
from ecfast.program.instructions import Program

# The mean of this many scalars is within about 0.2% of the true mean at 256 bits.
SAMPLES = 512


def counts_of(calls: Mapping[str, float], programs: Mapping[str, Program]) -> Counts:
    """Loads, stores and look-ups are not field operations, and have no program."""
    known = (programs[name].counts * times for name, times in calls.items() if name in programs)
    return sum(known, Counts())


@dataclass(frozen=True)
class Workload:
    """What one multiplication does, on average."""

    counts: Counts
    # Field elements read by masked look-ups.
    scanned: float


@dataclass(frozen=True)
class Weights:
    """The cost of each operation, in any one unit."""

    M: float
    S: float
    A: float
    I: float  # noqa: E741
    C: float
    scan: float

    def breakdown(self, workload: Workload) -> dict[str, float]:
        counts = workload.counts.to_dict() | {"scan": workload.scanned}
        return {name: getattr(self, name) * count for name, count in counts.items()}

    def cost(self, workload: Workload) -> float:
        return sum(self.breakdown(workload).values())


@lru_cache(maxsize=1024)
def mean_workload(settings: Settings, samples: int = SAMPLES) -> Workload:
    """Run the ladder on seeded scalars over a dry tally, which needs no compiler."""
    curve, method = settings.curve, settings.method
    recipe = Recipe(make_plan(curve.equation.field, "generic"), settings.points)
    tally = TallyTable(load_table(recipe), dry=True)
    domain = Domain.SUBGROUP if curve.group.is_odd_prime else Domain.CURVE
    ladder = build_ladder(tally, settings, domain)
    start, source = settings.start, random.Random(0)
    points = bytes(16 * curve.equation.field.words * (2 if start and start.kind == "pair" else 1))
    samples = 1 if method.constant_time or start else samples
    for _ in range(samples):
        scalar = (
            bytes(start.longest) if start else ladder.encode(source.randrange(curve.group.order))
        )
        ladder.run(scalar, points)
    calls = {name: times / samples for name, times in tally.take().items()}
    elements = len(recipe.programs["negate"].outputs[0].values)
    scanned = calls.get("lookup", 0) * row_entries(settings) * elements
    return Workload(counts_of(calls, recipe.programs), scanned)


def row_entries(settings: Settings) -> int:
    """The entries in one row of the method's table."""
    window = settings.window
    if window is None:
        return 1
    if settings.method.recoding == "naf":
        return int(naf_entries(window))
    return 1 << int(2 * window - 1 if settings.method.recoding == "sign-aligned" else window - 1)
