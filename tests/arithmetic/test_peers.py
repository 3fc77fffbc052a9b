"""Key agreement against OpenSSL, libsodium and RFC 7748."""

import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.x448 import X448PrivateKey, X448PublicKey
from hypothesis import given, settings
from hypothesis import strategies as st
from nacl.bindings import crypto_scalarmult
from specimens import tiny

import ecfast
from ecfast.exact.session import sage

OPENSSL = {
    "secp256k1": ec.SECP256K1(),
    "P-256": ec.SECP256R1(),
    "P-384": ec.SECP384R1(),
    "P-521": ec.SECP521R1(),
    "brainpoolP256r1": ec.BrainpoolP256R1(),
}


@pytest.mark.parametrize("name", OPENSSL)
@settings(max_examples=15)
@given(source=st.randoms(use_true_random=True))
def test_ecdh_agrees_with_openssl(name, source):
    curve = ecfast.curve(name)
    ours = source.randrange(1, curve.order)
    theirs = ec.derive_private_key(source.randrange(1, curve.order), OPENSSL[name])
    public = ec.EllipticCurvePublicKey.from_encoded_point(
        OPENSSL[name], curve.mul_base(ours).to_bytes()
    )
    numbers = theirs.public_key().public_numbers()
    shared = ours * curve.point(numbers.x, numbers.y)
    assert shared.x == int.from_bytes(theirs.exchange(ec.ECDH(), public))


def strings(size):
    return st.randoms(use_true_random=True).map(lambda source: source.randbytes(size))


@given(strings(32), strings(32) | st.just(b"\xff" * 32))
def test_x25519_agrees_with_libsodium(k, u):
    assert ecfast.x25519(k, u) == crypto_scalarmult(k, u)


@given(strings(56), strings(56) | st.just(b"\xff" * 56))
def test_x448_agrees_with_openssl(k, u):
    expected = X448PrivateKey.from_private_bytes(k).exchange(X448PublicKey.from_public_bytes(u))
    assert ecfast.x448(k, u) == expected


def test_rfc7748_vectors():
    k = bytes.fromhex("a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4")
    u = bytes.fromhex("e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c")
    assert (
        ecfast.x25519(k, u).hex()
        == "c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552"
    )


@pytest.mark.parametrize(
    ("function", "base", "once", "thousand"),
    [
        (
            ecfast.x25519,
            (9).to_bytes(32, "little"),
            "422c8e7a6227d7bca1350b3e2bb7279f7897b87bb6854b783c60e80311ae3079",
            "684cf59ba83309552800ef566f2f4d3c1c3887c49360e3875f2eb94d99532c51",
        ),
        (
            ecfast.x448,
            (5).to_bytes(56, "little"),
            "3f482c8a9f19b01e6c46ee9711d9dc14fd4bf67af30765c2ae2b846a4d23a8cd"
            "0db897086239492caf350b51f833868b9bc2b3bca9cf4113",
            "aa3b4749d55b9daf1e5b00288826c467274ce3ebbdd5c17b975e09d4af6c67cf"
            "10d087202db88286e2b79fceea3ec353ef54faa26e219f38",
        ),
    ],
)
def test_rfc7748_iterations(function, base, once, thousand):
    k, u = function(base, base), base
    assert k.hex() == once
    for _ in range(999):
        k, u = function(k, u), k
    assert k.hex() == thousand
    for small_order in (0, 1):
        assert function(k, small_order.to_bytes(len(k), "little")) == bytes(len(k))
    with pytest.raises(ecfast.InvalidValueError, match=f"{len(k)} bytes"):
        function(k, k[1:])


def sages_x(curve, k, x):
    """Every x lies on the curve with b = f(x), which is this curve or its twist."""
    field, a = curve.field.to_sage(), curve.parameters["a"]
    b = field(x**3 + a * x**2 + x) or field(1)
    point = sage().EllipticCurve(field, [0, a * b, 0, b * b, 0]).lift_x(b * x)
    return int((k * point)[0] / b)


def test_mul_x_on_every_x_of_a_tiny_curve_and_its_twist():
    curve = tiny("montgomery")
    for x in range(curve.field.p):
        for k in [*range(-3, 70), 1000, 2**70 + 1]:
            assert curve.mul_x(k, x) == sages_x(curve, k, x), (k, x)


@pytest.mark.parametrize("name", ["Curve25519", "Curve448"])
def test_mul_x_takes_any_integer(name):
    curve = ecfast.curve(name)
    top = 1 << curve.field.bits
    for k in (0, 1, -5, curve.order, top - 1, top, top + 1, 3 * top, 7**400):
        for x in (0, 1, 2, 3, 9, -1):
            assert curve.mul_x(k, x) == sages_x(curve, k, x), (k, x)


def test_doubling_the_point_of_order_two():
    point = ecfast.curve("Curve25519").point(0, 0)
    assert (2 * point).is_identity
    assert (point + point).is_identity
    assert 3 * point == point
    with pytest.raises(ecfast.InvalidValueError, match="Montgomery"):
        ecfast.curve("P-256").mul_x(2, 2)
