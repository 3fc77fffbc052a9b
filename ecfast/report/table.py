"""A table that shows in the terminal and in Jupyter, and converts to other formats."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from typing import Any

Row = Mapping[str, Any]

_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "\\": r"\textbackslash{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
)
_MARKDOWN = str.maketrans({character: f"\\{character}" for character in "\\`*_[]<>|&~$#!"})
FORMATS = ("json", "csv", "markdown", "latex", "html")


def printable(text: str) -> str:
    """Without the control characters that a terminal would obey."""
    return "".join(character if character.isprintable() else " " for character in text)


def _cell(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.1f}" if abs(value) >= 10 or not value else f"{value:.3g}"
    return "" if value is None else printable(str(value))


class Table:
    """Rows of named values. `headings` gives the columns' order and their titles."""

    def __init__(self, headings: Mapping[str, str], rows: Iterable[Row]) -> None:
        self.headings = dict(headings)
        self.rows = [dict(row) for row in rows]

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def _cells(self) -> list[list[str]]:
        body = [[_cell(row.get(key)) for key in self.headings] for row in self.rows]
        return [list(self.headings.values()), *body]

    def _numeric(self) -> list[bool]:
        return [
            all(type(row.get(key)) in (int, float, type(None)) for row in self.rows)
            for key in self.headings
        ]

    def to_json(self) -> str:
        return json.dumps(self.rows, indent=2)

    def to_csv(self) -> str:
        def inert(value: Any) -> Any:
            # A spreadsheet would run text that starts like a formula.
            value = printable(value) if isinstance(value, str) else value
            risky = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
            return f"'{value}" if risky else value

        out = io.StringIO()
        writer = csv.writer(out, lineterminator="\n")
        writer.writerow(self.headings)
        writer.writerows([inert(row.get(key)) for key in self.headings] for row in self.rows)
        return out.getvalue()

    def to_latex(self) -> str:
        head, *body = (
            " & ".join(cell.translate(_LATEX) for cell in cells) + r" \\" for cells in self._cells()
        )
        columns = "".join("r" if numeric else "l" for numeric in self._numeric())
        return "\n".join(
            [rf"\begin{{tabular}}{{{columns}}}", head, r"\hline", *body, r"\end{tabular}"]
        )

    def to_markdown(self) -> str:
        head, *body = ([cell.translate(_MARKDOWN) for cell in cells] for cells in self._cells())
        rule = ["--:" if numeric else "---" for numeric in self._numeric()]
        return "\n".join(f"| {' | '.join(cells)} |" for cells in (head, rule, *body))

    def to_html(self) -> str:
        styles = [f"text-align:{'right' if numeric else 'left'}" for numeric in self._numeric()]

        def row(tag: str, cells: list[str]) -> str:
            pairs = zip(styles, cells, strict=True)
            return "".join(
                f'<{tag} style="{style}">{escape(cell)}</{tag}>' for style, cell in pairs
            )

        head, *body = self._cells()
        rows = [row("th", head), *(row("td", cells) for cells in body)]
        # The classes stop a notebook from reading dollar signs as mathematics.
        opening = '<table class="tex2jax_ignore mathjax_ignore">\n'
        return opening + "".join(f"<tr>{each}</tr>\n" for each in rows) + "</table>"

    _repr_html_ = to_html

    def __repr__(self) -> str:
        cells = self._cells()
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        layout = list(zip(widths, self._numeric(), strict=True))
        return "\n".join(
            "  ".join(
                cell.rjust(width) if numeric else cell.ljust(width)
                for cell, (width, numeric) in zip(line, layout, strict=True)
            ).rstrip()
            for line in cells
        )
