"""Decides an exported kernel's open options, where memory counts beside time."""

from dataclasses import replace

from ecfast.codegen.plan import Plan
from ecfast.cost import selection
from ecfast.cost.counting import Weights, mean_workload
from ecfast.errors import require_choice
from ecfast.ladders.streaming import streamed
from ecfast.methods.base import Method, Options, Settings
from ecfast.model.curve import Description

GOALS = ("speed", "size")
# A microcontroller's operations in multiplications, by the kind of field. They are rounded from
# the instructions of a Cortex-M4 at about 256 bits, and are fixed so that exporting needs no tool.
_EMBEDDED_WEIGHTS = {
    "prime": Weights(M=1, S=0.9, A=0.2, I=130, C=0.3, scan=0.08),
    "extension": Weights(M=1, S=0.75, A=0.2, I=60, C=0.3, scan=0.07),
    "binary": Weights(M=1, S=0.15, A=0.02, I=45, C=0.1, scan=0.015),
}
# On a microcontroller, each further kilobyte of memory must save this share of the time.
_WORTH_OF_A_KILOBYTE = 0.04


def optimised(plan: Plan, goal: str) -> Plan:
    """Give a plan for "speed" or for "size"."""
    require_choice(goal, GOALS, "what to optimize")
    return replace(plan, for_size=goal == "size")


def optimisation_of(plan: Plan) -> str:
    """Give the compiler's flag that suits a plan."""
    return "-Os" if plan.for_size else "-O2"


def streams_digits(plan: Plan) -> bool:
    """Tell whether a plan's C recodes each digit as it is needed, to save memory."""
    return plan.for_size or plan.target.is_export_only


def settings_for(
    plan: Plan,
    curve: Description,
    method: str | Method | None,
    options: Options,
    *,
    whole_curve: bool = False,
) -> Settings:
    """Do as `choose_settings` does, but weigh memory where the plan has little."""
    if not streams_digits(plan):
        return selection.choose_settings(curve, method, options, whole_curve=whole_curve)
    candidates = selection.candidates_for(curve, method, options, whole_curve=whole_curve)
    weights = _EMBEDDED_WEIGHTS[plan.field.kind]

    def cost(settings: Settings) -> float:
        return weights.cost(mean_workload(settings, selection.RANKING_SAMPLES))

    if plan.for_size:
        # A wider window has a larger table, but a sparse recoding then lists fewer terms.
        narrow = [each for each in candidates if (each.window or 0) <= 3 or len(candidates) == 1]
        return min(narrow, key=lambda each: (memory_bytes(plan, each), cost(each)))

    def with_memory(cost: float, size: int) -> float:
        return float(cost * (1 + _WORTH_OF_A_KILOBYTE) ** (size / 1000))

    def least(settings: Settings) -> float:
        """Bound the score without tracing. An entry has at least two elements."""
        entries = settings.method.least_work(curve.group.order.bit_length()).entries
        return with_memory(
            selection.least_cost(settings, weights), 2 * entries * plan.element_bytes
        )

    scores: dict[Settings, float] = {}
    for each in sorted(candidates, key=least):
        if not scores or least(each) <= min(scores.values()):
            scores[each] = with_memory(cost(each), memory_bytes(plan, each))
    return min(scores, key=scores.__getitem__)


def memory_bytes(plan: Plan, settings: Settings) -> int:
    """Give the elements and the words of a ladder's program, in bytes."""
    trace = settings.trace(settings.usual_domain)
    program = streamed(trace, plan.element_bytes, takes_chain=settings.method.takes_chain).program
    return program.elements * plan.element_bytes + 8 * program.words
