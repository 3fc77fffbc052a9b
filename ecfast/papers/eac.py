"""Dosso, Herbaut, Meloni and Veron: Euclidean addition chains."""

import random
from collections.abc import Iterator
from itertools import product
from math import log2, sqrt
from typing import Any

from ecfast import cost, eac
from ecfast._ext.fields.gmp import GmpArithmetic
from ecfast.arithmetic import loading
from ecfast.arithmetic.calibration import Work
from ecfast.arithmetic.curve import Curve
from ecfast.cost.comparison import workload
from ecfast.exact.session import gmp
from ecfast.model.lattice import euclid_lattice
from ecfast.native.generic import interpreted_table
from ecfast.papers import rows
from ecfast.papers.rows import Row, hardware, microseconds, operation, products, row
from ecfast.program.counts import Counts

_LEVELS = {96: 269, 128: 358, 192: 536}
# Tables 3 and 8, at each level.
_COSTS = {
    "EAC": ("965M + 386S", "1285M + 514S", "1925M + 770S"),
    "W-GLV": ("528M + 672S", "704M + 896S", "1056M + 1344S"),
    "W-GLV-SAC": ("864M + 864S", "1152M + 1152S", "1728M + 1728S"),
    "TED-GLV-SAC": ("960M + 384S", "1280M + 512S", "1920M + 768S"),
}
# Table 11: registers and bytes.
_MEMORY: list[tuple[str, str, str, dict[str, Any], int, int]] = [
    ("EAC", "eac358", "eac", {}, 7, 314),
    ("EAC, x only", "eac358", "eac-x", {}, 6, 269),
    ("GLV", "jac256glv", "glv-jsf", {}, 15, 480),
    ("GLV-SAC", "jac256glv", "glv-sac", {"window": 1}, 11, 352),
    ("TED-GLV-SAC", "ted256glv", "glv-sac", {"window": 1, "precomputation": "affine"}, 12, 384),
]
# Tables 6 and 9, on GMP and with the encoding: EAC, and EAC with x only, over each rival.
_RIVALS = {
    "W-GLV": ("jac256glv", "glv-jsf", {}, (1.32, 1.18)),
    "W-GLV-SAC": ("jac256glv", "glv-sac", {"window": 1}, (0.96, 0.86)),
    "TED-GLV-SAC": ("ted256glv", "glv-sac", {"window": 1}, (1.39, 1.19)),
}
_ZADD = (
    "assume Z1 = Z2; C = X2-X1; Z3 = Z1 C; C = C^2; W = X1 C; X0 = X2 C; C = Y2-Y1;"
    "X3 = C^2-W-X0; W = X0-W; Y0 = Y2 W; W = X0-X3; Y3 = C W-"
)


def figures() -> Iterator[Row]:
    yield row("Example 1: chi(00011)", 23, eac.chi("00011"))
    yield row("Example 1: psi(00011)", (5, 18), eac.psi("00011"))
    yield row("Example 1: chi(11000)", 23, eac.chi("11000"))
    yield from _bounds()
    for name, shape in {"eac358": "prime", "jac256glv": "prime", "ted256glv": "8 * prime"}.items():
        yield row(f"{name}: group order", shape, rows.group_shape(loading.curve(name)))
    yield from _costs()
    yield from _algorithms(loading.curve("jac256glv"))
    for label, name, method, options, registers, size in _MEMORY:
        memory = cost.profile(name, method, **options).memory
        reason = "ecfast counts the values alive in its own formulas and tables"
        yield row(f"Table 11: {label}, registers", registers, memory.registers, differs=reason)
        yield row(f"Table 11: {label}, bytes", size, memory.bytes, differs=reason)


def _bounds() -> Iterator[Row]:
    fib, n = eac.fibonacci, 10
    chains = ["".join(each) for each in product("01", repeat=n)]

    def named(value: int) -> str:
        return next(f"F({i})" for i in range(99) if fib(i) == value)

    yield row("chi of 10 big steps", "F(14)", named(eac.chi("0" * n)))
    yield row("Proposition 1: values of mu on 10 steps", 2**n, len(set(map(eac.mu, chains))))
    yield row(
        "Lemma 1: the largest part on 10 steps", "F(12)", named(max(max(eac.mu(c)) for c in chains))
    )
    start = fib(n + 2), fib(n + 3)
    yield row(
        "Example 2: integers from (F(12), F(13))", 2**n, len({eac.chi(c, start) for c in chains})
    )
    yield row(
        "Example 3: F(12)F(11) + F(13)F(12)", "F(24)", named(start[0] * (fib(n + 1) + start[1]))
    )
    squares = named(fib(n + 2) ** 2 + fib(n + 1) ** 2)
    yield row("Example 3: F(12)^2 + F(11)^2", "F(24)", squares, erratum="that sum is F(2n + 3)")
    yield row("bits of field for each step", "1.388", 2 * log2((1 + sqrt(5)) / 2))
    for (level, bits), (r, s) in product(_LEVELS.items(), [(1, 1), (0, 1), (-1, 2)]):
        reason = f"the table is for (1, 1); here the order has {eac.order_bits(level, r, s)} bits"
        item = f"Table 1: field for level {level}, (r, s) = ({r}, {s})"
        yield row(
            item, bits, eac.field_bits(level, r, s), erratum=reason + ", and a forced cofactor"
        )
    yield row(
        "Proposition 4: steps on eac358", 256, eac.max_length(loading.curve("eac358").order, 1, 1)
    )

    small = loading.curve(p=1000003, a=0, b=5)
    assert small.endomorphism
    bound, pairs, length = eac.max_length(small.order, 1, 1), [(1, small.endomorphism.lambda_)], 0
    while len({(v + u) % small.order for v, u in pairs}) == len(pairs):
        pairs, length = [(w, v + u) for v, u in pairs for w in (v, u)], length + 1
    item = f"Proposition 4, on a small curve: no collision in {bound} steps (first at {length})"
    yield row(item, True, length > bound)


