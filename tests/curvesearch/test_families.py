"""Every family: the known curves are found again, and small hits are checked by Sage."""

import json

import oracle
import pytest
from commands import curvesearch as run

import curvesearch
import ecfast
from ecfast.exact.session import sage

MERSENNE = {"field": "2^127-1"}


@pytest.mark.parametrize(
    ("name", "family", "options"),
    [
        ("ted256glv", "j1728", {"bits": 256, "form": "edwards"}),
        ("eac358", "eac", {"security": 128}),
        ("jac1271gls", "gls", MERSENNE),
        ("bin167", "binary", {"modulus": "x^167+x^6+1"}),
        ("oef160", "oef", {"field": "65371^10"}),
        (
            "Curve25519",
            "montgomery",
            {"field": "2^255-19", "min_coefficient": 486650, "twist_secure": True},
        ),
    ],
)
def test_a_known_curve_is_the_first_hit(name, family, options):
    found, known = next(curvesearch.find(family, **options)), ecfast.curve(name)
    for attribute in ("field", "form", "parameters", "order", "cofactor"):
        assert getattr(found, attribute) == getattr(known, attribute)


def test_the_edwards_gls_curve_is_the_third_hit():
    curves = list(curvesearch.find("gls", form="edwards", count=3, **MERSENNE))
    assert [curve.name.rpartition("-d")[2] for curve in curves] == ["41", "-42", "109"]
    assert curves[2].parameters == ecfast.curve("ted1271gls").parameters


def test_the_four_dimensional_hits():
    curves = list(curvesearch.find("gls4", bits=128, congruence="7mod12", max_c=40557))
    assert [2**128 - curve.field.p for curve in curves] == [1305, 20169, 30969, 30969, 40557]
    known = ecfast.curve("jac128gls4")
    assert (curves[-1].field, curves[-1].order) == (known.field, known.order)


SMALL = [
    ("j0", {"bits": 24, "twist_secure": True}),
    ("j0", {"bits": 24, "cofactor": 3}),
    ("j1728", {"bits": 24}),
    ("j1728", {"bits": 24, "form": "edwards"}),
    ("cm", {"bits": 24, "discriminant": -7}),
    ("cm", {"bits": 24, "discriminant": -35}),
    ("eac", {"security": 12, "discriminant": -4}),
    ("gls", {"bits": 16}),
    ("gls", {"bits": 16, "form": "edwards"}),
    ("gls4", {"bits": 16}),
    ("weierstrass", {"bits": 24, "twist_secure": True}),
    ("weierstrass", {"bits": 24, "max_coefficient": 3, "congruence": "3mod4"}),
    ("edwards", {"bits": 24}),
    ("montgomery", {"bits": 24}),
    ("oef", {"bits": 24, "word_bits": 8}),
    ("binary", {"bits": 23}),
    ("binary", {"bits": 19, "word_bits": 8, "cofactor": 4}),
]


@pytest.mark.parametrize(("family", "options"), SMALL, ids=lambda each: str(each))
def test_small_hits(family, options):
    curves = list(curvesearch.find(family, count=3, **options))
    assert len(curves) == 3
    models = [oracle.sage_point(curve.generator).curve() for curve in curves]
    for number, (curve, model) in enumerate(zip(curves, models, strict=True)):
        assert sage().ZZ(curve.order).is_prime()
        assert model.cardinality() == curve.order * curve.cofactor
        assert curve.cofactor == options.get("cofactor", curve.cofactor) <= 8
        assert not any(map(model.is_isomorphic, models[:number]))
        if options.get("twist_secure"):
            twist = model.quadratic_twist().cardinality()
            assert twist // max(twist.prime_divisors()) <= 4
        if "discriminant" in options:
            discriminant = model.trace_of_frobenius() ** 2 - 4 * curve.field.p
            assert sage().pari.coredisc(discriminant) == options["discriminant"]
        assert bool(curve.endomorphism) >= family.startswith(("j", "gls", "eac"))
        replay = curve.to_dict()["ecfast"]["replay"].removeprefix("curvesearch ")
        assert (
            ecfast.curve(json.loads(run(f"{replay} --format json").stdout)["curves"][-1]) == curve
        )
    assert curves[0].kernel().verify(samples=4)


def test_a_counting_family_against_brute_force():
    p, expected = 2**13 - 1, []
    for b in (sign * size for size in range(1, 201) for sign in (1, -1)):
        if abs(b) != 2 and (n := sage().EllipticCurve(sage().GF(p), [-3, b]).cardinality()) != p:
            expected += [b % p] * (n.is_prime() and sage().Mod(p, n).multiplicative_order() > 20)
    search = curvesearch.find("weierstrass", field=p, max_coefficient=200)
    assert [curve.parameters["b"] for curve in search] == expected
    assert search.rejected["singular"] == 2
    assert search.found + search.rejected.total() == 2 * search.tried == 400


def test_filters_on_the_prime():
    options = {"bits": "50..70", "limb_bits": 29, "congruence": "7mod8", "min_c": 5000, "count": 4}
    for curve in (curves := list(curvesearch.find("j0", **options))):
        assert (curve.field.bits, curve.field.p % 8) == (58, 7)
        assert 2**58 - curve.field.p >= 5000
    assert len(curves) == 4


def test_the_fields_of_the_papers_come_from_their_word_sizes():
    options = {"max_coefficient": 0, "max_c": 200}
    search = curvesearch.find("oef", bits=160, word_bits=16, **options)
    family = curvesearch.finding.families.FAMILIES["oef"]
    assert 2**16 - 65371 in family.places(search._query, 160, 0)
    moduli = curvesearch.finding.families.binary.ranked_moduli
    assert next(moduli(167, 32)) == ecfast.curve("bin167").field.modulus
