"""Checks constant time: the scalar is tainted under Valgrind, and objects hold no division."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from ecfast.arithmetic.curve import Curve
from ecfast.arithmetic.kernel import Kernel
from ecfast.codegen.plan import lane_plan
from ecfast.codegen.source import Recipe, generate
from ecfast.errors import UnavailableError
from ecfast.native.compiler import Compiler, find_compiler
from ecfast.native.loader import built_in
from ecfast.report.progress import progress

NOT_COVERED = (
    "Not covered: Python's integers (give a scalar as bytes), power analysis and other physical "
    "channels, and instructions whose time depends on their operands. There is no outside audit."
)
_DIVISION = re.compile(
    r"\t(?:i?div[bwlq]?|[us]div|v?div[sp][sd])\s|<__u?(?:div|mod|divmod)[dt]i[34]"
)
# The extensions through which a scalar passes.
_MODULES = [
    *("split", "recode", "batch"),
    *(f"ladders.{name}" for name in ("base", "tables", "regular", "montgomery", "chain")),
    *(f"fields.{name}" for name in ("interpreter", "arithmetic", "prime", "quadratic", "optimal")),
    "fields.binary",
]
# Cython names its C-level functions so. Of those, one that sets up a ladder sees no scalar.
_NATIVE, _EXEMPT = "__pyx_f_", re.compile(r"_vartime|Ladder_bind")


class Finding(NamedTuple):
    subject: str
    text: str
    passes: bool


def _tool(name: str, package: str) -> str:
    if path := shutil.which(name):
        return path
    raise UnavailableError(f"checking constant time needs {name}; install the package {package}")


def dividing_functions(library: str) -> list[str]:
    """Valgrind does not flag a division, whose time depends on its operands."""
    command = [_tool("objdump", "binutils"), "-d", "--no-show-raw-insn", library]
    listing = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if listing.returncode:
        raise UnavailableError(f"objdump cannot read {library}: {listing.stderr.strip()}")
    _, *pieces = re.split(r"^[0-9a-f]+ <(.+)>:$", listing.stdout, flags=re.MULTILINE)
    return [
        name for name, code in zip(pieces[::2], pieces[1::2], strict=True) if _DIVISION.search(code)
    ]


def _divisions(subject: str, functions: Sequence[str]) -> Finding:
    text = f"division in {', '.join(functions)}" if functions else "no division instruction"
    return Finding(subject, text, not functions)


def _extension_divisions() -> Finding:
    found, seen = [], 0
    for name in _MODULES:
        path = str(import_module(f"ecfast._ext.{name}").__file__)
        seen += _NATIVE.encode() in Path(path).read_bytes()
        found += [f for f in dividing_functions(path) if _NATIVE in f and not _EXEMPT.search(f)]
    if seen < len(_MODULES):
        return Finding(
            "the Cython ladders", "they are stripped, so division cannot be placed", False
        )
    return _divisions("the Cython ladders", found)


def _libraries(recipe: Recipe, folder: Path) -> Iterator[tuple[str, str | None, str | None]]:
    """(how it was built, the kernel, its lanes): the wheel's, and one from each compiler."""
    if recipe.plan.backend == "generic":
        yield "as shipped", None, None
        return
    lanes = replace(recipe, plan=plan) if (plan := lane_plan(recipe.plan)) else None
    if shipped := built_in(recipe):
        shipped_lanes = built_in(lanes) if lanes else None
        yield "as shipped", shipped.path, shipped_lanes.path if shipped_lanes else None

    def built(each: Recipe, compiler: Compiler) -> str:
        source = folder / f"{len(list(folder.iterdir()))}.c"
        source.write_text(generate(each), encoding="ascii")
        compiler.build(source, source.with_suffix(".so"))
        return str(source.with_suffix(".so"))

    compilers = {
        name: find_compiler(name) for name in (os.environ.get("CC"), "gcc", "clang") if name
    }
    for name, compiler in compilers.items():
        if compiler:
            yield f"by {name}", built(recipe, compiler), built(lanes, compiler) if lanes else None


def _job(kernel: Kernel, library: str | None, lanes: str | None) -> dict[str, Any]:
    settings = kernel.settings
    has_lanes = settings.method.constant_time and settings.curve.group.is_odd_prime
    return {
        "method": kernel.method,
        "options": settings.options,
        "backend": kernel.backend,
        "library": library,
        "lanes": lanes if has_lanes else None,
    }


def _taint_errors(curve: Curve, jobs: list[dict[str, Any]], folder: Path) -> list[int]:
    log = folder / "valgrind.log"
    command = [_tool("valgrind", "valgrind"), "--error-limit=no", f"--log-file={log}"]
    result = subprocess.run(
        [*command, sys.executable, "-m", "ecfast.assurance.tainted"],
        input=json.dumps({"curve": curve.to_dict(), "jobs": jobs}),
        env=os.environ | {"PYTHONMALLOC": "malloc"},
        cwd=folder,
        capture_output=True,
        text=True,
        check=False,
    )
    if result.returncode or len(result.stdout.split()) != len(jobs):
        logged = log.read_text(errors="replace").strip() if log.exists() else ""
        if unknown := re.search(r"unhandled instruction.*", logged):
            raise UnavailableError(f"Valgrind stopped at an {unknown[0]}; try a newer Valgrind")
        reason = (result.stderr.strip() or logged)[-400:]
        raise UnavailableError(f"the run under Valgrind failed: {reason}")
    return [int(each) for each in result.stdout.split()]


def examine(
    curve: Curve, methods: Sequence[str] = (), backends: Sequence[str] = ()
) -> list[Finding]:
    """A method that is named must be clean. By default each must be what it claims: the
    variable-time ones must be flagged, which shows that the check can fail."""
    _tool("valgrind", "valgrind")
    findings, runs = [_extension_divisions()], []
    with tempfile.TemporaryDirectory() as name, progress() as show:
        for backend in backends or curve.backends:
            kernels = [
                curve.kernel(each, backend)
                for each in methods or curve.methods + curve.chain_methods
            ]
            control = curve.kernel("naf", backend)
            show(f"compiling for {backend}")
            for origin, library, lanes in _libraries(control.recipe, Path(name)):
                if library:
                    found = [
                        f for each in (library, lanes) if each for f in dividing_functions(each)
                    ]
                    findings.append(_divisions(f"{backend}, {origin}", found))
                runs += [(each, origin, _job(each, library, lanes)) for each in kernels]
        show(f"running {len(runs)} kernels under Valgrind")
        jobs = [*(job for _, _, job in runs), _job(control, library, None)]
        *errors, control_errors = _taint_errors(curve, jobs, Path(name))
    if not control_errors:
        raise UnavailableError(
            "Valgrind did not flag the variable-time method naf, so it sees nothing"
        )
    for (kernel, origin, _), count in zip(runs, errors, strict=True):
        must_be_clean = kernel.constant_time or bool(methods)
        text = "no branch or index depends on the scalar"
        if count:
            text = f"flagged: {count} branches or indices depend on the scalar"
            text += "" if must_be_clean else ", as expected of a variable-time method"
        subject = f"{kernel.method} on {kernel.backend}, {origin}"
        findings.append(Finding(subject, text, must_be_clean != bool(count)))
    return findings
