"""Lays a table out as plain text, Markdown or HTML."""

import textwrap
from html import escape

from ecfast.report.grid import Cell, Column, Grid, Note, plain

_MARKDOWN = str.maketrans({character: f"\\{character}" for character in "\\`*_[]<>|&~$#!"})
# Not every terminal's encoding has the daggers.
_ASCII_MARKS = str.maketrans("\N{DAGGER}\N{DOUBLE DAGGER}\N{SECTION SIGN}", "+#^")
_NOTE_WIDTH = 100
# Markdown's source is padded so that it reads as a table too, but not to the length of a sentence.
_MOST_PADDING = 30


def _justified(cells: list[str], column: Column, width: int) -> list[str]:
    return [cell.rjust(width) if column.is_numeric else cell.ljust(width) for cell in cells]


def as_text(grid: Grid) -> str:
    columns = []
    for column in grid.columns:
        # Every number is followed by the same room for marks, so that none shifts its digits.
        room = column.widest_marks if column.is_numeric else 0
        cells = [
            plain(cell.text) + cell.marks.translate(_ASCII_MARKS).ljust(room)
            for cell in (Cell(column.title), *column.cells)
        ]
        columns.append(_justified(cells, column, max(map(len, cells))))
    lines = ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]
    if notes := grid.notes_with_sources:
        lines.append("")
    for note in notes:
        text = f"{note.mark.translate(_ASCII_MARKS)} {plain(note.text)}".lstrip()
        lines += textwrap.wrap(text, _NOTE_WIDTH, subsequent_indent="  ", break_on_hyphens=False)
    return "\n".join(lines)


def as_markdown(grid: Grid) -> str:
    columns = []
    for column in grid.columns:
        # Markdown can align only a cell's edge, so a number's marks go before it.
        texts = [
            cell.marks + plain(cell.text) if column.is_numeric else plain(cell.text) + cell.marks
            for cell in (Cell(column.title), *column.cells)
        ]
        cells = [text.translate(_MARKDOWN) for text in texts]
        width = min(max(3, *map(len, cells)), _MOST_PADDING)
        cells.insert(1, "-" * (width - 1) + (":" if column.is_numeric else "-"))
        columns.append(_justified(cells, column, width))
    table = "\n".join(f"| {' | '.join(cells)} |" for cells in zip(*columns, strict=True))
    notes = [_sentence(note).translate(_MARKDOWN) for note in grid.notes_with_sources]
    return "\n\n".join([table, *notes])


def _sentence(note: Note) -> str:
    return f"{note.mark} {plain(note.text)}".lstrip()


def _html_cell(tag: str, cell: Cell, column: Column) -> str:
    content = escape(plain(cell.text))
    if column.is_numeric and column.widest_marks:
        room = f"display:inline-block;text-align:left;width:{0.6 * column.widest_marks:.1f}em"
        content += f'<sup style="{room}">{escape(cell.marks)}</sup>'
    elif cell.marks:
        content += f"<sup>{escape(cell.marks)}</sup>"
    style = f"text-align:{'right' if column.is_numeric else 'left'}"
    # A page that is narrow scrolls the table, and would otherwise break names at their hyphens.
    if tag == "td" and len(plain(cell.text)) <= _MOST_PADDING:
        style += ";white-space:nowrap"
    return f'<{tag} style="{style}">{content}</{tag}>'


def as_html(grid: Grid) -> str:
    columns = [
        [_html_cell("th", Cell(column.title), column)]
        + [_html_cell("td", cell, column) for cell in column.cells]
        for column in grid.columns
    ]
    rows = [f"<tr>{''.join(cells)}</tr>" for cells in zip(*columns, strict=True)]
    # The classes stop a notebook from reading dollar signs as mathematics.
    classes = 'class="tex2jax_ignore mathjax_ignore"'
    lines = [
        '<div style="overflow-x:auto;max-width:100%">',
        f'<table {classes} style="font-variant-numeric:tabular-nums">',
        *rows,
        "</table>",
        "</div>",
    ]
    if notes := [escape(_sentence(note)) for note in grid.notes_with_sources]:
        style = "font-size:smaller;overflow-wrap:anywhere"
        lines.append(f'<p {classes} style="{style}">{"<br>".join(notes)}</p>')
    return "\n".join(lines)
