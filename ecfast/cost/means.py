"""Mean operation counts, and the options that cost least on a platform."""

from collections.abc import Mapping
from typing import Any

from ecfast.arithmetic import loading
from ecfast.cost import presets, selection
from ecfast.cost.counting import mean_workload
from ecfast.cost.entrants import UserLadder
from ecfast.cost.inversions import inversion
from ecfast.cost.tuning import tuned_settings
from ecfast.methods.base import Settings
from ecfast.model.extension import ExtensionField
from ecfast.program.counts import Counts


def settings_of(
    curve: Any, method: str | UserLadder | None, backend: str | None, options: Mapping[str, Any]
) -> Settings:
    """Give those of the kernel with these keywords, which is compiled only to be tuned."""
    curve = loading.curve(curve)
    if isinstance(method, UserLadder):
        options = selection.given_options(options, selection.LADDER_OPTIONS)
        settings = method.settings_on(curve, options)
    else:
        options = selection.given_options(options, selection.OPTIONS)
        if options.get("tune"):
            tuned: Settings = curve.kernel(method, backend, **options).settings
            return tuned
        settings = selection.choose_settings(curve.description, method, options)
    # Counts do not depend on the back end, but a wrong option is still refused.
    selection.recipes_for(settings.curve.equation.field, settings.points, backend, options)
    return settings


def expected(
    curve: Any, method: str | UserLadder | None = None, backend: str | None = None, **options: Any
) -> Counts:
    """Give the mean counts for a random scalar, with precomputation and the affine conversion.

    It takes the keywords of `Curve.kernel`. A chain has the curve's greatest length.
    """
    return mean_workload(settings_of(curve, method, backend, options)).counts


def choose(
    curve: Any, method: str | None = None, platform: Any = "host", **options: Any
) -> dict[str, Any]:
    """Give the keywords of `Curve.kernel` that cost least. Those that are given stay.

    They are method, window, coordinates, precomputation, formulas and, in an optimal extension
    field, inversion.
    """
    curve = loading.curve(curve)
    platform = presets.platform(platform)
    options = selection.given_options(options, selection.OPTIONS)
    settings = tuned_settings(curve.description, method, options, platform.weights(curve))
    field = curve.field.model
    # The choice does not depend on the back end, but a wrong option is still refused.
    selection.recipes_for(field, settings.points, None, options)
    chosen = {"method": settings.method.name, **settings.options}
    if isinstance(field, ExtensionField) and field.is_optimal:
        names = ["bp", "bp-shortest"]
        # IM branches on its operand, and on this machine only the generic back end has it.
        if not (settings.method.constant_time or platform.is_host):
            names.append("im")
        costs = {name: inversion(name, field.degree, True) for name in names}
        chosen["inversion"] = min(costs, key=lambda name: costs[name].cost(platform.reduction))
    return chosen | options
