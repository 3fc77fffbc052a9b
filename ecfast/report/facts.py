"""A curve's parameters as a table."""

from ecfast.model.curve import Description
from ecfast.model.field import show_number
from ecfast.model.split import Rounding, Split
from ecfast.report.table import Table


def parameter_table(curve: Description) -> Table:
    group, field, phi = curve.group, curve.equation.field, curve.endomorphism
    derived = " (derived)" * curve.generator_derived
    facts = {
        "name": curve.labels.name,
        "description": curve.labels.desc,
        "field": f"GF({field}) ({field.bits} bits)",
        "equation": str(curve.equation),
        "order": f"{show_number(group.order)} ({group.order.bit_length()} bits)",
        "cofactor": show_number(group.cofactor),
        f"generator x{derived}": field.show(curve.generator.x),
        f"generator y{derived}": field.show(curve.generator.y),
    }
    if phi:
        bound = Split(phi.lattice, Rounding.NEAREST, group.order.bit_length()).bound
        facts |= {
            "endomorphism": phi.kind + " and j0" * bool(phi.second),
            "beta": field.show(phi.beta),
            "lambda": show_number(phi.lambda_),
            **{
                f"lattice vector {number}": f"({', '.join(map(show_number, vector))})"
                for number, vector in enumerate(phi.lattice.basis, 1)
            },
            "bound on halves": f"{show_number(bound)} ({bound.bit_length()} bits)",
        }
    facts["found by"] = curve.labels.replay or ""
    rows = ({"parameter": name, "value": value} for name, value in facts.items() if value)
    return Table({"parameter": "Parameter", "value": "Value"}, rows)
