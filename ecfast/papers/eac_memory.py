"""The memory that chains and GLV take, in the paper on Euclidean addition chains."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from ecfast.cost.means import settings_of
from ecfast.cost.profiles import memory_of
from ecfast.devices.cortex_m import M4
from ecfast.export.contents import Contents
from ecfast.formulas.operations import layout_of
from ecfast.methods.base import Settings
from ecfast.papers.measures import instructions
from ecfast.papers.rows import ECFAST, Row, differs, experiment, row


class _Column(NamedTuple):
    """A method of Table 11, with its registers in all and their bytes."""

    curve: str
    method: str
    options: Mapping[str, Any]
    registers: int
    size: int

    @property
    def settings(self) -> Settings:
        return settings_of(self.curve, self.method, None, self.options)


# The paper stores affine points.
_AFFINE = {"precomputation": "affine"}
_TABLE_11 = {
    "EAC": _Column("eac358", "eac", {}, 7, 314),
    "EAC, x only": _Column("eac358", "eac-x", {}, 6, 269),
    "GLV": _Column("jac256glv", "glv-jsf", _AFFINE, 15, 480),
    "GLV-SAC": _Column("jac256glv", "glv-sac", {"window": 1, **_AFFINE}, 11, 352),
    "TED-GLV-SAC": _Column("ted256glv", "glv-sac", {"window": 1, **_AFFINE}, 12, 384),
}
# The registers of the table and of the running point.
_FOR_POINTS = {"GLV": 11, "GLV-SAC": 7, "TED-GLV-SAC": 10}
_OTHER_POINTS = {
    "TED-GLV-SAC": differs(11, "ecfast keeps T as two factors, so that a doubling need not find it")
}
_GLV = (
    "5 registers more: 3 keep the running point in case an addition fails, which Algorithm 6 "
    "ignores; 1 is a negated y; and ecfast's addition takes 5 auxiliary ones, not 4"
)
_COPY = "copy of an entry that the masked look-up makes, where Algorithm 7 indexes by a secret"
_GLV_SAC = f"2 registers more: during the doubling they hold the {_COPY}"
_TED_GLV_SAC = f"3 registers more: during the doubling they hold the {_COPY}"
_OTHER_MEMORY = {
    "GLV": (differs(20, _GLV), differs(640, _GLV)),
    "GLV-SAC": (differs(13, _GLV_SAC), differs(416, _GLV_SAC)),
    "TED-GLV-SAC": (differs(15, _TED_GLV_SAC), differs(480, _TED_GLV_SAC)),
}


def figures() -> Iterator[Row]:
    """Yield Table 11, from the lifetimes in each method's trace."""
    for label, column in _TABLE_11.items():
        settings = column.settings
        item = f"Table 11: {label}"
        if label in _FOR_POINTS:
            stored = settings.trace(settings.usual_domain).table_elements
            points = stored + layout_of(settings.points).point
            reason = _OTHER_POINTS.get(label)
            yield row(f"{item}, registers for points", _FOR_POINTS[label], points, ECFAST, reason)
        memory = memory_of(settings)
        for_registers, for_bytes = _OTHER_MEMORY.get(label, (None, None))
        yield row(f"{item}, registers", column.registers, memory.registers, ECFAST, for_registers)
        yield row(f"{item}, bytes", column.size, memory.bytes, ECFAST, for_bytes)


def _stacks() -> Iterator[str]:
    """Export each method for size, and measure the deepest stack of a whole multiplication."""
    M4.require_tools()
    every = [column.settings for column in _TABLE_11.values()]
    plans = (replace(M4.plan(each.curve.equation.field), for_size=True) for each in every)
    stacks = {}
    for label, measured in zip(
        _TABLE_11, M4.measure(list(map(Contents, every, plans))), strict=True
    ):
        assert measured.stack is not None
        stacks[label] = measured.stack
        yield f"{measured.stack} bytes of stack; {instructions(measured.cost)}"
    # The claim is of whole points, which the form without Z does not give.
    del stacks["EAC, x only"]
    least, second, *_ = sorted(stacks, key=stacks.__getitem__)
    yield f"{least}, with {stacks[second] - stacks[least]} bytes of stack less than {second}"


def timings() -> Iterator[Row]:
    printed = {
        f"Table 11: {label}, on a Cortex-M4": f"{column.size} bytes of registers"
        for label, column in _TABLE_11.items()
    }
    printed["least memory with an endomorphism, on a Cortex-M4"] = "EAC"
    yield from experiment(printed, _stacks)