def _costs() -> Iterator[Row]:
    step = operation("eac358", "eac_step")
    double, add = (operation("jac256glv", n, formulas="squarings") for n in ("double", "add"))
    edwards = operation("ted256glv", "double_add", formulas="squarings", precomputation="affine")
    yield row("ZADDU", "5M + 2S", products(step))
    yield row("ZADDU: additions", 7, int(step.A))
    yield row("Jacobian doubling", "2M + 5S", products(double))
    yield row("mixed addition", "7M + 4S", products(add))
    yield row("Table 7: Edwards doubling and addition", "10M + 4S", products(edwards))
    totals: dict[str, Counts] = {}
    for at, level in enumerate(_LEVELS):
        totals = {
            "EAC": step * (2 * level + 1),
            "W-GLV": (double + add / 2) * level,
            "W-GLV-SAC": (double + add) * level,
            "TED-GLV-SAC": edwards * level,
        }
        for label, counts in totals.items():
            yield row(
                f"Tables 3 and 8: {label}, level {level}", _COSTS[label][at], products(counts)
            )
    yield row("break-even ratio of products", "1.29", cost.eac_break_even())
    chain, glv = totals["EAC"], totals["W-GLV"]
    yield row("Remark 4: products of EAC over GLV", "1.12", (chain.M + chain.S) / (glv.M + glv.S))
    yield row("allocations' share on Android", "0.96", 693943 / (693943 + 50 * (5 * 256 // 2 - 14)))


def _algorithms(curve: Curve) -> Iterator[Row]:
    printed, mended = (rows.verdict(_ZADD + y, "jacobian", "addition") for y in ("Y2", "Y0"))
    yield row("Algorithm 3", "correct", printed, erratum="line 11 must subtract Y0, not Y1")
    yield row("Algorithm 9, which subtracts Y0", "correct", mended)

    assert curve.endomorphism
    n, root = curve.order, curve.endomorphism.lambda_
    u, b = euclid_lattice(n, root).basis[0]
    reason = "u + b lambda is 0; line 2 also sets y1 twice, the second time for y2"
    yield row("Algorithm 4: a + b lambda = 0", True, (u - b + b * root) % n == 0, erratum=reason)
    yield row("Algorithm 4: the norm is the order", True, u * u + b * b - u * b == n)

    scalars = [random.Random(seed).randrange(n) for seed in range(200)]
    splits = {}
    for eigenvalue in (root, n - 1 - root):
        twin = loading.curve(p=curve.field.p, a=0, b=5, order=n, lambda_=eigenvalue)
        splits[eigenvalue] = list(
            map(twin.kernel("glv-sac", "generic", split="paper").split, scalars)
        )
    right = all(
        (k1 + k2 * eigenvalue - k) % n == 0
        for eigenvalue, halves in splits.items()
        for k, (k1, k2) in zip(scalars, halves, strict=True)
    )
    yield row("Algorithm 5: k1 + k2 lambda = k", True, right)
    positive = min(sum(min(pair) >= 0 for pair in halves) for halves in splits.values())
    reason = "for one root lambda a half is nearly always negative, which Algorithm 8 cannot take"
    yield row(
        "Algorithm 5: of 200 splits, those with positive halves", 200, positive, erratum=reason
    )

    for number, method, options in ((6, "glv-jsf", {}), (7, "glv-sac", {"window": 1})):
        passes = round(cost.profile(curve, method, **options).mean["main loop"].S)
        reason = "the loop never decreases j" + "; k1's parity is tested once it is odd" * (
            number == 7
        )
        yield row(f"Algorithm {number}: squarings in its loop", "no end", passes, erratum=reason)
    columns = curve.kernel("glv-sac", split="paper").split_bound.bit_length() + 1
    yield row("Algorithm 8: l", "#E", columns, erratum="l is a length in bits")

    chain_curve = loading.curve("eac358")
    result = eac.multiply("01" * 128, chain_curve.generator, method="eac-x")
    reason = "without Z, the runs from P and phi(P) end in one state; chains then collide in pairs"
    yield row("what the x-only form recovers on eac358", "x", result.name, erratum=reason)


def _work(name: str, method: str, on_gmp: bool, **options: int) -> Work:
    kernel = loading.curve(name).kernel(method, "generic" if on_gmp else None, **options)
    if on_gmp:
        library = gmp().gmpy2.__file__
        table = interpreted_table(
            kernel._recipe, GmpArithmetic(kernel.curve.field.p, library=library)
        )
        kernel = kernel._on_table(table)
        kernel.verify(samples=1)
    return workload(kernel)


def timings() -> Iterator[Row]:
    for on_gmp in (True, False):
        work = {method: _work("eac358", method, on_gmp) for method in ("eac", "eac-x")}
        work |= {
            label: _work(n, m, on_gmp, **options) for label, (n, m, options, _) in _RIVALS.items()
        }
        here, where = microseconds(work), "GMP" if on_gmp else "generated kernels"
        for (label, (*_, ratios)), at in product(_RIVALS.items(), range(2)):
            method = ("eac", "eac-x")[at]
            item = f"Tables 6 and 9: {method} over {label}, on {where}"
            yield hardware(item, f"{ratios[at]} on GMP", f"{here[method] / here[label]:.2f}")
    large, small = (
        cost.platform("host").weights(loading.curve(n)).M for n in ("eac358", "jac256glv")
    )
    yield hardware(
        "Table 4: a product at 358 bits over one at 256", "1.27 on GMP", f"{large / small:.2f}"
    )
