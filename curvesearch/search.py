"""Searches, in a fixed order: bits, then c in 2^bits - c, then the coefficient by size."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

import ecfast
from curvesearch.families import j0
from curvesearch.families.primes import pseudo_mersenne_primes
from curvesearch.security import WEAK_EMBEDDING_DEGREE, Level, embedding_degree, level_of, rho_bits
from ecfast.arithmetic.curve import from_claims
from ecfast.errors import InvalidValueError, as_positive, require_choice
from ecfast.exact.numbers import prove_prime
from ecfast.exact.session import sage
from ecfast.formats.numbers import parse_number
from ecfast.model import limits
from ecfast.model.curve import Claims, Labels

FAMILIES = {"j0": j0}
DEFAULT_MAX_C = (1 << 20) - 1
_LEAST_BITS = 3


@dataclass
class Search:
    """Iterate over it for the curves. It counts what it passes over on the way."""

    family: str
    sizes: range
    max_c: int
    only_prime: int | None = None
    level: Level | None = None
    on_prime: Callable[["Search", int], None] | None = None
    primes: int = 0
    rejected: Counter[str] = field(default_factory=Counter)

    def __iter__(self) -> Iterator[ecfast.Curve]:
        family = FAMILIES[self.family]
        for p in self._primes():
            self.primes += 1
            if self.on_prime:
                self.on_prime(self, p)
            earlier = 0
            for claims in family.candidates(p, self.rejected):
                if reason := self._objection(claims):
                    self.rejected[reason] += 1
                else:
                    earlier += 1
                    yield from_claims(replace(claims, labels=self._labels(claims, earlier)))

    def _primes(self) -> Iterator[int]:
        if self.only_prime:
            yield self.only_prime
            return
        family = FAMILIES[self.family]
        for bits in self.sizes:
            if self._reaches_level((1 << bits) + (4 << bits // 2)):
                yield from pseudo_mersenne_primes(bits, self.max_c, *family.CONGRUENCE)

    def _reaches_level(self, order: int) -> bool:
        rho = rho_bits(order, FAMILIES[self.family].AUTOMORPHISMS)
        return self.level is None or rho >= self.level.least_rho

    def _objection(self, claims: Claims) -> str | None:
        p, order = claims.equation.field.p, claims.order or 0
        if order == p:
            return "anomalous"
        if embedding_degree(p, order, WEAK_EMBEDDING_DEGREE):
            return "small embedding degree"
        if not self._reaches_level(order):
            return "below the security level"
        return None if prove_prime(p) and prove_prime(order) else "failed a primality proof"

    def _labels(self, claims: Claims, position: int) -> Labels:
        """The replay command ends on this curve, whichever search found it."""
        equation = claims.equation.model
        prime = str(equation.field).replace(" ", "")
        short = prime.removeprefix("2^") if "^" in prime else f"p{prime[:12]}"
        return Labels(
            name=f"{self.family}-{short}-b{equation.field.signed(equation.b)}",
            desc=f"{equation} over {equation.field}, of proved prime order.",
            category="curvesearch",
            replay=f"curvesearch find --family {self.family} --field {prime}"
            + f" --count {position}" * (position > 1),
        )


def _sizes(bits: Any) -> range:
    """From 256, "160..176", (160, 176) or a range."""
    if isinstance(bits, range):
        sizes = bits
    else:
        ends = bits.split("..") if isinstance(bits, str) else bits
        ends = ends if isinstance(ends, list | tuple) else [ends]
        if len(ends) not in (1, 2):
            raise InvalidValueError("bits must be one size, or a range like 160..176")
        sizes = range(parse_number(ends[0], "bits"), parse_number(ends[-1], "bits") + 1)
    if not sizes or sizes.step < 0:
        raise InvalidValueError("the range of bits must go from smaller to larger")
    if sizes[-1] > limits.FIELD_BITS:
        raise InvalidValueError(f"bits is past the limit of {limits.FIELD_BITS}")
    if sizes[0] < _LEAST_BITS:
        raise InvalidValueError(f"bits must be at least {_LEAST_BITS}")
    return sizes


def plan_search(
    family: str,
    *,
    bits: Any = None,
    max_c: int | str | None = None,
    field: Any = None,
    security: int | None = None,
    strict: bool = False,
) -> Search:
    """Check the options, so that a bad search is refused before it starts."""
    require_choice(family, FAMILIES, "the family")
    level, (modulus, residue) = level_of(security, strict), FAMILIES[family].CONGRUENCE
    if field is not None:
        if bits is not None or max_c is not None:
            raise InvalidValueError("bits and max-c do not apply when the field is fixed")
        p = ecfast.field(ecfast.field(field).order).p
        if p % modulus != residue:
            raise InvalidValueError(
                f"the family {family} needs a prime that is {residue} mod {modulus}"
            )
        search = Search(family, range(0), 0, p, level)
    else:
        if bits is None and level is None:
            raise InvalidValueError("give the bits, the field or a security level")
        if level and bits is None:
            bits = level.field_bits(FAMILIES[family].AUTOMORPHISMS)
        bound = (
            DEFAULT_MAX_C if max_c is None else as_positive(parse_number(max_c, "max-c"), "max-c")
        )
        search = Search(family, _sizes(bits), bound, level=level)
    sage()
    return search


def find(family: str, *, count: int | None = None, **options: Any) -> Iterator[ecfast.Curve]:
    """The curves of a family, smallest parameters first, one for each isomorphism class.

    Keywords: bits (a size or a range), max_c, field, security, strict, and count as an upper
    limit. Anomalous curves and those of small embedding degree are passed over.
    """
    for name in options:
        require_choice(name, ("bits", "max_c", "field", "security", "strict", "count"), "an option")
    limit = None if count is None else min(as_positive(count, "count"), 1 << 62)
    return islice(plan_search(family, **options), limit)
