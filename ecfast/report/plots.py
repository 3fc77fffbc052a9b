"""Plots. matplotlib is imported only when one is drawn."""

import io
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from ecfast.errors import require_choice
from ecfast.report.table import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

IMAGE_FORMATS = ("png", "svg", "pdf")

# Okabe and Ito's palette, which stays distinct under colour blindness.
_PARTS = {
    "M": ("multiplications", "#0072B2"),
    "S": ("squarings", "#56B4E9"),
    "A": ("additions", "#E69F00"),
    "C": ("small constants", "#F0E442"),
    "I": ("inversions", "#D55E00"),
    "scan": ("masked look-ups", "#CC79A7"),
}


def new_axes(rows: int, *, shown: bool) -> "Axes":
    """Only axes to be `shown` go through pyplot, which needs a display back end."""
    from matplotlib.figure import Figure

    size = (8.5, 2 + 0.45 * rows)
    if not shown:
        return Figure(figsize=size, layout="constrained").subplots()
    from matplotlib import pyplot

    return pyplot.figure(figsize=size, layout="constrained").subplots()


def cost_by_method(
    axes: "Axes",
    labels: Sequence[str],
    predicted: Sequence[Mapping[str, float]],
    measured: Sequence[float] | None = None,
) -> "Axes":
    """Bars of predicted microseconds, stacked by operation, each beside its measured time."""
    height = 0.38 if measured else 0.7
    positions = [row - (0.2 if measured else 0) for row in range(len(labels))]
    totals = [0.0] * len(labels)
    for key, (title, colour) in _PARTS.items():
        if any(widths := [parts[key] for parts in predicted]):
            axes.barh(positions, widths, height, totals, color=colour, label=f"predicted: {title}")
            totals = [total + width for total, width in zip(totals, widths, strict=True)]
    ends = list(zip(totals, positions, strict=True))
    if measured:
        beside = [position + 0.4 for position in positions]
        axes.barh(beside, measured, height, color="#555555", label="measured")
        ends += zip(measured, beside, strict=True)
    for end in ends:
        axes.annotate(f"{end[0]:.1f}", end, (3, 0), textcoords="offset points", va="center", size=8)
    axes.set_yticks(range(len(labels)), map(printable, labels), parse_math=False)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.set_xlim(0, 1.1 * max(time for time, _ in ends))
    axes.set_xlabel("Time for one scalar multiplication (\N{MICRO SIGN}s)")
    axes.set_ylabel("Method")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3, frameon=False, fontsize=8)
    return axes


def image(axes: "Axes", kind: str) -> bytes:
    require_choice(kind, IMAGE_FORMATS, "a plot's format")
    out = io.BytesIO()
    axes.figure.savefig(out, format=kind, dpi=130)  # type: ignore[union-attr]
    return out.getvalue()
