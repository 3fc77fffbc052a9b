"""Methods and curves side by side: counts, predicted cost and, if asked, measured time."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle, islice
from typing import TYPE_CHECKING, Any

from ecfast._ext.table import TallyTable
from ecfast.arithmetic import loading, selection
from ecfast.arithmetic.calibration import (
    EMPTY_CALL,
    Work,
    field_probes,
    remembered,
    steady_seconds,
    weights_from,
)
from ecfast.arithmetic.counting import mean_workload
from ecfast.arithmetic.curve import Curve
from ecfast.arithmetic.kernel import Kernel
from ecfast.arithmetic.ladders import Settings
from ecfast.arithmetic.methods import METHODS
from ecfast.arithmetic.tuning import tuned_settings
from ecfast.cost import presets
from ecfast.cost.platforms import Platform
from ecfast.cost.profiles import memory_of
from ecfast.eac.multiplication import random_chain
from ecfast.errors import InvalidValueError, as_flag, as_list
from ecfast.native import timings
from ecfast.report import plots
from ecfast.report.progress import progress
from ecfast.report.table import Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Parts = dict[str, float]
# Enough that a branch predictor cannot learn a variable-time method's scalars.
_TIMED_SCALARS = 256
_ROUNDS = 21
_ACCURACY = 0.15


class Comparison(Table):
    """One row for each method of each curve. `predicted` and `measured` are in `unit`."""

    def __init__(
        self,
        platform: Platform,
        entries: Sequence[tuple[Settings, Parts, Mapping[str, Any]]],
    ) -> None:
        if not entries:
            raise InvalidValueError("there is nothing to compare")
        self.platform, self.unit = platform, shown_unit(platform)
        self._parts = [
            {n: in_shown_unit(platform, c) for n, c in each[1].items()} for each in entries
        ]
        rows = [
            _row(settings) | {"predicted": sum(parts.values()), "unit": self.unit, **more}
            for (settings, _, more), parts in zip(entries, self._parts, strict=True)
        ]
        headings = {"curve": "Curve", "method": "Method", "bits": "Key bits", "window": "Window"}
        headings |= {"backend": "Back end", "options": "Options", "constant_time": "Constant time"}
        headings |= {name: name for name in "MSAIC"} | {"bytes": "Bytes"}
        headings |= {name: f"{name.title()} ({self.unit})" for name in ("predicted", "measured")}
        headings |= {"ratio": "Predicted/measured"}
        super().__init__({key: text for key, text in headings.items() if key in rows[0]}, rows)

    @property
    def _axis_unit(self) -> str:
        return self.unit.replace("us", "\N{MICRO SIGN}s")

    def _series(self, key: str, x: str, y: str) -> plots.Series:
        points = defaultdict(list)
        for row in self.rows:
            points[row[key]].append((row[x], row[y]))
        return points

    def _label(self, row: Mapping[str, Any]) -> str:
        several = len({each["curve"] for each in self.rows}) > 1
        steps = f", {row['bits']} steps" if METHODS[row["method"]].takes_chain else ""
        return f"{row['curve']}: " * several + f"{row['method']}{steps}"

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Predicted cost stacked by operation, beside the measured time if there is one."""
        labels = [self._label(row) + " (constant time)" * row["constant_time"] for row in self.rows]
        measured = [row["measured"] for row in self.rows if "measured" in row]
        axes = plots.axes_or_new(ax, len(self))
        return plots.stacked_bars(axes, labels, self._parts, measured, self._axis_unit)

    def plot_memory(self, ax: "Axes | None" = None) -> "Axes":
        """Predicted cost against memory."""
        data = {self._label(row): [(row["bytes"], row["predicted"])] for row in self.rows}
        x, y = "Memory for field elements (bytes)", f"Predicted cost ({self._axis_unit})"
        return plots.series(plots.axes_or_new(ax), data, x, y, joined=False)

    def plot_accuracy(self, ax: "Axes | None" = None) -> "Axes":
        """Predicted against measured time."""
        if "measured" not in self.headings:
            raise InvalidValueError("nothing was measured; compare with measure=True")
        key = "method" if len({row["curve"] for row in self.rows}) == 1 else "curve"
        data = self._series(key, "measured", "predicted")
        x, y = (f"{name} time ({self._axis_unit})" for name in ("Measured", "Predicted"))
        return plots.against_diagonal(plots.axes_or_new(ax), data, x, y, _ACCURACY)

    def image(self, kind: str = "png") -> bytes:
        """`plot` as the bytes of a png, svg or pdf file."""
        return plots.image(self.plot(plots.new_axes(len(self), shown=False)), kind)


def shown_unit(platform: Platform) -> str:
    return "us" if platform.unit == "ns" else platform.unit


def in_shown_unit(platform: Platform, cost: float) -> float:
    return cost / 1e3 if platform.unit == "ns" else cost


def key_bits(settings: Settings) -> int:
    """The length of a scalar, or of the longest chain that is safe on the curve."""
    return settings.start.longest if settings.start else settings.curve.group.order.bit_length()


