"""Operation counts, from the tallies of the ladders that run."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from ecfast._ext.table import TallyTable
from ecfast.arithmetic.ladders import Domain, Settings, build_ladder, naf_entries
from ecfast.codegen.plan import make_plan
from ecfast.codegen.source import Recipe
from ecfast.formulas.schema import lookup_name
from ecfast.model.extension import ExtensionField
from ecfast.model.field import FiniteField
from ecfast.model.inversion import paper_chain, products
from ecfast.native.loader import load_table
from ecfast.program.counts import Counts
from ecfast.program.instructions import Op

# The mean of this many scalars is within about 0.2% of the true mean at 256 bits.
SAMPLES = 512
_CONVERSIONS = {"enter", "leave", "to_affine", "mixed_finish", "ladder_recover"}
_CONVERSIONS |= {"eac_finish", "eac_finish_x"}


def counts_of(calls: Mapping[str, float], recipe: Recipe) -> Counts:
    """Loads, stores and look-ups are not field operations, and have no program."""
    programs = recipe.programs
    known = (programs[name].counts * times for name, times in calls.items() if name in programs)
    return with_base(sum(known, Counts()), recipe.plan.field)


def with_base(counts: Counts, field: FiniteField) -> Counts:
    if not isinstance(field, ExtensionField):
        return counts
    costs = base_costs(field)
    parts = (costs[name] * times for name, times in counts.to_dict().items())
    return replace(counts, _base=sum(parts, Counts()))


def base_costs(field: ExtensionField) -> dict[str, Counts]:
    """Each operation in the prime field's, by the textbook form of the default algorithms."""
    m, chain = field.degree, paper_chain(field.degree)
    wraps = Counts() if field.tail == (-1, 0) else Counts(C=m - 1)
    multiply = (Counts(M=3, A=5) if m == 2 else Counts(M=m * m, A=m * (m - 1))) + wraps
    square = Counts(M=m * (m - 1) // 2, S=m, A=m * (m + 1) // 2) + wraps
    frobenius = Counts(A=1) if m == 2 else Counts(M=m - 1)
    cofactor = multiply * products(chain) + frobenius * (len(chain) - products(chain))
    return {
        "M": multiply,
        "S": Counts(M=2, A=3) if field.tail == (-1, 0) else square,
        "A": Counts(A=m),
        "I": cofactor + Counts(M=2 * m, A=m - 1, I=1),
        "C": Counts(C=m),
    }


@dataclass(frozen=True)
class Workload:
    """What one multiplication does, on average."""

    counts: Counts
    # Field elements read by masked look-ups and selections, and compared with zero.
    scanned: float
    tests: float
    # The calls of each operation, by phase.
    phases: Mapping[str, Mapping[str, float]]


@dataclass(frozen=True)
class Weights:
    """The cost of each operation, in any one unit."""

    M: float
    S: float
    A: float
    I: float  # noqa: E741
    C: float
    scan: float
    test: float = 0

    def of(self, counts: Counts) -> float:
        return float(sum(getattr(self, name) * times for name, times in counts.to_dict().items()))

    def breakdown(self, workload: Workload) -> dict[str, float]:
        counts = workload.counts.to_dict() | {"scan": workload.scanned}
        parts = {name: getattr(self, name) * count for name, count in counts.items()}
        return parts | {"scan": parts["scan"] + self.test * workload.tests}

    def cost(self, workload: Workload) -> float:
        return sum(self.breakdown(workload).values())


def counting_recipe(settings: Settings) -> Recipe:
    return Recipe(make_plan(settings.curve.equation.field, "generic"), settings.points)


@lru_cache(maxsize=1024)
def mean_workload(settings: Settings, samples: int = SAMPLES) -> Workload:
    """Run the ladder on seeded scalars over a dry tally, which needs no compiler."""
    curve, recipe = settings.curve, counting_recipe(settings)
    tally = TallyTable(load_table(recipe), dry=True)
    domain = Domain.SUBGROUP if curve.group.is_odd_prime else Domain.CURVE
    ladder = build_ladder(tally, settings, domain)
    start, source = settings.start, random.Random(0)
    points = bytes(16 * curve.equation.field.words * (2 if start and start.kind == "pair" else 1))
    samples = 1 if settings.method.constant_time or start else samples
    for _ in range(samples):
        tally.is_early = True
        k = source.randrange(curve.group.order)
        ladder.run(bytes(start.longest) if start else ladder.encode(k), points)

    early, calls = tally.early_calls(), {n: times / samples for n, times in tally.take().items()}
    phases: dict[str, dict[str, float]] = {"precomputation": {}, "main loop": {}, "conversion": {}}
    for name, times in calls.items():
        if name in _CONVERSIONS:
            phases["conversion"][name] = times
        else:
            phases["precomputation"][name] = early[name] / samples
            phases["main loop"][name] = times - early[name] / samples

    def instructions(op: Op) -> float:
        known = ((recipe.programs[n], times) for n, times in calls.items() if n in recipe.programs)
        return sum(times * sum(i.op is op for i in each.instructions) for each, times in known)

    entry = entry_elements(settings)
    looked_up = calls.get(lookup_name(entry), 0) * row_entries(settings) * entry
    scanned = looked_up + 2 * instructions(Op.SELECT)
    return Workload(counts_of(calls, recipe), scanned, instructions(Op.IS_ZERO), phases)


def entry_elements(settings: Settings) -> int:
    name = "mixed_negate" if settings.method.recoding == "mixed" else "negate"
    return len(counting_recipe(settings).programs[name].outputs[0].values)


def row_entries(settings: Settings) -> int:
    """The entries in one row of the method's table."""
    window = settings.window
    if window is None:
        return 8 if settings.method.dimension == 4 else 1
    if settings.method.recoding == "naf":
        return int(naf_entries(window))
    return 1 << int(2 * window - 1 if settings.method.recoding == "sign-aligned" else window - 1)
