"""The JSON of ecgen, in which `order` is that of the whole group."""

from typing import Any

from ecfast.errors import InvalidValueError
from ecfast.formats.members import optional_number, required_number, section
from ecfast.formats.stdcurves import Entry
from ecfast.model.curve import Claims
from ecfast.model.field import FiniteField
from ecfast.model.forms import make_equation, make_field
from ecfast.model.primes import is_probable_prime
from ecfast.model.weierstrass import Weierstrass


def is_ecgen(entry: Entry) -> bool:
    return "params" not in entry and any(key in entry for key in ("a", "b", "subgroups"))


def read_ecgen(entry: Entry) -> Claims:
    """The generator is that of the largest subgroup listed."""
    coefficients = {name: required_number(entry.get(name), name) for name in "ab"}
    equation = make_equation(Weierstrass, _field(entry.get("field")), coefficients)
    points, listed = optional_number(entry.get("order"), "order"), entry.get("subgroups") or []
    if not isinstance(listed, list):
        raise InvalidValueError("subgroups must be a list")
    if not listed:
        plausible = points and points.bit_length() <= equation.field.bits + 1
        is_prime = plausible and is_probable_prime(points or 0)
        return Claims(equation, points, 1) if is_prime else Claims(equation, points=points)
    order, x, y = max(map(_subgroup, listed))
    if order < 2 or (points or 0) % order:
        raise InvalidValueError("wrong order: the subgroup's order does not divide the group's")
    return Claims(equation, order, points and points // order, (x, y))


def _subgroup(value: Any) -> tuple[int, ...]:
    members = section(value, "a subgroup")
    keys = ("order", "x", "y")
    return tuple(required_number(members.get(key), f"a subgroup's {key}") for key in keys)


def _field(value: Any) -> FiniteField:
    field = section(value, "field")
    if "m" not in field:
        return make_field(required_number(field.get("p"), "field.p"))
    powers = [optional_number(field.get(key), f"field.{key}") for key in ("m", "e1", "e2", "e3")]
    return make_field(2, {power or 0: 1 for power in [*powers, 0]})
