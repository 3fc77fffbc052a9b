"""Gaussian normal bases of binary fields, in which NIST drew its binary curves."""

from functools import lru_cache
from itertools import count
from math import gcd

from ecfast.exact.session import interruptible, sage
from ecfast.model.binary import BinaryField


def has_gaussian_basis(degree: int) -> bool:
    return degree % 8 != 0


def gaussian_type(degree: int) -> int:
    """Give the least T for which the Gaussian periods of T terms are a basis of GF(2^degree).

    That needs a prime r = T degree + 1, modulo which the index of 2 is coprime to the degree.
    """
    pari = sage().pari

    def is_type(terms: int) -> bool:
        r = terms * degree + 1
        return (
            bool(pari(r).isprime()) and gcd((r - 1) // int(pari.Mod(2, r).znorder()), degree) == 1
        )

    assert has_gaussian_basis(degree)
    return next(filter(is_type, count(1)))


@lru_cache(maxsize=4)
def gaussian_basis(field: BinaryField) -> tuple[int, ...]:
    """Give the basis of least type as bit vectors, each the square of the one before.

    Any of them could come first. The least does, so that the answer is always the same.
    """
    pari = sage().pari
    r = gaussian_type(field.degree) * field.degree + 1
    with interruptible():
        # By its version, PARI gives the periods' polynomial bare or in a vector.
        periods = pari.concat([[], pari.polsubcyclo(r, field.degree)])[0]
        ours, theirs = (
            pari.ffgen(polynomial * pari.Mod(1, 2))
            for polynomial in (pari.Pol(pari.binary(field.modulus)), periods)
        )
        root = pari.ffembed(theirs, ours)[1]
    basis = conjugates(field, int(pari("e -> fromdigits(Vec(e.pol), 2)")(root)))
    first = basis.index(min(basis))
    return (*basis[first:], *basis[:first])


def conjugates(field: BinaryField, element: int) -> list[int]:
    """List an element and its repeated squares, as many as the field's degree."""
    powers = [field.at(element)]
    for _ in range(field.degree - 1):
        powers.append(field.reduce(powers[-1] * powers[-1]))
    return [field.number(each) for each in powers]
