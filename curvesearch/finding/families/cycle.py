"""Pairs of curves with j = 0, each over the other's order."""

from collections.abc import Iterator
from itertools import count

from curvesearch.finding.families.base import Candidate, Group, Judge
from curvesearch.finding.families.cm import J0, j0_traces, orders_of
from curvesearch.finding.query import Query
from ecfast.cost.sketches import sketch
from ecfast.errors import InvalidValueError
from ecfast.exact.curves import count_points
from ecfast.model import limits
from ecfast.model.curve import Description
from ecfast.model.field import FiniteField, PrimeField
from ecfast.model.weierstrass import Weierstrass


class Cycle(J0):
    """y^2 = x^3 + b over p with q points, and then the same equation over q with p points.

    If 4p = t^2 + 3v^2 and q = p + 1 - t, then 4q = (2 - t)^2 + 3v^2. So every j = 0 curve of prime
    order has such a partner.
    """

    name = "cycle"
    members = 2

    def check(self, query: Query) -> None:
        if (query.cofactor or query.max_cofactor or 1) > 1:
            raise InvalidValueError(
                "the family cycle has no cofactor: each order is the other curve's prime"
            )
        super().check(query)

    def sketch(self, query: Query, field: FiniteField, cofactor: int) -> Description:
        return sketch(J0.name, query.form, field, cofactor)

    def candidates(self, judge: Judge, bits: int, c: int, size: int) -> Iterator[Candidate]:
        """Give the pairs on one prime by their b."""
        p = (1 << bits) - c
        pairs = []
        for q in orders_of(p, j0_traces(p)):
            if not judge.group(p, q):
                continue
            if q.bit_length() > limits.FIELD_BITS:
                judge.reject("a partner past the limit on fields")
            elif judge.sound_group(q, p):
                pairs.append((_shared_coefficient(p, q), q))
        for b, q in sorted(pairs):
            for prime, order in ((p, q), (q, p)):
                yield Candidate(Weierstrass(PrimeField(prime), 0, b), Group(order, 1), f"b{b}")

    def replay(self, query: Query, candidate: Candidate, size: int, number: int) -> str:
        """Start from the partner, so that this curve comes last."""
        partner = self.field_flags(query, PrimeField(candidate.group.order))
        wishes = query.flags("twist_secure", "two_adicity")
        return (
            f"--family {self.name} {partner} --order {candidate.equation.field.p} {wishes}".strip()
        )


def _shared_coefficient(p: int, q: int) -> int:
    """Give the least positive b that serves both curves. Its sextic characters decide that."""
    wanted = [(PrimeField(p), q), (PrimeField(q), p)]
    return next(
        b
        for b in count(1)
        if all(b % field.p and count_points(Weierstrass(field, 0, b)) == n for field, n in wanted)
    )
