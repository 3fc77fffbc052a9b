"""The operations of a binary curve."""

from ecfast.formulas import binary, blocks, coz, jacobian, montgomery
from ecfast.formulas.schema import Layout, TableScheme
from ecfast.formulas.sets.choice import Constants, Formulas, PointFormulas


def layout(points: PointFormulas) -> Layout:
    return Layout(point=3, entry=2, link=6, scheme=TableScheme.AFFINE)


def operations(points: PointFormulas, constants: Constants) -> Formulas:
    affine = points.coordinates == "affine"
    return {
        "double": binary.double_affine if affine else binary.double,
        "add": binary.add_affine if affine else binary.add,
        "add_complete": binary.add_complete_affine if affine else binary.add_complete,
        "to_affine": binary.drop_z if affine else binary.to_affine,
        "on_curve": binary.on_curve,
        "lift": jacobian.lift,
        "identity": jacobian.identity,
        "select": blocks.select,
        "is_degenerate": blocks.is_degenerate,
        "negate": binary.negate,
        "negate_if": binary.negate_if,
        "table_single": coz.table_single,
        "chain_start": binary.chain_start,
        "chain_next": binary.chain_next,
        "table_last": binary.table_last,
        "table_back": binary.table_back,
        "ladder_start": montgomery.start,
        "ladder_step": binary.ladder_step,
        "ladder_order": montgomery.order_rungs,
        "ladder_recover": binary.ladder_recover,
    }
