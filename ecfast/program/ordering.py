"""Orders a schedule so that neighbouring steps are independent.

A processor overlaps only what lies within about two field products of each other.
"""

from dataclasses import replace

from ecfast.program.merging import Schedule, Step, Sum

# In products: how long after a step's last instruction its result is ready, and an addition.
_DELAY, _ADDITION = 1.0, 0.15


def _length(step: Step) -> float:
    return (isinstance(step.action, Sum) and len(step.action.products)) or _ADDITION


def overlapped(schedule: Schedule) -> Schedule:
    """List scheduling: of the steps that can start soonest, the one with the longest way to go."""
    remaining: dict[int, float] = {}
    for step in reversed(schedule.steps):
        users = (each for each in schedule.steps if step.result in each.operands)
        after = max((remaining[each.result] for each in users), default=0)
        remaining[step.result] = after + _length(step) + _DELAY * min(_length(step), 1)
    ready = dict.fromkeys(remaining, float("inf"))
    waiting, ordered, now = list(schedule.steps), [], 0.0

    def start(step: Step) -> float:
        return max([now, *(ready.get(operand, 0) for operand in step.operands)])

    while waiting:
        step = min(waiting, key=lambda each: (start(each), -remaining[each.result]))
        now = start(step) + _length(step)
        ready[step.result] = now + _DELAY * min(_length(step), 1)
        waiting.remove(step)
        ordered.append(step)
    return replace(schedule, steps=tuple(ordered))