def _row(settings: Settings) -> dict[str, Any]:
    memory = memory_of(settings)
    return {
        "curve": settings.curve.labels.name,
        "method": settings.method.name,
        "bits": key_bits(settings),
        "window": settings.window,
        "constant_time": settings.method.constant_time,
        **{name: float(count) for name, count in mean_workload(settings).counts.to_dict().items()},
        "registers": memory.registers,
        "bytes": memory.bytes,
    }


def workload(kernel: Kernel) -> Work:
    """Runs so many multiplications of one point of the subgroup, by varying scalars."""
    curve, point = kernel.curve, kernel.curve.random_point()
    draw = random_chain if kernel.method in curve.chain_methods else Curve.random_scalar
    scalars = cycle([draw(curve) for _ in range(_TIMED_SCALARS)])

    def work(times: int) -> None:
        for k in islice(scalars, times):
            kernel.mul(k, point)

    return work


def on_host(kernels: Sequence[Kernel], *, measure: bool = False) -> Comparison:
    """A prediction has the field operations, and the ladder over a table that does nothing:
    the call, the split and the recoding. A measurement times those anew, in its own rounds."""
    entries = []
    # Equal curves may differ in name, and each keeps its rows.
    for curve in {id(kernel.curve): kernel.curve for kernel in kernels}.values():
        own = {_key(kernel): kernel for kernel in kernels if kernel.curve is curve}
        probes = {name: work for k in own.values() for name, work in field_probes(k.recipe).items()}
        for key, kernel in own.items():
            probes[key] = workload(kernel.on_table(TallyTable(kernel.table, dry=True)))
        with progress() as show:
            show(f"timing {curve.name}")
            if measure:
                whole = {f"whole {key}": workload(kernel) for key, kernel in own.items()}
                seconds = steady_seconds(probes | whole, _ROUNDS)
                timings.update({name: seconds[name] for name in probes})
            else:
                seconds = remembered(probes)
        for key, kernel in own.items():
            mean = mean_workload(kernel.settings)
            parts = weights_from(kernel.recipe, seconds).breakdown(mean)
            # The timings of field operations hold the calls into the table already.
            calls = sum(sum(phase.values()) for phase in mean.phases.values())
            parts["scalar"] = 1e9 * max(seconds[key] - calls * seconds[EMPTY_CALL], 0)
            more: dict[str, Any] = {
                "backend": kernel.backend,
                "constant_time": kernel.constant_time,
            }
            if measure:
                time = seconds[f"whole {key}"]
                more |= {"measured": 1e6 * time, "ratio": sum(parts.values()) / (1e9 * time)}
            entries.append((kernel.settings, parts, more))
    return Comparison(presets.platform("host"), entries)


def _key(kernel: Kernel) -> str:
    return f"{kernel.recipe.fingerprint} {kernel.curve.order:x} {kernel.method} {kernel.options}"


def load_curves(curves: Any) -> list[Curve]:
    single = isinstance(curves, str | Mapping | os.PathLike) or not isinstance(curves, Iterable)
    return [loading.curve(each) for each in ([curves] if single else curves)]


def pairs_of(curves: Any, methods: Iterable[str] | None) -> list[tuple[Curve, str]]:
    """Each method on the curves that have it. One that no curve has is refused."""
    loaded = load_curves(curves)
    if isinstance(methods, str):
        methods = [methods]
    wanted = [] if methods is None else as_list(methods, "the methods")
    pairs = [
        (curve, name)
        for curve in loaded
        for name in wanted or curve.methods + curve.chain_methods
        if name in curve.methods + curve.chain_methods
    ]
    for name in wanted:
        if loaded and name not in (each for _, each in pairs):
            selection.find_method(loaded[0].description, name)
    return pairs


def compare(
    curves: Any,
    platform: Any = "host",
    *,
    methods: Iterable[str] | None = None,
    backend: str | None = None,
    measure: bool = False,
    tune: bool = False,
) -> Comparison:
    """Each curve's methods, weighted by a platform's field operations.

    On this machine they are the default kernels, and elsewhere each has the platform's best
    window. `tune` chooses the formulas too. `measure` times the kernels, on this machine only.
    """
    platform, pairs = presets.platform(platform), pairs_of(curves, methods)
    measure = as_flag(measure, "measure")
    tune = as_flag(tune, "tune")
    if platform.is_host:
        kernels = [curve.kernel(name, backend, tune=tune) for curve, name in pairs]
        return on_host(kernels, measure=measure)
    if measure or backend is not None:
        raise InvalidValueError("measuring and back ends apply to the platform host only")
    entries = []
    for curve, name in pairs:
        weights, choose = (
            platform.weights(curve),
            tuned_settings if tune else selection.choose_settings,
        )
        settings = choose(curve.description, name, {}, weights)
        chosen = [
            each for key, each in settings.options.items() if key in selection.FORMULA_OPTIONS
        ]
        more = {"options": ", ".join(map(str, chosen))} if tune else {}
        entries.append((settings, weights.breakdown(mean_workload(settings)), more))
    return Comparison(platform, entries)
