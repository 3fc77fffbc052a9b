import copy
import pickle

import numpy as np
import oracle
import pytest
from specimens import tiny

import ecfast
from ecfast.exact.session import sage

CURVE = ecfast.curve("secp256k1")
G = CURVE.generator


def test_any_kind_of_integer_multiplies():
    import gmpy2

    for k in (sage().ZZ(-77), gmpy2.mpz(-77), np.int8(-77), np.int64(-77)):
        assert oracle.observed(k * G) == oracle.observed(G * k) == oracle.product(-77, G)
    assert np.uint64(2**64 - 1) * G == (2**64 - 1) * G
    assert pow(3, 9000, CURVE.order) * G == 3**9000 * G


@pytest.mark.parametrize("other", [1.5, "2", None, G, [1]])
def test_nothing_else_multiplies(other):
    with pytest.raises(TypeError):
        other * G
    with pytest.raises(ecfast.EcfastError, match="must be an integer"):
        CURVE.kernel().mul(other, G)


def test_points_are_immutable_values():
    point = 5 * G
    for twin in (
        pickle.loads(pickle.dumps(point)),
        copy.deepcopy(point),
        CURVE.point(point.x, point.y),
    ):
        assert twin == point
        assert len({twin, point}) == 1
        assert twin + G == 6 * G
    assert pickle.loads(pickle.dumps(CURVE.identity)).is_identity
    assert point != (point.x, point.y)
    for name in ("x", "curve", "anything"):
        with pytest.raises(AttributeError):
            setattr(point, name, 1)
    with pytest.raises(TypeError):
        iter(point)


def test_points_of_different_curves_do_not_mix():
    other = ecfast.curve("jac256glv").generator
    for mix in (
        lambda: G + other,
        lambda: CURVE.kernel().mul(2, other),
        lambda: CURVE.mul_add(1, G, 1, other),
    ):
        with pytest.raises(ecfast.InvalidValueError, match="different curve"):
            mix()


def test_a_point_off_the_curve_is_refused():
    for x, y in [(G.x, G.y + 1), (G.x + CURVE.field.p, G.y), (G.x, -G.y), (0, 0)]:
        with pytest.raises(ecfast.InvalidValueError, match="not on the curve"):
            CURVE.point(x, y)


def test_the_identity():
    assert (G - G).is_identity
    assert not CURVE.identity.is_affine
    with pytest.raises(ecfast.InvalidValueError, match="identity"):
        _ = CURVE.identity.x
    edwards = ecfast.curve("Ed25519").identity
    assert (edwards.x, edwards.y, edwards.is_identity) == (0, 1, True)


@pytest.mark.parametrize("name", ["edwards, d a square", "edwards, a no square"])
def test_edwards_points_at_infinity(name):
    curve = tiny(name)
    points = oracle.affine_points(curve)
    infinite = {p + q for p in points for q in points if not (p + q).is_affine}
    assert len(infinite) == curve.order * curve.cofactor - len(points) - 1 > 0
    for point in infinite:
        assert not point.is_identity
        assert not point.in_subgroup
        assert pickle.loads(pickle.dumps(point)) == point
        for k in range(-4, 9):
            assert (k * point).to_sage() == k * point.to_sage()
        assert (point + points[0]).to_sage() == point.to_sage() + points[0].to_sage()
        for use in (lambda p: p.x, lambda p: p.y, lambda p: p.to_bytes()):
            with pytest.raises(ecfast.InvalidValueError, match="infinity"):
                use(point)


@pytest.mark.parametrize("name", ["secp256k1", "ted256glv", "Curve25519"])
def test_sage_conversions_are_homomorphic(name):
    curve = ecfast.curve(name)
    k, point = curve.random_scalar(), curve.random_point()
    assert point.in_subgroup
    assert (k * point).to_sage() == k * point.to_sage()
    assert point.to_sage().curve() == curve.to_sage()
    first, second = oracle.sage_point(point), oracle.sage_point(curve.generator)
    combined = curve.mul_add(k, point, -k // 3, curve.generator)
    assert oracle.observed(combined) == oracle.answer(curve, k * first + (-k // 3) * second)


def test_curves_from_names_and_from_sage():
    assert ecfast.curve("SECP256K1") is CURVE
    assert ecfast.curve("prime256v1").name == "P-256"
    assert ecfast.curve(CURVE.to_sage(), generator=G.to_sage()) == CURVE
    assert ecfast.curve(sage().EllipticCurve(sage().GF(101), [0, 7, 0, 1, 0])).form == "Montgomery"
    with pytest.raises(ValueError, match="short_weierstrass_model"):
        ecfast.curve(sage().EllipticCurve(sage().GF(101), [1, 2, 3, 4, 6]))
    with pytest.raises(ValueError, match="glv174"):
        ecfast.curve("secp256k2")
