"""Tables of multiples, and their images under an endomorphism, on twisted Edwards curves.

The final scale is 0 if a step failed or the last point is at infinity: P has an even order.
"""

from collections.abc import Callable
from typing import NamedTuple

from ecfast.formulas import edwards
from ecfast.formulas.blocks import Affine
from ecfast.formulas.edwards import AffineEntry, Entry, Extended, Point
from ecfast.model.field import Value
from ecfast.program.tracer import Element, formula


class Link(NamedTuple):
    """An odd multiple, the entry of 2P, and the product of the earlier links' z."""

    x: Element
    y: Element
    z: Element
    t: Element
    step_u: Element
    step_v: Element
    step_t: Element
    step_z: Element
    earlier: Element


def _from_affine(point: Affine) -> Extended:
    return Extended(*point, point.x.constant(1), point.x * point.y)


@formula()
def table_single(point: Affine, *, a: Value, d: Value) -> Entry:
    return edwards.to_entry(_from_affine(point), a, d)


@formula()
def table_single_affine(point: Affine, *, a: Value, d: Value) -> AffineEntry:
    return AffineEntry(*table_single(point, a=a, d=d)[:3])


@formula()
def to_entry(point: Point, *, a: Value, d: Value) -> Entry:
    return edwards.to_entry(edwards.extended(point), a, d)


@formula()
def normalise(point: Point, z_inverse: Element, *, a: Value, d: Value) -> AffineEntry:
    return table_single_affine(Affine(point.x * z_inverse, point.y * z_inverse), a=a, d=d)


@formula(source=edwards.double.source)
def chain_start(point: Affine, *, a: Value, d: Value, trade: int) -> Link:
    first = _from_affine(point)
    twice = edwards.double(Point(*first, first.z), a=a, trade=trade)
    return Link(*first, *to_entry(twice, a=a, d=d), first.z)


@formula(source=edwards.add.source, fails=edwards.add.fails)
def chain_next(link: Link, *, a: Value) -> Link:
    """Add 2P to the link's multiple. 8M."""
    ratios = edwards.sum_ratios(Extended(*link[:4]), Entry(*link[4:8]), a)
    x, y, z, t = edwards.extended(edwards.from_ratios(*ratios))
    return link._replace(x=x, y=y, z=z, t=t)


@formula(source=edwards.add.source, fails=edwards.add.fails)
def chain_next_affine(link: Link, *, a: Value) -> Link:
    """Add 2P, and keep the product of the earlier z. 9M."""
    return chain_next(link, a=a)._replace(earlier=link.earlier * link.z)


@formula()
def table_back(link: Link, scale: Element, *, a: Value, d: Value) -> tuple[Entry, Element]:
    return edwards.to_entry(Extended(*link[:4]), a, d), scale


@formula()
def table_last(link: Link, *, a: Value, d: Value) -> tuple[Entry, Element]:
    return table_back(link, link.z, a=a, d=d)


@formula(source="Montgomery's simultaneous inversion")
def table_back_affine(
    link: Link, scale: Element, *, a: Value, d: Value
) -> tuple[AffineEntry, Element]:
    """Make an affine entry, in 5M. The scale is the inverse of the product of z up to this link."""
    entry = normalise(Point(*link[:4], link.t), scale * link.earlier, a=a, d=d)
    return entry, scale * link.z


@formula(source=table_back_affine.source)
def table_last_affine(link: Link, *, a: Value, d: Value) -> tuple[AffineEntry, Element]:
    return table_back_affine(link, (link.earlier * link.z).inverse(), a=a, d=d)


@formula(assumes="d = -a and beta^2 = -1")
def map_entry(entry: Entry, *, a: Value, d: Value, d_inverse: Value, beta: Value) -> Entry:
    """Take (x, y) to (beta x, 1/y). 2M."""
    x, y, z, t = edwards.from_entry(entry, a, d_inverse)
    root = x.constant(beta)
    return edwards.to_entry(Extended(t * root, z, y, x * root), a, d)


@formula(assumes=map_entry.assumes, fails="y = 0, of order 4")
def endomorphism_1728(point: Affine, *, beta: Value) -> Affine:
    return Affine(point.x * point.x.constant(beta), point.y.inverse())


@formula(source="Galbraith, Lin and Scott, Eurocrypt 2009", assumes="d/a is in the prime field")
def endomorphism_gls(point: Affine, *, gls_x: Value) -> Affine:
    return Affine(point.x.frobenius() * gls_x, point.y.frobenius())


@formula(source=endomorphism_gls.source, assumes=endomorphism_gls.assumes)
def map_entry_gls(entry: Entry, *, gls_x: Value, gls_t: Value) -> Entry:
    """Take (x, y) to (gls_x x^p, y^p), where a is not -1, so that u is x. 2M.

    As d gls_x^2 = d^p, the constant for dt is gls_t = 1/gls_x.
    """
    image = type(entry)(*(coordinate.frobenius() for coordinate in entry))
    return image._replace(u=image.u * gls_x, t=image.t * gls_t)


def through_model(
    point: Affine, on_model: Callable[[Affine], Affine], shift: Value, factors: tuple[Value, ...]
) -> Affine:
    """Apply a map of the Weierstrass model to a point of odd order. 2I.

    With (u, v) = ((1 + y)/(1 - y), u/x), the model's point is (u + shift, v) times the first
    two factors; the last two undo them.
    """
    x, y = point
    unit = x.constant(1)
    offset = x.constant(shift)
    v = (unit + y) * ((unit - y) * x).inverse()
    image = on_model(Affine((v * x + offset) * factors[0], v * factors[1]))
    u, v = image.x * factors[2] - offset, image.y * factors[3]
    inverse = (v * (u + unit)).inverse()
    is_identity = x.is_zero()
    return Affine(
        is_identity.select(x, u * (u + unit) * inverse),
        is_identity.select(y, (u - unit) * v * inverse),
    )
