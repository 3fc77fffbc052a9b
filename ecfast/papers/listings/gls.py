"""The halving and the two doublings of Longa's slides."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from ecfast.papers.listings.runs import read
from ecfast.papers.listings.words import joined, words_of

_WORD_BITS = 64

# In each call the last register receives the result.
UNSCHEDULED = """
    Sqr(Z1,t3) Add(X1,t3,t1) Sub(X1,t3,t3) Mult(t3,t1,t2) Mult3(t2,t1) Div2(t1,t1) Mult(Y1,Z1,t3)
    Sqr(Y1,t2) Mult(t2,X1,t4) Sqr(t1,t3) Sub(t3,t4,X1) Sub(X1,t4,X1) Sub(t4,X1,t3) Mult(t3,t1,t4)
    Sqr(t2,t0) Sub(t4,t0,Y1)
"""
UNSCHEDULED_MENDED = UNSCHEDULED.replace("Mult(Y1,Z1,t3)", "Mult(Y1,Z1,Z1)")
SCHEDULED = """
    Sqr(Z1,t3) Sqr(Y1,t2) Add(X1,t3,t1) Sub(X1,t3,t3) Mult3(t3,t0) Mult(X1,t2,t4) Mult(t1,t0,t3)
    Sqr(t2,t0) Div2(t3,t1) Mult(Y1,Z1,Z1) Sqr(t1,t2) DblSub(t2,t4,X1) Sub(t4,X1,t2) Mult(t1,t2,t4)
    Sub(t4,t0,Y1)
"""
# Each call as the right side of an assignment, and as a function of traced elements.
_CALLS: dict[str, tuple[str, Callable[..., Any]]] = {
    "Add": ("{} + {}", lambda a, b: a + b),
    "Sub": ("{} - {}", lambda a, b: a - b),
    "DblSub": ("{} - 2 {}", lambda a, b: a - 2 * b),
    "Mult": ("{} {}", lambda a, b: a * b),
    "Mult3": ("3 {}", lambda a: 3 * a),
    "Sqr": ("{}^2", lambda a: a * a),
    "Div2": ("{}/2", lambda a: a.half()),
}


def _parsed(calls: str) -> Iterator[tuple[str, list[str], str]]:
    """Give each call's name, operands and result."""
    for name, registers in re.findall(r"(\w+)\((.*?)\)", calls):
        *operands, result = registers.split(",")
        yield name, operands, result


def doubling(calls: str) -> str:
    """Return the assignments that a doubling's calls make. It works in place, with a = -3."""
    lines = ["assume a = -3"]
    for name, operands, result in _parsed(calls):
        lines.append(f"{result} = {_CALLS[name][0].format(*operands)}")
    return "; ".join([*lines, "X3 = X1", "Y3 = Y1", "Z3 = Z1"])


def run_doubling(calls: str, x: Any, y: Any, z: Any) -> tuple[Any, Any, Any]:
    """Make a doubling's calls on traced elements, in the order in which they are printed."""
    registers = {"X1": x, "Y1": y, "Z1": z}
    for name, operands, result in _parsed(calls):
        registers[result] = _CALLS[name][1](*(registers[each] for each in operands))
    return registers["X1"], registers["Y1"], registers["Z1"]


def div2(a: int, p: int, *, mended: bool = False) -> int:
    """Run Div2 with complete reduction, for a p that fills its words. Mended, r starts as a."""
    n = p.bit_length() // _WORD_BITS
    a_words, p_words = words_of(a, n, _WORD_BITS), words_of(p, n, _WORD_BITS)
    r = dict(enumerate(a_words)) if mended else {}
    carry = 0  # 1
    if a % 2:  # 2
        for i in range(n):  # 3
            carry, r[i] = divmod(a_words[i] + p_words[i] + carry, 2**_WORD_BITS)  # 4
    for i in reversed(range(n)):  # 5
        r[i], carry = divmod(carry * 2**_WORD_BITS + read(r.get(i), "r"), 2)  # 6
    borrow = 0  # 7
    reduced = {}
    for i in range(n):  # 8
        difference = r[i] - p_words[i] - borrow
        borrow, reduced[i] = int(difference < 0), difference % 2**_WORD_BITS  # 9
    if borrow == 0:  # 10
        r = reduced  # 11
    return joined([r[i] for i in range(n)], _WORD_BITS)  # 12
