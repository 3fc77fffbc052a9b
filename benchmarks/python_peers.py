"""The peers that Python users have, and OpenSSL's own benchmark of its binary curves."""

import os
import subprocess
from functools import partial
from importlib.metadata import version

import coincurve
from cryptography.hazmat.backends.openssl import backend as openssl
from cryptography.hazmat.primitives.asymmetric import ec, x448
from nacl.bindings import crypto_scalarmult, crypto_sign_open
from nacl.signing import SigningKey
from timed import INPUTS, Makers, over, secrets

from ecfast.native.stopwatch import Work

OPENSSL_SPEED = {
    "sect163k1": "openssl speed ecdhk163",
    "sect233r1": "openssl speed ecdhb233",
    "sect283k1": "openssl speed ecdhk283",
}


def exchange(curve: ec.EllipticCurve) -> Work:
    keys = [ec.generate_private_key(curve) for _ in range(INPUTS)]
    public = keys[0].public_key()
    scheme = ec.ECDH()
    return over(keys, lambda key: key.exchange(scheme, public))


def x448_exchange() -> Work:
    keys = [x448.X448PrivateKey.generate() for _ in range(INPUTS)]
    public = keys[0].public_key()
    return over(keys, lambda key: key.exchange(public))


def compressed_keys() -> list[bytes]:
    return [coincurve.PrivateKey().public_key.format() for _ in range(INPUTS)]


def ed25519_verification() -> Work:
    """Give the cheapest call that PyNaCl has, on a short message."""
    keys = [SigningKey.generate() for _ in range(INPUTS)]
    signed = [(bytes(key.sign(bytes(32))), bytes(key.verify_key)) for key in keys]
    return over(signed, lambda each: crypto_sign_open(*each))


def makers() -> Makers:
    u = os.urandom(32)
    return {
        "U": lambda: over(secrets(32), coincurve.PrivateKey().public_key.multiply),
        "coincurve decompression": lambda: over(compressed_keys(), coincurve.PublicKey),
        "coincurve ECDH": lambda: over(compressed_keys(), coincurve.PrivateKey().ecdh),
        "PyNaCl verification": ed25519_verification,
        "PyNaCl X25519": lambda: over(secrets(32), lambda k: crypto_scalarmult(k, u)),
        "cryptography X448": x448_exchange,
        "cryptography P-256": partial(exchange, ec.SECP256R1()),
        "cryptography P-384": partial(exchange, ec.SECP384R1()),
        "cryptography P-521": partial(exchange, ec.SECP521R1()),
        "cryptography brainpoolP256r1": partial(exchange, ec.BrainpoolP256R1()),
    }


def openssl_seconds(peer: str) -> float:
    """Run `openssl speed`, which times itself, and so runs between the rounds."""
    command = ["openssl", "speed", "-mr", "-seconds", "1", peer.split()[-1]]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return 1 / float(report.rpartition("+F5:")[2].split(":")[2])


def versions() -> str:
    listed = [f"{name} {version(name)}" for name in ("coincurve", "PyNaCl", "cryptography")]
    return ", ".join([*listed, openssl.openssl_version_text()])
