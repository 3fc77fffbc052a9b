"""Curves in Sage: conversions, point counting, and the oracle for scalar multiplication."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from ecfast.errors import InvalidValueError
from ecfast.exact.numbers import factor
from ecfast.exact.session import sage
from ecfast.model.curve import Claims
from ecfast.model.equation import Affine, Equation
from ecfast.model.field import PrimeField, show_number
from ecfast.model.group import Subgroup
from ecfast.model.montgomery import Montgomery
from ecfast.model.weierstrass import Weierstrass

_FACTORING_SECONDS = 30


def sage_field(field: PrimeField) -> Any:
    # The modulus has passed Baillie-PSW; a proof takes seconds at 536 bits, and is the audit's.
    return sage().GF(field.p, proof=False)


def sage_curve(equation: Weierstrass) -> Any:
    sage()
    return _sage_curve(equation)


@lru_cache(maxsize=64)
def _sage_curve(equation: Weierstrass) -> Any:
    return sage().EllipticCurve(sage_field(equation.field), [equation.a, equation.b])


def sage_point(equation: Weierstrass, point: Affine | None) -> Any:
    return sage_curve(equation)(point or 0)


@lru_cache(maxsize=1 << 14)
def multiple(equation: Weierstrass, k: int, point: Affine | None) -> Affine | None:
    """Sage's own k*P, remembered so that every kernel is checked against one answer."""
    result = sage().ZZ(k) * sage_point(equation, point)
    return None if result.is_zero() else (int(result[0]), int(result[1]))


def is_sage_curve(value: object) -> bool:
    return hasattr(value, "a_invariants") and hasattr(value, "base_ring")


def equation_of(curve: Any) -> Equation:
    base = curve.base_ring()
    if not (base.is_field() and base.is_finite() and base.degree() == 1):
        raise InvalidValueError(f"only prime fields are supported, not {base}")
    field = PrimeField(int(base.characteristic()))
    a1, a2, a3, a4, a6 = map(int, curve.a_invariants())
    if a1 == a2 == a3 == 0:
        return Weierstrass(field, a4, a6)
    if (a1, a3, a4, a6) == (0, 0, 1, 0):
        return Montgomery(field, a2, 1)
    raise InvalidValueError(
        "the Sage curve is in neither short Weierstrass nor Montgomery form; "
        "pass its short_weierstrass_model()"
    )


@lru_cache(maxsize=64)
def count_points(equation: Weierstrass) -> int:
    return int(sage().pari.ellinit([equation.a, equation.b], equation.field.p).ellcard())


def is_multiple_of_generator(group: Subgroup, point: Affine) -> bool:
    """For a point that the order annihilates: its Weil pairing with the generator is 1."""
    curve = sage().pari.ellinit([group.equation.a, group.equation.b], group.equation.field.p)
    return bool(curve.ellweilpairing(list(point), list(group.generator), group.order) == 1)


def with_counted_points(claims: Claims) -> Claims:
    """Fill in the order and cofactor. With no other hint, the order is the largest prime."""
    size = count_points(claims.equation.model)
    for given, what in ((claims.order, "order"), (claims.cofactor, "cofactor")):
        if given and size % given:
            raise InvalidValueError(
                f"wrong {what}: the curve has {show_number(size)} points, "
                f"which {show_number(given)} does not divide"
            )
    order = claims.order or (size // claims.cofactor if claims.cofactor else _order(claims, size))
    return replace(claims, order=order, cofactor=size // order)


def _order(claims: Claims, size: int) -> int:
    factors = factor(size, _FACTORING_SECONDS)
    if factors.unfactored > 1:
        raise InvalidValueError(
            f"the curve has {size} points, which could not be factored in "
            f"{_FACTORING_SECONDS} s; give the order"
        )
    if claims.generator is None:
        return max(factors.primes)
    order, model = size, claims.equation.model
    for prime in factors.primes:
        while order % prime == 0 and not multiple(model, order // prime, claims.model_generator):
            order //= prime
    return order
