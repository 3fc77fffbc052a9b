"""Checks a kernel's options, and decides those that were left open by their cost."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ecfast.arithmetic.counting import Weights, mean_workload
from ecfast.arithmetic.ladders import Settings, naf_entries
from ecfast.arithmetic.methods import METHODS, Method, method_names
from ecfast.codegen.choices import takes
from ecfast.codegen.plan import BACKENDS, make_plan
from ecfast.codegen.source import Recipe
from ecfast.eac.starts import resolve_start
from ecfast.errors import InvalidValueError, as_flag, as_integer, require_choice
from ecfast.formulas.coordinates import SYSTEMS
from ecfast.formulas.sets.choice import (
    MIXED_PRECOMPUTATIONS,
    Mixture,
    PointFormulas,
    formula_options,
    point_formulas,
)
from ecfast.model.curve import Description
from ecfast.model.field import FiniteField
from ecfast.native.loader import is_available

# In multiplications, by the kind of field. Every back end has the same presets, so that a method's
# default window, and with it every count, is the same on all of them.
PRESETS = {
    "prime": Weights(M=1, S=0.8, A=0.15, I=130, C=0.3, scan=0.015),
    "extension": Weights(M=1, S=0.75, A=0.15, I=50, C=0.3, scan=0.015),
    "binary": Weights(M=1, S=0.6, A=0.05, I=150, C=0.5, scan=0.02),
}
# Enough to rank windows, whose costs are compared on the same scalars.
RANKING_SAMPLES = 32

FORMULA_OPTIONS = ("coordinates", "formulas", "precomputation")
PLAN_OPTIONS = ("multiplication", "reduction", "inversion", "word_bits", "checking")
OPTIONS = ("window", "split", "start", "allow_collisions", "tune", *FORMULA_OPTIONS, *PLAN_OPTIONS)


def given_options(options: Mapping[str, Any], known: tuple[str, ...]) -> dict[str, Any]:
    for name in options:
        require_choice(name, known, "an option")
    for name in options.keys() & {"allow_collisions", "checking", "tune"}:
        as_flag(options[name], name)
    return {name: value for name, value in options.items() if value is not None}


def recipes_for(
    field: FiniteField,
    points: PointFormulas | None,
    backend: str | None,
    options: Mapping[str, Any],
) -> list[Recipe]:
    """The back end asked for, or else all that take the options, fastest first."""
    wanted = {name: options[name] for name in PLAN_OPTIONS if name in options}
    if backend is not None:
        return [Recipe(make_plan(field, backend, **wanted), points)]
    recipes, refusals = [], []
    for name in BACKENDS:
        try:
            recipes.append(Recipe(make_plan(field, name, **wanted), points))
        except InvalidValueError as error:
            refusals.append(str(error))
    if not recipes:
        raise InvalidValueError(f"no back end takes these options: {'; '.join(refusals)}")
    # radix29 is for 32-bit targets: here it is a default only where nothing else has the options.
    return [recipe for recipe in recipes if recipe.plan.backend != "radix29"] or recipes


def available_backends(field: FiniteField, points: PointFormulas | None) -> list[str]:
    """Those that take this field and can run on this machine."""
    names = [name for name in BACKENDS if takes(name, field)]
    return [name for name in names if is_available(Recipe(make_plan(field, name), points))]


def choose_formulas(curve: Description, options: Mapping[str, Any]) -> PointFormulas:
    chosen = {name: options[name] for name in FORMULA_OPTIONS if name in options}
    for name, value in chosen.items():
        require_choice(value, formula_options(curve)[name], f"{name} on {curve.labels.name}")
    return point_formulas(curve, **chosen)


def _mixed_formulas(curve: Description, options: Mapping[str, Any]) -> PointFormulas:
    """One name stands for three. Entries in Jacobian coordinates default to no inversion."""
    require_choice(options.get("formulas", "standard"), ["standard"], "formulas of mixed-window")
    triple = options.get("coordinates", Mixture().coordinates)
    if isinstance(triple, str):
        triple = (triple,) * 3
    if not isinstance(triple, tuple | list) or len(triple) != 3:
        raise InvalidValueError("coordinates of mixed-window are one name, or a triple of names")
    for system in triple:
        require_choice(system, SYSTEMS, "a coordinate system")
    usual = Mixture().precomputation if triple[2] == "affine" else "chudnovsky-1"
    table = options.get("precomputation", usual)
    require_choice(table, MIXED_PRECOMPUTATIONS, "precomputation of mixed-window")
    return point_formulas(curve, Mixture((triple[0], triple[1], triple[2]), table))


def find_method(curve: Description, name: Any) -> Method:
    applicable = method_names(curve, chains=False) + method_names(curve, chains=True)
    if isinstance(name, str) and name in METHODS and name not in applicable:
        raise InvalidValueError(
            f"the method {name} does not apply to {curve.labels.name}"
            + ", which has no cheap endomorphism"
            * (METHODS[name].dimension > 1 and not curve.endomorphism)
            + f"; its methods are {', '.join(applicable)}"
        )
    require_choice(name, applicable, "the method")
    return METHODS[name]


def choose_settings(
    curve: Description,
    method: str | None,
    options: Mapping[str, Any],
    weights: Weights | None = None,
    *,
    whole_curve: bool = False,
) -> Settings:
    """With no method named: the cheapest constant-time one that takes the options."""
    weights = weights or PRESETS[curve.equation.field.kind]
    if method is not None:
        named = find_method(curve, method)
        points = (_mixed_formulas if named.recoding == "mixed" else choose_formulas)(curve, options)
        candidates = _candidates(curve, named, points, options)
    else:
        points = choose_formulas(curve, options)
        candidates, refusals = [], []
        for each in map(METHODS.__getitem__, method_names(curve, chains=False)):
            if each.constant_time and not (whole_curve and each.dimension > 1):
                try:
                    candidates += _candidates(curve, each, points, options)
                except InvalidValueError as error:
                    refusals.append(error)
        if not candidates:
            raise refusals[0]
    if len(candidates) == 1:
        return candidates[0]
    return min(candidates, key=lambda each: weights.cost(mean_workload(each, RANKING_SAMPLES)))


def _candidates(
    curve: Description, method: Method, points: PointFormulas, options: Mapping[str, Any]
) -> list[Settings]:
    applies = {
        "window": bool(method.windows),
        "split": method.dimension > 1,
        "start": method.takes_chain,
        "allow_collisions": method.takes_chain,
    }
    for name, holds in applies.items():
        if name in options and not holds:
            raise InvalidValueError(f"the option {name} does not apply to the method {method.name}")
    settings = Settings(curve, method, points)
    if method.takes_chain:
        return [replace(settings, start=resolve_start(curve, options.get("start")))]
    if curve.endomorphism and method.dimension > 1:
        splits = ("lattice", "paper") if curve.paper_lattice else ("lattice",)
        require_choice(split := options.get("split", "lattice"), splits, "split on this curve")
        settings = replace(settings, split=split)
    windows = method.windows_on(curve)
    if "window" in options:
        return [replace(settings, window=_checked_window(method, windows, options["window"]))]
    return [replace(settings, window=window) for window in windows] or [settings]


def _checked_window(method: Method, windows: list[int], window: Any) -> float:
    fractional = isinstance(window, float) and method.recoding == "naf"
    if not fractional:
        window = as_integer(window, f"the window of {method.name}")
    if not windows[0] <= window <= windows[-1]:
        raise InvalidValueError(
            f"the window of {method.name} must be from {windows[0]} to {windows[-1]} on this curve"
        )
    if fractional and naf_entries(window) % 1:
        raise InvalidValueError(
            f"a window between {int(window)} and {int(window) + 1} goes in steps of "
            f"{1 / naf_entries(int(window)):g}, one table entry each"
        )
    return int(window) if window % 1 == 0 else float(window)
