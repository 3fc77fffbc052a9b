"""Curves y^2 = x^3 + b of prime order, over primes that are 1 mod 3."""

from collections import Counter
from collections.abc import Iterator
from itertools import count

from ecfast.exact.curves import count_points
from ecfast.exact.numbers import cornacchia, is_pseudoprime
from ecfast.model.curve import Claims
from ecfast.model.field import PrimeField
from ecfast.model.weierstrass import Weierstrass

AUTOMORPHISMS = 6
CONGRUENCE = (3, 1)


def twist_orders(p: int) -> list[int]:
    """The orders of the six curves with j = 0, from p = x^2 + 3y^2."""
    x, y = cornacchia(3, p)
    return [p + 1 + sign * trace for trace in (2 * x, x + 3 * y, x - 3 * y) for sign in (1, -1)]


def _twists(p: int) -> Iterator[int]:
    """The first b of each isomorphism class: by size, positive first."""
    characters = set()
    for b in (sign * size for size in count(1) for sign in (1, -1)):
        if (character := pow(b, (p - 1) // 6, p)) not in characters:
            characters.add(character)
            yield b
            if len(characters) == 6:
                return


def candidates(p: int, rejected: Counter[str]) -> Iterator[Claims]:
    """The curves over one prime whose order is a probable prime."""
    orders = [order for order in twist_orders(p) if is_pseudoprime(order)]
    rejected["composite order"] += 6 - len(orders)
    for b in _twists(p) if orders else ():
        equation = Weierstrass(PrimeField(p), 0, b)
        if (order := count_points(equation)) in orders:
            yield Claims(equation, order, cofactor=1)
