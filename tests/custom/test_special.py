"""The report on special inputs, and the verdict on completeness."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from custom import published, textbook
from custom.awkward import OTHERS, times
from custom.exhaustion import failures, world
from custom.published import stated

import ecfast
from ecfast.custom import completeness, special

FAILS, WRONG, ABSENT = "fails detectably", "gives a wrong point", "cannot be represented"
ODD = "in a group of odd order"
EDWARDS = f"where a is a square and d is not, or {ODD}"
IDENTITIES = ("P = identity", "Q = identity")


def named(name):
    return OTHERS.get(name) or stated(getattr(published, name))


@pytest.mark.parametrize(
    ("name", "exceptions"),
    [
        ("rcb_add", {"P - Q of order 2": FAILS}),
        ("rcb_madd_3", {"P - Q of order 2": FAILS, "Q = identity": ABSENT}),
        ("rcb_double_0", {}),
        ("jacobian_add", dict.fromkeys(("P + P", *IDENTITIES), FAILS)),
        ("brier_joye", dict.fromkeys(IDENTITIES, FAILS)),
        ("edwards_unified", {}),
        ("edwards_dedicated", {"P + P": FAILS, "P - Q of order 2": FAILS}),
        ("zaddu", {"P + P": FAILS, "P - P": FAILS, **dict.fromkeys(IDENTITIES, ABSENT)}),
        ("dblu", {"P = identity": ABSENT, "P of order 2": FAILS}),
        ("ladder_step", {"P + P": ABSENT, "P - Q of order 2": FAILS}),
        ("affine", {"P + P": WRONG, **dict.fromkeys(("P - P", *IDENTITIES), ABSENT)}),
        (
            "normalised",
            dict.fromkeys(("P + P", "P - P", IDENTITIES[0]), WRONG) | {IDENTITIES[1]: ABSENT},
        ),
        ("binary", {}),
        ("lambda", {"P of order 2": ABSENT}),
        ("times y", {"P of order 2": FAILS}),
    ],
)
def test_each_special_input_has_a_verdict(name, exceptions):
    verdicts = named(name).prove().special
    assert len(verdicts) in (2, 7)
    assert {case: each for case, each in verdicts.items() if each != "right"} == exceptions


@pytest.mark.parametrize(
    ("name", "condition"),
    [
        *((f"rcb_{kind}{a}", ODD) for kind in ("add", "madd") for a in ("", "_3", "_0")),
        *((f"rcb_double{a}", None) for a in ("", "_3", "_0")),
        ("tangent", None),
        ("binary", None),
        ("ladder_step", ODD),
        ("edwards_unified", EDWARDS),
        ("edwards_projective", EDWARDS),
        ("affine edwards", EDWARDS),
        ("plain edwards", f"where d is not a square, or {ODD}"),
        ("times y", ODD),
        ("times 7", f"{ODD}, unless 7 = 0 in the field"),
        ("times a + 3", f"{ODD}, unless a + 3 = 0 in the field"),
    ],
)
def test_a_complete_formula_states_its_condition(name, condition):
    complete = named(name).prove().complete
    assert (bool(complete), complete.condition) == (True, condition)


def test_the_failures_of_a_complete_addition_are_just_those_that_it_names():
    tiny = world("order 28")
    expected = [(p, q) for p in tiny.points for q in tiny.points if (p - q).order() == 2]
    assert failures(tiny, stated(published.rcb_add)) == expected


def unified_and_mended(X1, Y1, Z1, X2, Y2, Z2, a, b):
    """Right on every special input, but zero where y1 + y2 = 1."""
    factor = Y1 * Z2 + Y2 * Z1 - Z1 * Z2
    return [factor * each for each in published.rcb_add(X1, Y1, Z1, X2, Y2, Z2, a, 3 * b)]


def edwards_with_a_factor(X1, Y1, Z1, T1, X2, Y2, Z2, T2, a, d):
    outputs = published.edwards_unified(X1, Y1, Z1, T1, X2, Y2, Z2, T2, a, d)
    return [(X1 - 2 * Z1) * each for each in outputs]


@pytest.mark.parametrize(
    ("formula", "curve"),
    [
        (OTHERS["sum times y + z"], "order 28"),
        (OTHERS["times y + z"], "order 28"),
        (times(published.rcb_double, lambda x, y, z, a: y + z**2), "j0, not cyclic"),
        (ecfast.formula("shortw/projective")(unified_and_mended), "j0, order 7"),
        (ecfast.formula("twisted/extended")(edwards_with_a_factor), "edwards, complete"),
    ],
)
def test_passing_the_special_inputs_is_not_taken_for_completeness(formula, curve):
    proof = formula.prove()
    assert {each for case, each in proof.special.items() if "order 2" not in case} == {"right"}
    assert not proof.complete
    assert "Not proved complete" in repr(proof)
    assert failures(world(curve), formula)


def test_the_repr_has_the_report():
    assert repr(stated(published.jacobian_add).prove()) == (
        "Proved: addition in shortw/jacobian. Not complete: it fails on P + P. "
        "Right: P - P, P of order 2, Q of order 2, P - Q of order 2. "
        "Fails detectably: P + P, P = identity, Q = identity"
    )


def test_a_root_of_an_assumption_is_followed_through():
    def doubling(x, y, z, a, i):
        return [(1 + i) * each for each in textbook.edwards(x, y, z, a)]

    assert ecfast.formula("twisted/projective")(doubling).prove().complete.condition == EDWARDS

    def with_root(X1, Y1, Z1, a, b, u):
        return [u * each for each in published.rcb_double(X1, Y1, Z1, a, 3 * b)]

    complete = ecfast.formula("shortw/projective", assume="u^2 = 5")(with_root).prove().complete
    assert complete.condition == "unless 5 = 0 in the field"


def test_a_wrong_formula_has_no_report():
    proof = ecfast.formula("jacobian", "doubling")(lambda x, y, z: (x, y, z)).prove()
    assert (proof.special, bool(proof.complete)) == ({}, False)


def test_a_proof_pickles_with_its_report():
    proof = stated(published.rcb_add).prove()
    copy = pickle.loads(pickle.dumps(proof))
    assert (copy, copy.special, copy.complete) == (proof, proof.special, proof.complete)


def test_a_report_that_cannot_be_made_leaves_the_proof(monkeypatch):
    proof = ecfast.formula(textbook.tangent).prove()
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(repr, proof).result() == "Proved: doubling in shortw/jacobian"
    for module in (special, completeness):
        monkeypatch.setattr(module, "_SECONDS", 0)
    assert proof
    assert not proof.complete
    assert set(proof.special.values()) == {"was not decided"}
