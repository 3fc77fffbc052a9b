"""The steps of a Euclidean addition chain, on two points that share their z.

A small step (1) takes (U, V) to (U, U + V), and a big step (0) to (V, U + V). Every step
fails on U = V and U = -V, and leaves z = 0 from then on.
"""

from typing import NamedTuple

from ecfast.formulas.blocks import Affine, Jacobian
from ecfast.formulas.coz import MELONI, chain_start
from ecfast.formulas.jacobian import to_affine
from ecfast.model.field import Value
from ecfast.program.tracer import Element, Flag, formula

_PAPER = "Dosso, Herbaut, Meloni and Veron, J. Cryptogr. Eng., doi:10.1007/s13389-018-0190-0"
_EQUAL_X = "U = V or U = -V"


class Pair(NamedTuple):
    x0: Element
    y0: Element
    x1: Element
    y1: Element
    z: Element


class PairWithoutZ(NamedTuple):
    x0: Element
    y0: Element
    x1: Element
    y1: Element


@formula()
def start(first: Affine, second: Affine) -> Pair:
    return Pair(*first, *second, first.x.constant(1))


@formula(source=MELONI, fails=chain_start.fails)
def start_doubling(point: Affine, *, a: Value) -> Pair:
    """(P, 2P). 2M + 4S."""
    return Pair(*chain_start(point, a=a))


@formula(source=f"{_PAPER}, Algorithms 9 and 10", fails=_EQUAL_X)
def step(pair: Pair, small: Flag) -> Pair:
    """The masked swap, then ZADDU: 5M + 2S in 7 registers, or 4M + 2S in 6 without z."""
    x0, x1 = small.select(pair.x0, pair.x1), small.select(pair.x1, pair.x0)
    y0, y1 = small.select(pair.y0, pair.y1), small.select(pair.y1, pair.y0)
    run = x1 - x0
    z = [each * run for each in pair[4:]]
    rise = y1 - y0
    run2 = run * run
    x0, other = x0 * run2, x1 * run2
    x1 = rise * rise - x0 - other
    run3, gap = other - x0, x0 - x1
    y0 = y0 * run3
    return type(pair)(x0, y0, x1, rise * gap - y0, *z)


def _zaddb(pair: Pair, bit: int) -> Pair:
    """5M + 2S in 6 registers. The paper's line 11 subtracts Y1; it must subtract Y0."""
    x, y = (pair.x0, pair.x1), (pair.y0, pair.y1)
    run = x[1 - bit] - x[bit]
    z = pair.z * run
    run2 = run * run
    other, x0 = x[bit] * run2, x[1 - bit] * run2
    rise = y[1 - bit] - y[bit]
    x1 = rise * rise - other - x0
    y0 = y[1 - bit] * (x0 - other)
    return Pair(x0, y0, x1, rise * (x0 - x1) - y0, z)


@formula(source=f"{_PAPER}, Algorithm 3", fails=_EQUAL_X)
def zaddb_big(pair: Pair) -> Pair:
    return _zaddb(pair, 0)


@formula(source=zaddb_big.source, fails=_EQUAL_X)
def zaddb_small(pair: Pair) -> Pair:
    return _zaddb(pair, 1)


@formula()
def finish(pair: Pair) -> tuple[Affine, Flag]:
    """The second point. The flag is set if a step failed or the point is the identity."""
    return to_affine(Jacobian(pair.x1, pair.y1, pair.z), pair.z)


@formula(source=MELONI, fails="a failed step, or two points with one x; both set the flag")
def finish_x(pair: PairWithoutZ, *, a: Value, b: Value) -> tuple[Affine, Flag]:
    """(x, 0) of the second point, from Y^2 - X^3 = az^4 X + bz^6 on both.

    That gives z^2 only where ab is non-zero. Where a = 0 it gives z^6, and so (x^3, 0); where
    b = 0 it gives z^4, and so (x^2, 0).
    """
    cube = pair.x1 * pair.x1 * pair.x1
    excess = pair.y1 * pair.y1 - cube
    numerator, denominator = cube * (a or b), excess
    if a and b:
        first = pair.y0 * pair.y0 - pair.x0 * pair.x0 * pair.x0
        numerator = pair.x1 * (excess - first) * b
        denominator = (first * pair.x1 - excess * pair.x0) * a
    return Affine(numerator * denominator.inverse(), cube.constant(0)), denominator.is_zero()
