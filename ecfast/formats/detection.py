"""Reads a curve from a file of any format, told by its content."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ecfast.formats import ecgen, openssl, rows, sec1, stdcurves
from ecfast.formats.files import as_text, parse_json
from ecfast.formats.stdcurves import Entry
from ecfast.model.curve import Claims, Labels

# Below a comment, so that the refusal speaks of JSON.
_JSON = re.compile(r"^\[?\{", re.MULTILINE)


def read_curve(data: bytes, name: str | None, stem: str) -> Claims | str:
    """The claims, or the OID or name of a standard curve. `stem` names a curve that has none."""
    if sec1.is_der(data):
        found = sec1.read_der(data)
    elif (text := as_text(data)).lstrip().startswith(("{", "[")) or _JSON.search(text, 0, 4096):
        return read_document(parse_json(text), name, stem)
    elif "-----begin" in text.lower():
        found = sec1.read_der(sec1.der_of_pem(text))
    elif openssl.is_openssl_text(text):
        found = openssl.read_text(text)
    else:
        return _one_of(rows.csv_entries(text), rows.read_row, name, stem)
    return found if isinstance(found, str) else replace(found, labels=Labels(name or stem))


def read_document(document: Any, name: str | None, stem: str = "unnamed") -> Claims:
    entries = stdcurves.entries_of(document)
    if ecgen.is_ecgen(entries[0]):
        return _one_of(entries, ecgen.read_ecgen, name, stem)
    return stdcurves.read_entry(stdcurves.choose_entry(entries, name))


def _one_of(
    entries: list[Entry], read: Callable[[Entry], Claims], name: str | None, stem: str
) -> Claims:
    """Entries with no name of their own answer to their number, from 1."""
    single = (name or stem) if len(entries) == 1 else None
    named: list[Entry] = [
        {**entry, "name": entry.get("name") or single or str(number)}
        for number, entry in enumerate(entries, 1)
    ]
    entry = stdcurves.choose_entry(named, name)
    return replace(read(entry), labels=Labels(str(entry["name"])))
