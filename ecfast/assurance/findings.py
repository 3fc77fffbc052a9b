"""What a check of constant time reports."""

from typing import NamedTuple


class Finding(NamedTuple):
    subject: str
    text: str
    passes: bool
