"""The main job: from a security level to a found, costed, compiled and verified kernel."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from itertools import cycle, islice

import ecfast
from curvesearch.auditing import Audit, audit
from curvesearch.search import Search
from ecfast.arithmetic.calibration import best_seconds
from ecfast.cost.comparison import Comparison, workload
from ecfast.native.compiler import find_compiler
from ecfast.native.loader import compiled_table

STEPS = ("Find", "Audit", "Cost", "Compile", "Verify", "Time", "Write")

Progress = Callable[[str, str], None]


@dataclass(frozen=True)
class Design:
    kernel: ecfast.Kernel
    audit: Audit
    comparison: Comparison
    cases: int
    seconds: float
    # libsecp256k1's time for one multiplication in the same run, if coincurve is installed.
    peer_seconds: float | None

    @property
    def curve(self) -> ecfast.Curve:
        return self.kernel.curve


def design(search: Search, factoring_seconds: float, progress: Progress) -> Design | None:
    """The first curve of the search that fails no criterion, or None."""
    assert search.level
    progress("Find", f"sieving primes of {search.sizes[0]} bits")
    for curve in search:
        progress("Audit", f"{curve.equation} over {curve.field!r}, after {search.primes} primes")
        findings = audit(
            curve,
            security=search.level.bits,
            strict=search.level.strict,
            time_limit=factoring_seconds,
        )
        if not findings.with_verdict("fail"):
            return _build(curve, findings, progress)
    return None


def _build(curve: ecfast.Curve, findings: Audit, progress: Progress) -> Design:
    progress("Cost", f"{len(curve.methods)} methods, weighted by this machine's field operations")
    kernels = [curve.kernel(method) for method in curve.methods]
    fastest = min(Comparison(kernels), key=lambda row: row["predicted_us"])["method"]

    kernel = curve.kernel()
    progress("Compile", f"the {kernel.backend} kernel, on which {fastest} is predicted fastest")
    if kernel.backend != "generic" and find_compiler():
        # Even where the wheel has this kernel, what is verified is what was just generated.
        table = compiled_table(kernel._recipe)
        kernel, *kernels = (each._on_table(table) for each in (kernel, *kernels))

    progress("Verify", "the field and every method against Sage")
    cases = curve.field.kernel(kernel.backend).verify() + sum(each.verify() for each in kernels)

    progress("Time", "every method, interleaved")
    comparison = Comparison(kernels, measure=True)
    seconds = best_seconds({"ours": workload(kernel), **_peer()}, 31, 0.004)
    return Design(kernel, findings, comparison, cases, seconds["ours"], seconds.get("peer"))


def _peer() -> dict[str, Callable[[int], None]]:
    try:
        from coincurve import PrivateKey
    except ImportError:
        return {}
    point, scalars = PrivateKey().public_key, cycle([secrets.token_bytes(32) for _ in range(256)])

    def work(times: int) -> None:
        for scalar in islice(scalars, times):
            point.multiply(scalar)

    return {"peer": work}
