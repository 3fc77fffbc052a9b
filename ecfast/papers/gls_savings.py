"""What incomplete reduction, scheduling and merging save on the slides' prime 2^256 - 189."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ecfast.arithmetic import loading
from ecfast.arithmetic.kernel import Kernel
from ecfast.codegen.contract import Plan
from ecfast.codegen.plan import plan_on
from ecfast.codegen.source import Recipe
from ecfast.cost.comparison import workload
from ecfast.custom.kernels import operation_loop
from ecfast.errors import UnavailableError, VerificationError
from ecfast.formulas.blocks import Jacobian
from ecfast.formulas.schema import Implementation, Operation, Role
from ecfast.native import blocks
from ecfast.native.loader import load_table
from ecfast.papers import complete_reduction
from ecfast.papers.listings import gls as listings
from ecfast.papers.measures import duration, microseconds
from ecfast.papers.rows import Row, experiment, hardware
from ecfast.program.tracer import Element, Formula, formula

_CURVE = "jac256189"
# The operation, and its cycles with complete and with incomplete reduction, all with no branch.
_REDUCTIONS = {
    "Add": ("field_add", {"a Core 2 Duo": (25, 20), "an Opteron": (20, 13)}),
    "Mul2": ("twice", {"a Core 2 Duo": (24, 19), "an Opteron": (17, 10)}),
    "Div2": ("field_half", {"a Core 2 Duo": (25, 20), "an Opteron": (18, 11)}),
}
_WHOLES = {"a point doubling": "double", "a scalar multiplication": "kP"}
_TOGETHER = "12% on a Core 2 Duo, 8% on an Opteron, 2% on an Atom"
# The doubling that shows each saving, and the slides' figure.
_TECHNIQUES = {
    "the slides' scheduling alone": ("slides_order", "given only with merging"),
    "ecfast's scheduling alone": ("scheduled", "given only with merging"),
    "merging alone": ("merged", "given only with scheduling"),
    "scheduling and merging": ("scheduled_merged", _TOGETHER),
}
_SAMPLES = 8


@formula()
def _twice(a: Element) -> Element:
    return a + a


def _doubling(name: str, calls: str, *, merged: bool, scheduled: bool) -> Implementation:
    """Trace a listing. Unless it is merged, each field operation is a call of its own."""

    def run(point: Jacobian) -> Jacobian:
        return Jacobian(*listings.run_doubling(calls, *point))

    operation = Operation(name, (Role.POINT,), (Role.POINT,), hot=merged, reordered=scheduled)
    return Implementation(operation, Formula(run, "", "", "", (Jacobian,)).trace())


def doublings() -> list[Implementation]:
    """Give the slides' two doublings as printed, and the unscheduled one after ecfast's passes."""
    plain = listings.UNSCHEDULED_MENDED
    return [
        _doubling("plain", plain, merged=False, scheduled=False),
        _doubling("slides_order", listings.SCHEDULED, merged=False, scheduled=False),
        _doubling("scheduled", plain, merged=False, scheduled=True),
        _doubling("merged", plain, merged=True, scheduled=False),
        _doubling("scheduled_merged", plain, merged=True, scheduled=True),
    ]


def _variant(plan: Plan, more: Sequence[Implementation]) -> Kernel:
    """Compile the curve's default kernel for a plan, with more operations and with no chains."""
    usual = loading.curve(_CURVE).kernel()
    twice = Implementation(Operation("twice", (Role.ELEMENT,), (Role.ELEMENT,)), _twice.trace())
    chains = tuple((name, None) for name in usual.recipe.programs if name.startswith("eac_"))
    points = replace(usual.settings.points, overrides=chains, additions=(twice, *more))
    recipe = Recipe(plan, points)
    kernel = Kernel(usual.curve, usual.settings, recipe, load_table(recipe))
    check(kernel, ["double", *(each.operation.name for each in more)])
    return kernel


