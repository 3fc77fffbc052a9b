"""The variants that the slides' savings are measured on are what their rows say."""

import random
from itertools import product

import pytest

import ecfast
from ecfast.errors import VerificationError
from ecfast.exact.session import sage
from ecfast.native import blocks
from ecfast.native.loader import runs_here
from ecfast.papers import complete_reduction, gls_savings
from ecfast.papers.listings import gls as listings
from ecfast.program.merging import schedule
from ecfast.program.ordering import overlapped

P = 2**256 - 189
on_x86 = pytest.mark.skipif(not runs_here(complete_reduction.TARGET), reason="needs x86-64")


def stored(table, name, *numbers):
    """Give the words that an operation leaves in memory, before any `store` reduces them."""
    (words,) = table.call(name, *(blocks.load(table, each) for each in numbers))
    return int.from_bytes(words, "little")


@on_x86
def test_complete_reduction_leaves_least_residues_and_incomplete_does_not():
    field = sage().GF(P)
    operations = {
        "field_add": lambda a, b: a + b,
        "field_sub": lambda a, b: a - b,
        "field_mul": lambda a, b: a * b,
        "field_sub_double": lambda a, b: a - 2 * b,
        "field_neg": lambda a: -a,
        "field_half": lambda a: a / 2,
        "field_sqr": lambda a: a * a,
        "field_triple_half": lambda a: 3 * a / 2,
    }
    source = random.Random(0)
    numbers = [0, 1, 2, 188, 189, 2**255, P // 2, P - 189, P - 2, P - 1, P, 2**256 - 1]
    numbers += [source.randrange(P) for _ in range(4)]
    complete = gls_savings.complete_kernel().table
    incomplete = ecfast.curve("jac256189").kernel(backend="x86_64").table
    unreduced = set()
    for name, function in operations.items():
        for operands in product(numbers, repeat=function.__code__.co_argcount):
            expected = int(function(*map(field, operands)))
            assert stored(complete, name, *operands) == expected, (name, operands)
            if stored(incomplete, name, *operands) == expected + P:
                unreduced.add(name)
    assert {"field_add", "field_mul"} <= unreduced


def test_scheduling_only_reorders_and_merging_only_joins():
    steps = {}
    for each in gls_savings.doublings():
        planned = schedule(each.program, 12, merge=each.operation.hot)
        planned = overlapped(planned) if each.operation.reordered else planned
        steps[each.operation.name] = planned.steps

    def waits(name):
        """Count the steps that read the result of the one just before."""
        return sum(
            a.result in b.operands for a, b in zip(steps[name], steps[name][1:], strict=False)
        )

    assert len(steps["plain"]) == len(steps["slides_order"]) == 16
    assert waits("plain") == 10  # as the slide marks them
    assert set(steps["scheduled"]) == set(steps["plain"])
    assert max(waits("scheduled"), waits("slides_order")) < waits("plain")
    assert set(steps["scheduled_merged"]) == set(steps["merged"])
    assert len(steps["merged"]) < 16
    assert waits("scheduled_merged") < waits("merged")


def test_a_wrong_doubling_is_not_timed(monkeypatch):
    monkeypatch.setattr(listings, "UNSCHEDULED_MENDED", listings.UNSCHEDULED)
    with pytest.raises(VerificationError, match=r"plain on \w+ disagrees with Sage"):
        next(gls_savings.timings())
