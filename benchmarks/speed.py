"""Times ecfast against its peers, interleaved in one run, from Python and with affine results.

U is one call of coincurve's PublicKey.multiply (libsecp256k1). Each figure is the best of the
rounds; scalars vary within a round, and points are known to be in the subgroup unless the
row says otherwise.
"""

import operator
import os
import platform
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from importlib.metadata import version
from itertools import cycle, islice
from typing import Any

import coincurve
from cryptography.hazmat.backends.openssl import backend as openssl
from cryptography.hazmat.primitives.asymmetric import ec, x448
from nacl.bindings import crypto_scalarmult
from rows import Row, show

import ecfast
from ecfast.cost.calibration import Work, best_seconds
from ecfast.exact.session import sage

ROUNDS = 42
PASSES = 3
ROUND_SECONDS = 0.004
INPUTS = 64
BATCH = 4096

# The second j = 0 curve of prime order at 256 bits, which is not in the catalogue.
FRESH: dict[str, Any] = {"p": 2**256 - 11733, "a": 0, "b": 2, "name": "2^256 - 11733"}
COMPILE = """
import sys, time, ecfast
curve = ecfast.curve(p=int(sys.argv[1]), a=0, b=int(sys.argv[2]), order=int(sys.argv[3]))
start = time.perf_counter()
curve.kernel()
print(time.perf_counter() - start)
"""

OPENSSL_SPEED = {"sect163k1": "ecdhk163", "sect233r1": "ecdhb233", "sect283k1": "ecdhk283"}

J0 = ("secp256k1", "jac256glv", FRESH["name"])

ROWS: list[Row] = [
    *((name, "U", 0.62) for name in J0),
    *((f"{name}, batch", "U", 0.45) for name in J0),
    ("secp256k1, batch on two threads", "secp256k1, batch", 1 / 1.8),
    ("secp256k1, packed batch", "U", 0.45),
    *((f"{name}, glv-wnaf (variable time)", "U", 0.55) for name in J0),
    ("secp256k1, freshly decoded point", "U", None),
    ("secp256k1, glv-sac", "U", None),
    ("secp256k1, portable", "U", 1.15),
    ("jac256glv, portable", "U", 1.15),
    ("secp256k1, radix29", "U", None),
    ("secp256k1, generic", "U", 6),
    ("secp256k1, mul_base", "U", 0.28),
    ("the call from Python", "U", None),
    ("glv174", "U", 0.35),
    ("ted256glv", "U", 0.72),
    ("ted256glv, freshly decoded point", "U", None),
    ("Ed25519", "U", None),
    ("jac128gls4", "U", 0.50),
    ("jac128gls4, batch", "U", None),
    ("ted1271gls", "U", 0.72),
    ("jac1271gls", "U", 0.85),
    ("oef160", "U", 1.6),
    ("bin167", "U", 0.33),
    *((name, f"openssl speed {option}", 0.2) for name, option in OPENSSL_SPEED.items()),
    ("eac358, 256-step chain", "U", 1.25),
    ("eac358, 256-step chain", "jac256glv, glv-sac, window 1", None),
    ("eac358, 256-step chain", "jac256glv, glv-sac", None),
    ("Curve25519, mul_x", "PyNaCl X25519", 0.95),
    ("x25519", "PyNaCl X25519", 0.88),
    ("x448", "cryptography X448", 0.95),
    ("P-256", "cryptography P-256", 0.95),
    ("P-384", "cryptography P-384", 0.45),
    ("P-521", "cryptography P-521", 0.95),
    ("brainpoolP256r1", "cryptography brainpoolP256r1", 0.30),
]


def over(inputs: Sequence[Any], call: Callable[[Any], object]) -> Work:
    def work(times: int) -> None:
        for value in islice(cycle(inputs), times):
            call(value)

    return work


def load(name: str) -> ecfast.Curve:
    return ecfast.curve(**FRESH) if name == FRESH["name"] else ecfast.curve(name)


def scalars(curve: ecfast.Curve) -> list[int]:
    return [curve.random_scalar() for _ in range(INPUTS)]


def default_product(curve: ecfast.Curve) -> Work:
    point = curve.random_point()
    return over(scalars(curve), lambda k: k * point)


def decoded_product(curve: ecfast.Curve) -> Work:
    data = curve.random_point().to_bytes()
    return over(scalars(curve), lambda k: k * curve.from_bytes(data))


def kernel_product(name: str, method: str | None = None, **options: Any) -> Work:
    curve = load(name)
    kernel = curve.kernel(method, **options)
    point = curve.random_point()
    return over(scalars(curve), lambda k: kernel.mul(k, point))


