"""The ticks of a plot's axes: few enough to fit a column, and written as plain numbers."""

from collections.abc import Sequence
from math import ceil, floor, log10
from typing import Any


def multiple_for(values: Sequence[float]) -> tuple[int, str]:
    """Give the power of 1000 that keeps some values short, and what to write before their unit."""
    if min(values) >= 1e7:
        return 10**6, "10\N{SUPERSCRIPT SIX} "
    if min(values) >= 1e4:
        return 10**3, "10\N{SUPERSCRIPT THREE} "
    return 1, ""


def write_plainly(axis: Any, multiple: int = 1) -> None:
    axis.set_major_formatter(lambda value, _: f"{value / multiple:,.10g}")


def make_logarithmic(axes: Any, name: str, ends: tuple[float, float], most: int) -> None:
    """Give the axis "x" or "y" a logarithmic scale between two ends, with at most so many ticks."""
    from matplotlib.ticker import MaxNLocator, NullLocator

    axes.set(**{f"{name}scale": "log", f"{name}lim": ends})
    low, high = ends
    decades = range(floor(log10(low)), ceil(log10(high)) + 1)
    ticks: list[float] = []
    for steps in ((1, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,)):
        ticks = [t for power in decades for step in steps if low <= (t := step * 10**power) <= high]
        if len(ticks) <= most:
            break
    if high < 5 * low:
        even = MaxNLocator(most - 1, steps=[1, 2, 5, 10]).tick_values(low, high)
        ticks = [tick for tick in even if low <= tick <= high]
    axis = getattr(axes, f"{name}axis")
    axis.set_ticks(ticks[:: max(ceil(len(ticks) / most), 1)])
    axis.set_minor_locator(NullLocator())
    write_plainly(axis)


def padded(values: Sequence[float]) -> tuple[float, float]:
    """Give the ends of a logarithmic axis that leave a margin around some values."""
    margin = max((max(values) / min(values)) ** 0.07, 1.08)
    return min(values) / margin, max(values) * margin
