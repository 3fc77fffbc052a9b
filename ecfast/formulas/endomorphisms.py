"""The maps of short Weierstrass curves, and the formula of any composition of them."""

from collections.abc import Sequence
from typing import Any, assert_never

from ecfast.formulas.blocks import Affine
from ecfast.model.endomorphism import maps
from ecfast.model.field import Value
from ecfast.program.tracer import Element, Formula, formula

_VELU = "Velu, Isogenies entre courbes elliptiques, 1971"


@formula(assumes="a field of degree 2")
def frobenius(point: Affine) -> Affine:
    """Conjugate each coordinate, affine or Jacobian."""
    return type(point)(*(coordinate.frobenius() for coordinate in point))


@formula(assumes="x_factor^3 = y_factor^2")
def isomorphism(point: Affine, *, x_factor: Value, y_factor: Value) -> Affine:
    """Scale x and y, affine or Jacobian. 2M, or less for small factors."""
    return point._replace(x=point.x * x_factor, y=point.y * y_factor)


@formula(source="Gallant, Lambert and Vanstone, Crypto 2001", assumes=isomorphism.assumes)
def automorphism(point: Affine, *, x_factor: Value, y_factor: Value) -> Affine:
    """Scale x and y, affine or Jacobian, by roots of unity. 1M, as one of them is 1 or -1."""
    return point._replace(x=_times_root(point.x, x_factor), y=_times_root(point.y, y_factor))


def _times_root(value: Element, root: Value) -> Element:
    """Multiply by a root of unity: 1M unless it is 1 or -1.

    Another root has root^2 + |root| + 1 >= p, so it is small only in a small field. Counting it
    as a full product there too gives a small curve the counts of a large one.
    """
    if root == 1:
        return value
    if root == -1:
        return -value
    return value * value.constant(root)


@formula(source=_VELU, assumes="t = 3 kernel_x^2 + a", fails="the point (kernel_x, 0), of order 2")
def two_isogeny(point: Affine, *, kernel_x: Value, t: Value) -> Affine:
    """Apply the isogeny with the kernel (kernel_x, 0). I + 3M."""
    x, y = point
    inverse = (x - x.constant(kernel_x)).inverse()
    ratio = inverse * t
    return Affine(x + ratio, y - y * (ratio * inverse))


@formula(source=_VELU, assumes="the polynomials of an OddIsogeny", fails="a point of the kernel")
def odd_isogeny(
    point: Affine,
    *,
    kernel: Sequence[Value],
    x_numerator: Sequence[Value],
    y_numerator: Sequence[Value],
) -> Affine:
    """Apply an isogeny of degree 2n + 1. I + S + (6n - 1)M."""
    x, y = point
    inverse = _horner(kernel, x).inverse()
    square = inverse * inverse
    return Affine(
        x + _horner(x_numerator, x) * square,
        y + y * (_horner(y_numerator, x) * (square * inverse)),
    )


def _horner(coefficients: Sequence[Value], x: Element) -> Element:
    """Evaluate a polynomial of degree 1 or more, given low degree first."""
    *lower, second, leading = coefficients
    total: Element = x * leading + x.constant(second)
    for each in reversed(lower):
        total = total * x + x.constant(each)
    return total


def _formula_of(step: maps.Map) -> Formula[..., Affine]:
    """Choose a map's formula, whose constants have the names of the map's fields."""
    match step:
        case maps.Frobenius():
            return frobenius
        case maps.Automorphism():
            return automorphism
        case maps.Isomorphism():
            return isomorphism
        case maps.TwoIsogeny():
            return two_isogeny
        case maps.OddIsogeny():
            return odd_isogeny
        case _:
            assert_never(step)


def composed(composition: maps.Composition) -> Formula[..., Any]:
    """Give the formula that applies each map in turn to an affine point.

    If the composition applies to entries, it takes Jacobian and Chudnovsky blocks too.
    """
    steps = [(_formula_of(each), vars(each)) for each in composition.maps]

    def endomorphism(point: Affine) -> Affine:
        for step, constants in steps:
            point = step(point, **constants)
        return point

    return Formula(
        endomorphism,
        source="; ".join(dict.fromkeys(step.source for step, _ in steps)),
        assumes="the maps lead back to the curve",
        fails="never" if composition.degree == 1 else "a point of the kernel",
    )
