"""Counts, proofs and timings of the product, in the forms that the papers print."""

from collections.abc import Mapping
from typing import Any

from ecfast.arithmetic import loading
from ecfast.arithmetic.curve import Curve
from ecfast.cost.comparison import workload
from ecfast.custom.efd import body_of, parse
from ecfast.custom.formulas import Formula
from ecfast.exact.curves import count_points
from ecfast.exact.numbers import prove_prime
from ecfast.formulas.operations import programs
from ecfast.formulas.sets.choice import point_formulas
from ecfast.native.stopwatch import Work, best_seconds
from ecfast.program.counts import Counts


def products(counts: Counts) -> str:
    """Show counts without their additions, and with a product by a constant as a product."""
    inversions = {0: "", 1: "I + "}.get(int(counts.I), f"{counts.I:g}I + ")
    return f"{inversions}{counts.M + counts.C:g}M + {counts.S:g}S"


def operation(name: str, which: str, **options: str) -> Counts:
    """Count the field operations in one point formula of a catalogue curve."""
    curve = loading.curve(name)
    traced = programs(point_formulas(curve.description, **options), curve.field.p == 2)
    return traced[which].counts


def group_shape(curve: Curve) -> str:
    """Count the points with PARI, and show the count as a small cofactor times a prime."""
    points = count_points(curve.description.equation.model)
    for cofactor in range(1, 1 << 10):
        if points % cofactor == 0 and prove_prime(points // cofactor):
            return f"{cofactor} * prime" if cofactor > 1 else "prime"
    return "no small multiple of a prime"


def verdict(text: str, coordinates: str, operation_name: str) -> str:
    """Prove or refute a formula in Sage, from its assignments with semicolons between them."""
    assignments, assumed = parse(text.replace(";", "\n").encode())
    proof = Formula("printed", body_of(assignments), coordinates, operation_name, assumed).prove()
    wrong = proof.counter_example.wrong if proof.counter_example else []
    return f"wrong in {', '.join(wrong)}" if wrong else "correct"


def multiplications(name: str, method: str | None = None, **options: Any) -> Work:
    """Return scalar multiplications on a catalogue curve, ready to be timed."""
    return workload(loading.curve(name).kernel(method, **options))


def microseconds(work: Mapping[str, Work]) -> dict[str, float]:
    """Time each piece of work."""
    return {name: 1e6 * seconds for name, seconds in best_seconds(work).items()}


def duration(time: float) -> str:
    """Show a time that is given in microseconds."""
    return f"{1e3 * time:.1f} ns" if time < 10 else f"{time:.1f} us"


def instructions(count: float) -> str:
    """Show what an emulator counted."""
    return f"{count:,.0f} instructions, not cycles"
