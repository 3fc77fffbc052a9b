"""Times ecfast against its peers, interleaved in one run, from Python and with affine results.

Usage: speed.py [WORD...]. Words select the rows whose work or peer has one of them in its name.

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
from functools import partial

import native_peers
import our_work
import python_peers
from native_peers import GLS254_VARIANTS
from our_work import FRESH, J0, LANES, default_product
from protocol_work import SMALL_CALLS
from python_peers import OPENSSL_SPEED
from rows import Row, show
from timed import over, products_in, scalars

import ecfast
from ecfast.cost.notes import processor
from ecfast.exact.session import sage
from ecfast.native.loader import runs_here
from ecfast.native.stopwatch import Work, best_seconds

ROUNDS = 42
PASSES = 3
ROUND_SECONDS = 0.004

COMPILE = """
import sys, time, ecfast
curve = ecfast.curve(p=int(sys.argv[1]), a=0, b=int(sys.argv[2]), order=int(sys.argv[3]))
start = time.perf_counter()
curve.kernel()
print(time.perf_counter() - start)
"""

PYTHON_ROWS: list[Row] = [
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
    ("GLS254", "U", None),
    ("GLS254, batch", "U", None),
    ("FourQ", "U", 0.42),
    ("FourQ, batch", "U", None),
    ("Ted127-glv4", "U", 0.48),
    ("jac128gls4", "U", 0.48),
    ("jac128gls4, batch", "U", None),
    ("ted1271gls", "U", 0.60),
    ("jac1271gls", "U", 0.85),
    ("oef160", "U", 1.6),
    ("bin167", "U", 0.33),
    *((name, peer, 0.2) for name, peer in OPENSSL_SPEED.items()),
    ("sect283k1", "U", 0.70),
    ("sect283k1, tau-naf (variable time)", "U", 0.50),
    ("Bandersnatch", "Bandersnatch, window", 0.80),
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

PYTHON_ROWS += [
    ("secp256k1, decompression", "coincurve decompression", 1.0),
    *((f"{name}, decompression", "U", None) for name in ("P-224", "FourQ", "GLS254")),
    ("secp256k1, ecdh", "coincurve ECDH", 0.75),
    *((f"{name}, {call}", "U", 0.02) for name in ("secp256k1", "FourQ") for call in SMALL_CALLS),
    ("secp256k1, mul_add", "U", 0.75),
    ("secp256k1, mul_add with G", "U", 0.75),
    ("Ed25519, decode and mul_add with G", "PyNaCl verification", 1.0),
    *((f"{name}, subgroup test", name, None) for name in ("FourQ", "ted256glv", "BLS12-381")),
    *((f"{name}, batch", name, None) for name in ("P-256", "P-384", "BLS12-381-G2")),
    ("secp256k1, batch on the generator", "U", None),
    *(
        (f"secp256k1, {function} of {count}", "U", None)
        for function in ("msm", "msm_vartime")
        for count in ("16", "4096", "4096, no lanes")
    ),
]
LANE_TARGETS = {"AVX2": 0.34, "IFMA": 0.16}
PYTHON_ROWS += [
    (f"secp256k1, batch with {unit}", "U", LANE_TARGETS[unit])
    for unit, target in LANES.items()
    if runs_here(target)
]

# The fastest of crrl's variants in this run. No library has a faster 128-bit curve.
BEST_GLS254 = "crrl GLS254"

NATIVE_ROWS: list[Row] = [
    ("GLS254", BEST_GLS254, 1.0),
    ("GLS254, mul_base", "crrl GLS254, fixed base", None),
    *((name, BEST_GLS254, None) for name in ("FourQ", "Ted127-glv4", "jac128gls4", "sect283k1")),
    *((name, "crrl secp256k1", None) for name in J0),
    ("secp256k1, mul_base", "crrl secp256k1, fixed base", None),
    *((name, "crrl Ed25519", None) for name in ("Ed25519", "ted256glv")),
    ("Ed25519, mul_base", "crrl Ed25519, fixed base", None),
    *(
        (f"{name}, mul_base", "AWS-LC X25519, key generation", 1.0)
        for name in ("Ed25519", "secp256k1", "Curve25519")
    ),
    ("Curve25519, mul_x", "AWS-LC X25519", None),
    ("x25519", "AWS-LC X25519", 1.0),
    ("x25519", "crrl X25519", None),
    ("x448", "crrl X448", None),
    *(("P-256", f"{library} P-256", None) for library in ("AWS-LC", "crrl")),
    *(("P-256, mul_base", f"{library} P-256, fixed base", None) for library in ("AWS-LC", "crrl")),
    *((name, f"AWS-LC {name}", None) for name in ("P-384", "P-521", "brainpoolP256r1")),
    ("BLS12-381", "blst G1", None),
    ("BLS12-381-G2", "blst G2", None),
    ("BLS12-381, msm_vartime of 4096", "blst G1, sum of 4096", 1.0),
    ("BLS12-381, msm_vartime of 4096, no lanes", "blst G1, sum of 4096", 1.0),
    ("the call from Python", "an empty call through ctypes", None),
]
if "x86_64_vpclmul" in ecfast.field(2, "x^2+x+1").backends:
    NATIVE_ROWS.insert(1, ("GLS254, without VPCLMULQDQ", BEST_GLS254, None))

ROWS = PYTHON_ROWS + NATIVE_ROWS


def ours() -> dict[str, Work]:
    """Give ecfast's work in every row. against.py calls this in each of two checkouts."""
    makers = our_work.makers()
    return {name: makers[name]() for name in names_in(ROWS) if name in makers}


