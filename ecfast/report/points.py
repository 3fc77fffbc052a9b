"""Plots of lines, and of points that have a colour for their curve and a shape for their method."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import TYPE_CHECKING, Any, NamedTuple

from ecfast.report import plots, scales

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Series = Mapping[str, Sequence[tuple[float, float]]]
_HOURGLASS = [(-1, -1), (1, -1), (-1, 1), (1, 1), (-1, -1)]
_BOW_TIE = [(y, x) for x, y in _HOURGLASS]
# All can be drawn hollow. A triple is a star: its points, a 1, and its angle.
_MARKERS = (*"os^Dv<>PX*pd", (4, 1, 0), (4, 1, 45), (6, 1, 0), _HOURGLASS, _BOW_TIE, "h", "H")


class Point(NamedTuple):
    x: float
    y: float
    # The legend's names for its colour and for its shape.
    colour: str
    shape: str
    is_hollow: bool


class Cloud(NamedTuple):
    """One panel of points. Its y is a cost in `unit`."""

    title: str
    unit: str
    points: Sequence[Point]


def plot_series(
    axes: "Axes", data: Series, x: str, y: str, notes: Sequence[str] = (), *, log: bool = False
) -> "Axes":
    """Draw a line for each series, with its own marker as well as its colour."""
    from matplotlib.ticker import MaxNLocator

    size = 0.5 * plots.font_size(axes)
    styles = zip(data.items(), plots.colours(len(data)), cycle(_MARKERS))
    for (label, points), colour, marker in styles:
        xs, ys = zip(*points, strict=True)
        axes.plot(xs, ys, color=colour, marker=marker, ms=size, lw=0.3 * size, label=label)
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    scales.write_plainly(axes.yaxis)
    if log:
        values = [value for points in data.values() for _, value in points]
        scales.make_logarithmic(axes, "y", scales.padded(values), 8)
    axes.grid(alpha=0.25)
    plots.label(axes, x, y)
    return plots.finish([axes], [plots.usual_height(axes)], list(axes.lines), notes)


def _scatter(axes: "Axes", clouds: Sequence[Cloud]) -> tuple[list["Axes"], list[Any]]:
    """Draw each cloud on a panel, and give the panels and their one legend's entries."""
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch

    points = [point for cloud in clouds for point in cloud.points]
    names = list(dict.fromkeys(point.colour for point in points))
    colours = dict(zip(names, plots.colours(len(names)), strict=True))
    markers = dict(zip(dict.fromkeys(point.shape for point in points), cycle(_MARKERS)))
    size = 0.68 * plots.font_size(axes)

    def style(point: Point, colour: Any) -> dict[str, Any]:
        inside = {"mfc": "none", "mew": 0.8} if point.is_hollow else {"mec": "white", "mew": 0.3}
        marker = markers[point.shape]
        # A star has less ink for its size.
        scale = 1.5 if marker == "*" or isinstance(marker, tuple) else 1
        return {"color": colour, "marker": marker, "ms": scale * size, "ls": "", **inside}

    drawn = plots.divided(axes, [1] * len(clouds))
    for own, cloud in zip(drawn, clouds, strict=True):
        for point in cloud.points:
            own.plot(point.x, point.y, **style(point, colours[point.colour]))
        own.grid(alpha=0.25)

    handles: list[Any] = []
    has_one_key = all(point.colour == point.shape for point in points)
    if not has_one_key:
        handles += [Patch(color=colour, label=name) for name, colour in colours.items()]
    for name, point in {point.shape: point for point in points}.items():
        colour = colours[name] if has_one_key else "0.35"
        handles.append(Line2D([], [], label=name, **style(point, colour)))
    return drawn, handles


def _cost_axis(axes: "Axes", name: str, cloud: Cloud, ends: tuple[float, float]) -> str:
    """Make an axis logarithmic, and give its unit."""
    multiple, prefix = scales.multiple_for([point.y for point in cloud.points])
    scales.make_logarithmic(axes, name, ends, 7 if name == "y" else _ticks_across(axes))
    scales.write_plainly(getattr(axes, f"{name}axis"), multiple)
    return f"{prefix}{cloud.unit}"


def _ticks_across(axes: "Axes") -> int:
    return min(max(int(1.9 * plots.figure_width(axes)), 2), 10)


def plot_against(axes: "Axes", clouds: Sequence[Cloud], x: str, notes: Sequence[str]) -> "Axes":
    """Draw costs against something that the panels share, on logarithmic axes."""
    drawn, handles = _scatter(axes, clouds)
    across = scales.padded([point.x for cloud in clouds for point in cloud.points])
    for own, cloud in zip(drawn, clouds, strict=True):
        scales.make_logarithmic(own, "x", across, _ticks_across(own))
        unit = _cost_axis(own, "y", cloud, scales.padded([point.y for point in cloud.points]))
        plots.label(own, x, f"Cost ({unit})", cloud.title)
    return plots.finish(drawn, [plots.usual_height(axes)] * len(drawn), handles, notes)


def plot_errors(axes: "Axes", clouds: Sequence[Cloud], band: float, notes: Sequence[str]) -> "Axes":
    """Draw predicted costs (y) against measured ones (x), over a band around the diagonal."""
    drawn, handles = _scatter(axes, clouds)
    for own, cloud in zip(drawn, clouds, strict=True):
        ends = scales.padded([value for point in cloud.points for value in (point.x, point.y)])
        low, high = ([end * (1 + sign * band) for end in ends] for sign in (-1, 1))
        shade = own.fill_between(ends, low, high, color="0.9", zorder=0, label=f"within {band:.0%}")
        _cost_axis(own, "x", cloud, ends)
        unit = _cost_axis(own, "y", cloud, ends)
        plots.label(own, f"Measured ({unit})", f"Predicted ({unit})", cloud.title)
    return plots.finish(drawn, [plots.usual_height(axes)] * len(drawn), [*handles, shade], notes)
