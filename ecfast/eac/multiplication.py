"""Chains on a curve."""

import secrets
from typing import TYPE_CHECKING, Any

from ecfast.eac.chains import Chain, Pair, chi
from ecfast.eac.starts import resolve_start
from ecfast.errors import InvalidTypeError, InvalidValueError, as_integer, require_choice

if TYPE_CHECKING:
    from ecfast.arithmetic.curve import Curve
    from ecfast.arithmetic.point import Point


def _attribute(value: object, name: str, what: str) -> Any:
    if not hasattr(value, name):
        raise InvalidTypeError(f"expected {what} of ecfast, not {type(value).__name__}")
    return getattr(value, name)


def multiply(
    chain: Chain,
    point: "Point",
    *,
    method: str = "eac",
    start: str | Pair | None = None,
    backend: str | None = None,
    allow_collisions: bool = False,
) -> Any:
    """scalar(chain, curve, start) times the point; for "eac-x", an X, XSquared or XCubed."""
    _attribute(point, "words", "a point")
    if not (isinstance(method, str) and method == "eac"):
        require_choice(method, ("eac", "eac-zaddb", "eac-x"), "a chain method")
    if start is None and allow_collisions is False:
        return point.curve.kernel(method, backend).mul(chain, point)
    kernel = point.curve.kernel(method, backend, start=start, allow_collisions=allow_collisions)
    return kernel.mul(chain, point)


def scalar(chain: Chain, curve: "Curve", start: str | Pair | None = None) -> int:
    """The scalar that a chain stands for, modulo the order."""
    resolved = resolve_start(_attribute(curve, "description", "a curve"), start)
    return chi(chain, resolved.multiples) % curve.order


def random_chain(curve: "Curve", length: int | None = None, start: str | Pair | None = None) -> str:
    """A chain from the system's secure generator; by default, the longest that the curve takes."""
    longest = resolve_start(_attribute(curve, "description", "a curve"), start).longest
    length = longest if length is None else as_integer(length, "the length")
    if not 0 <= length <= longest:
        raise InvalidValueError(f"the length must be from 0 to this curve's bound, {longest} steps")
    return bin(secrets.randbits(length) | 1 << length)[3:]