def names_in(rows: list[Row]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row[:2]))


def selected(rows: list[Row], words: list[str]) -> list[Row]:
    if not words:
        return rows
    return [
        row
        for row in rows
        if any(word.lower() in name.lower() for word in words for name in row[:2])
    ]


def measure(names: list[str]) -> dict[str, float]:
    """Give the best time of each named piece of work, for one multiplication."""
    makers = our_work.makers() | python_peers.makers() | native_peers.makers()
    self_timed = [name for name in names if name in OPENSSL_SPEED.values()]
    interleaved = [name for name in names if name not in (*self_timed, BEST_GLS254)]
    if BEST_GLS254 in names:
        interleaved += GLS254_VARIANTS
    work = {name: makers[name]() for name in interleaved}
    passes = []
    for _ in range(PASSES):
        passes.append(best_seconds(work, ROUNDS // PASSES, ROUND_SECONDS))
        passes[-1] |= {name: python_peers.openssl_seconds(name) for name in self_timed}
    return {name: min(each[name] for each in passes) / products_in(name) for name in passes[0]}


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
    words = sys.argv[1:]
    if not selected(ROWS, words):
        sys.exit(f"No row has {' or '.join(words)} in its name.\n\n{__doc__}")
    built = native_peers.LIBRARY.exists()
    python_rows = selected(PYTHON_ROWS, words)
    native_rows = selected(NATIVE_ROWS, words) if built else []
    seconds = measure(names_in(python_rows + native_rows))
    if python_rows:
        show(python_rows, seconds)
    if native_rows:
        show_native(native_rows, seconds)
    if not words:
        against_sage()
        compiling = compile_seconds()
        print(f"A 256-bit curve outside the catalogue compiles in {compiling:.2f} s (target 4).")
    for unit, target in LANES.items():
        if not runs_here(target):
            print(f"This processor lacks {unit}, so its lanes were not measured.")
    backend = ecfast.curve("secp256k1").kernel().backend
    print(f"{processor()}; back end {backend}; best of {ROUNDS} rounds.")
    print(f"Python {platform.python_version()}, {python_peers.versions()}.")
    print(f"{native_peers.versions()}." if built else native_peers.HOW_TO_BUILD)


def show_native(rows: list[Row], seconds: dict[str, float]) -> None:
    """Print the rows, with the fastest of crrl's variants for GLS254 by its own name."""
    if BEST_GLS254 in names_in(rows):
        best = min(GLS254_VARIANTS, key=seconds.__getitem__)
        rows = [(name, best if peer == BEST_GLS254 else peer, most) for name, peer, most in rows]
    show(rows, seconds)


if __name__ == "__main__":
    main()
