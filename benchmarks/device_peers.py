"""Builds Lenngren's assembly and micro-ecc for a Cortex-M, and measures them.

Each gets the compiler, linker script and emulator that ecfast's kernels get, and must give
ecfast's products.
"""

import random
import shutil
import subprocess
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import mean

import ecfast
from ecfast.devices.base import Measurement
from ecfast.devices.emulator import Emulator, Image
from ecfast.devices.toolchain import Toolchain, toolchains
from ecfast.errors import UnavailableError, VerificationError

MANIFEST = Path(__file__).resolve().parent / "device_peers/Cargo.toml"
FOLDER = MANIFEST.parents[2] / "build/device_peers"
SAMPLES = 4
BYTES = 32

# Its numbers are little-endian words. Like NAME_mul, it checks the point and gives x and y.
LENNGREN = """#include "p256-cortex-m4.c"
int peer(uint32_t *out, const uint32_t *scalar, const uint32_t *point)
{
    return p256_scalarmult_generic(out, out + 8, scalar, point, point + 8);
}
"""
# It does not check the point, and gives x alone.
MICRO_ECC = """#include "uECC.c"
__attribute__((externally_visible)) int peer(uint8_t *out, const uint8_t *k, const uint8_t *point)
{
    return uECC_shared_secret(point, k, out, uECC_%s());
}
"""
MICRO_ECC_CURVES = ("secp160r1", "secp192r1", "secp224r1", "secp256r1", "secp256k1")


@cache
def sources() -> Path:
    """Have cargo fetch the crates, unless it already has."""
    if not FOLDER.exists():
        if shutil.which("cargo") is None:
            raise UnavailableError("fetching them needs cargo, which rustup installs with Rust")
        command = ["cargo", "vendor", "--quiet", "--manifest-path", str(MANIFEST), str(FOLDER)]
        if subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode:
            raise UnavailableError("cargo could not fetch them")
    return FOLDER


def gcc_with(processor: str, *flags: str) -> Toolchain:
    """Give gcc with these flags, and with newlib, whose memcpy the peers call."""
    gcc = toolchains(processor)[0]
    asking = [*gcc.compiler, "-print-file-name=libc.a"]
    newlib = subprocess.check_output(asking, text=True).strip()
    if gcc.name != "gcc" or not Path(newlib).is_absolute():
        raise UnavailableError("they need gcc-arm-none-eabi and libnewlib-arm-none-eabi")
    return replace(gcc, compiler=(*gcc.compiler, *flags), libraries=(newlib, *gcc.libraries))


def lenngren() -> Measurement:
    folder = sources() / "p256-cortex-m4-sys/P256-Cortex-M4"
    # His assembly is one section, so only these switches keep what is not needed out of flash.
    others = ["verify", "sign", "keygen", "ecdh", "raw_scalarmult_base"]
    others += ["decompress_point", "decode_point"]
    gcc = gcc_with("cortex-m4", f"-I{folder}", *(f"-Dinclude_p256_{each}=0" for each in others))
    assembled = str(sources() / "lenngren.o")
    assembly = str(folder / "p256-cortex-m4-asm-gcc.S")
    subprocess.run([*gcc.compiler, "-c", assembly, "-o", assembled], check=True)
    image = replace(gcc, libraries=(assembled, *gcc.libraries)).build(LENNGREN, "-O2", ["peer"])
    return measured(Image(image), "cortex-m4", "P-256", is_little_endian=True)


def micro_ecc(processor: str, curve: str, *, for_size: bool) -> Measurement:
    """Build it for one curve: as it comes with -Os, or with its fastest assembly and -O2."""
    name = "secp256r1" if curve == "P-256" else curve
    flags = [f"-DuECC_SUPPORTS_{each}={int(each == name)}" for each in MICRO_ECC_CURVES]
    # The last flag removes its one variable, a pointer to a source of randomness that is not set.
    flags += [f"-I{sources() / 'micro-ecc-sys/micro-ecc'}", "-fwhole-program"]
    if not for_size:
        flags += ["-DuECC_OPTIMIZATION_LEVEL=3", "-DuECC_SQUARE_FUNC=1"]
    level = "-Os" if for_size else "-O2"
    image = gcc_with(processor, *flags).build(MICRO_ECC % name, level, ["peer"])
    return measured(Image(image), processor, curve, is_little_endian=False)


def measured(image: Image, processor: str, name: str, *, is_little_endian: bool) -> Measurement:
    def encoded(number: object) -> bytes:
        assert isinstance(number, int)
        return number.to_bytes(BYTES, "little" if is_little_endian else "big")

    curve = ecfast.curve(name)
    point = encoded(curve.generator.x) + encoded(curve.generator.y)
    emulator = Emulator(image, processor, counts=True)
    draws = random.Random(0)
    runs = []
    for k in (draws.randrange(1, curve.order) for _ in range(SAMPLES)):
        runs.append(emulator.call("peer", [bytes(2 * BYTES), encoded(k), point]))
        if not runs[-1].output.startswith(encoded((k * curve.generator).x)):
            raise VerificationError(f"a peer on the {processor} disagrees with ecfast on {name}")
    instructions = mean(each.instructions for each in runs)
    stack = max(len(each.stack) for each in runs)
    return Measurement("peer", instructions, SAMPLES, len(image.flash), stack)
