import pytest

import ecfast
from ecfast.formulas.operations import programs
from ecfast.formulas.sets.choice import point_formulas


@pytest.mark.parametrize(
    ("name", "options", "operation", "cost"),
    [
        ("glv174", {}, "double", (3, 4, 0)),
        ("jac128gls4", {}, "double_then_add", (11, 7, 0)),
        ("glv174", {}, "add", (8, 3, 0)),
        ("glv174", {"formulas": "squarings"}, "double", (2, 5, 0)),
        ("glv174", {"formulas": "squarings"}, "add", (7, 4, 0)),
        ("jac256189", {}, "double", (4, 4, 0)),
        ("jac256189", {}, "double_add", (13, 5, 0)),
        ("jac256189", {"precomputation": "chudnovsky"}, "double_add", (16, 5, 0)),
        ("jac256189", {"formulas": "squarings"}, "double", (3, 5, 0)),
        ("jac256189", {"formulas": "general"}, "double", (3, 6, 1)),
        ("brainpoolP256r1", {}, "double_4", (4 + 3 * 4, 6 + 3 * 4, 0)),
        ("ted256189", {}, "double", (4, 3, 0)),
        ("ted256189", {}, "double_add", (12, 3, 0)),
        ("ted256189", {"precomputation": "affine"}, "double_add", (11, 3, 0)),
        ("ted256189", {"formulas": "squarings"}, "double", (3, 4, 0)),
        ("Curve25519", {}, "ladder_step", (5, 4, 1)),
        ("eac358", {}, "eac_step", (5, 2, 0)),
        ("eac358", {}, "eac_zaddb_big", (5, 2, 0)),
        ("eac358", {}, "eac_zaddb_small", (5, 2, 0)),
        ("eac358", {}, "eac_step_x", (4, 2, 0)),
    ],
)
def test_formulas_cost_what_the_papers_say(name, options, operation, cost):
    counts = programs(point_formulas(ecfast.curve(name).description, **options))[operation].counts
    assert (*cost, 0) == (counts.M, counts.S, counts.C, counts.I)


@pytest.mark.parametrize("name", ["secp256k1", "P-256", "ted256189"])
def test_a_table_takes_at_most_one_inversion(name):
    curve = ecfast.curve(name)
    assert ecfast.cost.expected(curve, "wnaf", precomputation="affine").I == 1 + 1
    without = {"secp256k1": "shared-z", "P-256": "chudnovsky", "ted256189": "projective"}[name]
    assert ecfast.cost.expected(curve, "wnaf", precomputation=without).I == 1
