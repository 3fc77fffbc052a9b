"""Quadratic twists over GF(p^2) of curves over GF(p), which have (p - 1)^2 + t^2 points."""

from abc import abstractmethod
from collections.abc import Iterator

from curvesearch.finding.families.base import (
    PRIME_OPTIONS,
    Candidate,
    Cofactors,
    Family,
    Judge,
    class_leaders,
)
from curvesearch.finding.families.cm import cm_trace, j0_traces
from curvesearch.finding.families.counted import Counted
from curvesearch.finding.query import Query
from ecfast.cost.sketches import sketch_of, sketch_with_isogeny
from ecfast.errors import InvalidValueError, require_choice
from ecfast.exact.curves import count_points
from ecfast.model.curve import Description
from ecfast.model.edwards import TwistedEdwards
from ecfast.model.equation import Equation
from ecfast.model.extension import quadratic_field
from ecfast.model.field import FiniteField, Value
from ecfast.model.primes import jacobi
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
    forms = ("weierstrass", "edwards")

    def variant(self, form: str | None, discriminant: int | None) -> Family:
        if form != "edwards":
            return self
        if discriminant == -4:
            raise InvalidValueError(
                "no such curve exists: with j = 1728, a twist over GF(p^2) that has an Edwards "
                "form comes from GF(p), so its order splits into two halves"
            )
        variants = {each.discriminant: each for each in (EdwardsMinus8(), EdwardsMinus7())}
        chosen = EdwardsMinus8.discriminant if discriminant is None else discriminant
        require_choice(chosen, variants, "the discriminant of gls4's Edwards form")
        return variants[chosen]

    def field(self, query: Query, bits: int, c: int) -> FiniteField:
        return quadratic_field((1 << bits) - c)

    def candidates(self, judge: Judge, bits: int, c: int, size: int) -> Iterator[Candidate]:
        p = (1 << bits) - c

        def twists() -> Iterator[tuple[Equation, str]]:
            field = quadratic_field(p)
            for b in class_leaders(p, 3):
                yield Weierstrass(field, 0, b * field.non_square), f"b{b}"

        return judge.among_twists(p * p, [(p - 1) ** 2 + t * t for t in j0_traces(p)], twists)


class EdwardsGls4(Family):
    """The twist of the curve whose complex multiplication has degree 2, in an Edwards form.

    The curve over GF(p) has an even trace t, so all three points of order 2 lie on the twist. A
    form with a = -1, a square in GF(p^2), needs a point of order 4 too: 8 must divide the order.
    """

    name = "gls4"
    forms = Gls4.forms
    options = PRIME_OPTIONS | {"discriminant"}
    stretch = 2
    automorphisms = 4
    weak_twist = _WEAK_TWIST

    @abstractmethod
    def equation(self, field: FiniteField) -> TwistedEdwards: ...

    def sketch(self, query: Query, field: FiniteField, cofactor: int) -> Description:
        return sketch_of(self.equation(field), cofactor, self.name)

    def field(self, query: Query, bits: int, c: int) -> FiniteField:
        return quadratic_field((1 << bits) - c)

    def admits(self, query: Query, p: int) -> bool:
        return cm_trace(query, p) != 0

    def candidates(self, judge: Judge, bits: int, c: int, size: int) -> Iterator[Candidate]:
        p = (1 << bits) - c
        if group := judge.group(p * p, (p - 1) ** 2 + cm_trace(judge.query, p) ** 2):
            equation = self.equation(quadratic_field(p))
            yield Candidate(equation, group, f"D{-(self.discriminant or 0)}")


class EdwardsMinus8(EdwardsGls4):
    """-x^2 + y^2 = 1 + dx^2y^2 with d^2 + 6d + 1 = 0, which has j = 8000.

    Here p = x^2 + 2y^2 and t = 2x, with x odd. So the order is 8 times an odd number if p is
    3 mod 8, and 4 times one if p is 1 mod 8.
    """

    discriminant = -8
    congruence = (3, 8)

    def cofactors(self, query: Query) -> Cofactors:
        return Cofactors(8, 8, most_twos=8)

    def sketch(self, query: Query, field: FiniteField, cofactor: int) -> Description:
        return sketch_with_isogeny(self.equation(field), cofactor, self.name)

    def equation(self, field: FiniteField) -> TwistedEdwards:
        # The two roots are conjugates, and give isomorphic curves.
        return TwistedEdwards(field, -1, field.quadratic_roots(6, 1)[-1])


class EdwardsMinus7(EdwardsGls4):
    """-x^2 + y^2 = 1 + kx^2y^2 with k^2 + k + 16 = 0, which has j = -3375, twisted by mu.

    Here p = x^2 + 7y^2 and t = 2x, with x odd just if p is 1 mod 4. So the order is always 4 times
    an odd number, and a is -mu.
    """

    discriminant = -7

    def check(self, query: Query) -> None:
        residues = []
        if query.min_c == query.max_c and len(query.bits) == 1:
            residues.append((1 << query.bits[0]) - query.min_c)
        if query.congruence and query.congruence[1] % 7 == 0:
            residues.append(query.congruence[0])
        if any(jacobi(residue, 7) != 1 for residue in residues):
            raise InvalidValueError("the discriminant -7 needs a prime that is 1, 2 or 4 mod 7")

    def cofactors(self, query: Query) -> Cofactors:
        return Cofactors(4, 4, most_twos=4)

    def equation(self, field: FiniteField) -> TwistedEdwards:
        mu = field.non_square
        return TwistedEdwards(field, -mu, field.quadratic_roots(1, 16)[0] * mu)
