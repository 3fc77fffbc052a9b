"""Cuts a search into units of work, and does one. Both are the same in every process."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from curvesearch.auditing.criteria.attacks import rho
from curvesearch.auditing.criteria.context import Orders
from curvesearch.auditing.criteria.twists import twist
from curvesearch.finding.families import family_of
from curvesearch.finding.families.base import Candidate, Family, Judge
from curvesearch.finding.levels import can_reach_level, is_within_reach
from curvesearch.finding.query import Query
from ecfast.exact.numbers import prove_prime
from ecfast.formats.stdcurves import write_claims
from ecfast.model.curve import Claims, Labels, Seed
from ecfast.model.field import FiniteField, PrimeField
from ecfast.model.limits import ceil_div

Position = tuple[int, int, int]
Item = TypeVar("Item")

_NAME_DIGITS = 12


class Unit(NamedTuple):
    """A span of places in the walk over one size's primes, with c = 0.

    In a family that counts points, it is a span of coefficient sizes on the field at the place c.
    """

    bits: int
    c: int
    start: int
    stop: int


class Step(NamedTuple):
    """What a unit came to since its last step, up to `stop`. Hits are std-curves entries."""

    stop: int
    tried: int
    rejected: dict[str, int]
    hits: list[dict[str, Any]]


def units(query: Query, position: Position) -> Iterator[Unit]:
    """List the units from the position on. Each ends on a multiple of its width."""
    family = family_of(query)

    def cut(bits: int, c: int, span: range, width: int) -> Iterator[Unit]:
        start = max(span.start, position[2]) if (bits, c) == position[:2] else span.start
        while (bits, c) >= position[:2] and start < span.stop:
            stop = min(start - start % width + width, span.stop)
            yield Unit(bits, c, start, stop)
            start = stop

    for bits in family.sizes(query):
        if not can_reach_level(query, bits):
            continue
        if not family.counts_points:
            walk = family.walk(query, bits)
            yield from cut(bits, 0, walk.span, walk.width)
            continue
        stays = family.stays_on_one_field(query)
        first_c = position[1] if bits == position[0] and not stays else 0
        for place in family.places(query, bits, first_c):
            c = family.c_at(query, bits, place)
            own_bits = _own_bits(query, family, bits, c)
            if not is_within_reach(query, own_bits):
                continue
            whole = family.coefficients(query, bits, c)
            stop = whole.stop if query.max_coefficient is None else query.max_coefficient + 1
            span = range(max(whole.start, query.min_coefficient or 0), min(whole.stop, stop))
            # Counting takes about the cube of the bits: this keeps a unit near a second.
            yield from cut(bits, place, span, min(max(320**3 // own_bits**3, 1), 256))
            if stays:
                return


def _own_bits(query: Query, family: Family, bits: int, c: int) -> int:
    """Give a field's own size, which in a user's list may be below the search's."""
    return ceil_div(family.field(query, bits, c).bits, family.stretch) if query.listed else bits


def results_of(items: Sequence[Item], family: Family) -> list[Sequence[Item]]:
    """Cut a list of curves into results: single curves, or the pairs of a cycle."""
    return [items[at : at + family.members] for at in range(0, len(items), family.members)]


def scan(query: Query, unit: Unit) -> Iterator[Step]:
    """Do a unit, with a step at each hit, so that a search can stop there, and one at the end."""
    judge = Judge(query, family_of(query))
    rejected = judge.rejected
    tried = 0
    for place, narrowed, c, size in _trials(query, unit):
        family = family_of(narrowed)
        if narrowed is not judge.query:
            judge = Judge(narrowed, family, rejected)
        found = list(family.candidates(judge, unit.bits, c, size))
        tried += 1
        hits = [
            _entry(narrowed, each, size, number)
            for number, result in enumerate(results_of(found, family), 1)
            if all(_is_confirmed(judge, each) for each in result)
            for each in result
        ]
        if hits:
            yield Step(place + 1, tried, dict(rejected), hits)
            rejected.clear()
            tried = 0
    yield Step(unit.stop, tried, dict(rejected), [])


def _trials(query: Query, unit: Unit) -> Iterator[tuple[int, Query, int, int]]:
    """Give each place to try, with the search there, the c of 2^bits - c, and the coefficient."""
    family = family_of(query)
    span = range(unit.start, unit.stop)
    if family.counts_points:
        c = family.c_at(query, unit.bits, unit.c)
        yield from ((size, query, c, size) for size in span)
        return
    walk = family.walk(query, unit.bits)
    for place, p in walk.primes(span, family.congruences(query)):
        narrowed = walk.query_at(place)
        if family_of(narrowed).admits(narrowed, p):
            yield place, narrowed, (1 << unit.bits) - p, 0


def scan_whole(query: Query, unit: Unit) -> list[Step]:
    return list(scan(query, unit))


def _is_confirmed(judge: Judge, candidate: Candidate) -> bool:
    """Hold a candidate to the audit's criteria at the level asked for, and prove its primes."""
    query = judge.query
    order, cofactor = candidate.group
    model = candidate.equation.model
    # The twist's order is nearly prime by now, so trial division factors it.
    orders = Orders(model, order, cofactor, (order,), query.level, seconds=0)
    if order < (query.min_order or 0) or (query.level and rho(orders)["verdict"] != "pass"):
        judge.reject("below the security level")
    elif query.level and query.twist_secure and twist(orders)["verdict"] != "pass":
        judge.reject("weak twist")
    elif not (prove_prime(candidate.equation.field.p) and prove_prime(order)):
        judge.reject("failed a primality proof")
    else:
        return True
    return False


def _entry(query: Query, candidate: Candidate, size: int, number: int) -> dict[str, Any]:
    """Write a hit, with a command that ends on this curve whichever search found it."""
    equation, group, tag, seed = candidate
    field = equation.field
    cofactor = f" and cofactor {group.cofactor}" if group.cofactor > 1 else ""
    labels = Labels(
        name=f"{query.family}-{_short_name(query, field)}-{tag}",
        desc=f"{equation} over {field}, of proved prime order{cofactor}.",
        category="curvesearch",
        replay=f"curvesearch find {family_of(query).replay(query, candidate, size, number)}",
    )
    source = Seed(seed, is_x962=True) if seed else None
    return write_claims(Claims(equation, *group, labels=labels, seed=source))


def _short_name(query: Query, field: FiniteField) -> str:
    """Name a field, so that no two of one search have the same name."""
    if field.is_binary:
        return str(field.degree)
    prime = PrimeField(field.p)
    text = str(prime).replace(" ", "")
    if "^" in text:
        return text.removeprefix("2^")
    is_varied = query.primes or query.listed or query.two_adicity or query.order
    if len(text) <= _NAME_DIGITS or not (is_varied or family_of(query).members > 1):
        return f"p{text[:_NAME_DIGITS]}"
    if (c := prime.p - (1 << prime.bits - 1)).bit_length() <= min(64, prime.bits // 2):
        return f"{prime.bits - 1}+{c}"
    # Such primes share their first and their last digits.
    return f"p{prime.bits}-{hashlib.sha256(text.encode()).hexdigest()[:_NAME_DIGITS]}"
