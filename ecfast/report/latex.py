"""Lays a table out in LaTeX, to fit the text of a plain `article`. It needs only booktabs."""

import re
from collections.abc import Sequence
from itertools import groupby
from math import ceil
from typing import NamedTuple

from ecfast.errors import InvalidValueError, excerpt
from ecfast.report.grid import Cell, Column, Grid, Note, Text
from ecfast.report.typesetting import MARK_WIDTH, superscript, typeset, width_of

# In points: the text of an `article` at 10 pt, and the least and the usual space between columns.
_TEXT_WIDTH = 345
_LEAST_GAP = 3.5
_ROOMY_GAP = 8
_USUAL_GAP = 12
# An em at each size, in points. Computer Modern is wider for its size as it gets smaller.
_EMS = {"normalsize": 10.0, "small": 9.25, "footnotesize": 8.5, "scriptsize": 8.0}
# The size of notes and of wrapped text. A smaller one serves only to keep a table in one piece.
_NOTE_SIZE = "footnotesize"
# In ems: text is wrapped only in a column wider than the first, and never below the second.
_NARROW = 7.0
_NARROWEST = 6.0
# In points: the height of an `article`'s text, and of a line at each size.
_TEXT_HEIGHT = 550
_LINES = {"normalsize": 12.0, "small": 11.0, "footnotesize": 9.5, "scriptsize": 8.0}
# The lines of a tabular's headings and rules.
_HEAD_LINES = 6


class _Band(NamedTuple):
    """Columns that fit side by side. `wraps` has the width in ems of each that is wrapped."""

    columns: Sequence[Column]
    wraps: dict[int, float]

    @property
    def width(self) -> float:
        """The width in ems, without the gaps."""
        total = 0.0
        for group, members in groupby(enumerate(self.columns), lambda each: each[1].group):
            widths = (self.wraps.get(at) or _natural_width(each) for at, each in members)
            total += max(sum(widths), width_of(group))
        return total

    def gap(self, size: str) -> float:
        """Give the points that the text's width leaves between each two columns."""
        return (_TEXT_WIDTH - self.width * _EMS[size]) / max(len(self.columns) - 1, 1)

    def lines(self, row: int) -> int:
        """Estimate a row's lines. A ragged line is about four fifths full."""
        cells = ((self.columns[at].cells[row], room) for at, room in self.wraps.items())
        return max([1, *(ceil(1.2 * width_of(cell.text) / room) for cell, room in cells)])


def _unit(column: Column) -> str:
    return f"({column.unit})" if column.unit else ""


def _natural_width(column: Column) -> float:
    headings = [width_of(column.heading), width_of(_unit(column))]
    if column.is_numeric:
        digits = (width_of(cell.text) for cell in column.cells)
        return max(*headings, *digits) + MARK_WIDTH * column.widest_marks
    return max(*headings, *(width_of(c.text) + MARK_WIDTH * len(c.marks) for c in column.cells))


def _wrapped(columns: Sequence[Column]) -> _Band | None:
    """Fit columns at the notes' size, wrapping the widest text. None means that they cannot."""
    band = _Band(columns, {})
    if band.gap(_NOTE_SIZE) >= _LEAST_GAP:
        return band
    widths = {at: _natural_width(each) for at, each in enumerate(columns) if not each.is_numeric}
    widths = {at: width for at, width in widths.items() if width > _NARROW}
    limit = max(widths.values(), default=0)
    while limit > _NARROWEST:
        limit = max(min(limit - 0.25, _TEXT_WIDTH / _EMS[_NOTE_SIZE]), _NARROWEST)
        band = _Band(columns, {at: limit for at, width in widths.items() if width > limit})
        if band.gap(_NOTE_SIZE) >= (_ROOMY_GAP if limit > _NARROW else _LEAST_GAP):
            return band
    return None


