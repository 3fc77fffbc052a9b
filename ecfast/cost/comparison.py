"""Methods and curves side by side: counts, predicted cost and, if asked, measured time."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle, islice
from typing import TYPE_CHECKING, Any

from ecfast.arithmetic.curve import Curve
from ecfast.arithmetic.kernel import Kernel
from ecfast.codegen.requirements import listed
from ecfast.cost import presets, selection
from ecfast.cost.calibration import (
    EMPTY_CALL,
    Work,
    field_probes,
    remeasured,
    remembered,
    weights_from,
)
from ecfast.cost.counting import dry_tally, mean_workload
from ecfast.cost.entrants import Entrant, MethodChoice, decided_settings, pairs_of
from ecfast.cost.platforms import Platform
from ecfast.cost.profiles import memory_of
from ecfast.cost.tuning import tuned_settings
from ecfast.devices.base import Device
from ecfast.devices.registry import DEVICES
from ecfast.eac.multiplication import random_chain
from ecfast.errors import InvalidValueError, as_flag
from ecfast.export.choice import optimised, settings_for
from ecfast.export.contents import Contents
from ecfast.methods.base import FORMULA_OPTIONS, Settings
from ecfast.native.loader import first_table
from ecfast.report import plots
from ecfast.report.progress import progress
from ecfast.report.table import Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Parts = dict[str, float]
# Enough that a branch predictor cannot learn a variable-time method's scalars.
_TIMED_SCALARS = 256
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
        self.platform = platform
        self.unit = shown_unit(platform)
        self._labels = _labels([settings for settings, _, _ in entries])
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
        headings |= {
            "ratio": "Predicted/measured",
            "flash": "Flash (bytes)",
            "stack": "Stack (bytes)",
        }
        super().__init__({key: text for key, text in headings.items() if key in rows[0]}, rows)

    @property
    def _axis_unit(self) -> str:
        return self.unit.replace("us", "\N{MICRO SIGN}s")

    def _series(self, key: str, x: str, y: str) -> plots.Series:
        points = defaultdict(list)
        for row in self.rows:
            points[row[key]].append((row[x], row[y]))
        return points

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Plot the predicted cost by operation, beside the measured time if there is one."""
        labels = [
            f"{label} (constant time)" if row["constant_time"] else label
            for label, row in zip(self._labels, self.rows, strict=True)
        ]
        measured = [row["measured"] for row in self.rows if "measured" in row]
        axes = plots.axes_or_new(ax, len(self))
        return plots.stacked_bars(axes, labels, self._parts, measured, self._axis_unit)

    def plot_memory(self, ax: "Axes | None" = None) -> "Axes":
        """Plot the predicted cost against memory."""
        points = ([(row["bytes"], row["predicted"])] for row in self.rows)
        data = dict(zip(self._labels, points, strict=True))
        x = "Memory for field elements (bytes)"
        y = f"Predicted cost ({self._axis_unit})"
        return plots.series(plots.axes_or_new(ax), data, x, y, joined=False)

    def plot_accuracy(self, ax: "Axes | None" = None) -> "Axes":
        """Plot the predicted against the measured time."""
        if "measured" not in self.headings:
            raise InvalidValueError("nothing was measured; compare with measure=True")
        key = "method" if len({row["curve"] for row in self.rows}) == 1 else "curve"
        data = self._series(key, "measured", "predicted")
        x, y = (f"{name} time ({self._axis_unit})" for name in ("Measured", "Predicted"))
        return plots.against_diagonal(plots.axes_or_new(ax), data, x, y, _ACCURACY)

    def image(self, kind: str = "png") -> bytes:
        """Give `plot` as the bytes of a png, svg or pdf file."""
        return plots.image(self.plot(plots.new_axes(len(self), shown=False)), kind)


def shown_unit(platform: Platform) -> str:
    return "us" if platform.unit == "ns" else platform.unit


def in_shown_unit(platform: Platform, cost: float) -> float:
    return cost / 1e3 if platform.unit == "ns" else cost


def _labels(compared: Sequence[Settings]) -> list[str]:
    """Name each row for a plot. Those that would have one name are numbered."""
    has_several_curves = len({each.curve.labels.name for each in compared}) > 1
    labels = []
    for settings in compared:
        label = settings.method.name
        if settings.method.takes_chain:
            label += f", {settings.method.key_bits(settings.curve)} steps"
        if has_several_curves:
            label = f"{settings.curve.labels.name}: {label}"
        labels.append(label)
    return [
        f"{label} ({labels[: at + 1].count(label)})" if labels.count(label) > 1 else label
        for at, label in enumerate(labels)
    ]


def _row(settings: Settings) -> dict[str, Any]:
    memory = memory_of(settings)
    return {
        "curve": settings.curve.labels.name,
        "method": settings.method.name,
        "bits": settings.method.key_bits(settings.curve),
        "window": settings.window,
        "constant_time": settings.constant_time,
        **{name: float(count) for name, count in mean_workload(settings).counts.to_dict().items()},
        "registers": memory.registers,
        "bytes": memory.bytes,
    }


def workload(kernel: Kernel) -> Work:
    """Give a loop of multiplications of one point of the subgroup, by varying scalars."""
    curve = kernel.curve
    point = curve.random_point()
    draw = random_chain if kernel.settings.method.takes_chain else Curve.random_scalar
    scalars = cycle([draw(curve) for _ in range(_TIMED_SCALARS)])

    def work(times: int) -> None:
        for k in islice(scalars, times):
            kernel.mul(k, point)

    return work


