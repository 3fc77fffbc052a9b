import pytest

import curvesearch
import ecfast
from curvesearch.finding.families.cm import j0_traces, orders_of
from curvesearch.finding.walks.sieve import progression_primes
from ecfast.exact.session import sage


def summary(curve):
    p, b = curve.field.p, curve.parameters["b"]
    return 2**curve.field.bits - p, b if 2 * b < p else b - p


def test_the_first_two_hits_at_256_bits():
    first, second = curvesearch.find("j0", bits=256, count=2)
    assert first == ecfast.curve("jac256glv")
    assert [summary(first), summary(second)] == [(1539, 5), (11733, 2)]


@pytest.mark.parametrize("bits", ["160..176", (160, 176), range(160, 177)])
def test_the_papers_only_hit(bits):
    (curve,) = curvesearch.find("j0", bits=bits, max_c=15)
    assert (curve.field.bits, *summary(curve)) == (174, 3, 7)
    assert curve.to_sage().is_isomorphic(ecfast.curve("glv174").to_sage())


@pytest.mark.parametrize("bits", [269, 358, 536])
def test_the_chain_curves_are_first_hits(bits):
    assert next(curvesearch.find("j0", bits=bits)) == ecfast.curve(f"eac{bits}")


def test_the_order_of_a_search_against_brute_force():
    expected = []
    for bits in (9, 10, 11):
        for p in reversed(sage().prime_range(2 ** (bits - 1), 2**bits)):
            seen = []
            for b in [sign * size for size in range(1, 60) for sign in (1, -1)] * int(p % 3 == 1):
                curve = sage().EllipticCurve(sage().GF(p), [0, b])
                if len(seen) < 6 and not any(map(curve.is_isomorphic, seen)):
                    seen.append(curve)
                    n = curve.cardinality()
                    if n.is_prime() and n != p and sage().GF(n)(p).multiplicative_order() > 20:
                        expected.append((2**bits - p, b))
    assert list(map(summary, curvesearch.find("j0", bits=(9, 11)))) == expected


@pytest.mark.parametrize("bits", [3, 8, 14, 70])
def test_the_sieve_loses_no_prime(bits):
    bounds = range(1, min(20001, 2 ** (bits - 1)))
    expected = [
        2**bits - c for c in bounds if sage().ZZ(2**bits - c).is_prime() and (2**bits - c) % 3 == 1
    ]
    assert [p for _, p in progression_primes(bits, 2**bits, -1, bounds, [(1, 3)])] == expected


@pytest.mark.parametrize("p", [1009, 2**174 - 3])
def test_one_cornacchia_step_gives_all_six_orders(p):
    orders = {int(sage().pari.ellinit([0, b], p).ellcard()) for b in range(1, 60)}
    assert sorted(orders_of(p, j0_traces(p))) == sorted(orders)


def test_security_levels():
    assert next(curvesearch.find("j0", security=40)).field.bits == 80
    assert next(curvesearch.find("j0", security=40, strict=True)).field.bits == 82
    assert next(curvesearch.find("j0", security=40, bits="60..90")).field.bits == 76


@pytest.mark.parametrize(
    ("family", "options", "cause"),
    [
        ("hyper", {"bits": 64}, "family"),
        ("j0", {}, "give the bits"),
        ("j0", {"bits": 4096}, "limit of 2048"),
        ("j0", {"bits": "80..70"}, "smaller to larger"),
        ("j0", {"bits": "many"}, "not a number"),
        ("j0", {"bits": 64, "max_c": 0}, "at least 1"),
        ("j0", {"bits": 64, "strict": True}, "security level"),
        ("j0", {"bits": 64, "colour": 1}, "option"),
        ("j0", {"field": 23}, "1 mod 3"),
        ("j0", {"field": 25}, "composite"),
        ("j0", {"field": 31, "bits": 5}, "do not apply"),
        ("j0", {"bits": 64, "congruence": "2mod3"}, "1 mod 3"),
        ("j0", {"bits": 64, "max_coefficient": 9}, "does not apply"),
        ("j0", {"bits": 64, "form": "edwards"}, "form"),
        ("j0", {"bits": 64, "limb_bits": 29}, "29-bit limbs"),
        ("j0", {"bits": 64, "jobs": 2, "scheduler": "unused"}, "does not apply"),
        ("gls", {"bits": 127, "twist_secure": True}, "no gls curve is twist-secure"),
        ("gls4", {"bits": 128, "twist_secure": True}, "no gls4 curve is twist-secure"),
        ("edwards", {"bits": 255, "cofactor": 1}, "never prime"),
        ("j1728", {"bits": 255, "max_cofactor": 1}, "never prime"),
        ("cm", {"bits": 64}, "needs a discriminant"),
        ("cm", {"bits": 64, "discriminant": -12}, "not fundamental"),
        ("eac", {"bits": 64}, "needs a security level"),
        ("oef", {"bits": 1024, "word_bits": 8}, "degree 32"),
        ("binary", {"field": 100}, "power of 2"),
        ("binary", {"modulus": "x^8+1"}, "reducible"),
        ("gls4", {"bits": 64, "discriminant": -8}, "except in its Edwards form"),
        ("gls4", {"bits": 64, "form": "edwards", "discriminant": -11}, "discriminant"),
        ("gls4", {"bits": 64, "form": "edwards", "discriminant": -4}, "two halves"),
        ("gls4", {"field": "2^127-1", "form": "edwards"}, "3 mod 8"),
        ("gls4", {"field": 13, "form": "edwards", "discriminant": -7}, "1, 2 or 4 mod 7"),
        ("gls4", {"bits": 64, "form": "edwards", "cofactor": 4}, "multiple of 8"),
        ("gls4", {"bits": 64, "form": "edwards", "cofactor": 16}, "no order here"),
        ("gls-binary", {"bits": 254}, "degree of the base"),
        ("gls-binary", {"bits": 1031}, "limit"),
        ("gls-binary", {"bits": 127, "max_c": 9}, "does not apply"),
        ("gls-binary", {"bits": 127, "twist_secure": True}, "no gls-binary curve is twist-secure"),
        ("gls-binary", {"bits": 5, "min_coefficient": 16}, "from 1 to 15"),
        ("koblitz", {"bits": "24..28"}, "prime degree"),
        ("koblitz", {"bits": 283, "max_coefficient": 1}, "does not apply"),
        ("koblitz", {"bits": 283, "cofactor": 1}, "never prime"),
    ],
)
def test_a_bad_search_is_refused_at_once(family, options, cause):
    with pytest.raises(ecfast.InvalidValueError, match=cause):
        curvesearch.find(family, **options)
