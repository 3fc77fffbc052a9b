"""Named curves as data. Each entry says where it comes from or which search finds it."""

import json
from functools import cache
from pathlib import Path

from ecfast.errors import InvalidValueError, excerpt
from ecfast.formats.stdcurves import Entry, find_entry, read_entry, read_field
from ecfast.model.curve import Description, describe
from ecfast.model.field import FiniteField


@cache
def _entries() -> list[Entry]:
    return list(json.loads(Path(__file__).with_name("curves.json").read_bytes())["curves"])


def names(bits: int | None = None) -> list[str]:
    """Every name, or those of the curves over fields of one size."""
    return [entry["name"] for entry in _entries() if bits in (None, entry["field"]["bits"])]


def lookup(name: str) -> Description | None:
    """By name or alias, in any case."""
    entry = find_entry(_entries(), name)
    return _described(entry["name"]) if entry else None


def field_of(name: str) -> FiniteField:
    return read_field(next(entry["field"] for entry in _entries() if entry["name"] == name))


def standard(identifier: str) -> Description:
    """By OID, or by OpenSSL's name."""
    names = (entry["name"] for entry in _entries() if entry.get("oid") == identifier)
    if curve := lookup(next(names, identifier)):
        return curve
    raise InvalidValueError(
        f"the named curve {excerpt(identifier)} is not in the catalogue; write it out with "
        "openssl ecparam -param_enc explicit"
    )


@cache
def _described(name: str) -> Description | None:
    return describe(read_entry(next(entry for entry in _entries() if entry["name"] == name)))
