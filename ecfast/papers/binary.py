"""Han et al.: multiplication and reduction in GF(2^167)."""

import random
from collections.abc import Iterator
from typing import Any

from ecfast.arithmetic import loading
from ecfast.arithmetic.calibration import Work
from ecfast.exact.fields import sage_element
from ecfast.exact.numbers import is_irreducible
from ecfast.exact.session import sage
from ecfast.model.binary import carryless, divide
from ecfast.native import blocks
from ecfast.papers import rows
from ecfast.papers.rows import Row, hardware, microseconds, operation, products, row
from ecfast.program.counts import WordCounts

_N, _K = 167, 6
# Table 2, by word size: the words, the shifts of each method, and the saving in per cent.
_TABLE_2 = {8: (21, 7119, 441, 94), 16: (11, 3817, 495, 87), 32: (6, 2178, 558, 74)}
_TABLE_2 |= {64: (3, 1185, 567, 52)}
_A, _B = (random.Random(seed).getrandbits(_N) for seed in (1, 2))


def _counted(w: int, multiplication: str, reduction: str) -> WordCounts:
    options = {"word_bits": w, "multiplication": multiplication, "reduction": reduction}
    words = loading.curve("bin167").field.kernel("generic", **options).count("mul", _A, _B).words
    assert words
    return words


def figures() -> Iterator[Row]:
    yield row("x^167 + x^6 + 1 is irreducible", True, is_irreducible(2, {_N: 1, _K: 1, 0: 1}))
    largest = 2**_N - 1
    yield row("degree of a product", 332, carryless(largest, largest).bit_length() - 1)
    yield row("KiB of tables for bytes", 128, 2 * 256**2 // 1024)
    yield row("GiB of tables for 16-bit words", 16, 2 * 65536**2 * 2 // 1024**3)
    yield from _formulas()
    for w, (s, classical, comb, saving) in _TABLE_2.items():
        old, new = _counted(w, "shift-and-add", "schroeppel"), _counted(w, "comb", "half-at-a-time")
        yield row(f"Table 2, w = {w}: words", s, new.additions // _B.bit_count())
        yield row(f"Table 2, w = {w}: shifts of shift-and-add", classical, old.shifts)
        yield row(f"Table 2, w = {w}: shifts of the new method", comb, new.shifts)
        yield row(f"Table 2, w = {w}: saving (%)", saving, 100 * (1 - new.shifts / old.shifts))
        most, spare = max((_N - _K) % w, _N % w), "the last word's spare bits need no carry word"
        yield row(
            f"Table 3, w = {w}: shifts, improved",
            (s + 3) * most,
            new.reduction_shifts,
            differs=spare,
        )
        yield row(
            f"Table 3, w = {w}: additions, improved",
            2 * s + 6,
            new.reduction_additions,
            differs=spare,
        )
        reason = "the formula covers only one of the modulus's two lower terms"
        yield row(
            f"Table 3, w = {w}: shifts, Schroeppel",
            (s + 1) * w,
            old.reduction_shifts,
            erratum=reason,
        )
        yield row(f"Table 3, w = {w}: additions, Schroeppel", 4 * s + 2, old.reduction_additions)
    yield row(
        "Table 4: saved in a multiplication (%)",
        12,
        100 * (1 - 0.20 / 0.27),
        erratum="0.27 ms to 0.20 ms",
    )
    yield row("Table 4: saved in a reduction (%)", 14, 100 * (1 - 0.06 / 0.07))
    yield from _algorithms()


def _formulas() -> Iterator[Row]:
    addition = "L = (Y1+Y2)/(X1+X2); X3 = a+L^2+L+X1+X2; Y3 = (X1+X3) L+X3+Y1"
    doubling = "L = X1+Y1/X1; X3 = a+L^2+L; Y3 = X1^2+L X3+X3"
    for name, text, which in (("addition", addition, "add"), ("doubling", doubling, "double")):
        yield row(f"{name} on x^3 + ax^2 + b", "correct", rows.verdict(text, "binary/affine", name))
        printed = "I + 2M + 1S" if name == "addition" else "I + 2M + 2S"
        yield row(
            f"{name}: cost", printed, products(operation("bin167", which, coordinates="affine"))
        )
    field = loading.curve("bin167").field._field
    a, x, y = (sage_element(field, number) for number in (3, _A, _B))
    twice = 2 * sage().EllipticCurve([1, 0, 0, a, y * y + x * y + x**3 + a * x])(x, y)
    slope = x + y / x
    holds = "correct" if twice[0] == a + slope**2 + slope else "wrong in X3"
    yield row("doubling on x^3 + ax + b", "correct", holds, erratum="the curve has ax^2, not ax")


def _algorithms(w: int = 32) -> Iterator[Row]:
    """Algorithms 1 and 2, line by line."""
    s, total, multiplier = -(-_N // w), 0, _B
    for _ in range(w):
        for k in range(s):
            total ^= (_A << k * w) * (multiplier >> (k + 1) * w - 1 & 1)
        total, multiplier = total << 1, multiplier << 1
    product = carryless(_A, _B)
    result = {product: "AB", product << 1: "ABx"}.get(total, "neither")
    yield row("Algorithm 1", "AB", result, erratum="it shifts once too often")

    words = [product >> w * i & (2**w - 1) for i in range(2 * s)]
    (q, p), (t, u) = divmod(_N - _K, w), divmod(_N, w)
    for start, stop in ((2 * s - -(-s // 2), 2 * s), (s, s + s // 2)):
        block = sum(word << w * i for i, word in enumerate([0, *words[start:stop]]))
        for shift, offset in ((p, t), (u, q)):
            for i in range(stop - start + 1):
                words[start - 1 - offset + i] ^= block >> shift + w * i & (2**w - 1)
    top = (words[s - 1] >> u << u << w) >> p
    words[s - 1 - q] ^= top >> w
    low = sum(word << w * i for i, word in enumerate(words[:s])) % 2**_N
    holds = "correct" if low == divide(product, 1 << _N | 1 << _K | 1)[1] else "wrong"
    reason = "it swaps q and t, omits the last fold of the constant term, and needs u >= p"
    yield row("Algorithm 2", "correct", holds, erratum=reason)


def _products(**options: Any) -> Work:
    table = loading.curve("bin167").field.kernel(**options)._table
    a, b = (blocks.load(table, number) for number in (_A, _B))
    return lambda times: table.call("field_mul", b, a, repeat=times)


def timings() -> Iterator[Row]:
    pairs = {
        ("shift-and-add", "schroeppel"): "270 + 70 us",
        ("comb", "schroeppel"): "200 + 70 us",
        ("shift-and-add", "half-at-a-time"): "270 + 60 us",
        ("comb", "half-at-a-time"): "200 + 60 us",
        ("byte-table", "half-at-a-time"): "not timed",
    }
    work = {
        f"{m}, {r}": _products(backend="generic", word_bits=32, multiplication=m, reduction=r)
        for m, r in pairs
    }
    here = microseconds(work | {"generated kernel": _products()})
    for (label, time), printed in zip(here.items(), [*pairs.values(), "not timed"], strict=True):
        yield hardware(f"Table 4: {label}; Pentium II", printed, f"{time:.3f} us")
