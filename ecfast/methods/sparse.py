"""The main loop that the variable-time methods share. It skips the digits that are zero."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import floor
from typing import Any

from ecfast.ladders.group import TracingGroup
from ecfast.ladders.integers import Integer
from ecfast.ladders.recodings import Term, Terms
from ecfast.ladders.tables import PointTable
from ecfast.ladders.values import Value
from ecfast.methods.base import MeanLoop, WorstLoop


def add_parts_vartime(
    group: TracingGroup,
    parts: Sequence[Integer],
    points: Sequence[Value],
    entries: int,
    add_terms: Callable[[TracingGroup, PointTable, Terms], Value],
) -> Value:
    """Add up each part's NAF on shared doublings. A point has a part for each of its images."""

    def on_table(table: PointTable) -> Value:
        row = len(table) // len(parts)
        return add_terms(
            group, table, group.naf_vartime(parts, row, merges=group.has("double_add"))
        )

    return group.with_odd_multiples(points, entries, len(parts) // len(points), on_table)


def add_terms_vartime(group: TracingGroup, table: PointTable, terms: Terms) -> Value:
    """Add each term's entry after its doublings.

    A fast addition that fails leaves a degenerate point, and is done again by the complete one.
    """

    def add_term(total: Value, term: Term) -> Value:
        entry = table[term]
        total = group.double(total, term.doublings)
        # The addition then works in place, and nothing waits for this copy.
        saved = group.copy(total)
        attempt = _add_unsafe(group, total, term, entry)
        return group.branch(
            group.is_degenerate_vartime(attempt),
            lambda: group.add(group.double(saved, term.merges), entry),
            lambda: attempt,
            usual=0,
        )

    return _folded(group, table, terms, add_term)


def add_terms_hopefully_vartime(group: TracingGroup, table: PointTable, terms: Terms) -> Value:
    """Do the same with no test between the additions, and again if the sum is degenerate."""

    def add_term(total: Value, term: Term) -> Value:
        entry = table[term]
        return _add_unsafe(group, group.double(total, term.doublings), term, entry)

    if group.additions_never_fail:
        return _folded(group, table, terms, add_term)
    if not group.failures_persist:
        return add_terms_vartime(group, table, terms)
    attempt = _folded(group, table, terms, add_term)
    return group.branch(
        group.is_degenerate_vartime(attempt),
        lambda: add_terms_vartime(group, table, terms),
        lambda: attempt,
        usual=0,
    )


def _add_unsafe(group: TracingGroup, total: Value, term: Term, entry: Value) -> Value:
    return group.branch(
        term.merges,
        lambda: group.double_add_unsafe(total, entry),
        lambda: group.add_unsafe(total, entry),
    )


def _folded(
    group: TracingGroup, table: PointTable, terms: Terms, add_term: Callable[[Value, Term], Value]
) -> Value:
    def add_all() -> Value:
        total = group.fold(terms.rest, add_term, group.lift(table[terms.first]))
        return group.double(total, terms.last_doublings)

    return group.branch(terms.has_any, add_all, lambda: group.identity, usual=1)


def mean_of_columns(bits: Any, density: Fraction, *, is_signed: bool, negates: bool) -> MeanLoop:
    """Give the mean where this share of the columns is not zero.

    A random number has one leading zero on average, and its first digit takes no doubling. A
    signed form is half a digit longer.
    """
    doublings = (2 * bits - 3) / 2 if is_signed else bits - 2
    additions = (doublings + 1) * density.numerator / density.denominator
    return MeanLoop(doublings, additions, additions, additions / 2 if negates else 0)


def worst_of_columns(bits: int, density: Fraction, *, is_signed: bool, negates: bool) -> WorstLoop:
    """Bound the loop where at most this share of the columns, rounded up, is not zero."""
    doublings = bits if is_signed else bits - 1
    additions = floor(density * (doublings + 1) + Fraction(2, 3)) - 1
    return WorstLoop(doublings, additions, additions + 1 if negates else 0)


def mean_of_windows(bits: Any, spacing: Any, rows: int) -> MeanLoop:
    """Give the mean where each row has a digit in every `spacing` columns, on average."""
    doublings = bits - 1 - (spacing - 2) / (2 * rows)
    additions = rows * (4 * bits / spacing + 1) / 4 - 1
    # One addition of a column merges with its doubling, if any row has a digit there.
    merged = doublings * (1 - (1 - 1 / spacing) ** rows)
    return MeanLoop(doublings, additions, merged, additions / 2)


def worst_of_windows(bits: int, spacing: int, rows: int) -> WorstLoop:
    """Bound the loop where each row's digits are at least `spacing` columns apart."""
    terms = rows * (bits // spacing + 1)
    return WorstLoop(bits, terms - 1, terms)