def on_host(kernels: Sequence[Kernel], *, measure: bool = False) -> Comparison:
    """Compare kernels on this machine.

    A prediction has the field operations, and the ladder over a table that does nothing: the
    call, the split and the recoding. A measurement times those anew, in its own rounds.
    """
    entries = []
    # Equal curves may differ in name, and each keeps its rows.
    for curve in {id(kernel.curve): kernel.curve for kernel in kernels}.values():
        own = {_key(kernel): kernel for kernel in kernels if kernel.curve is curve}
        probes = {name: work for k in own.values() for name, work in field_probes(k.recipe).items()}
        for key, kernel in own.items():
            probes[key] = workload(kernel.on_table(dry_tally(kernel.recipe, kernel.table)))
        with progress() as show:
            show(f"timing {curve.name}")
            if measure:
                whole = {f"whole {key}": workload(kernel) for key, kernel in own.items()}
                seconds = remeasured(probes, whole)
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


def on_device(platform: Platform, kernels: Sequence[Contents], *, measure: bool) -> Comparison:
    """Compare exported kernels on a platform that can run them."""
    device = platform.device
    assert device is not None
    # Measuring may renew the weights, so it comes first.
    measurements = device.measure(kernels) if measure else [None] * len(kernels)
    device.calibrate([each.plan for each in kernels])
    entries = []
    for contents, measurement in zip(kernels, measurements, strict=True):
        parts = device.weights(contents.plan).breakdown(mean_workload(contents.settings))
        more: dict[str, Any] = {}
        if measurement is not None:
            more["measured"] = in_shown_unit(platform, measurement.cost)
            more["ratio"] = sum(parts.values()) / measurement.cost
        if measurement is not None and measurement.flash is not None:
            more |= {"flash": measurement.flash, "stack": measurement.stack}
        entries.append((contents.settings, parts, more))
    return Comparison(platform, entries)


def _exported(
    device: Device, pairs: Sequence[tuple[Curve, Entrant]], goal: str, *, tune: bool
) -> list[Contents]:
    """Give what `ecfast export` writes for each, or with `tune` what the device's costs favour."""
    plans = [optimised(device.plan(curve.field.model), goal) for curve, _ in pairs]
    device.require_tools()
    kernels = []
    for plan, (curve, entrant) in zip(plans, pairs, strict=True):
        if not isinstance(entrant, str):
            settings = decided_settings(entrant)
        elif tune:
            settings = tuned_settings(curve.description, entrant, {}, device.weights(plan))
        else:
            settings = settings_for(plan, curve.description, entrant, {})
        kernels.append(Contents(settings, plan))
    return kernels


def _key(kernel: Kernel) -> str:
    """Name a kernel's timings by its program, since a user's ladder may change under one name."""
    program = kernel.multiplier.program(kernel.settings.usual_domain)
    digest = hashlib.sha256(repr(program).encode()).hexdigest()[:16]
    return f"{kernel.recipe.fingerprint} {kernel.curve.order:x} {kernel.method} {digest}"


def _host_kernel(curve: Curve, entrant: Entrant, backend: str | None, *, tune: bool) -> Kernel:
    if isinstance(entrant, str):
        return curve.kernel(entrant, backend, tune=tune)
    if isinstance(entrant, Settings):
        recipes = selection.recipes_for(curve.field.model, entrant.points, backend, {})
        return Kernel(curve, entrant, *first_table(recipes))
    if backend not in (None, entrant.backend):
        raise InvalidValueError(f"{entrant!r} is not on the back end {backend}")
    return entrant


def compare(
    curves: Any,
    platform: Any = "host",
    *,
    methods: MethodChoice | Iterable[MethodChoice] | None = None,
    backend: str | None = None,
    measure: bool = False,
    tune: bool = False,
    optimize: str | None = None,
) -> Comparison:
    """Compare each curve's methods, weighted by a platform's field operations.

    A method is a name, a ladder from `ecfast.ladder`, or a kernel. On this machine a name stands
    for its default kernel. On cortex-m4, cortex-m0 and jvm it stands for what would be exported
    there, for "speed" or "size" as `optimize` says, and elsewhere it has the platform's best
    window. `tune` chooses its formulas too. `measure` runs the kernels, on any of those four.
    """
    platform = presets.platform(platform)
    pairs = pairs_of(curves, methods)
    measure = as_flag(measure, "measure")
    tune = as_flag(tune, "tune")
    if optimize is not None and platform.device is None:
        raise InvalidValueError(f"optimizing applies only to the platforms {listed(list(DEVICES))}")
    if platform.is_host:
        kernels = [_host_kernel(curve, entrant, backend, tune=tune) for curve, entrant in pairs]
        return on_host(kernels, measure=measure)
    if backend is not None:
        raise InvalidValueError("back ends apply to the platform host only")
    if platform.device is not None:
        exported = _exported(
            platform.device, pairs, "speed" if optimize is None else optimize, tune=tune
        )
        return on_device(platform, exported, measure=measure)
    if measure:
        raise InvalidValueError(
            f"measuring applies only to the platforms {listed(['host', *DEVICES])}"
        )
    choose = tuned_settings if tune else selection.choose_settings
    entries = []
    for curve, entrant in pairs:
        weights = platform.weights(curve)
        if isinstance(entrant, str):
            settings = choose(curve.description, entrant, {}, weights)
        else:
            settings = decided_settings(entrant)
        more: dict[str, Any] = {}
        if tune:
            chosen = (each for key, each in settings.options.items() if key in FORMULA_OPTIONS)
            more["options"] = ", ".join(map(str, chosen))
        if isinstance(entrant, Kernel):
            more["constant_time"] = entrant.constant_time
        entries.append((settings, weights.breakdown(mean_workload(settings)), more))
    return Comparison(platform, entries)
