"""Chooses what to export for a platform that runs it, within limits on stack and flash."""

from collections.abc import Iterator
from typing import NamedTuple

from ecfast.codegen.contract import Plan
from ecfast.cost import selection
from ecfast.cost.counting import mean_workload
from ecfast.cost.sketches import contending_methods
from ecfast.devices.base import Device
from ecfast.devices.cortex_m import CortexM
from ecfast.errors import InvalidValueError
from ecfast.export.choice import memory_bytes, optimised, settings_for
from ecfast.export.contents import Contents
from ecfast.methods.base import Settings
from ecfast.model.curve import Description


class Limits(NamedTuple):
    """The most bytes that one multiplication may take."""

    stack: int | None = None
    flash: int | None = None

    @property
    def are_set(self) -> bool:
        return self.stack is not None or self.flash is not None


NO_LIMITS = Limits()


class Fit(NamedTuple):
    """A kernel to export, and its predicted cost."""

    cost: float
    contents: Contents


def best_fit(
    device: Device, curve: Description, limits: Limits, *, constant_time: bool, chains: bool
) -> Fit:
    """Give the cheapest kernel within the limits, or say how near the nearest came."""
    names = contending_methods(curve, constant_time=constant_time, chains=chains)
    fits = sorted(_fits(device, curve, names, limits), key=lambda each: each.cost)
    if not limits.are_set:
        return fits[0]
    assert isinstance(device, CortexM)
    flashes: dict[tuple[Plan, str, bool], int] = {}

    def stack_of(contents: Contents) -> int:
        return max(device.stack_bytes(contents, each) for each in limited_functions(contents))

    for fit in fits:
        settings, plan = fit.contents.settings, fit.contents.plan
        functions = limited_functions(fit.contents)
        # The ladder's own memory is quick to find, and often settles it.
        if limits.stack is not None and (
            memory_bytes(plan, settings) > limits.stack or stack_of(fit.contents) > limits.stack
        ):
            continue
        if limits.flash is None:
            return fit
        # A window hardly changes the code, unless it is so narrow as to need no table.
        kind = plan, settings.method.name, settings.window == 1
        if kind not in flashes:
            flashes[kind] = max(device.flash_bytes(fit.contents, each) for each in functions)
            if flashes[kind] <= limits.flash:
                return fit
    if flashes:
        within = "" if limits.stack is None else " within the limit on stack"
        raise InvalidValueError(
            f"its smallest kernel{within} takes {min(flashes.values())} bytes of flash"
        )
    narrowest = [
        each.contents
        for each in fits
        if each.contents.plan.for_size and (each.contents.settings.window or 0) <= 2
    ]
    least = min(map(stack_of, narrowest))
    raise InvalidValueError(f"its smallest kernel takes {least} bytes of stack")


def limited_functions(contents: Contents) -> list[str]:
    """List those that the limits hold for: the method's own, and `mul` unless that takes chains."""
    own = contents.measured_function
    return [own] if contents.chain is not None else list(dict.fromkeys([own, "mul"]))


def _fits(device: Device, curve: Description, names: list[str], limits: Limits) -> Iterator[Fit]:
    """Give each method's usual export. Under limits, give its smaller ones too."""
    plan = device.plan(curve.equation.field)
    candidates = [settings_for(plan, curve, name, {}) for name in names]
    plans = [plan]
    if limits.are_set:
        candidates = [each for usual in candidates for each in _no_wider(usual)]
        plans.append(optimised(plan, "size"))
    for each in plans:
        weights = device.weights(each)
        for settings in candidates:
            cost = weights.cost(mean_workload(settings, selection.RANKING_SAMPLES))
            yield Fit(cost, Contents(settings, each))


def _no_wider(usual: Settings) -> list[Settings]:
    candidates = selection.candidates_for(usual.curve, usual.method.name, {})
    return [each for each in candidates if (each.window or 0) <= (usual.window or 0)]
