"""Times exported C, and a user's ladder, against the same kernel from Python.

The C is compiled with `cc -O2`, and its time includes the reading and checking of the point, the
writing of the product and the wiping of the stack.
"""

from typing import Any

from rows import Row, show

import ecfast
from ecfast.cost.calibration import Work, best_seconds
from ecfast.cost.comparison import workload
from ecfast.export.compiled import CompiledExport
from ecfast.export.source import export_c

ROUNDS = 61
ROUND_SECONDS = 0.004
EXPORT_TARGET = 1.03
LADDER_TARGET = 1.05

# A curve of each family with its default method, and then the other kinds of method.
KERNELS: list[tuple[str, str | None]] = [
    *((name, None) for name in ("secp256k1", "glv174", "ted256glv", "P-256", "P-384", "P-521")),
    *((name, None) for name in ("brainpoolP256r1", "Ed25519", "Curve25519", "Curve448")),
    *((name, None) for name in ("jac1271gls", "ted1271gls", "jac128gls4", "oef160")),
    *((name, None) for name in ("bin167", "sect283k1")),
    ("eac358", "eac"),
    ("secp256k1", "glv-wnaf"),
    ("Curve25519", "ladder"),
]


@ecfast.ladder
def montgomery(group: Any, k: Any, point: Any) -> Any:
    low, high = group.identity, group.x_only(point)
    for bit in group.bits(k):
        low, high = group.swap(bit, low, high)
        low, high = group.double(low), group.differential_add(low, high, point)
        low, high = group.swap(bit, low, high)
    return group.recover(low, high, point)


def compared(name: str, work: Work, peer: str, peer_work: Work) -> dict[str, float]:
    return best_seconds({name: work, peer: peer_work}, ROUNDS, ROUND_SECONDS)


def main() -> None:
    rows: list[Row] = []
    seconds: dict[str, float] = {}
    kernels = [ecfast.curve(name).kernel(method) for name, method in KERNELS]
    for kernel in dict.fromkeys(kernels):
        export = CompiledExport(export_c(kernel.settings, kernel.recipe.plan, "kernel"), "kernel")
        export.check()
        name = f"{kernel.curve.name}, {kernel.method}"
        if f"{name}, in C" not in seconds:
            rows.append((f"{name}, in C", f"{name}, from Python", EXPORT_TARGET))
            seconds |= compared(rows[-1][0], export.workload(), rows[-1][1], workload(kernel))
    for name in ("Curve25519", "Curve448", "bin167", "sect283k1"):
        own = workload(montgomery.kernel(name))
        built_in = workload(ecfast.curve(name).kernel("ladder"))
        rows.append((f"{name}, a user's ladder", f"{name}, the built-in ladder", LADDER_TARGET))
        seconds |= compared(rows[-1][0], own, rows[-1][1], built_in)
    show(rows, seconds)
    print(f"Back end {kernels[0].backend}; best of {ROUNDS} rounds.")


if __name__ == "__main__":
    main()