def _bands(columns: Sequence[Column]) -> list[_Band]:
    """Part the columns, between their groups, into tabulars that each begin with the keys."""
    keys = [each for each in columns if each.is_key]
    if whole := _wrapped(columns):
        return [whole]
    parts: list[list[Column]] = [[]]
    for group, members in groupby(columns, lambda each: each.group):
        for unit in [list(members)] if group else [[each] for each in members]:
            if parts[-1] and not _wrapped(parts[-1] + unit):
                parts.append([each for each in keys if each in parts[0]])
            parts[-1] += unit
    return [_wrapped(part) or _Band(part, {}) for part in parts]


def _arranged(columns: Sequence[Column]) -> tuple[list[_Band], str]:
    """Give the bands, and the largest size of type at which their columns have room."""
    bands = _bands(columns)
    whole = _Band(columns, {})
    if len(bands) > 1 and whole.gap("scriptsize") >= _LEAST_GAP:
        return [whole], "scriptsize"
    for size in ("normalsize", "small"):
        if all(not band.wraps and band.gap(size) >= _ROOMY_GAP for band in bands):
            return bands, size
    return bands, _NOTE_SIZE


def _height(text: Text, size: str) -> float:
    """Estimate the height of a paragraph that is as wide as the page's text, in points."""
    return ceil(1.1 * width_of(text) * _EMS[size] / _TEXT_WIDTH) * _LINES[size]


def _pages(bands: Sequence[_Band], size: str, taken: float) -> list[range]:
    """Part the rows into floats, which cannot break across pages. Other text has `taken` points."""
    # A tenth is kept for the spaces between blocks, and for the estimates' errors.
    most = 0.9 * (_TEXT_HEIGHT - taken) / _LINES[size] - _HEAD_LINES * len(bands)
    count = len(bands[0].columns[0].cells)
    starts = [0]
    used = 0
    for row in range(count):
        lines = sum(band.lines(row) for band in bands)
        if used and used + lines > most:
            starts.append(row)
            used = 0
        used += lines
    return [range(*ends) for ends in zip(starts, [*starts[1:], count], strict=True)]


def _cell(cell: Cell, column: Column, room: float | None) -> str:
    text = typeset(cell.text, room=room)
    if room is not None:
        return rf"\raggedright {text}{superscript(cell.marks)}"
    if not column.is_numeric:
        return text + superscript(cell.marks)
    if text.startswith("-") and text[1:2].isdigit():
        text = f"$-${text[1:]}"
    # A number's marks hang in the room that its column leaves on the right.
    return rf"{text}\rlap{{{superscript(cell.marks)}}}" if cell.marks else text


def _row(band: _Band, cells: Sequence[Cell]) -> str:
    pairs = enumerate(zip(cells, band.columns, strict=True))
    texts = [_cell(cell, column, band.wraps.get(at)) for at, (cell, column) in pairs]
    # In a cell that is set ragged, \\ would end only a line of that cell.
    end = r"\tabularnewline" if len(cells) - 1 in band.wraps else r"\\"
    return f"{' & '.join(texts)} {end}"


def _preamble(band: _Band) -> str:
    preamble = "@{}"
    for at, column in enumerate(band.columns):
        if at in band.wraps:
            preamble += f"p{{{band.wraps[at] * _EMS[_NOTE_SIZE]:.0f}pt}}"
        else:
            preamble += "r" if column.is_numeric else "l"
        room = MARK_WIDTH * column.widest_marks if column.is_numeric else 0
        is_last = at == len(band.columns) - 1
        if room:
            gap = "" if is_last else r"\hspace{2\tabcolsep}"
            preamble += rf"@{{\hspace{{{room:g}em}}{gap}}}"
        elif is_last:
            preamble += "@{}"
    return preamble


