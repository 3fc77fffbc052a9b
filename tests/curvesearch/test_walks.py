"""Shapes of prime, lists of them, and the primes that a two-adicity or an order gives."""

import json
from functools import cache
from itertools import combinations, count, islice, product

import oracle
import pytest
from commands import curvesearch as run

import curvesearch
import ecfast
from curvesearch.finding.families import family_of
from curvesearch.finding.options import checked_query
from ecfast.exact.session import sage


def primes_of(family, **options):
    """List the primes that a search would try at its first size."""
    query = checked_query(family, **options)
    kind, bits = family_of(query), query.bits[0]
    return ((1 << bits) - kind.c_at(query, bits, place) for place in kind.places(query, bits, 0))


def is_prime(n):
    return sage().ZZ(n).is_pseudoprime()


def is_sound(p, n):
    return is_prime(n) and n != p and sage().Mod(p, n).multiplicative_order() > 20


@cache
def orders_over(p, discriminant):
    """Count the points of every curve modulo p with this discriminant's own j, by Sage."""
    field = sage().GF(p)
    if sage().kronecker(discriminant, p) != 1:
        return []
    g = field.multiplicative_generator()
    if discriminant == -3:
        models = [[0, g**i] for i in range(6)]
    elif discriminant == -4:
        models = [[g**i, 0] for i in range(4)]
    else:
        roots = sage().pari.polclass(discriminant).polrootsmod(p)
        ratios = [field(j) / (1728 - field(j)) for j in roots]
        models = [[3 * k * c**2, 2 * k * c**3] for k in ratios for c in (1, g)]
    return [int(sage().pari.ellinit(model, p).ellcard()) for model in models]


def test_plus_goes_up_from_the_power_below():
    expected = [p for p in range(2**69, 2**69 + 3001) if is_prime(p)]
    assert list(primes_of("weierstrass", bits=70, primes="plus", max_c=3000)) == expected


def test_montgomery_friendly_primes_have_the_most_zero_words_first():
    # The top word has eight bits here, which leaves c below 128.
    shapes = [(128, c) for c in range(1, 128)] + list(product((64, 32), range(1, 2001)))
    expected = [p for k, c in shapes if is_prime(p := 2**136 - c * 2**k - 1)]
    found = list(primes_of("weierstrass", bits=136, primes="montgomery-friendly", max_c=2000))
    assert found == expected and (found[0] + 1) % 2**128 == 0


@pytest.mark.parametrize(
    ("name", "most"),
    [("P-192", 1), ("P-224", 1), ("P-256", 12), ("P-384", 12), ("P-521", 1), ("Curve448", 1)],
)
def test_solinas_reaches_the_standard_primes(name, most):
    field = ecfast.curve(name).field
    assert field.p in islice(primes_of("weierstrass", bits=field.bits, primes="solinas"), most)


def test_solinas_lists_each_sparse_prime_once():
    bits, expected = 20, {2**20 - 1}
    for terms in (1, 2, 3):
        for powers in combinations(range(bits - 2, 1, -1), terms):
            for signs in product((1, -1), repeat=terms):
                rest = zip(signs, [*powers[1:], 0], strict=True)
                expected.add(2**bits - 2 ** powers[0] + sum(sign << power for sign, power in rest))
    # Adjacent powers can give a prime that has no such form without them.
    spread = {p for p in expected if (p ^ 3 * p).bit_length() == bits + 2 and 4 * p > 5 << bits - 1}
    found = list(primes_of("weierstrass", bits=bits, primes="solinas"))
    assert len(found) == len(set(found))
    assert set(filter(is_prime, spread)) <= set(found) <= set(filter(is_prime, expected))


def test_a_list_keeps_the_users_order():
    given = [sage().ZZ(2**48 - 549), 11, "2^256 - 1539", 2**48 - 513, "2^48-549"]
    search = curvesearch.find("j0", primes=iter(given))
    assert [curve.field.p for curve in search] == [2**48 - 549, 2**256 - 1539, 2**48 - 513]
    assert search.summary.endswith("do not suit the search: 1")
    lines = run("find --family j0 --prime 2^48-549 --prime 2^48-513 --count 5").stdout.splitlines()
    assert [line.partition(":")[0] for line in lines] == ["j0-48-549-b-17", "j0-48-513-b-4"]
    assert "not both" in run("find --family j0 --prime 7 --primes plus", code=2).stderr


