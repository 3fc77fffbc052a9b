"""A curve's cyclic subgroup, and the checks of what is claimed about it."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from math import gcd, isqrt

from ecfast.errors import InvalidValueError
from ecfast.model.equation import Affine, Model
from ecfast.model.field import show_number
from ecfast.model.primes import evident_prime_factors, is_probable_prime

# Above this field size, the orders of points on a curve and its twist fix the group order (Mestre).
_MESTRE_BOUND = 229
# A wrong group order survives each point with probability at most 1/2.
_WITNESSES = 40


@dataclass(frozen=True)
class Subgroup:
    """The multiples of a generator, on the Weierstrass model. Build one with `checked_subgroup`."""

    equation: Model
    generator: Affine
    order: int
    cofactor: int

    @property
    def curve_order(self) -> int:
        return self.order * self.cofactor

    @cached_property
    def is_prime(self) -> bool:
        return is_probable_prime(self.order)

    @property
    def is_odd_prime(self) -> bool:
        return self.order > 2 and self.is_prime

    @property
    def holds_all_torsion(self) -> bool:
        """Whether every point that the order annihilates is a multiple of the generator.

        Another such point would need full l-torsion, so l would divide q - 1 and the cofactor.
        """
        return gcd(self.order, self.cofactor, self.equation.field.size - 1) == 1


def implied_cofactor(equation: Model, order: int) -> int | None:
    """The cofactor, if Hasse's interval holds just one multiple of the order."""
    q = equation.field.size
    width = isqrt(4 * q)
    least, greatest = -(-(q + 1 - width) // order), (q + 1 + width) // order
    if least > greatest:
        raise InvalidValueError(
            f"wrong order: no multiple of {show_number(order)} lies in Hasse's interval"
        )
    return least if least == greatest else None


def checked_subgroup(
    equation: Model, order: int, cofactor: int, generator: Affine | None
) -> Subgroup:
    """Check every claim, deriving a generator if there is none."""
    q = equation.field.size
    if (q + 1 - order * cofactor) ** 2 > 4 * q:
        raise InvalidValueError(
            "wrong order or cofactor: their product lies outside Hasse's interval"
        )
    factors = [order] if is_probable_prime(order) else evident_prime_factors(order)
    # A point of large prime order, checked below, settles the group order by itself.
    if not factors or factors[-1] ** 2 <= 16 * q:
        _check_curve_order(equation, order * cofactor)
    if generator is None:
        generator = _derive_generator(equation, order, cofactor, factors)
    if equation.multiply(order, generator) is not None:
        raise _wrong_order(order)
    for factor in factors:
        if equation.multiply(order // factor, generator) is None:
            raise InvalidValueError(
                f"wrong order: the generator's order divides {show_number(order // factor)}"
            )
    return Subgroup(equation, generator, order, cofactor)


def _wrong_order(order: int) -> InvalidValueError:
    return InvalidValueError(
        f"wrong order: {show_number(order)} times the generator is not the identity"
    )


def _check_curve_order(equation: Model, claimed: int) -> None:
    q = equation.field.size
    if q <= _MESTRE_BOUND:
        holds = claimed == 1 + sum(1 + (y != equation.other_y(x, y)) for x, y in equation.points())
    else:
        holds = all(
            curve.multiply(size, point) is None
            for curve, size in ((equation, claimed), (equation.twist(), 2 * q + 2 - claimed))
            for point in islice(_scattered_points(curve), _WITNESSES)
        )
    if not holds:
        raise InvalidValueError(
            f"wrong order or cofactor: the curve does not have {show_number(claimed)} points"
        )


def _scattered_points(equation: Model) -> Iterator[Affine]:
    source = random.SystemRandom()
    while True:
        if point := equation.lift(equation.field.at(source.randrange(equation.field.size))):
            yield point


def _derive_generator(equation: Model, order: int, cofactor: int, factors: list[int]) -> Affine:
    """The first point, by ascending x and with the smaller y, with a multiple of this order."""
    coprime = cofactor
    while (shared := gcd(coprime, order)) > 1:
        coprime //= shared
    for point in islice(equation.points(), 256):
        candidate = equation.multiply(coprime, point)
        if equation.multiply(order * cofactor // coprime, candidate) is not None:
            raise _wrong_order(order)
        for factor in factors:
            # Strip the powers of this prime that the candidate's order has in excess.
            rest = cofactor // coprime
            while rest % factor == 0:
                rest //= factor
            while equation.multiply(order * rest, candidate) is not None:
                candidate = equation.multiply(factor, candidate)
        if (
            candidate
            and equation.multiply(order, candidate) is None
            and all(equation.multiply(order // factor, candidate) for factor in factors)
        ):
            return candidate
    raise InvalidValueError(
        f"wrong order: found no point of order {show_number(order)}; "
        "the order is the generator's, and order * cofactor is the number of points"
    )
