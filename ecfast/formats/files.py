"""Reads a JSON file within the limits on size and nesting."""

import json
import re
from itertools import accumulate
from pathlib import Path
from typing import Any

from ecfast.errors import InvalidValueError
from ecfast.model import limits

_STRING = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?', re.DOTALL)
_NOT_BRACKETS = re.compile(r"[^\[\]{}]+")


def read_json(path: Path) -> Any:
    """UTF-8, UTF-16 or UTF-32, with or without a byte-order mark."""
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InvalidValueError(f"cannot read {path}: {reason}") from None
    if len(data) > limits.FILE_BYTES:
        raise InvalidValueError(f"{path} is past the limit of {limits.FILE_BYTES >> 20} MiB")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise InvalidValueError(
            f"{path} is not Unicode text (byte {error.start}); save it as UTF-8"
        ) from None
    if not text.strip():
        raise InvalidValueError(f"{path} is empty")
    brackets = _NOT_BRACKETS.sub("", _STRING.sub("", text))
    depths = accumulate(1 if bracket in "[{" else -1 for bracket in brackets)
    if any(depth > limits.NESTING for depth in depths):
        raise InvalidValueError(f"{path} is nested past the limit of {limits.NESTING} levels")
    try:
        # Numbers stay text until they are needed, and then meet the limit on numbers.
        return json.loads(
            text,
            parse_int=str,
            parse_float=lambda number: number.removesuffix(".0"),
            object_pairs_hook=_unique_keys,
        )
    except ValueError as error:
        raise InvalidValueError(f"{path} is not valid JSON: {error}") from None


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for key, value in pairs:
        if key in result and result[key] != value:
            raise ValueError(f"the key {key!r} is given twice, with different values")
        result[key] = value
    return result
