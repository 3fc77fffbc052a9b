"""Writes the known answers, and the calls that runtime/answers.java makes to check them."""

from collections.abc import Iterable

from ecfast.export.answers import Answer
from ecfast.export.java.syntax import braced, runtime, text_pieces

# Each function's arguments after `out`, in the test's own variables, and the length of `out`.
_CALLS = {
    "mul": ("key, point", "POINT_BYTES"),
    "mul_subgroup": ("key, point", "POINT_BYTES"),
    "mul_base": ("key", "POINT_BYTES"),
    "ecdh": ("key, point", "SECRET_BYTES"),
    "ecdh_cofactor": ("key, point", "SECRET_BYTES"),
    "encode": ("point, key[0]", "UNCOMPRESSED_BYTES"),
    "decode": ("point", "POINT_BYTES"),
    "mul_x": ("key, point", "COORDINATE_BYTES"),
    "mul_chain": ("key, point", "POINT_BYTES"),
}


def _by_function(head: str, results: dict[str, str]) -> str:
    cases = [f'case "{function}": return {result};' for function, result in results.items()]
    cases.append("default: throw new IllegalArgumentException(function);")
    return braced(f"private static int {head}", [braced("switch (function)", cases)])


def _table(name: str, rows: Iterable[str]) -> str:
    """Define a method that gives the rows. A field would cost every user the time to read them."""
    text = f"join({text_pieces(';'.join(rows))})"
    return braced(f"private static String[] {name}()", [f'return {text}.split(";", -1);'])


def answers_in_java(answers: list[Answer]) -> list[str]:
    """Give `main` and the members that it needs."""
    calls = {each.function: _CALLS[each.function] for each in answers}
    points = list(dict.fromkeys(each.point for each in answers))
    rows = (
        f"{function},{status},{key.hex()},{points.index(point)},{output.hex()}"
        for function, key, point, status, output in answers
    )
    return [
        runtime("answers.java"),
        _by_function(
            "outputBytes(String function)", {name: size for name, (_, size) in calls.items()}
        ),
        _by_function(
            "callFunction(String function, byte[] out, byte[] key, byte[] point)",
            {name: f"{name}(out, {arguments})" for name, (arguments, _) in calls.items()},
        ),
        _table("knownPoints", (each.hex() for each in points)),
        _table("knownAnswers", rows),
    ]
