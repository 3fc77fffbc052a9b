"""The blocks of field elements that several families of formulas share."""

from typing import NamedTuple

from ecfast.model.field import Value
from ecfast.program.tracer import Element, Flag, formula


class Affine(NamedTuple):
    x: Element
    y: Element


class Jacobian(NamedTuple):
    """The point (x/z^2, y/z^3); any z = 0 is the identity."""

    x: Element
    y: Element
    z: Element


class Chudnovsky(NamedTuple):
    """A Jacobian point that keeps z^2 and z^3."""

    x: Element
    y: Element
    z: Element
    zz: Element
    zzz: Element


def traded(a: Element, b: Element, aa: Element, bb: Element) -> Element:
    """ab from one squaring, where a^2 and b^2 are known."""
    total = a + b
    return (total * total - aa - bb).half()


@formula()
def select(flag: Flag, if_set: Jacobian, if_clear: Jacobian) -> Jacobian:
    return type(if_set)(*map(flag.select, if_set, if_clear))


@formula()
def is_degenerate(point: Jacobian) -> Flag:
    """Set for a point at infinity, and after any input that a fast addition gets wrong."""
    return point.z.is_zero()


@formula()
def times_z(point: Jacobian, product: Element) -> Element:
    """A step of the running products that bring several points to one z."""
    return point.z * product


@formula()
def one(product: Element) -> Element:
    return product.constant(1)


@formula(source="a linear change of coordinates")
def enter(point: Affine, *, shift: Value, x_in: Value, y_in: Value) -> Affine:
    """From a curve's own coordinates to those that its formulas work in."""
    x = point.x + point.x.constant(shift) if shift else point.x
    return Affine(x * x_in, point.y * y_in)


@formula(source=enter.source)
def leave(point: Affine, at_infinity: Flag, *, shift: Value, x_out: Value, y_out: Value) -> Affine:
    x = point.x * x_out
    if shift:
        x = at_infinity.select(x, x - x.constant(shift))
    return Affine(x, point.y * y_out)
