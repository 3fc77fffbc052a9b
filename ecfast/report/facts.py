"""A curve's parameters as a table."""

from ecfast.model.curve import Description
from ecfast.model.field import show_number
from ecfast.model.split import Rounding, Split
from ecfast.report.table import Table


def parameter_table(curve: Description) -> Table:
    """Tabulate a curve's parameters, with its endomorphism's constants and lattice."""
    group = curve.group
    field = curve.equation.field
    phi = curve.endomorphism
    derived = " (derived)" if curve.generator_derived else ""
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
            "endomorphism": f"{phi.kind} and {phi.second.kind}" if phi.second else phi.kind,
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
