"""Mean operation counts, and the options that cost least on a platform."""

from collections.abc import Mapping
from typing import Any

from ecfast.arithmetic import loading, selection
from ecfast.arithmetic.counting import mean_workload
from ecfast.arithmetic.ladders import Settings
from ecfast.arithmetic.tuning import tuned_settings
from ecfast.cost import presets
from ecfast.cost.inversions import inversion
from ecfast.model.extension import ExtensionField
from ecfast.program.counts import Counts


def settings_of(
    curve: Any, method: str | None, backend: str | None, options: Mapping[str, Any]
) -> Settings:
    """Those of the kernel with these keywords, which is compiled only if it is to be tuned."""
    curve = loading.curve(curve)
    options = selection.given_options(options, selection.OPTIONS)
    if options.get("tune"):
        tuned: Settings = curve.kernel(method, backend, **options).settings
        return tuned
    settings = selection.choose_settings(curve.description, method, options)
    # Counts do not depend on the back end, but a wrong option is still refused.
    selection.recipes_for(settings.curve.equation.field, settings.points, backend, options)
    return settings


def expected(
    curve: Any, method: str | None = None, backend: str | None = None, **options: Any
) -> Counts:
    """The mean counts for a random scalar, with precomputation and the affine conversion.

    It takes the keywords of `Curve.kernel`. A chain has the curve's greatest length.
    """
    return mean_workload(settings_of(curve, method, backend, options)).counts


def choose(
    curve: Any, method: str | None = None, platform: Any = "host", **options: Any
) -> dict[str, Any]:
    """The keywords of `Curve.kernel` that cost least: method, window, coordinates,
    precomputation, formulas and, in an optimal extension field, inversion. Given ones stay."""
    curve, platform = loading.curve(curve), presets.platform(platform)
    options = selection.given_options(options, selection.OPTIONS)
    settings = tuned_settings(curve.description, method, options, platform.weights(curve))
    # The choice does not depend on the back end, but a wrong option is still refused.
    selection.recipes_for(curve.field.model, settings.points, None, options)
    chosen, field = {"method": settings.method.name, **settings.options}, curve.field.model
    if isinstance(field, ExtensionField) and field.is_optimal:
        # IM branches on its operand, and on this machine only the generic back end has it.
        takes_im = not (settings.method.constant_time or platform.is_host)
        costs = {
            n: inversion(n, field.degree, True) for n in ["bp", "bp-shortest"] + ["im"] * takes_im
        }
        chosen["inversion"] = min(costs, key=lambda name: costs[name].cost(platform.reduction))
    return chosen | options
