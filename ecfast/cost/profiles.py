"""One method's counts by phase, on average and at worst, and its memory."""

from dataclasses import dataclass
from typing import Any

from ecfast.arithmetic.counting import (
    counting_recipe,
    entry_elements,
    mean_workload,
    row_entries,
    with_base,
)
from ecfast.arithmetic.ladders import Settings, split_of, splitter_for
from ecfast.cost.loops import phase_counts, worst_loop
from ecfast.cost.means import settings_of
from ecfast.program.counts import Counts, WordCounts
from ecfast.report.table import Table

_JOINT_ENTRIES = {"glv": 4, "glv-jsf": 4}


@dataclass(frozen=True)
class Memory:
    """The field elements alive in the main loop, and the bytes that their bits fill."""

    registers: int
    bytes: int


def memory_of(settings: Settings) -> Memory:
    method, programs = settings.method, counting_recipe(settings).programs
    calls = mean_workload(settings).phases["main loop"]
    hot = [name for name, times in calls.items() if times and name in programs]
    registers = max(programs[name].registers for name in hot or ["double"])
    if method.recoding == "montgomery":
        registers += 1
    elif not method.takes_chain:
        rows = 1 if method.recoding == "sign-aligned" else method.dimension
        entries = _JOINT_ENTRIES.get(method.name, rows * row_entries(settings))
        # An addition's entry is counted with the table, unless a look-up made a copy of it.
        registers += (entries - (not method.constant_time)) * entry_elements(settings)
    return Memory(registers, -(-registers * settings.curve.equation.field.bits // 8))


class Profile(Table):
    """`mean` and `worst` have the Counts of each phase and of the "total"."""

    def __init__(self, settings: Settings) -> None:
        field, method = settings.curve.equation.field, settings.method
        splits = method.dimension > 1 or method.recoding == "regular"
        products = splitter_for(split_of(settings)).word_products if splits else 0
        self.mean = {"split": Counts(words=WordCounts(multiplications=products))}
        self.mean |= {
            phase: phase_counts(settings, phase) for phase in mean_workload(settings).phases
        }
        self.worst = self.mean | {"main loop": with_base(worst_loop(settings), field)}
        self.memory = memory_of(settings)
        for counts in (self.mean, self.worst):
            counts["total"] = sum(counts.values(), Counts())

        columns = {"mean": "Mean", "worst": "Worst case"}
        columns |= {"base": "Mean in the base field"} if field.kind == "extension" else {}
        rows = [
            {"phase": phase, "mean": str(mean), "worst": str(self.worst[phase])}
            | ({"base": str(mean.base)} if "base" in columns else {})
            for phase, mean in self.mean.items()
        ]
        rows[0] |= dict.fromkeys(columns, f"{products} word products")
        size = f"{self.memory.registers} registers, {self.memory.bytes} bytes"
        rows.append({"phase": "memory", "mean": size, "worst": size})
        which = {"curve": settings.curve.labels.name, "method": method.name}
        headings = {"curve": "Curve", "method": "Method", "phase": "Phase", **columns}
        super().__init__(headings, (which | row for row in rows))


def profile(curve: Any, method: str | None = None, **options: Any) -> Profile:
    """It takes the keywords of `Curve.kernel`."""
    return Profile(settings_of(curve, method, options.pop("backend", None), options))
