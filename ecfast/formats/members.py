"""The members of a parsed document, each checked and named in any refusal."""

from collections.abc import Mapping
from typing import Any

from ecfast.errors import InvalidValueError
from ecfast.formats.numbers import parse_number


def section(value: Any, what: str) -> dict[str, Any]:
    """An object's members, whatever the case of their keys. A missing object is empty."""
    if value is None:
        return {}
    if not isinstance(value, Mapping):
        raise InvalidValueError(f"{what} must be a JSON object, not {type(value).__name__}")
    return {str(key).strip().lower(): member for key, member in value.items()}


def optional_number(value: Any, what: str) -> int | None:
    if isinstance(value, Mapping):
        element = section(value, what)
        if "raw" not in element:
            raise InvalidValueError(f'{what} must be given as {{"raw": number}}')
        value = element["raw"]
    return None if value is None or value == "" else parse_number(value, what)


def required_number(value: Any, what: str) -> int:
    number = optional_number(value, what)
    if number is None:
        raise InvalidValueError(f"{what} is missing")
    return number


def optional_text(value: Any, what: str) -> str | None:
    if value is None or isinstance(value, str):
        return value
    raise InvalidValueError(f"{what} must be text, not {type(value).__name__}")


def require_format(members: Mapping[str, Any], supported: int, what: str) -> None:
    if (version := required_number(members.get("format", supported), "format")) != supported:
        raise InvalidValueError(
            f"{what} is in format {version}, and this release reads format {supported}; "
            "a newer format needs a newer ecfast"
        )