def _head(band: _Band) -> list[str]:
    lines = []
    if any(column.group for column in band.columns):
        spans = []
        rules = ""
        for group, members in groupby(enumerate(band.columns, 1), lambda each: each[1].group):
            numbers = [number for number, _ in members]
            if group:
                is_last = numbers[-1] == len(band.columns)
                align = "c@{}" if is_last else "c"
                spans.append(rf"\multicolumn{{{len(numbers)}}}{{{align}}}{{{typeset(group)}}}")
                trim = r"l{\tabcolsep}" if is_last else r"l{\tabcolsep}r{\tabcolsep}"
                rules += rf"\cmidrule({trim}){{{numbers[0]}-{numbers[-1]}}}"
            else:
                spans += [""] * len(numbers)
        lines += [" & ".join(spans) + r" \\", rules]
    lines.append(_row(band, [Cell(column.heading) for column in band.columns]))
    if any(column.unit for column in band.columns):
        lines.append(_row(band, [Cell(_unit(column)) for column in band.columns]))
    return lines


def _tabular(band: _Band, rows: range, blocks: frozenset[int], foot: Sequence[str] = ()) -> str:
    lines = [rf"\begin{{tabular}}{{{_preamble(band)}}}", r"\toprule", *_head(band), r"\midrule"]
    for row in rows:
        if row in blocks and row != rows[0]:
            lines.append(r"\addlinespace[2pt]")
        lines.append(_row(band, [column.cells[row] for column in band.columns]))
    return "\n".join([*lines, r"\bottomrule", *foot, r"\end{tabular}"])


def _note(note: Note, room: float) -> str:
    mark = superscript(note.mark) + r"\," if note.mark else ""
    return mark + typeset(note.text, room=room)


def as_tabular(grid: Grid) -> str:
    """Give one tabular, with the notes in rows below its last rule."""
    band = _wrapped(grid.columns) or _Band(grid.columns, {})
    room = min(max(band.width, 20), _TEXT_WIDTH / _EMS["normalsize"])
    span = rf"\multicolumn{{{len(grid.columns)}}}{{@{{}}p{{{room:.0f}em}}@{{}}}}"
    foot = [
        rf"{span}{{\footnotesize\raggedright {_note(note, room)}}} \tabularnewline"
        for note in grid.notes_with_sources
    ]
    return _tabular(band, range(len(grid.columns[0].cells)), grid.blocks, foot)


def as_float(grid: Grid, caption: str | None, label: str | None) -> str:
    """Give a `table` float, or one for each page of a long table."""
    notes = list(grid.notes)
    if caption is None:
        caption = f"{grid.caption} {grid.sources}".strip()
    else:
        notes = grid.notes_with_sources
    if label is not None and not re.fullmatch(r"[A-Za-z0-9:._/+-]+", label):
        raise InvalidValueError(
            f"a label has only letters, digits and the signs : . _ / + -, unlike {excerpt(label)}"
        )
    if label is not None and not caption:
        raise InvalidValueError("a label needs a caption, whose number it refers to")
    bands, size = _arranged(grid.columns)
    gap = max(min(_USUAL_GAP, *(band.gap(size) for band in bands)), _LEAST_GAP)
    room = _TEXT_WIDTH / _EMS["normalsize"]
    floats: list[str] = []
    taken = _height(caption, "normalsize") + sum(_height(note.text, _NOTE_SIZE) for note in notes)
    for rows in _pages(bands, size, taken):
        lines = [r"\begin{table}[htbp]", r"\centering"]
        if caption and not floats:
            lines.append(rf"\caption{{{typeset(caption, room=room / 2)}}}")
            if label is not None:
                lines.append(rf"\label{{{label}}}")
        elif caption:
            lines.append(r"\tablename~\thetable, continued.\par")
        lines += [r"\smallskip", f"\\{size}", rf"\setlength{{\tabcolsep}}{{{gap / 2:.2f}pt}}"]
        lines.append("\n\\par\\medskip\n".join(_tabular(b, rows, grid.blocks) for b in bands))
        if notes:
            lines += [r"\par\smallskip", r"\begin{minipage}{\linewidth}"]
            lines.append(r"\footnotesize\raggedright")
            lines += [_note(note, room) + r"\par" for note in notes]
            lines.append(r"\end{minipage}")
        floats.append("\n".join([*lines, r"\end{table}"]))
    # LaTeX holds back only so many floats, so each full page is put out at once.
    return "% Needs \\usepackage{booktabs}.\n" + "\n\\clearpage\n".join(floats)