def test_a_level_passes_over_a_small_listed_prime():
    search = curvesearch.find("weierstrass", primes=[1009, "2^40-87"], security=20)
    assert next(search).field.bits == 40


@pytest.mark.parametrize(
    ("discriminant", "adicity", "options", "cofactors"),
    [
        (-3, 1, {"bits": 10}, [1]),
        (-3, 3, {"bits": 13, "max_cofactor": 12}, range(1, 13)),
        (-4, 3, {"bits": 13, "max_cofactor": 10}, range(2, 11, 2)),
        (-7, 4, {"bits": 14, "max_cofactor": 16}, range(4, 17, 4)),
        (-8, 2, {"bits": 13, "max_cofactor": 6}, range(2, 7, 2)),
        (-35, 1, {"bits": 12}, [1]),
    ],
)
def test_the_two_adic_walk_loses_no_curve(discriminant, adicity, options, cofactors):
    bits, expected = options["bits"], []
    for p in map(int, sage().prime_range(2 ** (bits - 1), 2**bits)):
        for points in orders_over(p, discriminant) if p % 2**adicity == 1 else ():
            h = next((h for h in cofactors if points % h == 0 and is_prime(points // h)), None)
            if h and (points // h) % 2**adicity == 1 and is_sound(p, points // h):
                expected.append((p, points))
    curves = curvesearch.find("cm", discriminant=discriminant, two_adicity=adicity, **options)
    assert sorted((c.field.p, c.order * c.cofactor) for c in curves) == sorted(expected) != []


@pytest.mark.parametrize("discriminant", [-3, -4, -7, -8, -11, -15])
def test_the_factor_that_a_twist_is_said_to_have(discriminant):
    query = checked_query("cm", discriminant=discriminant, bits=12)
    checked = 0
    for p in map(int, sage().prime_range(2**11, 2**11 + 900)):
        for points in orders_over(p, discriminant):
            cofactor = points // int(max(sage().ZZ(points).prime_divisors()))
            if points // cofactor > 3:
                assert (2 * p + 2 - points) % family_of(query).twist_factor(query, cofactor) == 0
                checked += 1
    assert checked


@pytest.mark.parametrize(
    ("family", "options"), [("cycle", {}), ("j1728", {}), ("cm", {"discriminant": -7})]
)
def test_a_two_adicity_of_32_at_255_bits(family, options):
    search = curvesearch.find(family, bits=255, two_adicity=32, count=1, **options)
    for curve in search:
        assert curve.field.bits == 255 and curve.field.p % 2**32 == curve.order % 2**32 == 1
        assert is_prime(curve.order) and not sage().ZZ(curve.order) * curve.generator.to_sage()
    assert search.found and search.tried < 1000


@pytest.mark.parametrize(
    ("name", "partner", "b"), [("Pallas", "Vesta", 5), ("Vesta", "Pallas", 5), ("secp256k1", "", 7)]
)
def test_the_published_cycles(name, partner, b):
    known = ecfast.curve(name)
    first, second = curvesearch.find("cycle", field=known.field.p, count=1)
    assert (first.field.p, first.order) == (second.order, second.field.p)
    assert (first.field, first.order) == (known.field, known.order)
    assert first.parameters == second.parameters == known.parameters == {"a": 0, "b": b}
    assert not partner or second.to_sage() == ecfast.curve(partner).to_sage()


def test_each_cycle_comes_once_and_whole():
    expected = {
        frozenset((p, q))
        for p in map(int, sage().prime_range(2**8, 2**9))
        for q in orders_over(p, -3)
        if is_sound(p, q) and is_sound(q, p)
    }
    curves = list(curvesearch.find("cycle", bits=9))
    pairs = list(zip(curves[::2], curves[1::2], strict=True))
    assert len(pairs) == len(expected)
    assert {frozenset((one.field.p, other.field.p)) for one, other in pairs} == expected
    for one, other in pairs:
        counted = (one.to_sage().cardinality(), other.to_sage().cardinality())
        assert counted == (other.field.p, one.field.p)
    assert list(curvesearch.find("cycle", bits=9, count=3)) == curves[:4]


@pytest.mark.parametrize("points", [211, 4 * 61, 6 * 43])
def test_an_order_gives_every_field_by_discriminant(points):
    n, expected = max(sage().ZZ(points).prime_divisors()), []
    for p in map(int, sage().prime_range(points // 2, 2 * points)):
        trace = p + 1 - points
        if 0 < trace**2 < 4 * p and is_sound(p, n):
            discriminant = int(sage().pari.coredisc(trace**2 - 4 * p))
            expected += [(-discriminant, p)] * orders_over(p, discriminant).count(points)
    curves = list(curvesearch.find("cm", order=points))
    assert [curve.field.p for curve in curves] == [p for _, p in sorted(expected)] != []
    assert {curve.to_sage().cardinality() for curve in curves} == {points}


def test_a_curve_with_2_255_minus_19_points():
    curve = next(curvesearch.find("cm", order="2^255-19"))
    assert (curve.order, curve.cofactor) == (2**255 - 19, 1)
    assert not sage().ZZ(2**255 - 19) * curve.generator.to_sage()
    assert next(curvesearch.find("cm", order=curve.order, field=curve.field)) == curve


def test_an_order_finds_the_field_of_secp256k1():
    known = ecfast.curve("secp256k1")
    (found,) = (c for c in curvesearch.find("j0", order=known.order) if c.field == known.field)
    assert found.to_sage().is_isomorphic(known.to_sage())


SEED = "00" * 19 + "ff"
SEARCHES = [
    ("j0", {"bits": 80, "primes": "plus"}),
    ("j0", {"bits": 66, "primes": "montgomery-friendly"}),
    ("j1728", {"bits": 72, "primes": "solinas", "two_adicity": 2}),
    ("gls4", {"bits": 24, "primes": "solinas"}),
    ("gls", {"bits": 20, "primes": "plus", "two_adicity": 2}),
    ("oef", {"primes": [11, 241, 211], "degree": 3, "max_coefficient": 99}),
    ("montgomery", {"bits": 24, "primes": "montgomery-friendly", "max_coefficient": 20}),
    ("weierstrass", {"primes": ["2^31-1", 65537], "max_coefficient": 30}),
    ("edwards", {"bits": 24, "edwards_a": 1}),
    ("edwards", {"bits": 24, "two_adicity": 3}),
    ("j0", {"bits": 40, "two_adicity": 8, "twist_secure": True}),
    ("cycle", {"bits": 48, "two_adicity": 12}),
    ("cm", {"order": 4 * (2**31 - 1)}),
    ("weierstrass", {"bits": 32, "seed": SEED}),
    ("binary", {"bits": 23, "seed": SEED, "basis": "normal"}),
]


@pytest.mark.parametrize(("family", "options"), SEARCHES, ids=str)
def test_hits_are_right_and_replay_and_resume(family, options, tmp_path):
    curves = list(curvesearch.find(family, count=4, **options))
    assert len({curve.name for curve in curves}) == 4
    modulus = 2 ** options.get("two_adicity", 0)
    for curve in curves:
        model = oracle.sage_point(curve.generator).curve()
        assert is_prime(curve.order) and model.cardinality() == curve.order * curve.cofactor
        assert (curve.field.p - 1) % modulus == (curve.order - 1) % modulus == 0
        replay = curve.to_dict()["ecfast"]["replay"].removeprefix("curvesearch ")
        again = ecfast.curve(json.loads(run(f"{replay} --format json").stdout)["curves"][-1])
        assert (again, again.description.seed) == (curve, curve.description.seed)
    k = curve.order // 3
    result = curve.kernel(backend="generic").mul(k, curve.generator)
    assert oracle.observed(result) == oracle.product(k, curve.generator)
    for most in (2, 4):
        resumed = curvesearch.find(family, count=most, checkpoint=tmp_path / "state", **options)
        assert list(resumed) == curves[:most]


def test_a_checkpoint_knows_its_list(tmp_path):
    assert list(curvesearch.find("j0", primes=[1009, 1021], checkpoint=tmp_path / "state"))
    with pytest.raises(ecfast.InvalidValueError, match="another search"):
        curvesearch.find("j0", primes=[1021, 1009], checkpoint=tmp_path / "state")


@pytest.mark.parametrize(
    ("family", "options", "cause"),
    [
        ("j0", {"bits": 64, "primes": "fermat"}, "one of minus, plus"),
        ("j0", {"bits": 64, "primes": "solinas", "max_c": 9}, "have no c"),
        ("j0", {"field": 31, "primes": "plus"}, "field is fixed"),
        ("j0", {"bits": 8, "primes": "plus", "min_c": 200}, "no number of that size"),
        ("j1728", {"bits": 128, "primes": "montgomery-friendly"}, "1 mod 4.*-1 mod 2.32"),
        ("cm", {"bits": 99, "discriminant": -8, "primes": "montgomery-friendly"}, "7 mod 8"),
        ("binary", {"bits": 23, "primes": "plus"}, "does not apply"),
        ("j0", {"primes": []}, "empty"),
        ("j0", {"primes": [7, "2^32+1"]}, "number 2 of the list.*not prime"),
        ("j0", {"primes": count(7)}, "limit of 10000"),
        ("j0", {"primes": [2**2203 - 1]}, "limit of 2048"),
        ("j0", {"primes": [3, 11]}, "no prime of the list.*1 mod 3"),
        ("j0", {"primes": [7], "bits": 3}, "primes are listed"),
        ("oef", {"primes": [251]}, "needs the degree"),
        ("j0", {"bits": 255, "two_adicity": 140}, "Hasse"),
        ("j0", {"bits": 64, "two_adicity": 64}, "no prime of 64 bits"),
        ("j0", {"bits": 255, "two_adicity": 32, "primes": "minus"}, "limit on the two-adicity"),
        ("j0", {"bits": 255, "two_adicity": 32, "max_c": 99}, "limit on the two-adicity"),
        ("j0", {"bits": 255, "two_adicity": 32, "cofactor": 5}, "no solution"),
        ("j0", {"bits": 64, "two_adicity": 8, "congruence": "3mod4"}, "no such prime"),
        ("j0", {"bits": 99, "two_adicity": 2, "primes": "montgomery-friendly"}, "no such prime"),
        ("j0", {"bits": 255, "two_adicity": 32, "congruence": "1mod65537"}, "only filtered"),
        (
            "cm",
            {"bits": 99, "two_adicity": 8, "discriminant": -11, "congruence": "2mod11"},
            "square",
        ),
        ("j0", {"field": "2^255-19", "two_adicity": 3}, "does not divide"),
        ("j1728", {"bits": 255, "two_adicity": 32, "form": "edwards"}, "no solution"),
        ("edwards", {"bits": 64, "two_adicity": 4, "cofactor": 4, "twist_secure": True}, "twist"),
        ("cm", {"bits": 64, "discriminant": -11, "two_adicity": 9, "twist_secure": True}, "9 div"),
        ("cm", {"bits": 64, "discriminant": -7, "two_adicity": 1, "twist_secure": True}, "16 div"),
        ("weierstrass", {"bits": 255, "two_adicity": 32}, "counts points"),
        ("koblitz", {"bits": 283, "two_adicity": 2}, "does not apply"),
        ("cycle", {"bits": 64, "cofactor": 3}, "no cofactor"),
        ("cycle", {"order": 3 * 1009}, "no cofactor"),
        ("weierstrass", {"order": 1009}, "does not apply"),
        ("cm", {"order": (2**61 - 1) * (2**31 - 1)}, "prime times a cofactor"),
        ("cm", {"order": 4096}, "embedding degree"),
        ("cm", {"order": 1009, "bits": 10}, "order decides"),
        ("cm", {"order": 1009, "two_adicity": 2}, "order decides"),
        ("cm", {"order": 1009, "security": 80}, "too small"),
        ("cm", {"order": 1009, "field": 2003}, "Hasse"),
        ("cm", {"order": "2^255-19", "field": "2^255-31"}, "discriminant past the limit"),
        ("j0", {"order": 1009, "field": 1021}, "does not give that order"),
        ("j0", {"order": "2^255-19"}, "no prime gives that order"),
        ("j1728", {"order": 1009}, "never prime"),
        ("weierstrass", {"bits": 64, "seed": "abcd"}, "from 160"),
        ("weierstrass", {"bits": 64, "seed": 2**159}, "hex"),
        ("weierstrass", {"bits": 64, "seed": SEED, "basis": "normal"}, "does not apply"),
        ("edwards", {"bits": 64, "seed": SEED}, "does not apply"),
        ("binary", {"bits": 23, "basis": "normal"}, "only with a seed"),
        ("binary", {"bits": 24, "seed": SEED, "basis": "normal"}, "multiple of 8"),
        ("edwards", {"bits": 64, "edwards_a": 2}, "one of -1, 1"),
        ("montgomery", {"bits": 64, "edwards_a": 1}, "does not apply"),
    ],
)
def test_an_impossible_search_is_refused_at_once(family, options, cause):
    with pytest.raises(ecfast.InvalidValueError, match=cause):
        curvesearch.find(family, **options)
