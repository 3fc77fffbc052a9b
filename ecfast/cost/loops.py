"""A main loop as so many doublings and additions: its worst case, and its mean in closed form."""

from dataclasses import dataclass, replace
from fractions import Fraction
from math import floor
from typing import Any

from ecfast.arithmetic.counting import counting_recipe, counts_of, mean_workload, row_entries
from ecfast.arithmetic.ladders import Settings, split_of
from ecfast.cost.means import settings_of
from ecfast.errors import InvalidValueError
from ecfast.exact.session import sage
from ecfast.program.counts import Counts

# The share of columns that are not zero, on average and at most, for methods with no window.
_DENSITIES = {
    "double-and-add": (Fraction(1, 2), Fraction(1)),
    "naf": (Fraction(1, 3), Fraction(1, 2)),
    "glv": (Fraction(3, 4), Fraction(1)),
    "glv-jsf": (Fraction(1, 2), Fraction(2, 3)),
}
_STEPS = {"ladder": "ladder_step", "eac": "eac_step", "eac-x": "eac_step_x"}
_STEPS |= {"eac-zaddb": "eac_zaddb_big"}


def phase_counts(settings: Settings, phase: str) -> Counts:
    return counts_of(mean_workload(settings).phases[phase], counting_recipe(settings))


def _cost(settings: Settings, name: str) -> Counts | None:
    program = counting_recipe(settings).programs.get(name)
    return program.counts if program else None


def _most(*counts: Counts) -> Counts:
    return Counts(**{name: max(getattr(each, name) for each in counts) for name in "MSAIC"})


def _steps(settings: Settings) -> tuple[Counts, Counts, Counts, Counts]:
    """A doubling, the extra for an addition after one, any other addition, and a negation."""
    names = ["double", "double_add", "add", "negate"]
    if settings.method.recoding == "mixed":
        names = ["mixed_double", "mixed_double_last", "mixed_add", "mixed_negate"]
    double, merged, add, negate = (_cost(settings, name) for name in names)
    assert double and add and negate
    if settings.method.recoding == "mixed":
        merged = add + (merged or Counts())
    return double, merged + double * -1 if merged else add, add, negate


def worst_loop(settings: Settings) -> Counts:
    """An upper bound for every scalar on which no fast addition fails."""
    method = settings.method
    if method.constant_time or method.takes_chain:
        return phase_counts(settings, "main loop")
    bits = settings.curve.group.order.bit_length()
    if method.dimension > 1:
        bits = split_of(settings).bound.bit_length()
    elif not settings.curve.group.is_odd_prime:
        bits = settings.curve.group.curve_order.bit_length()
    doublings = bits - (method.recoding == "binary")
    if settings.window is None:
        additions = floor(_DENSITIES[method.name][1] * (doublings + 1) + Fraction(2, 3)) - 1
    else:
        spacing = floor(settings.window) + (method.recoding == "mixed")
        additions = method.dimension * (bits // spacing + 1) - 1
    double, merged, add, negate = _steps(settings)
    addition = _most(merged, add) if method.dimension > 1 else merged
    # A run of doublings may trade squarings for multiplications.
    runs = ((_cost(settings, f"double_{times}"), times) for times in (2, 4))
    double = _most(double, *(cost / times for cost, times in runs if cost))
    first = _cost(settings, "mixed_start_add" if method.recoding == "mixed" else "lift")
    loop = (
        double * doublings + _most(addition, Counts()) * additions + _most(first or Counts(), add)
    )
    return loop + negate * (additions + 1) * (method.name != "double-and-add")


@dataclass(frozen=True)
class ClosedForm:
    """Mean counts as Sage rational functions of the order's bits n (or a chain's steps), the
    window w and the entries t in a row of the table."""

    M: Any
    S: Any
    A: Any
    I: Any  # noqa: E741
    C: Any


def closed_form(curve: Any, method: str | None = None, **options: Any) -> ClosedForm:
    """For the formulas of this curve. It leaves out the rounding of n to whole windows.

    With a general a, a doubling costs its mean over the runs of the kernel's own `window`.
    """
    settings = settings_of(curve, method, None, options)
    if settings.window and settings.window % 1:
        raise InvalidValueError("a closed form is for whole windows")
    functions = sage().QQ["n, w, t"].fraction_field()
    n, w, t = functions.gens()
    terms = [(phase_counts(settings, "conversion"), functions(1)), *_table_terms(settings, w, t)]
    terms += _loop_terms(settings, n, w)

    def exact(number: float) -> Any:
        return functions(sage().QQ(Fraction(number).limit_denominator(10**4)))

    totals = (
        sum(exact(getattr(counts, name)) * times for counts, times in terms) for name in "MSAIC"
    )
    return ClosedForm(*totals)


def _table_terms(settings: Settings, w: Any, t: Any) -> list[tuple[Counts, Any]]:
    """A table costs a + bw + ct, which three windows determine."""
    windows = settings.method.windows_on(settings.curve)
    samples = [replace(settings, window=window) for window in windows if window > 1]
    samples = [each for each in samples if row_entries(each) > 1][:3]
    if len(samples) < 3 or settings.window == 1:
        return [(phase_counts(settings, "precomputation"), 1)]
    rows = [[1, each.window, row_entries(each)] for each in samples]
    shares = sage().vector([1, w, t]) * sage().matrix(sage().QQ, rows).inverse()
    tables = (phase_counts(each, "precomputation") for each in samples)
    return list(zip(tables, shares, strict=True))


def _loop_terms(settings: Settings, n: Any, w: Any) -> list[tuple[Counts, Any]]:
    method = settings.method
    if method.name in _STEPS:
        return [(_cost(settings, _STEPS[method.name]) or Counts(), n + int(method.takes_chain))]
    double, merged, add, negate = _steps(settings)
    length, rows = n / method.dimension, method.dimension
    if settings.window is None and method.constant_time:
        w = 1
    if method.constant_time:
        rows = 1 if method.recoding == "sign-aligned" else rows
        columns = (length - (w - 1) / n.parent()(2)) / w
        doublings, additions, first = columns * w, rows * (columns + 1) - 1, columns
        negations = additions + 1
    elif settings.window is None:
        doublings = length - 2 + (method.recoding != "binary") / n.parent()(2)
        first = additions = sage().QQ(_DENSITIES[method.name][0]) * (doublings + 1)
        negations = additions / 2 * (method.name != "double-and-add")
    else:
        spacing = w + 1 + (method.recoding == "mixed")
        doublings = length - 1 - spacing / (2 * rows) + 1 / n.parent()(rows)
        additions = rows * (length / spacing + 1 / n.parent()(4)) - 1
        first, negations = doublings * (1 - (1 - 1 / spacing) ** rows), additions / 2
    if method.constant_time and (settings.window or 1) == 1:
        merged = add
    terms = [(merged, first), (add, additions - first), (negate, negations)]
    return [*terms, (_mean_doubling(settings, double), doublings)]


def _mean_doubling(settings: Settings, double: Counts) -> Counts:
    """Runs of doublings save the same share at every window, to a first approximation."""
    calls = mean_workload(settings).phases["main loop"]
    saved, doublings = Counts(), calls.get("double", 0) + calls.get("double_add", 0)
    for times in (2, 4):
        if cost := _cost(settings, f"double_{times}"):
            saved += (cost + double * -times) * calls.get(f"double_{times}", 0)
            doublings += times * calls.get(f"double_{times}", 0)
    return double + saved / (doublings or 1)
