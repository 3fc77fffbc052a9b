"""The pieces of Java that are written in the same way everywhere."""

import textwrap
from collections.abc import Iterable, Mapping
from pathlib import Path

_INDENT = "    "
_LINE_CHARACTERS = 80
# A string constant holds at most 65535 bytes, and the compiler joins literals that are added.
_LINES_PER_CONSTANT = 65535 // _LINE_CHARACTERS


def runtime(name: str) -> str:
    """Read one of the files of members that classes share."""
    return (Path(__file__).parent / "runtime" / name).read_text(encoding="ascii")


def braced(head: str, body: Iterable[str]) -> str:
    """Give a head and its block. A statement of the body may have several lines."""
    return "\n".join([f"{head} {{", *(textwrap.indent(each, _INDENT) for each in body), "}"])


def private_constants(values: Mapping[str, int | bool]) -> str:
    """Declare an `int` or a `boolean` for each name."""
    lines = []
    for name, value in values.items():
        kind = "boolean" if isinstance(value, bool) else "int"
        lines.append(f"private static final {kind} {name} = {str(value).lower()};")
    return "\n".join(lines)


def text_pieces(text: str) -> str:
    """Write text of any length, with nothing to escape, as the arguments of `join`."""
    starts = range(0, len(text), _LINE_CHARACTERS)
    lines = [f'"{text[at : at + _LINE_CHARACTERS]}"' for at in starts]
    if len(lines) <= 1:
        return "".join(lines)
    constants = (
        f"\n{_INDENT}+ ".join(lines[at : at + _LINES_PER_CONSTANT])
        for at in range(0, len(lines), _LINES_PER_CONSTANT)
    )
    return ",".join(f"\n{_INDENT}{each}" for each in constants)


def constant_array(kind: str, name: str, numbers: Iterable[int]) -> str:
    """Declare a private array of `byte`, `int` or `long`, which nothing may write to.

    It is read from hexadecimal text. Braces would take up to 8 bytes of the static initialiser for
    each number, and that may have only 65535.
    """
    bits = {"byte": 8, "int": 32, "long": 64}[kind]
    text = "".join(f"{number % (1 << bits):0{bits // 4}x}" for number in numbers)
    return f"private static final {kind}[] {name} = {kind}sOf(join({text_pieces(text)}));"
