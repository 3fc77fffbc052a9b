import hashlib

import oracle
import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from nacl.signing import SigningKey
from specimens import TINY, tiny

import ecfast


@pytest.mark.parametrize("name", TINY)
def test_every_point_round_trips(name):
    curve = tiny(name)
    for point in [curve.identity, *oracle.affine_points(curve)]:
        for compressed in (False, True):
            assert curve.from_bytes(point.to_bytes(compressed=compressed)) == point
        if "Edwards" in curve.form:
            assert curve.from_bytes(point.to_bytes(encoding="rfc8032"), encoding="rfc8032") == point


@pytest.mark.parametrize("k", [1, 2, 3, 2**200 + 9])
@pytest.mark.parametrize(
    ("name", "peer"), [("secp256k1", ec.SECP256K1()), ("P-521", ec.SECP521R1())]
)
def test_sec1_is_openssls(name, peer, k):
    public, point = ec.derive_private_key(k, peer).public_key(), ecfast.curve(name).mul_base(k)
    assert point.to_bytes() == public.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    assert point.to_bytes(True) == public.public_bytes(Encoding.X962, PublicFormat.CompressedPoint)


@pytest.mark.parametrize("seed", [bytes([n]) * 32 for n in range(6)])
def test_rfc8032_is_libsodiums(seed):
    k = int.from_bytes(hashlib.sha512(seed).digest()[:32], "little") & (2**254 - 8) | 2**254
    point = k * ecfast.curve("Ed25519").generator
    assert point.to_bytes(encoding="rfc8032") == bytes(SigningKey(seed).verify_key)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "starts with"),
        (b"\x05\x09", "starts with"),
        (b"\x00\x00", "1 bytes"),
        (b"\x04\x09", "3 bytes"),
        (b"\x04\x09\x08", "not on the curve"),
        (b"\x04\x20\x07", "outside the range"),
        (b"\x02\x20", "outside the range"),
        (b"\x02\x02", "no point has this x"),
        (b"\x03\x04", "no point has this x"),
        ("040907", "must be bytes"),
    ],
)
def test_bad_encodings(data, cause):
    with pytest.raises(ecfast.InvalidValueError, match=cause):
        tiny("order 28").from_bytes(data)


def test_rfc8032_needs_an_edwards_curve():
    with pytest.raises(ValueError, match="Edwards curves only"):
        tiny("order 28").generator.to_bytes(encoding="rfc8032")
