"""A plot of who costs least over a plane, and by how much."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ecfast.report import plots

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.contour import ContourSet

# A value at each place of the plane: a row for each value going up.
Surface = Sequence[Sequence[float]]


class Axis(NamedTuple):
    label: str
    values: Sequence[float]


def plot_regions(
    axes: "Axes",
    across: Axis,
    up: Axis,
    leads: Mapping[str, Surface],
    margin: Surface | None,
    notes: Sequence[str],
) -> "Axes":
    """Colour each name's region, under the contours of a percentage.

    The names are painted in turn, each where its lead over those before it is positive.
    """
    from matplotlib.colors import to_rgb
    from matplotlib.patches import Patch
    from matplotlib.ticker import MaxNLocator

    handles = []
    for (name, lead), colour in zip(leads.items(), plots.colours(len(leads)), strict=True):
        # A tint keeps the contours and their labels legible.
        red, green, blue = (0.5 + 0.5 * each for each in to_rgb(colour))
        tint = (red, green, blue)
        top = max(map(max, lead)) + 1
        axes.contourf(across.values, up.values, lead, [0, top], colors=[tint])
        handles.append(Patch(color=tint, label=name))
    if margin is not None:
        low, high = min(map(min, margin)), max(map(max, margin))
        ticks = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(low, high)
        if high - low > 0.01 and (levels := [each for each in ticks if low < each < high]):
            lines = axes.contour(
                across.values, up.values, margin, levels, colors="0.15", linewidths=0.6
            )
            _label_contours(axes, lines)
    plots.label(axes, across.label, up.label)
    return plots.finish([axes], [1.15 * plots.usual_height(axes)], handles, notes)


def _label_contours(axes: "Axes", lines: "ContourSet") -> None:
    """Label each line in the middle of the stretch that is clear of the edges and other labels."""
    to_shares = (axes.transData + axes.transAxes.inverted()).transform
    taken: list[tuple[float, float]] = []
    for level, pieces in zip(lines.levels, lines.allsegs, strict=True):
        for piece in pieces:
            free = [
                (x, y)
                for x, y in map(to_shares, piece)
                if 0.07 < x < 0.93 and 0.05 < y < 0.95
                if all(abs(x - a) > 0.14 or abs(y - b) > 0.09 for a, b in taken)
            ]
            if free:
                taken.append(free[len(free) // 2])
                box = {"boxstyle": "round,pad=0.12", "fc": "white", "ec": "none", "alpha": 0.85}
                text = axes.text(*taken[-1], f"{level:g}%", transform=axes.transAxes, bbox=box)
                text.set(size=plots.font_size(axes), ha="center", va="center")
