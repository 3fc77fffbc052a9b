"""Plots of costs by operation, with a row for each method and a panel for each platform."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ecfast.report import plots, scales
from ecfast.report.grid import places_for, printable, rounded

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PARTS = {
    "M": ("multiplications", "#0072B2"),
    "S": ("squarings", "#56B4E9"),
    "A": ("additions", "#E69F00"),
    "C": ("small constants", "#F0E442"),
    "I": ("inversions", "#D55E00"),
    "scan": ("look-ups and tests", "#CC79A7"),
    "scalar": ("call and recoding", "#009E73"),
}
_MEASURED = "#555555"
_FADED = 0.35
# Past this ratio of the greatest cost to the least, the shortest bar is too short to read.
_WIDEST_SPREAD = 10


class Bar(NamedTuple):
    label: str
    parts: Mapping[str, float]
    measured: float | None
    marks: str
    # It is no like-for-like rival of the others.
    is_faded: bool

    @property
    def total(self) -> float:
        return sum(self.parts.values())


class Panel(NamedTuple):
    title: str
    unit: str
    bars: Sequence[Bar]

    @property
    def is_measured(self) -> bool:
        return any(bar.measured is not None for bar in self.bars)

    @property
    def costs(self) -> list[float]:
        measured = [bar.measured for bar in self.bars if bar.measured is not None]
        return [bar.total for bar in self.bars] + measured


def plot_costs(axes: "Axes", panels: Sequence[Panel], notes: Sequence[str]) -> "Axes":
    """Draw bars stacked by operation, each above its measured cost if there is one.

    Lengths do not add on a logarithmic axis, so costs that need one are points, and their shares
    by operation are bars beside them.
    """
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch

    is_spread = any(max(each.costs) > _WIDEST_SPREAD * min(each.costs) for each in panels)
    is_measured = panels[0].is_measured
    lines = 2.4 if is_measured and not is_spread else 1.45
    heights = [(len(each.bars) + 0.4) * lines * plots.font_size(axes) / 72 for each in panels]
    drawn = plots.divided(axes, heights, (3, 1) if is_spread else (1,))
    if is_spread:
        for beside, panel in zip(drawn[1::2], panels, strict=True):
            _shares(beside, panel)
        drawn = drawn[::2]
    for own, panel in zip(drawn, panels, strict=True):
        multiple, prefix = scales.multiple_for(panel.costs)
        if is_spread:
            _points(own, panel, multiple)
        else:
            _bars(own, panel, multiple)
        scales.write_plainly(own.xaxis, multiple)
        labels = [printable(bar.label) for bar in panel.bars]
        own.set_yticks(range(len(labels)), labels, parse_math=False)
        own.set_ylim(len(labels) - 0.3, -0.7)
        own.tick_params(axis="y", length=0)
        plots.label(own, f"Cost ({prefix}{panel.unit})", "Method", panel.title)

    used = {key for each in panels for bar in each.bars for key, cost in bar.parts.items() if cost}
    handles: list[Any] = [Patch(color=c, label=n) for key, (n, c) in _PARTS.items() if key in used]
    if is_measured and is_spread:
        handles.append(Line2D([], [], color="black", marker="o", ms=4, ls="", label="predicted"))
        handles.append(Line2D([], [], color="#D55E00", marker="|", ms=8, ls="", label="measured"))
    elif is_measured:
        handles.append(Patch(color=_MEASURED, label="measured, in all"))
    if is_spread:
        values = ", and the values written are measured" if is_measured else ""
        notes = [f"{notes[0]} The axis is logarithmic{values}.", *notes[1:]]
    return plots.finish(drawn, heights, handles, notes)


def _stack(
    axes: "Axes", bars: Sequence[Bar], shift: float, height: float, scale: Sequence[float]
) -> None:
    positions = [row + shift for row in range(len(bars))]
    starts = [0.0] * len(bars)
    for key, (title, colour) in _PARTS.items():
        widths = [bar.parts.get(key, 0) * each for bar, each in zip(bars, scale, strict=True)]
        if any(widths):
            patches = axes.barh(positions, widths, height, starts, color=colour, label=title)
            for patch, bar in zip(patches, bars, strict=True):
                patch.set_alpha(_FADED if bar.is_faded else 1)
            starts = [start + width for start, width in zip(starts, widths, strict=True)]


def _write(axes: "Axes", text: str, place: tuple[float, float], gap: float) -> None:
    """Write a value beside its place: to the right of it, or for a negative gap to the left."""
    note = axes.annotate(text, place, (gap, 0), textcoords="offset points", va="center_baseline")
    note.set(size=plots.font_size(axes), ha="left" if gap > 0 else "right")


def _value(cost: float, panel: Panel, multiple: int) -> str:
    return rounded(cost / multiple, places_for(each / multiple for each in panel.costs))


def _bars(axes: "Axes", panel: Panel, multiple: int) -> None:
    from matplotlib.ticker import MaxNLocator

    shift, height = (-0.21, 0.4) if panel.is_measured else (0, 0.72)
    _stack(axes, panel.bars, shift, height, [1] * len(panel.bars))
    for row, bar in enumerate(panel.bars):
        _write(axes, _value(bar.total, panel, multiple) + bar.marks, (bar.total, row + shift), 2)
    if panel.is_measured:
        positions = [row - shift for row in range(len(panel.bars))]
        measured = [bar.measured or 0 for bar in panel.bars]
        patches = axes.barh(positions, measured, height, color=_MEASURED, label="measured, in all")
        for patch, bar, *end in zip(patches, panel.bars, measured, positions, strict=True):
            patch.set_alpha(_FADED if bar.is_faded else 1)
            _write(axes, _value(end[0], panel, multiple), (end[0], end[1]), 2)
    # The longest bar leaves room for its value.
    axes.set_xlim(0, (1 + 1.1 / plots.figure_width(axes)) * max(panel.costs))
    bins = int(plots.figure_width(axes)) + 1
    axes.xaxis.set_major_locator(MaxNLocator(bins, steps=[1, 2, 5, 10]))


def _points(axes: "Axes", panel: Panel, multiple: int) -> None:
    low, high = scales.padded(panel.costs)
    size = 0.55 * plots.font_size(axes)
    for row, bar in enumerate(panel.bars):
        face = "white" if bar.is_faded else "black"
        axes.plot(bar.total, row, marker="o", ms=size, color="black", mfc=face, mew=0.7)
        costs = [bar.total]
        if bar.measured is not None:
            axes.plot(bar.measured, row, marker="|", ms=2 * size, color="#D55E00")
            costs.append(bar.measured)
        # The value goes on the side that has more room.
        text = _value(costs[-1], panel, multiple) + bar.marks
        if bar.total**2 < low * high:
            _write(axes, text, (max(costs), row), size)
        else:
            _write(axes, text, (min(costs), row), -size)
    scales.make_logarithmic(axes, "x", (low, high), max(int(plots.figure_width(axes)), 2))
    axes.grid(axis="x", alpha=0.25)


def _shares(shares: "Axes", panel: Panel) -> None:
    _stack(shares, panel.bars, 0, 0.72, [1 / bar.total for bar in panel.bars])
    shares.set(xlim=(0, 1), ylim=(len(panel.bars) - 0.3, -0.7), xticks=[], yticks=[])
    shares.set_title("Shares", size=plots.font_size(shares), pad=4)
    shares.spines[:].set_visible(False)