def complete_kernel() -> Kernel:
    """Give the default kernel with complete reduction, once it has agreed with Sage."""
    kernel = _variant(plan_on(complete_reduction.TARGET, loading.curve(_CURVE).field.model), [])
    kernel.verify(samples=1)
    return kernel


def check(kernel: Kernel, doubling_names: Sequence[str]) -> None:
    """Compare the field operations that are timed, and these doublings, with Sage."""
    generator = kernel.curve.generator.to_sage()
    field = generator.base_ring()
    source = random.Random(0)

    def run(name: str, *operands: Sequence[Any]) -> list[Any]:
        numbers = [[int(each) for each in block] for block in operands]
        (result,) = blocks.run(kernel.table, name, kernel.recipe.programs[name], numbers)
        require(name, max(result) < kernel.curve.field.p)
        return [field(each) for each in result]

    def require(name: str, is_right: bool) -> None:
        if not is_right:
            target = kernel.recipe.plan.target.name
            raise VerificationError(f"the operation {name} on {target} disagrees with Sage")

    drawn = (source.randrange(1, kernel.curve.field.p) for _ in range(_SAMPLES))
    for a in map(field, (1, -1, -2, *drawn)):
        for b in (-a, -a - 1, a**2):
            require("field_add", run("field_add", [a], [b]) == [a + b])
        require("twice", run("twice", [a]) == [2 * a])
        require("field_half", run("field_half", [a]) == [a / 2])
        point = source.randrange(1, 1 << 32) * generator
        for name in doubling_names:
            x, y, z = run(name, [point[0] * a**2, point[1] * a**3, a])
            require(name, bool(z) and (x / z**2, y / z**3) == (2 * point).xy())


def _saving(before: float, after: float) -> str:
    """Show the share that was saved, and both times, which are given in microseconds."""
    return f"{1 - after / before:.0%}: {duration(before)} to {duration(after)}"


def timings() -> Iterator[Row]:
    usual = loading.curve(_CURVE).kernel()
    variants = _variant(usual.recipe.plan, doublings())
    names = [each.operation.name for each in doublings()]
    here = microseconds({name: operation_loop(variants, name) for name in names})
    for label, name, cycles in (("plain", "plain", 1115), ("merged", "scheduled_merged", 979)):
        yield hardware(
            f"{label} doubling on a Core 2 Duo", f"{cycles} cycles", duration(here[name])
        )

    def by_technique() -> list[str]:
        if not usual.recipe.plan.target.is_compiled:
            raise UnavailableError("the variants need a C compiler; install one or set CC")
        return [_saving(here["plain"], here[name]) for name, _ in _TECHNIQUES.values()]

    printed = {f"a doubling: saved by {label}": each[1] for label, each in _TECHNIQUES.items()}
    yield from experiment(printed, by_technique)

    printed = {label: _printed_savings(cycles) for label, (_, cycles) in _REDUCTIONS.items()}
    printed |= dict.fromkeys(_WHOLES, "given only for field operations")
    printed = {f"{label}: saved by incomplete reduction": text for label, text in printed.items()}
    yield from experiment(printed, lambda: _by_incomplete_reduction(variants))


def _printed_savings(cycles: Mapping[str, tuple[int, int]]) -> str:
    return ", ".join(f"{1 - new / old:.0%} on {on}" for on, (old, new) in cycles.items())


def _by_incomplete_reduction(incomplete: Kernel) -> list[str]:
    kernels = {"complete": complete_kernel(), "incomplete": incomplete}
    incomplete.verify(samples=1)
    names = [*(name for name, _ in _REDUCTIONS.values()), *_WHOLES.values()]
    here = microseconds(
        {
            f"{name} {kind}": workload(kernel) if name == "kP" else operation_loop(kernel, name)
            for name in names
            for kind, kernel in kernels.items()
        }
    )
    return [_saving(here[f"{name} complete"], here[f"{name} incomplete"]) for name in names]
