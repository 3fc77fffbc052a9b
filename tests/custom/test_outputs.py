"""Formulas with several outputs, and outputs stated as sums."""

import pytest
from custom.exhaustion import failures, world
from custom.published import dblu, jacobian_add, stated, zaddc, zaddu
from custom.textbook import tangent

import ecfast
from ecfast.custom.binding import bind


def zdau(X1, Y1, X2, Y2, Z):
    x, y, z, px, py, _ = zaddu(X1, Y1, X2, Y2, Z)
    return zaddu(px, py, x, y, z)[:3]


def at_two_scales(X1, Y1, X2, Y2, Z):
    return *zaddu(X1, Y1, X2, Y2, Z)[:3], X1, Y1, Z


def with_negated_z(X1, Y1, X2, Y2, Z):
    *rest, y, z = zaddu(X1, Y1, X2, Y2, Z)
    return *rest, -y, -z


@pytest.mark.parametrize(
    ("function", "operation", "statement"),
    [
        (zaddu, None, "zaddu in shortw/jacobian, assuming Z1 = Z2"),
        (zaddc, None, "zaddc in shortw/jacobian, assuming Z1 = Z2"),
        (dblu, None, "dblu in shortw/jacobian, assuming Z1 = 1"),
        (dblu, "co-Z 2P, P", "dblu in shortw/jacobian, assuming Z1 = 1"),
        (zaddc, "P+Q, P-Q", "P + Q, P - Q in shortw/jacobian, assuming Z2 = Z1"),
        (zaddc, "co-z q + p,-Q+P", "co-Z P + Q, P - Q in shortw/jacobian, assuming Z2 = Z1"),
        (at_two_scales, "P+Q, P", "P + Q, P in shortw/jacobian, assuming Z2 = Z1"),
        (zdau, "2*P + Q", "2P + Q in shortw/jacobian, assuming Z2 = Z1"),
        (jacobian_add, "P + Q", "addition in shortw/jacobian"),
        (tangent, "P + P", "doubling in shortw/jacobian"),
    ],
)
def test_outputs_are_stated_or_inferred(function, operation, statement):
    proof = ecfast.formula("shortw/jacobian", operation)(function).prove()
    assert (proof.proved, proof.statement) == (True, statement)


@pytest.mark.parametrize(
    ("function", "operation", "wrong"),
    [
        (zaddu, "zaddc", ["X4", "Y4"]),
        (zaddc, "P+Q, Q-P", ["Y4"]),
        (at_two_scales, "zaddu", ["X4", "Y4", "Z4"]),
        (with_negated_z, "co-Z P+Q, P", ["Y4", "Z4"]),
    ],
)
def test_each_output_and_a_shared_z_are_checked(function, operation, wrong):
    formula = ecfast.formula("shortw/jacobian", operation, assume="Z1 = Z2")(function)
    assert formula.prove().counter_example.wrong == wrong


@pytest.mark.parametrize(
    ("function", "operation", "shares"),
    [(zaddc, "P+Q, P-Q", True), (with_negated_z, "P+Q, P", False), (zdau, "2P+Q", False)],
)
def test_they_are_bound_and_never_wrong(function, operation, shares):
    formula = ecfast.formula("shortw/jacobian", operation, assume="Z1 = Z2")(function)
    tiny = world("j0, not cyclic")
    bound = bind(formula, tiny.curve)
    assert (bound.inputs_share_z, bound.outputs_share_z) == (True, shares)
    assert 0 < len(failures(tiny, formula)) < len(tiny.points) ** 2 / 4


def test_a_file_numbers_its_outputs_from_3(tmp_path):
    (path := tmp_path / "mine").write_text(
        "C = (X1 - X2)^2\nX4 = X1 C\nW = X2 C\nY4 = Y1 (X4 - W)\nX3 = (Y1 - Y2)^2 - X4 - W\n"
        "Y3 = (Y1 - Y2)(X4 - X3) - Y4\nZ3 = Z1 (X1 - X2)\nZ4 = Z3"
    )
    formula = ecfast.read_formula(path, "jacobian", "zaddu")
    assert formula.prove()
    assert formula.counts.M == stated(zaddu).counts.M == 5


@pytest.mark.parametrize(
    ("operation", "cause"),
    [
        ("halving", "must be one of doubling"),
        ("P+R", "must be one of"),
        ("P+Q,", "must be one of"),
        ("2 3P", "must be one of"),
        ("PQ", "must be one of"),
        ("P-P, Q", "always the identity"),
        ("99P+Q", "past the limit"),
        ("P," * 6 + "Q", "past the limit"),
        ("co-Z P+Q", "has one output"),
        ("P+Q", "must return X3, Y3, Z3"),
    ],
)
def test_a_bad_operation_is_refused(operation, cause):
    with pytest.raises(ecfast.InvalidValueError, match=cause):
        ecfast.formula("jacobian", operation)(zaddu)
