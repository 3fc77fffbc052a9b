"""Whether a size of field can hold a curve of the level that a search asks for."""

from curvesearch.finding.families import family_of
from curvesearch.finding.query import Query


def can_reach_level(query: Query, bits: int) -> bool:
    """Tell whether the largest field of this size that the search may take can reach it."""
    is_low = query.primes == "plus" and query.max_c.bit_length() < bits // 2
    return is_within_reach(query, bits - 1 if is_low else bits)


def is_within_reach(query: Query, bits: int) -> bool:
    """Tell whether a field of about 2^bits elements can, or for a tower or GF(p^2) such a base."""
    kind = family_of(query)
    automorphisms = kind.automorphisms_at(bits)
    bits *= kind.stretch
    # By Hasse, a curve has at most q + 1 + 2 sqrt(q) points, and sqrt(q) < 2 * 2^(bits // 2).
    points = query.order or (1 << bits) + (4 << bits // 2)
    order = points // kind.allowed_cofactors(query)[0]
    if order < (query.min_order or 0):
        return False
    return query.level is None or query.level.is_reached(order, automorphisms)
