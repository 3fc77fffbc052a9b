"""The figure that ecfast makes. Importing this module imports matplotlib."""

from typing import Any

import matplotlib
from matplotlib.figure import Figure


class PaperFigure(Figure):
    """A figure whose height a plot may set, and that a publisher will take however it is saved."""

    def savefig(self, *arguments: Any, **options: Any) -> None:
        # 42 is TrueType. The default is Type 3, which publishers refuse.
        with matplotlib.rc_context({"pdf.fonttype": 42, "ps.fonttype": 42}):
            super().savefig(*arguments, **options)
