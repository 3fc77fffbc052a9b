"""Compiles exported C, as a program or as a library for ctypes."""

import ctypes
import re
import subprocess
import tempfile
from pathlib import Path

import ecfast
from ecfast.codegen.plan import make_plan
from ecfast.cost.selection import choose_settings
from ecfast.export.source import export_c

# No flag that changes what the code means.
FLAGS = ["-O2", "-Wall", "-Wextra", "-Werror"]


def source_of(curve, backend="portable", method=None, **options):
    """One file, with the header inside it."""
    curve = ecfast.curve(curve)
    settings = choose_settings(curve.description, method, options)
    return export_c(settings, make_plan(curve.field.model, backend), None).source


def answers(source, folder, *compiler, runner=()):
    (path := folder / "alone.c").write_text(source)
    subprocess.run([compiler[0], *FLAGS, *compiler[1:], path, "-o", folder / "alone"], check=True)
    return subprocess.run([*runner, folder / "alone"], capture_output=True, text=True, check=False)


def check_answers(source, folder, *compiler, runner=()):
    result = answers(source, folder, *compiler, runner=runner)
    assert (result.returncode, result.stdout[:4]) == (0, "ok: "), result


class Library:
    """What `kernel.export` writes, used through nothing but its header."""

    def __init__(self, kernel, *flags):
        with tempfile.TemporaryDirectory() as folder:
            backend = "portable" if kernel.backend == "generic" else None
            source, header = kernel.export(Path(folder, "mine.c"), backend)
            self.header = header.read_text()
            library = source.with_suffix(".so")
            command = ["cc", *FLAGS, *flags, "-shared", "-fPIC", source, "-o", library]
            subprocess.run(command, check=True)
            self._library = ctypes.CDLL(str(library))
        assert self._library.main() == 0
        macros = re.findall(r"#define MINE_(\w+) (\d+)", self.header)
        self.sizes = {name: int(value) for name, value in macros}

    def constant(self, name, size):
        return bytes((ctypes.c_uint8 * self.sizes[size]).in_dll(self._library, f"mine_{name}"))

    def call(self, name, size, *arguments):
        """The output must be just as long as the macro says."""
        out = ctypes.create_string_buffer(b"\xa5" * (self.sizes[size] + 8))
        given = [ctypes.c_size_t(each) if isinstance(each, int) else each for each in arguments]
        status = getattr(self._library, f"mine_{name}")(out, *given)
        assert out.raw[self.sizes[size] : -1] == b"\xa5" * 8
        return status, out.raw[: self.sizes[size]]

    def scalar(self, k):
        return k.to_bytes(self.sizes["SCALAR_BYTES"])

    def ecdh(self, k, encoded):
        return self.call("ecdh", "SECRET_BYTES", self.scalar(k), encoded, len(encoded))
