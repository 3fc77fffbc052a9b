"""The cheap endomorphisms of short Weierstrass curves."""

from ecfast.formulas.blocks import Affine
from ecfast.program.tracer import formula

_GLV = "Gallant, Lambert and Vanstone, Crypto 2001"


@formula(source=_GLV, assumes="a = 0 and beta^2 + beta + 1 = 0")
def j0(point: Affine, *, beta: int) -> Affine:
    """1M, in affine or Jacobian coordinates."""
    return point._replace(x=point.x * point.x.constant(beta))


@formula(source=_GLV, assumes="b = 0 and beta^2 + 1 = 0")
def j1728(point: Affine, *, beta: int) -> Affine:
    """1M, in affine or Jacobian coordinates."""
    return point._replace(x=-point.x, y=point.y * point.y.constant(beta))


@formula(source=_GLV, assumes="j = -3375", fails="the point (kernel, 0), of order 2")
def cm7(point: Affine, *, kernel: int, velu: int, x_factor: int, y_factor: int) -> Affine:
    """Velu's 2-isogeny, then the isomorphism back. I + 5M."""
    x, y = point
    inverse = (x - x.constant(kernel)).inverse()
    ratio = inverse * velu
    return Affine((x + ratio) * x_factor, (y - y * (ratio * inverse)) * y_factor)
