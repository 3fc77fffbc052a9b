"""Times exported C, and a user's ladder, against the same kernel from Python.

The C is compiled with `cc -O2`, and its time includes the reading and checking of the point, the
writing of the product and the wiping of the stack. Where a library lands in memory can make a large
kernel much slower than an identical copy, so each side is the best of several copies.
"""

import shutil
import tempfile
from pathlib import Path
from typing import Any

from rows import Row, show

import ecfast
from ecfast._ext.table import NativeTable
from ecfast.cost.comparison import workload
from ecfast.export.compiled import CompiledExport
from ecfast.export.source import export_c
from ecfast.native.loader import built_in, compiled_table
from ecfast.native.stopwatch import Work, steady_seconds

COPIES = 3
ROUNDS = 101
EXPORT_TARGET = 1.03
LADDER_TARGET = 1.05

# A curve of each family with its default method, and then the other kinds of method.
KERNELS: list[tuple[str, str | None]] = [
    *((name, None) for name in ("secp256k1", "glv174", "ted256glv", "P-256", "P-384", "P-521")),
    *((name, None) for name in ("brainpoolP256r1", "Ed25519", "Curve25519", "Curve448")),
    *((name, None) for name in ("jac1271gls", "ted1271gls", "jac128gls4", "oef160")),
    *((name, None) for name in ("FourQ", "Ted127-glv4", "GLS254", "bin167", "sect283k1")),
    ("eac358", "eac"),
    ("secp256k1", "glv-wnaf"),
]


@ecfast.ladder
def montgomery(group: Any, k: Any, point: Any) -> Any:
    low, high = group.identity, group.x_only(point)
    for bit in group.bits(k):
        low, high = group.swap(bit, low, high)
        low, high = group.double(low), group.differential_add(low, high, point)
        low, high = group.swap(bit, low, high)
    return group.recover(low, high, point)


def from_python(kernel: ecfast.Kernel, folder: Path) -> list[Work]:
    """Give the kernel's work on each of several copies of its library."""
    # A kernel that this process compiled came from a file that has since moved into the cache.
    table = built_in(kernel.recipe) or compiled_table(kernel.recipe)
    copies = (shutil.copy(table.path, tempfile.mkdtemp(dir=folder)) for _ in range(COPIES))
    return [workload(kernel.on_table(NativeTable(each))) for each in copies]


def in_c(kernel: ecfast.Kernel) -> list[Work]:
    export = export_c(kernel.settings, kernel.recipe.plan, "kernel")
    copies = [CompiledExport(export, "kernel") for _ in range(COPIES)]
    copies[0].check()
    return [each.workload() for each in copies]


def best_copies(sides: dict[str, list[Work]]) -> dict[str, float]:
    work = {f"{name} {n}": each for name, copies in sides.items() for n, each in enumerate(copies)}
    seconds = steady_seconds(work, ROUNDS)
    return {name: min(seconds[f"{name} {n}"] for n in range(COPIES)) for name in sides}


def main() -> None:
    rows: list[Row] = []
    seconds: dict[str, float] = {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for curve, method in KERNELS:
            kernel = ecfast.curve(curve).kernel(method)
            ours, theirs = (f"{curve}, {kernel.method}, {each}" for each in ("in C", "from Python"))
            rows.append((ours, theirs, EXPORT_TARGET))
            seconds |= best_copies({ours: in_c(kernel), theirs: from_python(kernel, folder)})
        for curve in ("Curve25519", "Curve448", "bin167", "sect283k1"):
            ours, theirs = f"{curve}, a user's ladder", f"{curve}, the built-in ladder"
            rows.append((ours, theirs, LADDER_TARGET))
            kernels = {ours: montgomery.kernel(curve), theirs: ecfast.curve(curve).kernel("ladder")}
            seconds |= best_copies({key: from_python(k, folder) for key, k in kernels.items()})
    show(rows, seconds)
    print(
        f"Back end {kernel.backend}; medians of {ROUNDS} rounds, for the best of {COPIES} copies."
    )


if __name__ == "__main__":
    main()
