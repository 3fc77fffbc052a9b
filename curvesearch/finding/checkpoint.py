"""How far a search has come, and the files that keep that through a kill.

The checkpoint is a snapshot of the whole state. Rewriting it for every hit would take quadratic
time, so later steps are appended to a journal beside it. The journal is folded in when it is as
long as the snapshot: that at most doubles what is written, and the snapshots grow geometrically.
"""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from curvesearch.finding.query import Query
from curvesearch.finding.units import Position, Step, Unit
from ecfast.errors import InvalidValueError, blaming
from ecfast.formats.files import as_text, check_new, parse_json, read_bytes, write_whole
from ecfast.formats.members import require_format, required_number, section
from ecfast.model import limits

FORMAT = 1
_KIND = "curvesearch checkpoint"
# A snapshot within one block of the disk costs no more to write than a line of the journal.
_BLOCK_BYTES = 4096


@dataclass
class State:
    """Everything before `position` is merged. `ahead` holds the units that finished early."""

    position: Position = (0, 0, 0)
    tried: int = 0
    rejected: Counter[str] = field(default_factory=Counter)
    hits: list[dict[str, Any]] = field(default_factory=list)
    ahead: dict[Unit, list[Step]] = field(default_factory=dict)


class Writer:
    """Keeps a search's state on disk. Make one with `opened`."""

    def __init__(self, path: Path, query: Query) -> None:
        self._path = path
        self._query = query
        self._digest = ""
        self._snapshot_size = self._journal_size = 0
        self.state = load(path, query)
        self._write_snapshot()

    def merged(self, hits: list[dict[str, Any]]) -> None:
        """Record the state's position and tallies, which these new hits came with."""
        self.state.hits += hits
        self._record(_progress(self.state) | {"hits": hits})

    def finished_early(self, units: Iterable[Unit]) -> None:
        self._record({"ahead": _ahead({unit: self.state.ahead[unit] for unit in units})})

    def fold(self) -> None:
        """Leave one file. It is made from the disk, as an interrupt may have cut a step short."""
        if self._journal_size:
            self.state = load(self._path, self._query)
            self._write_snapshot()

    def _record(self, change: dict[str, Any]) -> None:
        line = json.dumps({"snapshot": self._digest, **change}).encode() + b"\n"
        size = self._journal_size + len(line)
        room = min(self._snapshot_size, limits.FILE_BYTES - self._snapshot_size)
        if size > room or self._snapshot_size < _BLOCK_BYTES:
            self._write_snapshot()
            return
        self._journal_size = size
        with _journal_of(self._path).open("ab") as journal:
            journal.write(line)
            journal.flush()
            os.fsync(journal.fileno())

    def _write_snapshot(self) -> None:
        document = {"kind": _KIND, "format": FORMAT, "search": self._query.flags()}
        document |= _progress(self.state)
        document |= {"hits": self.state.hits, "ahead": _ahead(self.state.ahead)}
        if len(data := json.dumps(document).encode()) > limits.FILE_BYTES:
            raise InvalidValueError(
                f"the checkpoint {self._path} is full, at the limit of {limits.FILE_BYTES >> 20} "
                "MiB; it keeps what it has, and a new search can go on from there with min-c or "
                "min-coefficient"
            )
        write_whole(self._path, data)
        _journal_of(self._path).unlink(missing_ok=True)
        self._digest = _digest_of(data)
        self._snapshot_size = len(data)
        self._journal_size = 0


@contextmanager
def opened(path: Path, query: Query) -> Iterator[Writer]:
    """Lock and load a checkpoint. The system frees the lock when its process dies."""
    check_new(path, force=True)
    lock = FileLock(path.with_name(f"{path.name}.lock"), blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise InvalidValueError(f"another search is using the checkpoint {path}") from None
    try:
        writer = Writer(path, query)
        try:
            yield writer
        finally:
            # If this fails, the journal stays, and nothing is lost.
            with suppress(OSError):
                writer.fold()
    finally:
        lock.release()


def _journal_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.journal")


def _digest_of(snapshot: bytes) -> str:
    return hashlib.sha256(snapshot).hexdigest()[:16]


def _progress(state: State) -> dict[str, Any]:
    return {"position": state.position, "tried": state.tried, "rejected": state.rejected}


def _ahead(units: dict[Unit, list[Step]]) -> list[dict[str, Any]]:
    return [
        {"unit": unit, "steps": [step._asdict() for step in steps]} for unit, steps in units.items()
    ]


def load(path: Path, query: Query) -> State:
    """Read a checkpoint. A missing or empty file is a search that has not begun."""
    state = State()
    if not path.exists() or not (data := read_bytes(path)):
        return state
    with blaming(f"cannot resume from {path}"):
        document = section(parse_json(as_text(data)), "a checkpoint")
        if document.get("kind") != _KIND:
            raise InvalidValueError("it is no checkpoint of curvesearch")
        require_format(document, FORMAT, "it")
        if document.get("search") != query.flags():
            raise InvalidValueError(
                f"it belongs to another search ({document.get('search')}), not to {query.flags()}"
            )
        _read_progress(state, document)
        _read_ahead(state, document)
        for change in _changes(path, _digest_of(data)):
            if "ahead" in change:
                _read_ahead(state, change)
            else:
                _read_progress(state, change)
    state.ahead = dict(_not_yet_merged(state))
    return state


def _changes(path: Path, digest: str) -> Iterator[dict[str, Any]]:
    """Give the journal's lines that follow this snapshot. A kill may cut the last one short."""
    journal = _journal_of(path)
    *lines, _ = (read_bytes(journal) if journal.exists() else b"").split(b"\n")
    for line in lines:
        change = section(parse_json(as_text(line)), "a line of its journal")
        if change.get("snapshot") == digest:
            yield change


def _read_progress(state: State, members: dict[str, Any]) -> None:
    bits, c, start = _numbers(members.get("position"), 3)
    step = _step(members | {"stop": start})
    state.position = (bits, c, start)
    state.tried = step.tried
    state.rejected = Counter(step.rejected)
    state.hits += step.hits


def _read_ahead(state: State, members: dict[str, Any]) -> None:
    for each in (section(item, "ahead") for item in _list(members.get("ahead"))):
        unit = Unit(*_numbers(each.get("unit"), 4))
        state.ahead[unit] = [_step(step) for step in _list(each.get("steps"))]


def _not_yet_merged(state: State) -> Iterator[tuple[Unit, list[Step]]]:
    """Cut what lies before the position out of the units that finished early."""
    for unit, steps in state.ahead.items():
        if later := [step for step in steps if (unit.bits, unit.c, step.stop) > state.position]:
            start = max((unit.bits, unit.c, unit.start), state.position)[2]
            yield unit._replace(start=start), later


def _list(value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise InvalidValueError("it is damaged: a list is missing")
    return value


def _numbers(value: Any, length: int) -> list[int]:
    if len(_list(value)) != length:
        raise InvalidValueError(f"it is damaged: a position has {length} numbers")
    return [required_number(each, "a position") for each in value]


def _step(value: Any) -> Step:
    members = section(value, "a step")
    reasons = members.get("rejected")
    if not isinstance(reasons, dict):
        raise InvalidValueError("it is damaged: the rejections are missing")
    return Step(
        required_number(members.get("stop"), "stop"),
        required_number(members.get("tried"), "tried"),
        {reason: required_number(times, "a rejection") for reason, times in reasons.items()},
        _list(members.get("hits")),
    )
