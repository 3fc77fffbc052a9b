"""The main loop that the constant-time window methods share."""

from collections.abc import Sequence
from typing import Any

from ecfast.ladders.group import TracingGroup
from ecfast.ladders.integers import Integer
from ecfast.ladders.recodings import SignedDigit
from ecfast.ladders.tables import PointTable
from ecfast.ladders.values import Value
from ecfast.methods.base import LeastWork, MeanLoop
from ecfast.model.limits import ceil_div
from ecfast.model.split import unproven_windows


def complete_windows(group: TracingGroup, parts: Sequence[Integer], window: int) -> int:
    """Count the last windows in which a fast addition is not proved safe."""
    windows = ceil_div(parts[0].bits + 1, window)
    if group.additions_never_fail:
        return 0
    if not group.in_subgroup:
        return windows
    shortest = group.shortest_relation(len(parts))
    # Making an even part odd adds 1.
    return unproven_windows(parts[0].most + 1, window, windows, shortest)


def add_windows(
    group: TracingGroup,
    rows: Sequence[PointTable],
    digits: Sequence[Sequence[SignedDigit]],
    window: int,
    complete: int,
) -> Value:
    """From the top: double a window's worth, and then add one entry of each row."""
    total = group.identity
    for done, column in enumerate(zip(*digits, strict=True)):
        # The look-ups come first, so that they overlap with the doublings.
        entries = [row[digit] for row, digit in zip(rows, column, strict=True)]
        is_safe = len(digits[0]) - done > complete
        if done == 0:
            total = group.lift(entries.pop(0))
        elif is_safe and (window > 1 or group.additions_never_fail):
            total = _double_and_add(group, total, window, entries.pop(0))
        elif is_safe:
            total = group.double_then_add_unsafe(total, entries.pop(0))
        else:
            total = group.double(total, window)
        for entry in entries:
            total = group.add_unsafe(total, entry) if is_safe else group.add(total, entry)
    return total


def add_parts(
    group: TracingGroup, rows: Sequence[PointTable], parts: Sequence[Integer], complete: int
) -> Value:
    """Give the sum of each part times its row's point, with so many last windows complete."""
    window = len(rows[0]).bit_length()
    digits = [group.signed_digits(part, window) for part in parts]
    total = add_windows(group, rows, digits, window, complete)
    for part, row in zip(parts, rows, strict=True):
        total = corrected(group, total, part, row[1])
    return total


def _double_and_add(group: TracingGroup, total: Value, window: int, entry: Value) -> Value:
    if group.has("double_add"):
        return group.double_add_unsafe(group.double(total, window - 1), entry)
    return group.add_unsafe(group.double(total, window), entry)


def corrected(group: TracingGroup, total: Value, part: Integer, base: Value) -> Value:
    """Take the base off again if the part was even, since its digits are those of (part | 1)."""
    if part.is_odd:
        return total
    less = group.add(total, group.negate(base))
    chosen: Value = group.select(part & 1, total, less)
    return chosen


def least_work(order_bits: int, dimension: int, window: int, rows: int, entries: int) -> LeastWork:
    """Bound a ladder from below. All but two of a row's entries take an addition each.

    d parts below 2^b stand for fewer than 2^(d (b + 1)) scalars, so b > (order_bits - 1)/d - 1.
    """
    windows = ceil_div(max((order_bits - 1) // dimension, 1), window)
    return LeastWork((windows - 1) * window, rows * windows - 1, max(entries - 2, 0))


def regular_loop(bits: Any, w: Any, rows: int, *, merges: bool) -> MeanLoop:
    """Give the mean for parts of so many bits, whose top window is on average half full."""
    columns = (bits - (w - 1) / 2) / w
    additions = rows * (columns + 1) - 1
    return MeanLoop(columns * w, additions, columns if merges else 0, additions + 1)
