import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import curvesearch
import ecfast
from ecfast.exact.session import sage


def verdicts(result):
    return {
        name: each["verdict"]
        for name, each in result["criteria"].items()
        if each["verdict"] != "pass"
    }


def test_glv174():
    result = curvesearch.audit("glv174")
    assert verdicts(result) == {"rho": "warn", "twist": "warn"}
    assert round(result["criteria"]["rho"]["bits"], 1) == 86.0
    assert result["criteria"]["twist"]["largest_prime_bits"] == 81
    assert json.loads(json.dumps(result)) == result
    for options, verdict in [({}, "pass"), ({"strict": True}, "fail")]:
        assert (
            curvesearch.audit("glv174", security=87, **options)["criteria"]["rho"]["verdict"]
            == verdict
        )


def test_secp256k1():
    result = curvesearch.audit(ecfast.curve("secp256k1"), time_limit=120)
    assert not verdicts(result)
    assert round(result["criteria"]["rho"]["bits"], 1) == 127.0
    assert result["criteria"]["discriminant"]["value"] == -3


@pytest.mark.parametrize(
    ("name", "bits"), [("Curve25519", 125.8), ("ted256glv", 125.8), ("P-256", 127.8)]
)
def test_rho_counts_automorphisms(name, bits):
    assert round(curvesearch.audit(name, time_limit=0)["criteria"]["rho"]["bits"], 1) == bits


@pytest.mark.parametrize("seconds", [0, 0.02])
def test_a_time_out_is_unverified(seconds):
    twist = curvesearch.audit("eac536", time_limit=seconds)["criteria"]["twist"]
    assert (twist["verdict"], twist["bits"]) == ("unverified", None)


def test_weak_curves_fail():
    assert verdicts(curvesearch.audit(ecfast.curve(p=61, a=0, b=7)))["anomalous"] == "fail"
    composite = curvesearch.audit(ecfast.curve(p=23, a=1, b=1, generator=(9, 7)))
    assert {"order", "rho"} <= set(composite.with_verdict("fail"))
    supersingular = curvesearch.audit(ecfast.curve(p=2**61 + 15, a=1, b=0))["criteria"]
    assert (
        supersingular["embedding_degree"]["verdict"],
        supersingular["embedding_degree"]["value"],
    ) == ("fail", 2)
    assert verdicts(curvesearch.audit("jac256189", time_limit=0))["cofactor"] == "warn"


@pytest.mark.parametrize("b", range(1, 8))
def test_the_discriminant_is_fundamental(b):
    curve = ecfast.curve(p=10007, a=5, b=b)
    trace = curve.to_sage().trace_of_frobenius()
    expected = sage().pari.coredisc(trace**2 - 4 * 10007)
    assert curvesearch.audit(curve)["criteria"]["discriminant"]["value"] == expected


def test_sage_is_refused_outside_the_main_thread():
    with ThreadPoolExecutor(1) as pool, pytest.raises(ecfast.UnavailableError, match="main thread"):
        pool.submit(curvesearch.audit, "glv174").result()


def test_a_profile_changes_what_is_required():
    assert {"discriminant", "ladder", "completeness", "elligator"} == set(
        curvesearch.audit("secp256k1", "safecurves", time_limit=30).with_verdict("fail")
    )
    assert not curvesearch.audit("Curve25519", "safecurves", time_limit=1).with_verdict("fail")
    assert not curvesearch.audit("brainpoolP256r1", "brainpool", time_limit=1).with_verdict("fail")
    assert "cofactor" in curvesearch.audit("Ed25519", "brainpool", time_limit=0).with_verdict(
        "fail"
    )


@pytest.mark.parametrize(
    ("name", "warnings"),
    [
        ("oef160", {"index_calculus", "weil_descent"}),
        ("sect163k1", {"subfield"}),
        ("bin167", set()),
        ("jac1271gls", set()),
    ],
)
def test_warnings_about_extension_fields(name, warnings):
    found = set(curvesearch.audit(name, time_limit=0).with_verdict("warn"))
    assert found - {"rho", "twist"} == warnings


def test_chains_give_the_smaller_of_two_securities():
    def chains(name):
        found = curvesearch.audit(name, security=128, chains=True, time_limit=0).criteria["chains"]
        return found["verdict"], found["steps"], found["bits"]

    assert [chains("eac358"), chains("jac256glv")] == [("pass", 256, 128), ("fail", 182, 91)]


def test_a_claimed_order_is_checked():
    with pytest.raises(ecfast.InvalidValueError, match="order"):
        curvesearch.audit(ecfast.curve(p=127, a=0, b=1, order=126, cofactor=1))
    assert curvesearch.audit(ecfast.curve(p=127, a=0, b=1)).criteria["group_order"]["value"] == 108


@pytest.mark.parametrize("p", [101, 103])
def test_ladder_support_against_every_montgomery_curve(p):
    field = sage().GF(p)
    models = (
        sage().EllipticCurve(field, [0, a * b, 0, b * b, 0])
        for a in range(p)
        for b in (1, field.multiplicative_generator())
        if (a * a - 4) % p
    )
    classes = {(each.j_invariant(), each.cardinality()) for each in models}
    for b in range(1, 30):
        if (4 * 27 + 27 * b * b) % p:
            curve = ecfast.curve(p=p, a=3, b=b)
            expected = (curve.to_sage().j_invariant(), curve.order * curve.cofactor) in classes
            assert curvesearch.audit(curve).criteria["ladder"]["supported"] == expected
