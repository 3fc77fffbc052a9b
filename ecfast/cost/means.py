"""Mean operation counts."""

from typing import Any

from ecfast.arithmetic import loading, selection
from ecfast.arithmetic.counting import mean_workload
from ecfast.program.counts import Counts


def expected(
    curve: Any, method: str | None = None, backend: str | None = None, **options: Any
) -> Counts:
    """The mean counts for a random scalar, with precomputation and the affine conversion.

    It takes the keywords of `Curve.kernel`. A chain has the curve's greatest length.
    """
    curve = loading.curve(curve)
    options = selection.given_options(options, selection.OPTIONS)
    if options.get("tune"):
        return mean_workload(curve.kernel(method, backend, **options)._settings).counts
    settings = selection.choose_settings(curve._description, method, options)
    # Counts do not depend on the back end, but a wrong option is still refused.
    selection.recipes_for(settings.curve.equation.field, settings.points, backend, options)
    return mean_workload(settings).counts
