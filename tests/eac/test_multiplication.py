import random
from itertools import product

import oracle
import pytest
from specimens import BACKENDS, curve_with_endomorphism, tiny

import ecfast
from ecfast import eac

CURVE = ecfast.curve("eac358")
G = CURVE.generator


def in_sage(chain, first, second):
    for step in chain:
        first, second = (first if step == "1" else second), first + second
    return first + second


def check(chain, point, start, backends, **options):
    curve, base = point.curve, oracle.sage_point(point)
    a, b = start or (1, curve.endomorphism.lambda_)
    expected = oracle.answer(curve, in_sage(chain, a * base, b * base))
    for method, backend in product(curve.chain_methods, backends):
        if method == "eac-x" and expected == oracle.IDENTITY:
            with pytest.raises(ecfast.InvalidValueError, match="identity"):
                eac.multiply(chain, point, method=method, start=start, backend=backend, **options)
            continue
        result = eac.multiply(chain, point, method=method, start=start, backend=backend, **options)
        if method == "eac-x":
            assert result == pow(expected[0], result.power, curve.field.p)
        else:
            assert oracle.observed(result) == expected


@pytest.mark.parametrize("name", ["eac269", "eac358", "eac536", "P-256", "Curve25519"])
def test_chains_agree_with_sage(name):
    curve, source = ecfast.curve(name), random.Random(0)
    for start in [(1, 2), (2**40 + 1, 2**41)] + [None] * bool(curve.endomorphism):
        longest = curve.kernel("eac", start=start).max_length
        for chain in ["", "0" * longest, "1" * longest, "".join(source.choices("01", k=longest))]:
            check(chain, 9 * curve.generator, start, BACKENDS)
            assert eac.multiply(chain, curve.generator, start=start) == curve.mul_base(
                eac.scalar(chain, curve, start)
            )


@pytest.mark.parametrize("name", ["order 28", "j0, prime", "j1728", "cm7", "montgomery"])
def test_every_short_chain_past_the_bound_of_a_tiny_curve(name):
    curve = tiny(name)
    for point in [curve.identity, *oracle.affine_points(curve)[::7], curve.generator]:
        for start in [(1, 2), (3, 4)] + [None] * bool(curve.endomorphism and point.in_subgroup):
            for length in (0, 1, 3, 6):
                for chain in map("".join, product("01", repeat=length)):
                    check(chain, point, start, ["generic"], allow_collisions=True)


@pytest.mark.parametrize(
    ("kind", "name"), [("j0", "x_cubed"), ("j1728", "x_squared"), ("cm7", "x")]
)
def test_dropping_z_names_what_it_recovers(kind, name):
    curve = curve_with_endomorphism(kind, "Weierstrass", 80)
    chain = eac.random_chain(curve)
    result, x = (
        eac.multiply(chain, curve.generator, method="eac-x"),
        eac.multiply(chain, curve.generator).x,
    )
    power = {"x": 1, "x_squared": 2, "x_cubed": 3}[name]
    assert getattr(result, name) == pow(x, power, curve.field.p)
    assert hasattr(result, "x") == (name == "x")
    # Within the bound, no fallback runs: there is one inversion, and one more for cm7's map.
    assert 1 + (kind == "cm7") == curve.kernel("eac-x").count(chain, curve.generator).I


def test_a_chain_past_the_bound_is_refused():
    with pytest.raises(ecfast.InvalidValueError, match="bound of 256 steps"):
        eac.multiply("0" * 257, G)
    with pytest.raises(ecfast.InvalidValueError, match="256 steps"):
        eac.random_chain(CURVE, 257)
    check("01" * 400, G, None, BACKENDS[:1], allow_collisions=True)


def test_costs_and_registers_are_the_papers():
    for method, multiplications, registers in [("eac", 5, 7), ("eac-zaddb", 5, 7), ("eac-x", 4, 6)]:
        kernel = CURVE.kernel(method)
        long, short = kernel.count("01" * 128, G), kernel.count("", G)
        assert (256 * multiplications, 256 * 2) == (long.M - short.M, long.S - short.S)
        assert ecfast.cost.expected(CURVE, method) == long
        assert kernel.registers <= registers
        assert kernel.constant_time == (method != "eac-zaddb")


def test_two_parties_agree_on_a_key():
    alice, bob = eac.random_chain(CURVE), eac.random_chain(CURVE)
    assert len(alice) == 256
    assert alice != bob
    from_alice = CURVE.from_bytes(eac.multiply(alice, G).to_bytes(compressed=True))
    from_bob = CURVE.from_bytes(eac.multiply(bob, G).to_bytes(compressed=True))
    shared = eac.multiply(alice, from_bob)
    assert shared == eac.multiply(bob, from_alice)
    assert oracle.observed(shared) == oracle.product(
        eac.scalar(alice, CURVE) * eac.scalar(bob, CURVE), G
    )
