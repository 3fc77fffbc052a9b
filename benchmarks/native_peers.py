"""Builds and loads the native peers: crrl, AWS-LC and blst, in the library that peers/ describes.

Run this file to build it. A peer's products are compared with ecfast's before it is timed.
"""

import ctypes
import os
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from timed import Makers, over, scalars, secrets, terms

import ecfast
from ecfast.model.limits import ceil_div
from ecfast.native.stopwatch import Work

MANIFEST = Path(__file__).resolve().parent / "peers/Cargo.toml"
FOLDER = MANIFEST.parents[2] / "build/peers"
LIBRARY = FOLDER / "release" / ("libpeers.dylib" if sys.platform == "darwin" else "libpeers.so")
HOW_TO_BUILD = (
    "The native peers are not built, so their rows are left out. They need cargo, which rustup "
    "installs with Rust; then run `make bench` or `python benchmarks/native_peers.py`."
)
CHECKED_PRODUCTS = 4
BUFFER_BYTES = 256

# crrl has six constant-time multiplications on GLS254. Which is fastest depends on the processor.
GLS254_VARIANTS = [
    f"crrl GLS254, {each}" for each in ("mul", "1dt_3", "1dt_4", "1dt_5", "2dt_2", "2dt_3")
]


def build() -> None:
    command = ["cargo", "build", "--release", "--manifest-path", str(MANIFEST)]
    environment = os.environ | {"RUSTFLAGS": "-C target-cpu=native"}
    if subprocess.run([*command, "--target-dir", FOLDER], env=environment, check=False).returncode:
        sys.exit("cargo could not build the native peers.")


@cache
def library() -> ctypes.PyDLL:
    """Load the library so that a call keeps the GIL, which is the cheapest way to make one."""
    loaded = ctypes.PyDLL(str(LIBRARY))
    loaded.peer_new.restype = ctypes.c_void_p
    loaded.peer_multiply.restype = None
    loaded.peer_nothing.restype = None
    return loaded


def written_by(function: Callable[..., int]) -> bytes:
    buffer = ctypes.create_string_buffer(BUFFER_BYTES)
    length = function(buffer, ctypes.c_size_t(BUFFER_BYTES))
    return buffer.raw[:length]


class Peer:
    """One library's multiplication, bound to a point that it has decoded."""

    def __init__(self, name: str, point: bytes = b"") -> None:
        address = library().peer_new(name.encode(), point, ctypes.c_size_t(len(point)))
        if not address:
            sys.exit(f"{name} is not in {LIBRARY}, or it refused the point {point.hex()}.")
        self._name = name
        self._handle = ctypes.c_void_p(address)
        self._multiply = partial(library().peer_multiply, self._handle)
        self._scalar_size = library().peer_scalar_size(self._handle)

    def encode(self, k: int) -> bytes:
        return k.to_bytes(self._scalar_size, "little")

    def product(self, scalar: bytes) -> bytes:
        self._multiply(scalar)
        return written_by(partial(library().peer_product, self._handle))

    def checked_work(self, inputs: list[bytes], ours: Callable[[bytes], bytes]) -> Work:
        for scalar in inputs[:CHECKED_PRODUCTS]:
            if self.product(scalar) != ours(scalar):
                sys.exit(f"{self._name} and ecfast disagree on the scalar {scalar.hex()}.")
        return over(inputs, self._multiply)


def encoded(point: ecfast.Point) -> bytes:
    """Encode a point as the peers do. In an extension, each coefficient has whole bytes."""
    if point.curve.name == "Ed25519":
        return point.to_bytes(encoding="rfc8032")
    if not isinstance(point.x, tuple) or not isinstance(point.y, tuple):
        return point.to_bytes()
    size = ceil_div(point.curve.field.bits, 16)
    return b"\4" + b"".join(each.to_bytes(size) for each in (*point.x[::-1], *point.y[::-1]))


def decoded(curve: ecfast.Curve, data: bytes) -> ecfast.Point:
    if curve.name == "Ed25519":
        return curve.from_bytes(data, "rfc8032")
    if not isinstance(curve.generator.x, tuple):
        return curve.from_bytes(data)
    size = len(data) // 4
    x1, x0, y1, y0 = (int.from_bytes(data[at : at + size]) for at in range(1, len(data), size))
    return curve.point((x0, x1), (y0, y1))


def multiples(peer: Peer, point: ecfast.Point) -> Work:
    inputs = [peer.encode(k) for k in scalars(point.curve)]
    return peer.checked_work(inputs, lambda k: encoded(int.from_bytes(k, "little") * point))


def variable_base(name: str, curve: str | ecfast.Curve) -> Work:
    point = ecfast.curve(curve).random_point()
    return multiples(Peer(name, encoded(point)), point)


def fixed_base(name: str, curve: str | ecfast.Curve) -> Work:
    """Give the work on the peer's own generator, which need not be ecfast's."""
    peer = Peer(name)
    return multiples(peer, decoded(ecfast.curve(curve), peer.product(peer.encode(1))))


def sum_of_products(name: str) -> Work:
    curve = ecfast.curve("BLS12-381")
    factors, points = terms(curve)
    peer = Peer(name, curve.pack_points(points))
    packed = b"".join(k.to_bytes(32, "little") for k in factors)
    return peer.checked_work([packed], lambda _: encoded(curve.msm_vartime(factors, points)))


def x_only(name: str, ours: Callable[[bytes, bytes], bytes], u: bytes) -> Work:
    return Peer(name, u).checked_work(secrets(len(u)), lambda k: ours(k, u))


def empty_call() -> Work:
    return over(secrets(32), partial(library().peer_nothing, ctypes.c_void_p()))


def makers() -> Makers:
    curves = {
        **dict.fromkeys(GLS254_VARIANTS, "GLS254"),
        **{f"crrl {name}": name for name in ("secp256k1", "Ed25519", "P-256")},
        **{f"AWS-LC {name}": name for name in ("P-256", "P-384", "P-521", "brainpoolP256r1")},
        "blst G1": "BLS12-381",
        "blst G2": "BLS12-381-G2",
    }
    made: Makers = {name: partial(variable_base, name, curve) for name, curve in curves.items()}
    for each in ("crrl GLS254", "crrl secp256k1", "crrl Ed25519", "crrl P-256", "AWS-LC P-256"):
        name = f"{each}, fixed base"
        made[name] = partial(fixed_base, name, each.split()[1])
    for name, ours, u in (
        ("crrl X25519", ecfast.x25519, os.urandom(32)),
        ("crrl X448", ecfast.x448, os.urandom(56)),
        ("AWS-LC X25519", ecfast.x25519, os.urandom(32)),
        ("AWS-LC X25519, key generation", ecfast.x25519, (9).to_bytes(32, "little")),
    ):
        made[name] = partial(x_only, name, ours, u)
    made["blst G1, sum of 4096"] = partial(sum_of_products, "blst G1, sum of 4096")
    made["an empty call through ctypes"] = empty_call
    return made


def versions() -> str:
    """Name the crates, and the back end that crrl compiled for GF(2^254)."""
    crates = tomllib.loads(MANIFEST.read_text())["dependencies"]
    listed = ", ".join(f"{name} {each['version'].lstrip('=')}" for name, each in crates.items())
    backend = written_by(library().crrl_binary_field).decode().split("::")[-2]
    return f"{listed}, with target-cpu=native; crrl's binary field is {backend}"


if __name__ == "__main__":
    if shutil.which("cargo"):
        build()
    elif not LIBRARY.exists():
        print(HOW_TO_BUILD, file=sys.stderr)
