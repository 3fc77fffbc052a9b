"""A printed value beside a computed one. The status always comes from comparing the two."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ecfast.arithmetic import loading
from ecfast.arithmetic.calibration import Work, best_seconds
from ecfast.arithmetic.curve import Curve
from ecfast.cost.comparison import workload
from ecfast.custom.efd import body_of, parse
from ecfast.custom.formulas import Formula
from ecfast.exact.curves import count_points
from ecfast.exact.numbers import prove_prime
from ecfast.formulas.operations import programs
from ecfast.formulas.sets.choice import point_formulas
from ecfast.program.counts import Counts

UNEXPLAINED = "unexplained"


class Row(NamedTuple):
    item: str
    printed: str
    computed: str
    status: str
    reason: str = ""


def row(
    item: str,
    printed: Any,
    computed: Any,
    *,
    within: float = 0,
    erratum: str = "",
    differs: str = "",
) -> Row:
    """A float agrees to its printed digits, or `within` a share. The reasons are for a mismatch."""
    agrees = str(printed) == str(computed)
    if isinstance(computed, float):
        digits = len(str(printed).partition(".")[2])
        margin = max(within * float(printed), 0.5 / 10**digits)
        agrees, computed = abs(computed - float(printed)) <= margin, f"{computed:.{digits + 1}f}"
    if agrees:
        return Row(
            item, str(printed), str(computed), "match", f"within {within:.0%}" * bool(within)
        )
    status = "erratum" if erratum else "differs"
    return Row(item, str(printed), str(computed), status, erratum or differs or UNEXPLAINED)


def hardware(item: str, printed: Any, here: str) -> Row:
    return Row(item, str(printed), here, "hardware")


def products(counts: Counts) -> str:
    """Without additions, and with a product by a constant as a product."""
    inversions = {0: "", 1: "I + "}.get(int(counts.I), f"{counts.I:g}I + ")
    return f"{inversions}{counts.M + counts.C:g}M + {counts.S:g}S"


def operation(name: str, which: str, **options: str) -> Counts:
    curve = loading.curve(name)
    traced = programs(point_formulas(curve._description, **options), curve.field.p == 2)
    return traced[which].counts


def group_shape(curve: Curve) -> str:
    """From PARI's count of the points."""
    points = count_points(curve._description.equation.model)
    cofactor = next(h for h in range(1, 1 << 10) if points % h == 0 and prove_prime(points // h))
    return f"{cofactor} * prime" if cofactor > 1 else "prime"


def verdict(text: str, coordinates: str, operation_name: str) -> str:
    """On assignments, with a semicolon between them, as a paper prints them."""
    assignments, assumed = parse(text.replace(";", "\n").encode())
    proof = Formula("printed", body_of(assignments), coordinates, operation_name, assumed).prove()
    wrong = proof.counter_example.wrong if proof.counter_example else []
    return f"wrong in {', '.join(wrong)}" if wrong else "correct"


def multiplications(name: str, method: str | None = None, **options: Any) -> Work:
    return workload(loading.curve(name).kernel(method, **options))


def microseconds(work: Mapping[str, Work]) -> dict[str, float]:
    return {name: 1e6 * seconds for name, seconds in best_seconds(work).items()}
