"""Verifiably random curves, which ANSI X9.62 derives from a seed."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace

from curvesearch.auditing.seeds import in_normal_basis, seed_bits, seed_ratio, stepped
from curvesearch.finding.families.base import Candidate, Family, Judge
from curvesearch.finding.families.binary import Binary
from curvesearch.finding.families.counted import ShortWeierstrass
from curvesearch.finding.query import Query
from ecfast.errors import InvalidValueError
from ecfast.exact.normal_bases import conjugates, has_gaussian_basis

# So many bytes from a seed's end go into a curve's name.
_TAG_BYTES = 4


def _seed_at(query: Query, steps: int) -> bytes:
    return stepped(bytes.fromhex(query.seed or ""), steps)


class Seeded(Family):
    """A family whose coefficient of size k is the one that the seed plus k gives."""

    tries = "seeds"

    @abstractmethod
    def of_seed(self, judge: Judge, bits: int, c: int, seed: bytes) -> Iterator[Candidate]:
        """Give the accepted curves of one seed, with tags that tell them apart."""

    def coefficients(self, query: Query, bits: int, c: int) -> range:
        """Give each seed once, or on a small field as many seeds as it has elements."""
        return range(min(1 << 8 * len(_seed_at(query, 0)), self.field(query, bits, c).size))

    def candidates(self, judge: Judge, bits: int, c: int, size: int) -> Iterator[Candidate]:
        seed = _seed_at(judge.query, size)
        for each in self.of_seed(judge, bits, c, seed):
            yield each._replace(tag=f"seed{seed[-_TAG_BYTES:].hex()}-{each.tag}", seed=seed)

    def starting_at(self, query: Query, size: int) -> Query:
        return replace(query, seed=_seed_at(query, size).hex().upper(), min_coefficient=None)


class SeededWeierstrass(Seeded, ShortWeierstrass):
    """y^2 = x^3 - 3x + b with r b^2 = -27. The even root comes first, which is P-224's."""

    def of_seed(self, judge: Judge, bits: int, c: int, seed: bytes) -> Iterator[Candidate]:
        field = self.field(judge.query, bits, c)
        ratio = seed_ratio(seed, field.p)
        root = field.sqrt(field.divide(-27, ratio)) if ratio else None
        if not root:
            judge.reject("no b for the seed")
            return
        even = field.p - root if root % 2 else root
        for each in ShortWeierstrass.candidates(self, judge, bits, c, even):
            yield each._replace(tag="odd" if each.equation.model.b % 2 else "even")


class SeededBinary(Seeded, Binary):
    """y^2 + xy = x^3 + ax^2 + b, where the seed gives the coordinates of b."""

    def check(self, query: Query) -> None:
        if query.basis and not all(map(has_gaussian_basis, self.sizes(query))):
            raise InvalidValueError("a field whose degree is a multiple of 8 has no Gaussian basis")

    def of_seed(self, judge: Judge, bits: int, c: int, seed: bytes) -> Iterator[Candidate]:
        field = Binary.field(self, judge.query, bits, c)
        b = seed_bits(seed, bits)
        if judge.query.basis:
            # A change of basis fixes b only up to squaring.
            b = min(conjugates(field, in_normal_basis(field, b)))
        if not b:
            judge.reject("singular")
            return
        for each in Binary.candidates(self, judge, bits, c, b):
            yield each._replace(tag=f"a{field.number(each.equation.model.a):x}")
