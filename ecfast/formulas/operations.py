"""Which formula fills each named operation of a table. docs/architecture.md lists the names."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ecfast.formulas import (
    blocks,
    chains,
    coz,
    edwards,
    edwards_tables,
    endomorphisms,
    field,
    jacobian,
    montgomery,
)
from ecfast.formulas.blocks import Affine, Chudnovsky, Jacobian
from ecfast.formulas.constants import curve_constants
from ecfast.model.curve import Description
from ecfast.model.edwards import EdwardsForm
from ecfast.program.instructions import Program
from ecfast.program.tracer import Formula, formula

_Formulas = dict[str, Formula[..., Any]]

_FIELD: _Formulas = {
    f"field_{name}": value for name, value in vars(field).items() if isinstance(value, Formula)
}
_ENDOMORPHISMS: _Formulas = {
    "j0": endomorphisms.j0,
    "j1728": endomorphisms.j1728,
    "cm7": endomorphisms.cm7,
}

# Operations whose sums are merged, and which are inlined where the field is small enough.
HOT = frozenset(
    {"double", "double_2", "double_4", "add", "double_add", "negate_if", "ladder_step"}
    | {"eac_step", "eac_step_x", "eac_zaddb_big", "eac_zaddb_small", "chain_next", "table_back"}
    | {f"field_{name}" for name in ("sub_double", "sub_sum", "triple", "triple_half", "mul_sub")}
    | {f"field_probe_{name}" for name in ("mul", "sqr", "mul_sub")}
)


@dataclass(frozen=True)
class PointFormulas:
    """All that a curve's point operations depend on. It holds no name and no order."""

    coordinates: str
    formulas: str
    precomputation: str
    endomorphism: str | None
    is_complete: bool
    constants: tuple[tuple[str, int], ...]


def formula_options(curve: Description) -> dict[str, tuple[str, ...]]:
    """The values that each option can take on this curve, the default first."""
    if isinstance(curve.equation, EdwardsForm):
        return {
            "coordinates": ("extended",),
            "formulas": ("standard", "squarings"),
            "precomputation": ("projective", "affine"),
        }
    shared = () if curve.equation.model.a else ("shared-z",)
    return {
        "coordinates": ("jacobian",),
        "formulas": ("standard", "squarings", "general"),
        "precomputation": (*shared, "affine", "chudnovsky"),
    }


@lru_cache(maxsize=256)
def point_formulas(curve: Description, **chosen: str) -> PointFormulas:
    options = {name: values[0] for name, values in formula_options(curve).items()} | chosen
    return PointFormulas(
        endomorphism=curve.endomorphism.kind if curve.endomorphism else None,
        is_complete=isinstance(curve.equation, EdwardsForm) and curve.equation.is_complete,
        constants=tuple(curve_constants(curve).items()),
        **options,
    )


@lru_cache(maxsize=256)
def programs(points: PointFormulas | None) -> Mapping[str, Program]:
    """Every operation of a table, by name: the field's, and the curve's if there is one."""
    if points is None:
        return {name: each.trace() for name, each in _FIELD.items()}
    constants = dict(points.constants, trade=int(points.formulas == "squarings"))
    family = _edwards if points.coordinates == "extended" else _jacobian
    chosen = {"one": blocks.one, **family(points, constants)}
    if (constants["shift"], constants["x_in"], constants["y_in"]) != (0, 1, 1):
        chosen |= {"enter": blocks.enter, "leave": blocks.leave}
    if "a24" in constants:
        chosen |= {
            "ladder_start": montgomery.start,
            "ladder_step": montgomery.step,
            "ladder_order": montgomery.order_rungs,
            "ladder_finish_x": montgomery.finish_x,
            "ladder_recover": montgomery.recover,
        }
    return {**programs(None), **{name: each.trace(**constants) for name, each in chosen.items()}}


def _doublings(points: PointFormulas, constants: dict[str, int]) -> _Formulas:
    a, trade = constants["a"], constants["trade"]
    special = {0: jacobian.double_a0, -3: jacobian.double_a3}.get(a)
    if points.formulas == "general":
        special = None

    def repeated(times: int) -> Formula[..., Any]:
        @formula(source=jacobian.double_any.source)
        def double_repeatedly(point: Jacobian) -> Jacobian:
            if special is None:
                return jacobian.doubled_repeatedly(point, times, a, trade)
            for _ in range(times):
                point = special(point, trade=trade)
            return point

        return double_repeatedly

    if special:
        return {"double": special, "double_2": repeated(2)}
    return {"double": jacobian.double_any, "double_2": repeated(2), "double_4": repeated(4)}


