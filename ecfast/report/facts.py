"""A curve's parameters as a table."""

from collections.abc import Sequence

from ecfast.model.curve import Description
from ecfast.model.endomorphism import Endomorphism
from ecfast.model.endomorphism.routes import RoutedEndomorphism
from ecfast.model.field import PrimeField, show_number
from ecfast.model.lattice import Lattice
from ecfast.model.split import Rounding, Split
from ecfast.report.table import Table


def parameter_table(curve: Description, unused: Sequence[str] = ()) -> Table:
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
        facts |= _endomorphism_facts(phi)
    if curve.seed:
        facts["seed"] = curve.seed.value.hex()
    facts["unused structure"] = " ".join(unused)
    facts["found by"] = curve.labels.replay or ""
    rows = ({"parameter": name, "value": value} for name, value in facts.items() if value)
    return Table({"parameter": "Parameter", "value": "Value"}, rows)


def _endomorphism_facts(phi: Endomorphism) -> dict[str, str]:
    facts = {
        "endomorphism": f"{phi.kind} and {phi.second.kind}" if phi.second else phi.kind,
        "route": _route(phi),
        "beta": phi.curve.field.show(phi.beta),
        "lambda": show_number(phi.lambda_),
    }
    for number, vector in enumerate(phi.lattice.basis, 1):
        facts[f"lattice vector {number}"] = f"({', '.join(map(show_number, vector))})"
    facts["bound on halves"] = _bound(phi.lattice, phi.order)
    if phi.second:
        facts["second route"] = _route(phi.second)
        facts["second lambda"] = show_number(phi.second.lambda_)
        facts["bound on quarters"] = _bound(phi.decompositions[4].lattice, phi.order)
    return facts


def _route(phi: Endomorphism) -> str:
    """Name the maps of an endomorphism that a search found, and its polynomial."""
    if not isinstance(phi, RoutedEndomorphism):
        return ""
    degrees = [f"{each.degree}-isogeny" for each in phi.composition.maps if each.degree > 1]
    if phi.conjugates:
        degrees.append("Frobenius")
    terms = (1, "lambda^2"), (phi.r, "lambda"), (phi.s, "")
    return f"{', '.join(degrees)}; {PrimeField(phi.order).polynomial(*terms)} = 0"


def _bound(lattice: Lattice, order: int) -> str:
    bound = Split(lattice, Rounding.NEAREST, order.bit_length()).bound
    return f"{show_number(bound)} ({bound.bit_length()} bits)"
