"""CSV: a curve a line, as p,a,b,gx,gy,n,h, with or without a header."""

import csv
import io
import re

from ecfast.errors import InvalidValueError, excerpt
from ecfast.formats.members import optional_number, required_number
from ecfast.formats.stdcurves import Entry
from ecfast.model.curve import Claims
from ecfast.model.forms import make_equation, make_field
from ecfast.model.weierstrass import Weierstrass

_COLUMNS = ("p", "a", "b", "gx", "gy", "n", "h")
_SYNONYMS = {"prime": "p", "x": "gx", "y": "gy", "order": "n", "cofactor": "h"}
_SEPARATORS = ",;\t|"
_COMMENT = re.compile(r"^[ \t]*(?:#|sep=).*$", re.MULTILINE | re.IGNORECASE)
# Enough lines to get past a title.
_LOOK_AHEAD = 20


def csv_entries(text: str) -> list[Entry]:
    """Each line's cells by column. Lines above a header are a title."""
    text = _COMMENT.sub("", text).strip("\n")
    head = text.split("\n", _LOOK_AHEAD)[:_LOOK_AHEAD]
    separator = max(_SEPARATORS, key=lambda each: max(line.count(each) for line in head))
    if separator not in text:
        raise InvalidValueError(
            "its format is unknown; ecfast reads std-curves and ecgen JSON, PEM or DER "
            f"parameters, the text of openssl ecparam, and CSV with {','.join(_COLUMNS)}"
        )
    try:
        lines = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        rows = [cells for line in lines if any(cells := [cell.strip() for cell in line])]
    except csv.Error as error:
        raise InvalidValueError(f"it is not valid CSV, or is past a limit: {error}") from None
    for number, row in enumerate(rows[:_LOOK_AHEAD]):
        names = [re.sub(r"[\s_]", "", cell.lower()) for cell in row]
        names = [_SYNONYMS.get(name, name) for name in names]
        if len(set(names) & set(_COLUMNS)) > 1:
            return _under_header(names, [each for each in rows[number:] if each != row])
    for row in rows:
        if len(row) < len(_COLUMNS) or any(row[len(_COLUMNS) :]):
            raise InvalidValueError(
                f"the line that starts {excerpt(row[0])} has {len(row)} values; with no header, "
                f"a line has the 7 values {','.join(_COLUMNS)}"
            )
    return _under_header(list(_COLUMNS), rows)


def _under_header(names: list[str], rows: list[list[str]]) -> list[Entry]:
    if twice := [name for name in _COLUMNS if names.count(name) > 1]:
        raise InvalidValueError(f"the header has the column {twice[0]} twice")
    if not rows:
        raise InvalidValueError("there is no curve below the header")
    if any(any(row[len(names) :]) for row in rows):
        raise InvalidValueError("a line has more values than the header has columns")
    return [dict(zip(names, row, strict=False)) for row in rows]


def read_row(row: Entry) -> Claims:
    p, a, b = (required_number(row.get(name), name) for name in "pab")
    order, cofactor = (optional_number(row.get(name), name) for name in "nh")
    generator = None
    if row.get("gx") or row.get("gy"):
        generator = required_number(row.get("gx"), "gx"), required_number(row.get("gy"), "gy")
    equation = make_equation(Weierstrass, make_field(p), {"a": a, "b": b})
    return Claims(equation, order, cofactor, generator)
