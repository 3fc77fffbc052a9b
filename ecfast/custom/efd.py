"""Reads the files of the Explicit-Formulas Database (Bernstein and Lange)."""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ecfast.custom.expressions import Expression, definition
from ecfast.custom.formulas import Formula
from ecfast.custom.statement import OPERATIONS, Body
from ecfast.custom.systems import systems_named
from ecfast.custom.values import Operand
from ecfast.errors import InvalidTypeError, InvalidValueError
from ecfast.formats.files import as_text, read_bytes

_REMARK = re.compile(r"(?:#|(?:source|parameter|unified|appliesto|cost)\b(?!\s*=))", re.IGNORECASE)
_KEYWORD = re.compile(r"(?:(assume|compute)\s+(?!=))?(.*)", re.IGNORECASE)
_FILE_BYTES, _TOKENS = 1 << 14, 1000

Assignments = list[tuple[str, Expression]]


def read_formula(
    path: str | os.PathLike[str],
    coordinates: str | None = None,
    operation: str | None = None,
    assume: str | Iterable[str] = (),
) -> Formula:
    """From a three-operand .op3 file, or a text file of `assume` and `compute` lines.

    The database's folders, like shortw/jacobian-0/doubling, say what a formula does, and the text
    file beside an .op3 file says what it assumes. What neither they nor the arguments say is
    inferred.
    """
    if not isinstance(path, str | os.PathLike):
        raise InvalidTypeError(f"a formula is read from a path, not {type(path).__name__}")
    file = Path(path)
    data, assumptions = (
        read_bytes(file),
        assume.split(",") if isinstance(assume, str) else [*assume],
    )
    try:
        assignments, assumed = parse(data)
        if file.suffix.lower() == ".op3" and not assumed:
            with suppress(InvalidValueError):
                assumed = parse(read_bytes(file.with_suffix("")))[1]
        folders = file.absolute().parts[-4:-1]
        if len(folders) == 3 and folders[2] in OPERATIONS:
            with suppress(InvalidValueError):
                systems_named(named := "/".join(folders[:2]))
                coordinates, operation = coordinates or named, operation or folders[2]
        name = file.stem if file.suffix.lower() in (".op3", ".txt") else file.name
        return Formula(name, body_of(assignments), coordinates, operation, assumed + assumptions)
    except InvalidValueError as error:
        raise InvalidValueError(f"{os.fspath(path)}: {error}") from None


def parse(data: bytes) -> tuple[Assignments, list[str]]:
    if len(data) > _FILE_BYTES:
        raise InvalidValueError(f"it is past the limit of {_FILE_BYTES >> 10} KiB for formulas")
    assignments, assumptions = [], []
    for number, line in enumerate(as_text(data).splitlines(), 1):
        if (line := line.strip().rstrip(";")) and not _REMARK.match(line):
            keyword, rest = _KEYWORD.fullmatch(line).groups("")  # type: ignore[union-attr]
            try:
                defined = definition(rest.partition("#")[0])
            except InvalidValueError as error:
                raise InvalidValueError(f"line {number}: {error}") from None
            if keyword.lower() == "assume":
                assumptions.append(rest.partition("#")[0])
            else:
                assignments.append(defined)
    if not assignments:
        raise InvalidValueError("it computes nothing")
    if sum(len(each.names) for _, each in assignments) > _TOKENS:
        raise InvalidValueError(f"it is past the limit of {_TOKENS} operands")
    return assignments, assumptions


def body_of(assignments: Assignments) -> Body:
    reads: dict[str, None] = {}
    assigned: set[str] = set()
    for name, expression in assignments:
        reads |= dict.fromkeys(each for each in expression.names if each not in assigned)
        assigned.add(name)

    def run(operands: Mapping[str, Operand]) -> dict[str, Any]:
        values, constant = dict(operands), next(iter(operands.values())).of
        for name, expression in assignments:
            values[name] = expression.value(values, constant)
        return {name: values[name] for name in assigned}

    return Body(tuple(reads), run)
