"""A step that is a function of its own, in any language."""

from typing import assert_never

from ecfast.program.instructions import Block, Op
from ecfast.program.merging import Action, Frobenius, Scale, Schedule, Step, Sum, Term

_ACTIONS = {
    Op.IS_ZERO: "flag = (a == 0)",
    Op.AND: "flag = a & b",
    Op.SELECT: "r = a ? b : c",
}
# How many of an action's first operands are flags.
_FLAG_OPERANDS: dict[Action, int] = {Op.AND: 2, Op.SELECT: 1}


def lone_step(action: Action, arity: int) -> Schedule:
    """Give the schedule of one step, with a block for its result and one for each operand."""
    flags = _FLAG_OPERANDS.get(action, 0)
    return Schedule(
        constants=(),
        steps=(Step(arity, action, tuple(range(arity))),),
        inputs=tuple(Block((i,), i < flags) for i in range(arity)),
        outputs=(Block((arity,), gives_flag(action)),),
    )


def gives_flag(action: Action) -> bool:
    """Tell whether a step's result is a flag, and not an element."""
    return action in (Op.IS_ZERO, Op.AND)


def describe(action: Action) -> str:
    """Say what a step function computes, for its comment."""
    match action:
        case Op():
            return _ACTIONS[action]
        case Scale():
            return f"r = {action.constant} a"
        case Frobenius():
            return f"r = a^(p^{action.power})"
        case Sum():
            text = " ".join(map(_describe_term, action.terms)).removeprefix("+ ")
            return f"r = ({text}) / {1 << action.halvings}" if action.halvings else f"r = {text}"
        case _:
            assert_never(action)


def _describe_term(term: Term) -> str:
    sign = "-" if term.coefficient < 0 else "+"
    size = str(abs(term.coefficient)) if abs(term.coefficient) > 1 else ""
    return f"{sign} {size}{'*'.join('abcdef'[factor] for factor in term.factors)}"


def arity_of(action: Action) -> int:
    """Count an action's operands."""
    if isinstance(action, Sum):
        return 1 + max((factor for term in action.terms for factor in term.factors), default=-1)
    return {Op.AND: 2, Op.SELECT: 3}.get(action, 1) if isinstance(action, Op) else 1
