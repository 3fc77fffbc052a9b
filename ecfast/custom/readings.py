"""Lists the statements that a formula may be making, where its author left something unsaid."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import product

from ecfast.custom.assumptions import Assumption, assumption
from ecfast.custom.conventions import speaks_binary
from ecfast.custom.operations import OPERATIONS, operation_named, standard_name
from ecfast.custom.statement import Body, Statement
from ecfast.custom.systems import SYSTEMS, Form, System, systems_named
from ecfast.errors import InvalidValueError

_SPECIAL_A = {"shortw": (-3, 0, -1), "twisted": (-1, 1), "binary": (1, 0)}
_MAX_ASSUMPTIONS = 32


def readings(
    body: Body, coordinates: str | System | None, operation: str | None, assumptions: Sequence[str]
) -> Iterator[Statement]:
    """Give every statement that fits the variables and what was declared, before any guess."""
    declared = list(dict.fromkeys(map(assumption, assumptions)))
    if len(declared) > _MAX_ASSUMPTIONS:
        raise InvalidValueError(f"it is past the limit of {_MAX_ASSUMPTIONS} assumptions")
    if operation is not None:
        operation = standard_name(operation)
    names = set(body.reads).union(*(each.names for each in declared))
    systems = SYSTEMS
    if isinstance(coordinates, System):
        systems = [coordinates]
    elif coordinates is not None:
        systems = systems_named(coordinates, speaks_binary(names))
    if _looks_binary(names, declared):
        systems = sorted(systems, key=lambda system: not system.form.characteristic)
    for system, name in product(systems, [operation] if operation else OPERATIONS):
        points = operation_named(name)
        if points.outputs_share_z and not system.z_powers:
            continue
        implied = [_spelled(each, system.form, names) for each in system.assumes]
        if points.inputs_share_z:
            implied += [f"{scale}1 = {scale}2" for scale in system.scale_variables]
        assumes = dict.fromkeys([*map(assumption, implied), *declared])
        statement = Statement(body, system, name, tuple(assumes))
        variables = set(filter(statement.is_variable, names))
        points_read = {int(each[-1]) for each in body.reads if each in variables}
        if variables <= set(statement.names(0)) and points_read == set(points.inputs):
            yield statement


def _looks_binary(names: set[str], declared: Sequence[Assumption]) -> bool:
    """Tell whether a2 or a6 is used as a binary curve's coefficient, and not as a multiple of a."""
    return speaks_binary(names - {"a2"}) or (
        speaks_binary(names) and any("a2" in each.names for each in declared)
    )


def _spelled(text: str, form: Form, names: Collection[str]) -> str:
    """Write a binary curve's "a = 1" as the database does, unless the formula says a or b."""
    if form.characteristic and "a" not in names and "b" not in names:
        return text.replace("a =", "a2 =")
    return text


def with_guesses(statement: Statement) -> Iterator[Statement]:
    """Add what the formula may assume without saying so, most general first."""
    specials = [[], *([each] for each in _special_cases(statement))]
    for fixing, special in product(_fixings(statement), specials):
        guesses = map(assumption, special + fixing)
        yield replace(statement, assumes=(*guesses, *statement.assumes))


def _special_cases(statement: Statement) -> list[str]:
    form = statement.system.form
    if form.name == "edwards" and any(each.defines == "k" for each in statement.defaults):
        # On this form the database also uses k for 1/c.
        return ["k*c = 1"]
    is_defined = any(each.defines == "a" for each in statement.assumes)
    if is_defined or "a" not in statement.parameters.generic.free:
        return []
    values = _SPECIAL_A.get(form.name, ())
    return [_spelled(f"a = {value}", form, statement.constant_names) for value in values]


def _fixings(statement: Statement) -> list[list[str]]:
    """List the ways to fix each scale that is never read: to 1, or to the other point's."""
    scales = [name for name, _ in statement.system.z_powers]
    if not scales:
        return [[]]
    # ZZ alone leaves the scale's sign open, so a system without Z needs ZZZ as well.
    fixing = statement.system.scale_variables
    assumed = set().union(*map(statement.points_in, statement.assumes))
    unread = [
        number
        for number in statement.points.inputs
        if number not in assumed
        and not any(f"{scale}{number}" in statement.body.reads for scale in scales)
    ]
    signs = _signs(statement.assumes, *fixing) if len(fixing) == 2 else []
    fixings = [[f"{scale}{number} = 1" for number in unread for scale in fixing]]
    if len(statement.points.inputs) == 2 and len(unread) == 1:
        fixings.append([f"{scale}2 = {scale}1" for scale in fixing])
    return [each + signs for each in fixings]


def _signs(assumes: Sequence[Assumption], lower: str, higher: str) -> list[str]:
    """Complete ZZ2 = 1 with ZZZ2 = 1, and ZZ1 = ZZ2 with ZZZ1 = ZZZ2, or the other way round."""
    named = set().union(*(each.names for each in assumes))
    added = []
    for each in assumes:
        for stated, other in ((lower, higher), (higher, lower)):
            sides = [side.text for side in (each.left, each.right)]
            if all(side == "1" or side[:-1] == stated for side in sides):
                twin = assumption(each.text.replace(stated, other))
                if not twin.names <= named:
                    added.append(twin.text)
    return added
