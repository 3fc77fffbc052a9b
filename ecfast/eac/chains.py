"""Euclidean addition chains, in exact integers.

A chain is a string or sequence of steps, first step first. From (v, u), a big step (0) gives
(u, u + v) and a small step (1) gives (v, u + v).
"""

from collections.abc import Iterable
from math import gcd
from typing import Any

from ecfast.errors import InvalidTypeError, InvalidValueError, as_integer

Chain = str | Iterable[int]
Pair = tuple[int, int]
Matrix = tuple[Pair, Pair]

S0: Matrix = ((0, 1), (1, 1))
S1: Matrix = ((1, 1), (0, 1))

# mu_inverse(n, 1) has n - 1 steps, so a small argument could ask for any amount of memory.
_MAX_STEPS = 1 << 20


def as_text(chain: Any) -> str:
    """The chain as a string of 0 and 1."""
    if isinstance(chain, str):
        text = chain
    elif isinstance(chain, Iterable):
        steps = (step if step in ("0", "1") else as_integer(step, "a step") for step in chain)
        text = "".join({0: "0", 1: "1", "0": "0", "1": "1"}.get(step, "?") for step in steps)
    else:
        raise InvalidTypeError(
            f"a chain is a string or sequence of 0 and 1, not {type(chain).__name__}"
        )
    if text.encode(errors="replace").translate(None, b"01"):
        position = len(text) - len(text.lstrip("01"))
        raise InvalidValueError(
            f"a chain holds only 0 (big step) and 1 (small step); step {position} is neither"
        )
    return text


def as_pair(start: Any) -> Pair:
    if isinstance(start, str) or not isinstance(start, Iterable) or len(pair := tuple(start)) != 2:
        raise InvalidValueError(f"the start must be a pair of integers (a, b), not {start!r}")
    return as_integer(pair[0], "the start"), as_integer(pair[1], "the start")


def psi(chain: Chain, start: Pair = (1, 2)) -> Pair:
    """The pair that the chain ends on."""
    v, u = as_pair(start)
    for step in as_text(chain):
        v, u = (v if step == "1" else u), u + v
    return v, u


def chi(chain: Chain, start: Pair = (1, 2)) -> int:
    """The integer that the chain computes: the sum of its last pair."""
    return sum(psi(chain, start))


def matrix(chain: Chain) -> Matrix:
    """The product of S0 and S1 along the chain; (a, b) times it is psi."""
    text = as_text(chain)
    return psi(text, (1, 0)), psi(text, (0, 1))


def mu(chain: Chain) -> Pair:
    """(x, y) such that, from any (a, b), the chain computes ax + by."""
    first, second = matrix(chain)
    return sum(first), sum(second)


def mu_inverse(x: Any, y: int | None = None) -> str:
    """The one chain whose mu is (x, y), given as two integers or as a pair."""
    x, y = as_pair(x if y is None else (x, y))
    if min(x, y) < 1 or gcd(x, y) != 1:
        raise InvalidValueError("no chain gives this pair: mu is positive and coprime")
    steps: list[str] = []
    while x != y:
        if len(steps) == _MAX_STEPS:
            raise InvalidValueError(f"the chain is past the limit of {_MAX_STEPS} steps")
        steps.append("0" if y > x else "1")
        x, y = (y - x, x) if y > x else (x - y, y)
    return "".join(steps)


def reverse(chain: Chain) -> str:
    """The steps in the opposite order. From (1, 2) it computes the same integer."""
    return as_text(chain)[::-1]
