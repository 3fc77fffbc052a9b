"""Quadratic twists over GF(p^2) of curves over GF(p), which have (p - 1)^2 + t^2 points."""

from collections.abc import Iterator

from curvesearch.finding.families.base import Candidate, Cofactors, Family, Judge, class_leaders
from curvesearch.finding.families.cm import j0_traces
from curvesearch.finding.families.counted import Counted
from curvesearch.finding.query import Query
from ecfast.exact.curves import count_points
from ecfast.model.edwards import TwistedEdwards
from ecfast.model.equation import Equation
from ecfast.model.extension import quadratic_field
from ecfast.model.field import FiniteField, Value
from ecfast.model.weierstrass import Weierstrass

_WEAK_TWIST = "its twist is defined over GF(p), so that twist's order splits into two halves"


def _twisted(query: Query, field: FiniteField, k: int, mu: Value) -> Equation:
    if query.form == "edwards":
        return TwistedEdwards(field, -mu, k * mu)
    return Weierstrass(field, -3 * mu**2, k * mu**3)


class Gls(Counted):
    """y^2 = x^3 - 3x + b or -x^2 + y^2 = 1 + dx^2y^2, twisted by the first non-square mu."""

    name = "gls"
    forms = ("weierstrass", "edwards")
    stretch = 2
    automorphisms = 4
    weak_twist = _WEAK_TWIST

    def cofactors(self, query: Query) -> Cofactors:
        return Cofactors(4, 4) if query.form == "edwards" else Cofactors()

    def field(self, query: Query, bits: int, c: int) -> FiniteField:
        return quadratic_field((1 << bits) - c)

    def equation(self, query: Query, field: FiniteField, k: int) -> Equation:
        return _twisted(query, field, k, field.non_square)

    def candidates(self, judge: Judge, bits: int, c: int, size: int) -> Iterator[Candidate]:
        query = judge.query
        field = quadratic_field((1 << bits) - c)
        letter = "d" if query.form == "edwards" else "b"
        # Over GF(p^2), b and -b give one curve.
        for k in [size, -size] if letter == "d" else [size]:
            if (equation := self.member(query, field, k)) is None:
                judge.reject("singular")
                continue
            trace = field.p + 1 - count_points(_twisted(query, field.prime, k, 1).model)
            if group := judge.group(field.size, (field.p - 1) ** 2 + trace**2):
                yield Candidate(equation, group, f"{letter}{k}")


class Gls4(Family):
    """y^2 = x^3 + b mu, for b in the prime field and the first non-square mu."""

    name = "gls4"
    congruence = (1, 3)
    stretch = 2
    automorphisms = 12
    weak_twist = _WEAK_TWIST

    def field(self, query: Query, bits: int, c: int) -> FiniteField:
        return quadratic_field((1 << bits) - c)

    def candidates(self, judge: Judge, bits: int, c: int, size: int) -> Iterator[Candidate]:
        p = (1 << bits) - c

        def twists() -> Iterator[tuple[Equation, str]]:
            field = quadratic_field(p)
            for b in class_leaders(p, 3):
                yield Weierstrass(field, 0, b * field.non_square), f"b{b}"

        return judge.among_twists(p * p, [(p - 1) ** 2 + t * t for t in j0_traces(p)], twists)
