"""Curves in Sage: conversions, point counting, and the oracle for scalar multiplication."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from ecfast.errors import InvalidValueError
from ecfast.exact.fields import field_of, sage_element, sage_field, value_of
from ecfast.exact.numbers import factor
from ecfast.exact.session import sage
from ecfast.model.binary import BinaryField
from ecfast.model.curve import Claims
from ecfast.model.equation import Affine, Equation, Model
from ecfast.model.field import Value, show_number
from ecfast.model.group import Subgroup
from ecfast.model.montgomery import Montgomery
from ecfast.model.weierstrass import BinaryWeierstrass, Weierstrass

_FACTORING_SECONDS = 30


def _elements(equation: Model, values: Iterable[Value]) -> list[Any]:
    return [sage_element(equation.field, equation.field.public(value)) for value in values]


def sage_curve(equation: Model) -> Any:
    sage()
    return _sage_curve(equation)


@lru_cache(maxsize=64)
def _sage_curve(equation: Model) -> Any:
    return sage().EllipticCurve(
        sage_field(equation.field), _elements(equation, equation.a_invariants)
    )


def sage_point(equation: Model, point: Affine | None) -> Any:
    return sage_curve(equation)(_elements(equation, point) if point else 0)


@lru_cache(maxsize=1 << 14)
def multiple(equation: Model, k: int, point: Affine | None) -> Affine | None:
    """Sage's own k*P, remembered so that every kernel is checked against one answer."""
    result = sage().ZZ(k) * sage_point(equation, point)
    return (
        None
        if result.is_zero()
        else (value_of(equation.field, result[0]), value_of(equation.field, result[1]))
    )


def is_sage_curve(value: object) -> bool:
    return hasattr(value, "a_invariants") and hasattr(value, "base_ring")


def equation_of(curve: Any) -> Equation:
    field = field_of(curve.base_ring())
    a1, a2, a3, a4, a6 = (value_of(field, each) for each in curve.a_invariants())
    if isinstance(field, BinaryField):
        if not a1:
            raise InvalidValueError("the curve is supersingular; binary curves must be ordinary")
        if (a1, a3, a4) != (1, 0, 0):
            raise InvalidValueError("a binary curve must have the form y^2 + xy = x^3 + ax^2 + b")
        return BinaryWeierstrass(field, a2, a6)
    if a1 == a2 == a3 == 0:
        return Weierstrass(field, a4, a6)
    if (a1, a3, a4, a6) == (0, 0, 1, 0):
        return Montgomery(field, a2, 1)
    raise InvalidValueError(
        "the Sage curve is in neither short Weierstrass nor Montgomery form; "
        "pass its short_weierstrass_model()"
    )


@lru_cache(maxsize=64)
def count_points(equation: Model) -> int:
    return int(sage().pari.ellinit(_elements(equation, equation.a_invariants)).ellcard())


def is_multiple_of_generator(group: Subgroup, point: Affine) -> bool:
    """For a point that the order annihilates: its Weil pairing with the generator is 1."""
    first, second = (sage_point(group.equation, each) for each in (point, group.generator))
    return bool(first.weil_pairing(second, group.order) == 1)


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
