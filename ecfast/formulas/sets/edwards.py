"""The operations of an Edwards curve."""

from typing import Any

from ecfast.formulas import blocks, edwards, edwards_tables, endomorphisms
from ecfast.formulas.blocks import Affine, Jacobian
from ecfast.formulas.schema import Layout, TableScheme
from ecfast.formulas.sets.choice import Constants, Formulas, PointFormulas
from ecfast.program.tracer import Formula, formula


def layout(points: PointFormulas) -> Layout:
    if points.precomputation == "affine":
        return Layout(point=5, entry=3, link=9, scheme=TableScheme.AFFINE)
    return Layout(point=5, entry=4, link=9, scheme=TableScheme.PROJECTIVE)


def operations(points: PointFormulas, constants: Constants) -> Formulas:
    on_entries: Formulas = {
        "add": edwards.add,
        "add_complete": edwards.add if points.is_complete else edwards.add_complete,
        "double_add": edwards.double_add,
        "lift": edwards.lift,
        "negate": edwards.negate,
        "negate_if": edwards.negate_if,
    }
    chosen: Formulas = {
        "double": edwards.double,
        "on_curve": edwards.on_curve,
        "identity": edwards.identity,
        "select": blocks.select.over(Jacobian, edwards.Point),
        "is_degenerate": blocks.is_degenerate,
        "to_affine": edwards.to_affine if points.is_complete else edwards.to_affine_or_infinity,
        "chain_start": edwards_tables.chain_start,
    }
    # Two maps have a cheaper form on the Edwards curve itself, where the curve has its constant.
    inverts_y = "beta" in constants
    if inverts_y:
        chosen["endomorphism"] = edwards_tables.endomorphism_1728
    elif "gls_x" in constants:
        chosen["endomorphism"] = edwards_tables.endomorphism_gls
        on_entries["map_entry"] = edwards_tables.map_entry_gls
    elif points.endomorphism:
        chosen["endomorphism"] = _through_model(
            endomorphisms.composed(points.endomorphism), constants
        )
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
    if inverts_y:
        chosen["map_entry"] = edwards_tables.map_entry
    return chosen | {
        **on_entries,
        "table_single": edwards_tables.table_single,
        "chain_next": edwards_tables.chain_next,
        "table_last": edwards_tables.table_last,
        "table_back": edwards_tables.table_back,
        "to_entry": edwards_tables.to_entry,
    }


def _through_model(on_model: Formula[..., Any], constants: Constants) -> Formula[..., Any]:
    """Give the formula that applies a map of the Weierstrass model to an Edwards point."""
    factors = tuple(constants[f"model_{name}"] for name in ("x_in", "y_in", "x_out", "y_out"))

    @formula(source=on_model.source, assumes=on_model.assumes, fails="a point of even order")
    def endomorphism(point: Affine) -> Affine:
        return edwards_tables.through_model(point, on_model, constants["model_shift"], factors)

    return endomorphism
