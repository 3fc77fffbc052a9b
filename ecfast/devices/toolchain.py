"""Builds C into a bare image for a Cortex-M, with arm-none-eabi-gcc or clang."""

import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ecfast.codegen.source import runtime
from ecfast.errors import UnavailableError
from ecfast.native.compiler import run_tool

_GCC = "arm-none-eabi-gcc"
_LINKERS = ("arm-none-eabi-ld", "ld.lld")
_TIME_LIMIT = 600
# Only what the roots need is kept. The kernel's own code comes first, and then any library's.
_SCRIPT = """SECTIONS {
    . = 0x1000;
    .text : {
        *kernel.o(.text .text.*)
        kernel_end = .;
        *(.text .text.* .rodata .rodata.*)
    }
    /DISCARD/ : { *(.ARM.exidx .ARM.exidx.*) }
}
"""


@dataclass(frozen=True)
class Toolchain:
    """A compiler for one processor, with the program that links for it."""

    name: str
    compiler: tuple[str, ...]
    linker: str
    # What follows the objects. gcc brings libgcc, and for clang there is runtime/support.c.
    libraries: tuple[str, ...] = ()

    def build(self, source: str, optimisation: str, roots: Sequence[str]) -> bytes:
        """Give an ELF image of these functions, with all that they need and nothing else."""
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "kernel.c").write_text(source, encoding="ascii")
            (folder / "support.c").write_text(runtime("support.c"), encoding="ascii")
            (folder / "image.ld").write_text(_SCRIPT, encoding="ascii")
            flags = ["-ffunction-sections", "-fdata-sections", "-DECFAST_NO_MAIN", "-c"]
            _run([*self.compiler, optimisation, *flags, "kernel.c", "support.c"], folder)
            kept = [f"--entry={roots[0]}", *(f"--undefined={root}" for root in roots)]
            objects = ["kernel.o", *self.libraries, "support.o", "-o", "image.elf"]
            _run([self.linker, "--gc-sections", "-Timage.ld", *kept, *objects], folder)
            return (folder / "image.elf").read_bytes()


def toolchains(processor: str) -> list[Toolchain]:
    """List those that are installed, gcc first, or say how to get one."""
    flags = (f"-mcpu={processor}", "-mthumb", "-mfloat-abi=soft")
    linker = next(filter(None, map(shutil.which, _LINKERS)), None)
    found = []
    if linker and (gcc := shutil.which(_GCC)):
        libgcc = _run([gcc, *flags, "-print-libgcc-file-name"], None).strip()
        # Without a C library, gcc has its own stdint.h only when it is freestanding.
        has_library = Path(
            _run([gcc, *flags, "-print-file-name=libc.a"], None).strip()
        ).is_absolute()
        hosting = () if has_library else ("-ffreestanding",)
        found.append(Toolchain("gcc", (gcc, *flags, *hosting), linker, (libgcc,)))
    if linker and (clang := shutil.which("clang")):
        target = ("--target=arm-none-eabi", "-nostdlibinc")
        found.append(Toolchain("clang", (clang, *target, *flags), linker))
    if not found:
        raise UnavailableError(
            f"building for a {processor} needs {_GCC}, or else clang and ld.lld; on Debian, "
            "install the package gcc-arm-none-eabi, or clang and lld"
        )
    return found


def _run(command: list[str], folder: Path | None) -> str:
    result = run_tool(command, command[0], _TIME_LIMIT, folder)
    if result.returncode:
        raise UnavailableError(f"{command[0]} failed: {result.stderr.strip()[-800:]}")
    return result.stdout
