"""The pieces of C that every emitter writes in the same way."""

from collections.abc import Iterable

PACK_HEAD = "static void pack(uint64_t *b0, const limb *b1)"
UNPACK_HEAD = "static void unpack(limb *b0, const uint64_t *b1)"


def operation_head(name: str) -> str:
    """Give the head of a function that goes into the table of operations."""
    return f"static void op_{name}(ECFAST_BLOCKS)"


def c_function(head: str, body: str | Iterable[str]) -> str:
    """Give a function's definition, with its body indented."""
    lines = body.splitlines() if isinstance(body, str) else body
    return "\n".join([head, "{", *(f"    {line}" for line in lines), "}", ""])
