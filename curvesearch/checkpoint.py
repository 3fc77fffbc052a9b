"""How far a search has come, and the file that keeps that through a kill."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from curvesearch.plan import Plan
from curvesearch.units import Position, Step, Unit
from ecfast.errors import InvalidValueError
from ecfast.formats.files import as_text, check_new, parse_json, read_bytes, write_whole
from ecfast.formats.members import require_format, required_number, section
from ecfast.model import limits

FORMAT = 1
_KIND = "curvesearch checkpoint"


@dataclass
class State:
    """Everything before `position` is merged. `ahead` holds the units that finished early."""

    position: Position = (0, 0, 0)
    tried: int = 0
    rejected: Counter[str] = field(default_factory=Counter)
    hits: list[dict[str, Any]] = field(default_factory=list)
    ahead: dict[Unit, list[Step]] = field(default_factory=dict)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """The system frees the lock when its process dies."""
    check_new(path, force=True)
    lock = FileLock(path.with_name(f"{path.name}.lock"), blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise InvalidValueError(f"another search is using the checkpoint {path}") from None
    try:
        yield
    finally:
        lock.release()


def save(path: Path, plan: Plan, state: State) -> None:
    document = {
        "kind": _KIND,
        "format": FORMAT,
        "search": plan.flags(),
        "position": state.position,
        "tried": state.tried,
        "rejected": state.rejected,
        "hits": state.hits,
        "ahead": [
            {"unit": unit, "steps": [step._asdict() for step in steps]}
            for unit, steps in state.ahead.items()
        ],
    }
    if len(data := json.dumps(document).encode()) > limits.FILE_BYTES:
        raise InvalidValueError(
            f"the checkpoint {path} is full, at the limit of {limits.FILE_BYTES >> 20} MiB; it "
            "keeps what it has, and a new search can go on from there with min-c or min-coefficient"
        )
    write_whole(path, data)


def load(path: Path, plan: Plan) -> State:
    """A missing or empty file is a search that has not begun."""
    if not path.exists() or not (data := read_bytes(path)):
        return State()
    try:
        document = section(parse_json(as_text(data)), "a checkpoint")
        if document.get("kind") != _KIND:
            raise InvalidValueError("it is no checkpoint of curvesearch")
        require_format(document, FORMAT, "it")
        if document.get("search") != plan.flags():
            raise InvalidValueError(
                f"it belongs to another search ({document.get('search')}), not to {plan.flags()}"
            )
        bits, c, start = _numbers(document.get("position"), 3)
        ahead = (section(each, "ahead") for each in _list(document.get("ahead")))
        _, tried, rejected, hits = _step(document | {"stop": start})
        return State(
            (bits, c, start),
            tried,
            Counter(rejected),
            hits,
            {
                Unit(*_numbers(each.get("unit"), 4)): list(map(_step, _list(each.get("steps"))))
                for each in ahead
            },
        )
    except InvalidValueError as error:
        raise InvalidValueError(f"cannot resume from {path}: {error}") from None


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
