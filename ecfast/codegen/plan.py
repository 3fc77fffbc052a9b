"""Makes the plan for a field, from a back end's name and the options that were asked for."""

from typing import TypeVar

from ecfast.codegen.contract import Plan, Target
from ecfast.codegen.targets import BACKENDS, TARGETS, target_named
from ecfast.errors import InvalidValueError, require_choice
from ecfast.model.field import FiniteField

__all__ = ["BACKENDS", "Plan", "lane_plans", "make_plan", "plan_on"]

_Choice = TypeVar("_Choice", bound=int | str)


def make_plan(field: FiniteField, backend: str, **asked: int | str) -> Plan:
    """Give a back end's fastest plan with the options asked for, which are those of `options`."""
    return plan_on(target_named(backend), field, **asked)


def lane_plans(plan: Plan) -> list[Plan]:
    """List the plans that can run this one's batches in lanes, fastest first."""
    return [
        plan_on(target, plan.field, inversion=plan.inversion, checking=plan.checking)
        for target in TARGETS
        if target.accompanies(plan)
    ]


def plan_on(target: Target, field: FiniteField, **asked: int | str) -> Plan:
    """Give a target's fastest plan with the options asked for. It need not be registered."""
    if not target.takes(field):
        raise InvalidValueError(f"the {target.backend} back end takes {target.fields} only")
    algorithms = target.algorithms(field, asked)
    for name, value in asked.items():
        require_choice(name, algorithms._fields, "an option of a plan")
        what = f"{name} for this field on the {target.backend} back end"
        require_choice(value, getattr(algorithms, name), what)

    def chosen(name: str, values: tuple[_Choice, ...]) -> _Choice:
        # The target's own value is kept, since an equal one of another type has another repr.
        return values[values.index(asked[name])] if name in asked else values[0]

    reduction = chosen("reduction", algorithms.reduction)
    shape = target.shape(field, reduction)
    return Plan(
        field,
        target,
        shape.radix,
        shape.limbs,
        reduction,
        chosen("multiplication", algorithms.multiplication),
        chosen("inversion", algorithms.inversion),
        chosen("word_bits", algorithms.word_bits),
        chosen("checking", algorithms.checking),
    )
