"""Doubling and addition between any of five coordinate systems on y^2 = x^3 + ax + b.

After Cohen, Miyaji and Ono, Asiacrypt 1998. In every system z = 0 marks the identity or a failed
addition (P = Q), and every later result keeps that mark.
"""

from typing import Any, NamedTuple

from ecfast.formulas.blocks import Affine, Chudnovsky, Jacobian
from ecfast.formulas.jacobian import doubled, rescale, to_chudnovsky
from ecfast.model.field import Value
from ecfast.program.tracer import Element

SOURCE = "Cohen, Miyaji and Ono, Asiacrypt 1998"
FAILS = "P = Q, or an input with z = 0; all give z = 0"


class Marked(NamedTuple):
    """An affine point, whose z is 0 or 1."""

    x: Element
    y: Element
    z: Element


class Projective(NamedTuple):
    """The point (x/z, y/z)."""

    x: Element
    y: Element
    z: Element


class Modified(NamedTuple):
    """A Jacobian point that keeps az^4."""

    x: Element
    y: Element
    z: Element
    azzzz: Element


SYSTEMS: dict[str, type] = {
    "affine": Marked,
    "projective": Projective,
    "jacobian": Jacobian,
    "chudnovsky": Chudnovsky,
    "modified-jacobian": Modified,
}


def _unless_zero(test: Element, value: Element) -> Element:
    return test.is_zero().select(test, value)


def _times_z(value: Element, point: Any) -> Element:
    """Free for an affine point."""
    return _unless_zero(point.z, value) if isinstance(point, Marked) else value * point.z


def _scaled(value: Element, point: Any) -> Element:
    return value if isinstance(point, Marked) else value * point.z


def convert(point: Any, system: type, a: Value) -> Any:
    x, y, z = point[:3]
    if isinstance(point, system):
        return point
    if isinstance(point, Marked):
        extra = {Chudnovsky: (z, z), Modified: (z.constant(a),)}.get(system, ())
        return system(x, y, z, *extra)
    if system is Marked:
        inverse = z.inverse()
        affine = (
            (x * inverse, y * inverse)
            if isinstance(point, Projective)
            else rescale(Affine(x, y), inverse)
        )
        return Marked(affine[0], affine[1], _unless_zero(z, z.constant(1)))
    if isinstance(point, Projective):
        return convert(Jacobian(x * z, y * (z * z), z), system, a)
    zz, zzz = _powers(point)
    if system is Projective:
        return Projective(x * z, y, zzz)
    return system(x, y, z, *{Chudnovsky: (zz, zzz), Modified: (zz * zz * a,)}.get(system, ()))


def _powers(point: Any) -> tuple[Element, Element]:
    known = point if isinstance(point, Chudnovsky) else to_chudnovsky(Jacobian(*point[:3]))
    return known.zz, known.zzz


def _affine_sum(p: Marked, qx: Element, slope: Element, z: Element) -> Marked:
    x = slope * slope - p.x - qx
    return Marked(x, slope * (p.x - x) - p.y, z)


def double_with(point: Marked, inverse: Element, a: Value) -> Marked:
    """2M + 2S, given 1/(2y)."""
    xx = point.x * point.x
    slope = (2 * xx + xx + xx.constant(a)) * inverse
    return _affine_sum(point, point.x, slope, _unless_zero(inverse, point.z))


def add_with(p: Marked, q: Marked, inverse: Element) -> Marked:
    """2M + 1S, given 1/(q.x - p.x)."""
    z = _unless_zero(inverse, _times_z(p.z, q))
    return _affine_sum(p, q.x, (q.y - p.y) * inverse, z)


def double(point: Any, system: type, a: Value) -> Any:
    x, y, z = point[:3]
    if isinstance(point, Marked) and system is Marked:
        return double_with(point, (2 * y).inverse(), a)
    if isinstance(point, Projective) and system in (Projective, Marked):
        xx, yz = x * x, y * z
        slope, ysz = xx + (xx + z * z * a).half(), y * yz
        base = x * ysz
        rest = slope * slope - 2 * base
        result = Projective(rest * yz, slope * (base - rest) - ysz * ysz, yz * yz * yz)
        return convert(result, system, a)
    modified = convert(point, Modified, a)
    xx, yy = modified.x * modified.x, modified.y * modified.y
    yyyy, slope = yy * yy, xx + (xx + modified.azzzz).half()
    yz = _times_z(y, point) if isinstance(point, Marked) else None
    twice = doubled(Jacobian(*modified[:3]), slope, modified.x * yy, yyyy, yz)
    if system is Modified:
        return Modified(*twice, modified.azzzz * yyyy)
    return convert(twice, system, a)


def add(p: Any, q: Any, system: type, a: Value) -> Any:
    kinds = {type(p), type(q), system}
    if kinds == {Marked}:
        return add_with(p, q, (q.x - p.x).inverse())
    if kinds <= {Projective, Marked}:
        px, py = _scaled(p.x, q), _scaled(p.y, q)
        run, rise = _scaled(q.x, p) - px, _scaled(q.y, p) - py
        run2, z = run * run, _times_z(p.z, q)
        run3, base = run * run2, px * run2
        rest = rise * rise * z - run3 - 2 * base
        return convert(
            Projective(run * rest, rise * (base - rest) - run3 * py, run3 * z), system, a
        )
    p, q = (convert(each, Jacobian, a) if isinstance(each, Projective) else each for each in (p, q))
    (px, py), (qx, qy) = _at_z_of(p, q), _at_z_of(q, p)
    run, rise = qx - px, qy - py
    run2 = run * run
    run3, base = run * run2, px * run2
    x = rise * rise - run3 - 2 * base
    total = Jacobian(x, rise * (base - x) - py * run3, _times_z(_times_z(run, p), q))
    return convert(total, system, a)


def _at_z_of(point: Any, other: Any) -> tuple[Element, Element]:
    if isinstance(other, Marked):
        return point.x, point.y
    zz, zzz = _powers(other)
    return point.x * zz, point.y * zzz