def _jacobian(points: PointFormulas, constants: dict[str, int]) -> _Formulas:
    on_entries: _Formulas = {
        "add": jacobian.add,
        "add_complete": jacobian.add_complete,
        "lift": jacobian.lift,
        "negate": jacobian.negate,
        "negate_if": jacobian.negate_if,
    }
    if constants["a"]:
        # Where a = 0, a doubling and an addition are cheaper apart: 11M + 7S.
        on_entries["double_add"] = jacobian.double_add
    chosen: _Formulas = {
        **_doublings(points, constants),
        "identity": jacobian.identity,
        "select": blocks.select,
        "is_degenerate": blocks.is_degenerate,
        "to_affine": jacobian.to_affine,
        "chain_start": coz.chain_start_with_z,
        "chain_next": coz.chain_next_with_z,
        "eac_start": chains.start,
        "eac_start_doubling": chains.start_doubling,
        "eac_step": chains.step,
        "eac_step_x": chains.step.over(chains.Pair, chains.PairWithoutZ),
        "eac_zaddb_big": chains.zaddb_big,
        "eac_zaddb_small": chains.zaddb_small,
        "eac_finish": chains.finish,
        "eac_finish_x": chains.finish_x,
    }
    if points.endomorphism:
        chosen["endomorphism"] = _ENDOMORPHISMS[points.endomorphism]
        if points.endomorphism != "cm7":
            on_entries["map_entry"] = chosen["endomorphism"]
    if points.precomputation == "chudnovsky":
        return chosen | {
            **{name: each.over(Affine, Chudnovsky) for name, each in on_entries.items()},
            "table_single": coz.table_single_chudnovsky,
            "table_last": coz.table_last_chudnovsky,
            "table_back": coz.table_back_chudnovsky,
            "to_entry": jacobian.to_chudnovsky,
        }
    chosen |= on_entries | {
        "table_single": coz.table_single,
        "table_last": coz.table_last_affine,
        "table_back": coz.table_back,
        "times_z": blocks.times_z,
        "normalise": jacobian.rescale,
    }
    if points.precomputation == "shared-z":
        chosen |= {
            "chain_start": coz.chain_start,
            "chain_next": coz.chain_next,
            "table_last": coz.table_last,
            "table_pair": coz.table_pair,
            "rescale": jacobian.rescale,
            "to_affine": jacobian.to_affine_scaled,
        }
    return chosen


def _edwards(points: PointFormulas, constants: dict[str, int]) -> _Formulas:
    on_entries: _Formulas = {
        "add": edwards.add,
        "add_complete": edwards.add if points.is_complete else edwards.add_complete,
        "double_add": edwards.double_add,
        "lift": edwards.lift,
        "negate": edwards.negate,
        "negate_if": edwards.negate_if,
    }
    chosen: _Formulas = {
        "double": edwards.double,
        "identity": edwards.identity,
        "select": blocks.select.over(Jacobian, edwards.Point),
        "is_degenerate": blocks.is_degenerate,
        "to_affine": edwards.to_affine if points.is_complete else edwards.to_affine_or_infinity,
        "chain_start": edwards_tables.chain_start,
    }
    is_1728 = points.endomorphism == "j1728" and constants["d"] == -constants["a"]
    if is_1728:
        chosen["endomorphism"] = edwards_tables.endomorphism_1728
    elif points.endomorphism:
        chosen["endomorphism"] = _through_model(_ENDOMORPHISMS[points.endomorphism], constants)
    if points.precomputation == "affine":
        return chosen | {
            **{name: f.over(edwards.Entry, edwards.AffineEntry) for name, f in on_entries.items()},
            "table_single": edwards_tables.table_single_affine,
            "chain_next": edwards_tables.chain_next_affine,
            "table_last": edwards_tables.table_last_affine,
            "table_back": edwards_tables.table_back_affine,
            "times_z": blocks.times_z,
            "normalise": edwards_tables.normalise,
        }
    if is_1728:
        chosen["map_entry"] = edwards_tables.map_entry
    return chosen | {
        **on_entries,
        "table_single": edwards_tables.table_single,
        "chain_next": edwards_tables.chain_next,
        "table_last": edwards_tables.table_last,
        "table_back": edwards_tables.table_back,
        "to_entry": edwards_tables.to_entry,
    }


def _through_model(on_model: Formula[..., Any], constants: dict[str, int]) -> Formula[..., Any]:
    factors = tuple(constants[f"model_{name}"] for name in ("x_in", "y_in", "x_out", "y_out"))

    @formula(source=on_model.source, assumes=on_model.assumes, fails="a point of even order")
    def endomorphism(point: Affine) -> Affine:
        return edwards_tables.through_model(
            point,
            lambda image: on_model(image, **on_model.pick(constants)),
            constants["model_shift"],
            factors,
        )

    return endomorphism
