"""Compiles an exported kernel as a user would, to check it and to time it."""

import ctypes
import secrets
import tempfile
from dataclasses import replace
from pathlib import Path

from ecfast.codegen.source import COMPILER_FLAGS
from ecfast.errors import UnavailableError, VerificationError
from ecfast.export.source import Export
from ecfast.native.compiler import find_compiler
from ecfast.native.loader import runs_here
from ecfast.native.stopwatch import TIMED_KEYS, Work

# It includes the source as it is, and calls the public functions through a pointer.
_HARNESS = """#include "{stem}.c"

int harness_wrong_answers(void)
{{
    return wrong_answers(0);
}}

typedef int (*harness_function)(uint8_t *, const uint8_t *, const uint8_t *, size_t);

void harness_repeat(
    harness_function function, size_t times, const uint8_t *keys, size_t size, const uint8_t *point,
    size_t length)
{{
    static size_t next;
    uint8_t out[POINT_BYTES];
    while (times--)
        function(out, keys + (next++ & {last_key}) * size, point, length);
}}
"""


class CompiledExport:
    """An export's very text, built with the flag that its first line names and loaded."""

    def __init__(self, export: Export, stem: str) -> None:
        compiler = find_compiler()
        if compiler is None:
            raise UnavailableError("checking exported C needs a C compiler; install one or set CC")
        if not runs_here(export.contents.plan.target):
            raise UnavailableError(f"this processor cannot run {export.contents.plan.backend} code")
        command = [each for each in compiler.command if each not in COMPILER_FLAGS]
        self._export = export
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / f"{stem}.c").write_text(export.source, encoding="ascii")
            (folder / f"{stem}.h").write_text(export.header, encoding="ascii")
            harness = folder / "+harness.c"
            library = folder / "harness.so"
            harness.write_text(_HARNESS.format(stem=stem, last_key=TIMED_KEYS - 1), "ascii")
            replace(compiler, command=(*command, "-O2")).build(harness, library)
            self._library = ctypes.CDLL(str(library))

    def check(self) -> int:
        """Run the known answers of its `main`, and return their number."""
        if wrong := self._library.harness_wrong_answers():
            raise VerificationError(
                f"the exported C disagrees with Sage on {wrong} of {self._export.answers} answers"
            )
        return self._export.answers

    def workload(self, function: str | None = None) -> Work:
        """Give a loop over one function, on the generator and varying keys.

        By default it is the function that runs the kernel's own method.
        """
        contents = self._export.contents
        function = function or contents.own_function
        size = contents.scalar_bytes
        bound = contents.curve.group.order
        if function == "mul_chain" and contents.chain is not None:
            size = contents.chain_bytes
            bound = 256**size
        keys = b"".join(secrets.randbelow(bound).to_bytes(size) for _ in range(TIMED_KEYS))
        point = contents.generator_for(function)
        length = ctypes.c_size_t(len(point))
        called = getattr(self._library, f"{self._export.prefix}_{function}")

        def work(times: int) -> None:
            count = ctypes.c_size_t(times)
            key_size = ctypes.c_size_t(size)
            self._library.harness_repeat(called, count, keys, key_size, point, length)

        return work