def batch(name: str, threads: int, *, packed: bool = False) -> Work:
    curve = load(name)
    kernel = curve.kernel()
    factors = scalars(curve) * (BATCH // INPUTS)
    points = [curve.random_point() for _ in range(INPUTS)] * (BATCH // INPUTS)
    # A batch this large compiles the lanes of a curve that is not in the wheel.
    kernel.mul_many(factors * 2, points * 2)
    inputs: tuple[Any, Any] = factors, points
    if packed:
        inputs = b"".join(k.to_bytes(curve.scalar_size) for k in factors), curve.pack_points(points)
    return over([inputs], lambda each: kernel.mul_many(each[0], each[1], threads))


def ours() -> dict[str, Work]:
    work = {name: default_product(ecfast.curve(name)) for name in ecfast.curves()}
    work[FRESH["name"]] = default_product(load(FRESH["name"]))
    for name in J0:
        work[f"{name}, glv-wnaf (variable time)"] = kernel_product(name, "glv-wnaf")
    for name in (*J0, "jac128gls4"):
        work[f"{name}, batch"] = batch(name, 1)
    work["secp256k1, batch on two threads"] = batch("secp256k1", 2)
    work["secp256k1, packed batch"] = batch("secp256k1", 1, packed=True)
    # A whole multiplication on a curve of seven points, which bounds the cost of the call.
    work["the call from Python"] = default_product(ecfast.curve(p=7, a=0, b=5))
    for name in ("secp256k1", "ted256glv"):
        work[f"{name}, freshly decoded point"] = decoded_product(ecfast.curve(name))
    for name in ("secp256k1", "jac256glv"):
        work[f"{name}, glv-sac"] = kernel_product(name, "glv-sac")
        for backend in ("portable", "radix29", "generic"):
            work[f"{name}, {backend}"] = kernel_product(name, backend=backend)
    work["jac256glv, glv-sac, window 1"] = kernel_product("jac256glv", "glv-sac", window=1)
    secp256k1, eac358, curve25519 = map(ecfast.curve, ("secp256k1", "eac358", "Curve25519"))
    work["secp256k1, mul_base"] = over(scalars(secp256k1), secp256k1.mul_base)
    chains = [ecfast.eac.random_chain(eac358) for _ in range(INPUTS)]
    point = eac358.random_point()
    work["eac358, 256-step chain"] = over(chains, lambda chain: ecfast.eac.multiply(chain, point))
    x = curve25519.random_point().x
    u = os.urandom(32)
    long_u = os.urandom(56)
    work["Curve25519, mul_x"] = over(scalars(curve25519), lambda k: curve25519.mul_x(k, x))
    work["x25519"] = over(secrets(32), lambda k: ecfast.x25519(k, u))
    work["x448"] = over(secrets(56), lambda k: ecfast.x448(k, long_u))
    return work


def secrets(size: int) -> list[bytes]:
    return [os.urandom(size) for _ in range(INPUTS)]


def exchange(curve: ec.EllipticCurve) -> Work:
    keys = [ec.generate_private_key(curve) for _ in range(INPUTS)]
    public = keys[0].public_key()
    scheme = ec.ECDH()
    return over(keys, lambda key: key.exchange(scheme, public))


def peers() -> dict[str, Work]:
    u = os.urandom(32)
    keys = [x448.X448PrivateKey.generate() for _ in range(INPUTS)]
    public = keys[0].public_key()
    return {
        "U": over(secrets(32), coincurve.PrivateKey().public_key.multiply),
        "PyNaCl X25519": over(secrets(32), lambda k: crypto_scalarmult(k, u)),
        "cryptography X448": over(keys, lambda key: key.exchange(public)),
        "cryptography P-256": exchange(ec.SECP256R1()),
        "cryptography P-384": exchange(ec.SECP384R1()),
        "cryptography P-521": exchange(ec.SECP521R1()),
        "cryptography brainpoolP256r1": exchange(ec.BrainpoolP256R1()),
    }


def openssl_seconds(option: str) -> float:
    """`openssl speed` times itself, so it runs between the rounds and not within them."""
    command = ["openssl", "speed", "-mr", "-seconds", "1", option]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return 1 / float(report.rpartition("+F5:")[2].split(":")[2])


def measure(work: dict[str, Work]) -> dict[str, float]:
    passes = []
    for _ in range(PASSES):
        passes.append(best_seconds(work, ROUNDS // PASSES, ROUND_SECONDS))
        passes[-1] |= {
            f"openssl speed {each}": openssl_seconds(each) for each in OPENSSL_SPEED.values()
        }
    return {
        name: min(each[name] for each in passes) / (BATCH if "batch" in name else 1)
        for name in passes[0]
    }


def against_sage() -> None:
    work = {}
    for curve in map(ecfast.curve, ecfast.curves()):
        point = curve.random_point().to_sage()
        factors = list(map(sage().ZZ, scalars(curve)))
        work[curve.name] = default_product(curve)
        work[f"Sage, {curve.name}"] = over(factors, partial(operator.mul, point))
    seconds = best_seconds(work, 15, ROUND_SECONDS)
    show([(name, f"Sage, {name}", 0.1) for name in ecfast.curves()], seconds)


def compile_seconds() -> float:
    """To choose, generate, compile and self-test a kernel, with an empty cache."""
    order = ecfast.curve(**FRESH).order
    with tempfile.TemporaryDirectory() as cache:
        command = [sys.executable, "-c", COMPILE, str(FRESH["p"]), str(FRESH["b"]), str(order)]
        return float(subprocess.check_output(command, env=os.environ | {"ECFAST_CACHE": cache}))


def main() -> None:
    work = ours() | peers()
    wanted = dict.fromkeys(name for row in ROWS for name in row[:2])
    seconds = measure({name: work[name] for name in wanted if name in work})
    show(ROWS, seconds)
    against_sage()
    print(
        f"A 256-bit curve outside the catalogue compiles in {compile_seconds():.2f} s (target 4)."
    )
    versions = ", ".join(
        f"{name} {version(name)}" for name in ("coincurve", "PyNaCl", "cryptography")
    )
    print(f"Back end {ecfast.curve('secp256k1').kernel().backend}; best of {ROUNDS} rounds.")
    print(f"Python {platform.python_version()}, {versions}, {openssl.openssl_version_text()}.")


if __name__ == "__main__":
    main()
