"""Methods and curves side by side: counts, predicted time and, if asked, measured time."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import cycle, islice
from typing import TYPE_CHECKING, Any

from ecfast.arithmetic import loading
from ecfast.arithmetic.calibration import best_seconds, measured_weights
from ecfast.arithmetic.counting import mean_workload
from ecfast.arithmetic.curve import Curve
from ecfast.arithmetic.kernel import Kernel
from ecfast.eac.multiplication import random_chain
from ecfast.errors import InvalidValueError, require_choice
from ecfast.report import plots
from ecfast.report.table import Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_HEADINGS = {
    "curve": "Curve",
    "method": "Method",
    "window": "Window",
    "backend": "Back end",
    "constant_time": "Constant time",
    **{name: name for name in "MSAIC"},
    "predicted_us": "Predicted (us)",
}
# Enough that a branch predictor cannot learn a variable-time method's scalars.
_TIMED_SCALARS = 256
_ROUND_SECONDS = 0.003


class Comparison(Table):
    """One row for each kernel."""

    def __init__(self, kernels: Sequence[Kernel], *, measure: bool = False) -> None:
        if not kernels:
            raise InvalidValueError("there is nothing to compare")
        self._parts: list[dict[str, float]] = []
        rows = [self._row(kernel) for kernel in kernels]
        if measure:
            work = {str(number): workload(kernel) for number, kernel in enumerate(kernels)}
            timings = best_seconds(work, round_seconds=_ROUND_SECONDS)
            for row, seconds in zip(rows, timings.values(), strict=True):
                row["measured_us"] = 1e6 * seconds
        super().__init__(_HEADINGS | ({"measured_us": "Measured (us)"} if measure else {}), rows)

    def _row(self, kernel: Kernel) -> dict[str, Any]:
        mean = mean_workload(kernel._settings)
        nanoseconds = measured_weights(kernel._recipe).breakdown(mean)
        self._parts.append({name: time / 1e3 for name, time in nanoseconds.items()})
        return {
            "curve": kernel.curve.name,
            "method": kernel.method,
            "window": kernel.options.get("window"),
            "backend": kernel.backend,
            "constant_time": kernel.constant_time,
            **{name: float(count) for name, count in mean.counts.to_dict().items()},
            "predicted_us": sum(self._parts[-1].values()),
        }

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Predicted time stacked by operation, beside the measured time if there is one."""
        several = len({row["curve"] for row in self.rows}) > 1
        labels = [
            f"{row['curve']}: " * several
            + row["method"]
            + " (constant time)" * row["constant_time"]
            for row in self.rows
        ]
        measured = [row["measured_us"] for row in self.rows if "measured_us" in row]
        axes = ax or plots.new_axes(len(self), shown=True)
        return plots.cost_by_method(axes, labels, self._parts, measured)

    def image(self, kind: str = "png") -> bytes:
        """The plot as the bytes of a png, svg or pdf file."""
        return plots.image(self.plot(plots.new_axes(len(self), shown=False)), kind)


def workload(kernel: Kernel) -> Callable[[int], None]:
    """Runs so many multiplications of one point of the subgroup, by varying scalars."""
    curve, point = kernel.curve, kernel.curve.random_point()
    draw = random_chain if kernel.method in curve.chain_methods else Curve.random_scalar
    scalars = cycle([draw(curve) for _ in range(_TIMED_SCALARS)])

    def work(times: int) -> None:
        for k in islice(scalars, times):
            kernel.mul(k, point)

    return work


def compare(
    curves: Any,
    platform: str = "host",
    *,
    methods: Iterable[str] | None = None,
    backend: str | None = None,
    measure: bool = False,
) -> Comparison:
    """Each curve's methods, weighted by this machine's measured field operations."""
    require_choice(platform, ("host",), "the platform")
    single = isinstance(curves, str | Mapping | os.PathLike) or not isinstance(curves, Iterable)
    loaded = [loading.curve(each) for each in ([curves] if single else curves)]
    wanted = [methods] if isinstance(methods, str) else list(methods or ())
    kernels = [curve.kernel(name, backend) for curve in loaded for name in wanted or curve.methods]
    return Comparison(kernels, measure=measure)
