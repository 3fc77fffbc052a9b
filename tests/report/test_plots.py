from itertools import combinations

import pytest
from commands import ecfast as run
from matplotlib.backends.backend_agg import FigureCanvasAgg

from ecfast import cost
from ecfast.report.plots import new_axes

PLOTS = {
    "methods": lambda ax: cost.compare("glv174", "t60").plot(ax),
    "memory": lambda ax: cost.compare("glv174", "t60").plot_memory(ax),
    "accuracy": lambda ax: cost.compare("glv174", measure=True).plot_accuracy(ax),
    "security": lambda ax: cost.plot_security("gmp", (32, 64), ax),
    "winner": lambda ax: cost.plot_winner(ax=ax),
    "chains": cost.plot_chain_sizes,
    "inversions": lambda ax: cost.plot_inversions(ax=ax),
}


@pytest.mark.parametrize("name", PLOTS)
def test_a_plot_has_units_and_nothing_overlaps(name):
    axes = new_axes(8, shown=False)
    assert PLOTS[name](axes) is axes
    assert axes.get_xlabel() and axes.get_ylabel()
    assert ")" in axes.get_xlabel() + axes.get_ylabel()
    FigureCanvasAgg(axes.figure).draw()
    parts = [axes.get_legend(), axes.xaxis.label, axes.yaxis.label, axes.patch]
    boxes = [part.get_window_extent().padded(-1) for part in parts]
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))
    assert all(axes.figure.bbox.contains(*corner) for box in boxes for corner in box.corners())


@pytest.mark.parametrize(
    ("suffix", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("PDF", b"%PDF")]
)
def test_the_command_writes_each_format(suffix, start, tmp_path):
    run("plot", "memory", "glv174", "--platform", "gmp", "--out", tmp_path / f"plot.{suffix}")
    assert (tmp_path / f"plot.{suffix}").read_bytes().startswith(start)
