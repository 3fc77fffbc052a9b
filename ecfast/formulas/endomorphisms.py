"""The cheap endomorphisms of short Weierstrass curves."""

from typing import Any

from ecfast.formulas.blocks import Affine
from ecfast.model.field import Value
from ecfast.program.tracer import Formula, formula

_GLV = "Gallant, Lambert and Vanstone, Crypto 2001"


@formula(source=_GLV, assumes="a = 0 and beta^2 + beta + 1 = 0")
def j0(point: Affine, *, beta: Value) -> Affine:
    """1M, in affine or Jacobian coordinates."""
    return point._replace(x=point.x * point.x.constant(beta))


@formula(source=_GLV, assumes="b = 0 and beta^2 + 1 = 0")
def j1728(point: Affine, *, beta: Value) -> Affine:
    """1M, in affine or Jacobian coordinates."""
    return point._replace(x=-point.x, y=point.y * point.y.constant(beta))


@formula(source=_GLV, assumes="j = -3375", fails="the point (kernel, 0), of order 2")
def cm7(point: Affine, *, kernel: Value, velu: Value, x_factor: Value, y_factor: Value) -> Affine:
    """Velu's 2-isogeny, then the isomorphism back. I + 5M."""
    x, y = point
    inverse = (x - x.constant(kernel)).inverse()
    ratio = inverse * velu
    return Affine((x + ratio) * x_factor, (y - y * (ratio * inverse)) * y_factor)


@formula(source="Galbraith, Lin and Scott, Eurocrypt 2009", assumes="a twist over GF(p^2)")
def gls(point: Affine, *, x_factor: Value, y_factor: Value) -> Affine:
    """2M, in affine or Jacobian coordinates."""
    image = type(point)(*(coordinate.frobenius() for coordinate in point))
    return image._replace(x=image.x * x_factor, y=image.y * y_factor)


@formula(source=j0.source, assumes=j0.assumes)
def second_j0(point: Affine, *, second_beta: Value) -> Affine:
    return j0(point, beta=second_beta)


BY_KIND: dict[str, Formula[..., Any]] = {"j0": j0, "j1728": j1728, "cm7": cm7, "gls": gls}
