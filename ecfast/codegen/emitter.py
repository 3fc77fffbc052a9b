"""What every emitter shares: its contract, and when a result may be written."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Protocol

from ecfast.program.merging import Schedule, Step

_TEMPORARY = re.compile(r"\bt[0-9]+\b")


class Emitter(Protocol):
    """Writes C for one representation of a field."""

    input_bits: int

    def prelude(self) -> str:
        """The type `limb`, then `pack` (a coefficient to its least residue) and `unpack`."""

    def body(self, schedule: Schedule) -> str:
        """Branch-free statements that run the steps on the blocks b0, b1, ...

        No step is an inversion.
        """


class Place(NamedTuple):
    """An element of a block: where a value is read from or written to."""

    value: int
    block: int
    slot: int


def input_places(schedule: Schedule) -> list[Place]:
    return [
        Place(value, number, slot)
        for number, block in enumerate(schedule.inputs, len(schedule.outputs))
        for slot, value in enumerate(block.values)
    ]


def steps_with_writes(schedule: Schedule) -> Iterator[tuple[Step, list[Place]]]:
    """Each step, with the outputs to write after it.

    An output block may be an input block, so a write waits for the last read of that slot.
    """
    slots = {place.value: place.slot for place in input_places(schedule)}
    last_read = {
        slots[operand]: time
        for time, step in enumerate(schedule.steps)
        for operand in step.operands
        if operand in slots
    }
    computed = {step.result: time for time, step in enumerate(schedule.steps)}
    writes = defaultdict(list)
    for number, block in enumerate(schedule.outputs):
        for slot, value in enumerate(block.values):
            writes[max(computed[value], last_read.get(slot, 0))].append(Place(value, number, slot))
    return ((step, writes[time]) for time, step in enumerate(schedule.steps))


def without_unused(lines: list[str]) -> str:
    """Drop each definition of a constant t0, t1, ... that nothing reads."""
    used: set[str] = set()
    kept = []
    for line in reversed(lines):
        names = _TEMPORARY.findall(line)
        if not line.startswith("const ") or names[0] in used:
            used.update(names)
            kept.append(line)
    return "\n".join(reversed(kept))


def c_function(head: str, body: str | Iterable[str]) -> str:
    lines = body.splitlines() if isinstance(body, str) else body
    return "\n".join([head, "{", *(f"    {line}" for line in lines), "}", ""])
