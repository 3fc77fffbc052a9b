"""Checks a search for a given number of points."""

from dataclasses import replace
from math import isqrt, prod
from typing import Any

from curvesearch.finding.families.base import Family
from curvesearch.finding.families.cm import ComplexMultiplication
from curvesearch.finding.levels import can_reach_level
from curvesearch.finding.query import (
    BY_ORDER,
    MOST_COFACTOR,
    MOST_DISCRIMINANT,
    Query,
    refuse_beside,
)
from curvesearch.security import WEAK_EMBEDDING_DEGREE
from ecfast.errors import InvalidValueError
from ecfast.exact.numbers import factor, is_pseudoprime
from ecfast.model.field import check_bits


def with_order(query: Query, points: int) -> Query:
    """Ask for so many points, with the least cofactor that leaves a prime."""
    check_bits(points.bit_length())
    most = query.cofactor or query.max_cofactor or MOST_COFACTOR
    cofactors = range(query.cofactor or 1, most + 1)
    fitting = (h for h in cofactors if points % h == 0 and is_pseudoprime(points // h))
    if (cofactor := next(fitting, None)) is None:
        which = "the cofactor" if query.cofactor else "a cofactor of at most"
        raise InvalidValueError(f"the order must be a prime times {which} {most}")
    if points // cofactor <= WEAK_EMBEDDING_DEGREE + 1:
        raise InvalidValueError(
            f"the order's prime is {points // cofactor}, so every such curve has a small "
            "embedding degree"
        )
    return replace(query, order=points, cofactor=cofactor, max_cofactor=None)


def over_any_field(query: Query, given: dict[str, Any]) -> Query:
    """Let the order decide the fields."""
    clashing = ("bits", "primes", "min_c", "max_c", "limb_bits", "two_adicity")
    refuse_beside(given, clashing, "the order decides the field")
    bits = (query.order or 0).bit_length()
    return replace(query, bits=range(bits, bits + 1), primes=BY_ORDER)


def _frobenius_discriminant(p: int, points: int) -> int:
    trace = p + 1 - points
    if trace**2 > 4 * p:
        raise InvalidValueError("no such curve exists: the order lies outside Hasse's interval")
    if trace == 0:
        raise InvalidValueError("a curve with p + 1 points is supersingular, and is passed over")
    return trace**2 - 4 * p


def discriminant_of(p: int, points: int) -> int:
    """Give the fundamental discriminant of the curves modulo p with so many points."""
    # Trial division goes past the greatest discriminant, so it must leave a square.
    factors = factor(-_frobenius_discriminant(p, points), seconds=0, skip_squares=True)
    core = -prod(prime for prime, exponent in factors.primes.items() if exponent % 2)
    discriminant = core if core % 4 == 1 else 4 * core
    if factors.unfactored > 1 or -discriminant > MOST_DISCRIMINANT:
        raise InvalidValueError(
            f"that field and order need a discriminant past the limit of -{MOST_DISCRIMINANT}"
        )
    return discriminant


def check_order(query: Query, kind: Family) -> None:
    """Refuse an order that the level, the two-adicity or a fixed field rules out."""
    assert query.order and query.cofactor and isinstance(kind, ComplexMultiplication)
    if not can_reach_level(query, query.bits[0]):
        raise InvalidValueError("the order is too small for that security level")
    if (query.order // query.cofactor - 1) % (1 << (query.two_adicity or 0)):
        raise InvalidValueError(f"2^{query.two_adicity} does not divide the order's prime less 1")
    if (discriminant := kind.cm_discriminant(query)) is None:
        return
    if query.primes == BY_ORDER:
        if next(kind.places(query, query.bits[0], 0), None) is None:
            raise InvalidValueError(
                f"no such curve exists: with the discriminant {discriminant}, no prime gives that "
                "order; the family cm with no discriminant tries others"
            )
        return
    p = (1 << query.bits[0]) - query.min_c
    square, rest = divmod(_frobenius_discriminant(p, query.order), discriminant)
    if rest or isqrt(square) ** 2 != square:
        raise InvalidValueError(
            f"no such curve exists: over that field, the discriminant {discriminant} does not "
            "give that order"
        )
