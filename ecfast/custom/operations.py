"""What a formula computes: its inputs and outputs, as multiples of the points P and Q."""

import re
from dataclasses import dataclass

from ecfast.errors import InvalidValueError, excerpt
from ecfast.exact.laws import Multiples, named


@dataclass(frozen=True)
class Operation:
    """The points that go in and come out, by the number that ends their variables' names."""

    inputs: dict[int, Multiples]
    outputs: dict[int, Multiples]
    inputs_share_z: bool = False
    outputs_share_z: bool = False


_ONE: dict[int, Multiples] = {1: (1,)}
_TWO: dict[int, Multiples] = {1: (1, 0), 2: (0, 1)}
_WITH_DIFFERENCE: dict[int, Multiples] = {1: (-1, 1), 2: (1, 0), 3: (0, 1)}
OPERATIONS = {
    "doubling": Operation(_ONE, {3: (2,)}),
    "tripling": Operation(_ONE, {3: (3,)}),
    "negation": Operation(_ONE, {3: (-1,)}),
    "scaling": Operation(_ONE, {3: (1,)}),
    "addition": Operation(_TWO, {3: (1, 1)}),
    "ladder": Operation(_WITH_DIFFERENCE, {4: (2, 0), 5: (1, 1)}),
    "diffadd": Operation(_WITH_DIFFERENCE, {5: (1, 1)}),
    "dblu": Operation(_ONE, {3: (2,), 4: (1,)}, outputs_share_z=True),
    "zaddu": Operation(_TWO, {3: (1, 1), 4: (1, 0)}, inputs_share_z=True, outputs_share_z=True),
    "zaddc": Operation(_TWO, {3: (1, 1), 4: (1, -1)}, inputs_share_z=True, outputs_share_z=True),
}
_SYNONYMS = {"double": "doubling", "dbl": "doubling", "add": "addition", "madd": "addition"}
_CO_Z = "co-Z "
_TERM = re.compile(r"([+-])([0-9]{1,3})?\*?([pq])")
_FIRST_OUTPUT = 3
_MAX_OUTPUTS = 6
_MAX_MULTIPLE = 16


def operation_named(name: str) -> Operation:
    """Give the operation that a standard name stands for."""
    return OPERATIONS.get(name) or _parsed(name)


def standard_name(text: str) -> str:
    """Give an operation's name in the table, or else spell its outputs in one way."""
    name = text.strip().lower()
    name = _SYNONYMS.get(name, name)
    if name in OPERATIONS:
        return name
    operation = _parsed(text)
    for name, each in OPERATIONS.items():
        if each == operation:
            return name
    outputs = ", ".join(map(named, operation.outputs.values()))
    return _CO_Z + outputs if operation.outputs_share_z else outputs


def _parsed(text: str) -> Operation:
    """Read outputs like "P+Q, P-Q". After "co-Z", they are said to share their scale."""
    rest = text.strip().lower().replace("\N{MINUS SIGN}", "-")
    share_z = rest.startswith(_CO_Z.lower())
    sums = rest.removeprefix(_CO_Z.lower()).split(",")
    outputs = [_multiples(each, text) for each in sums]
    if len(outputs) > _MAX_OUTPUTS:
        raise InvalidValueError(f"the operation is past the limit of {_MAX_OUTPUTS} outputs")
    if share_z and len(outputs) == 1:
        raise InvalidValueError(
            f"the operation {excerpt(text)} has one output, and co-Z says that several share "
            "their z; for inputs that do, assume Z1 = Z2"
        )
    inputs = _TWO
    if not any(of_q for _, of_q in outputs):
        inputs = _ONE
        outputs = [each[:1] for each in outputs]
    return Operation(inputs, dict(enumerate(outputs, _FIRST_OUTPUT)), outputs_share_z=share_z)


def _multiples(output: str, text: str) -> Multiples:
    terms = re.sub(r"(?<![0-9])\s+|\s+(?![0-9\s])", "", output)
    if not terms.startswith(("+", "-")):
        terms = f"+{terms}"
    if _TERM.sub("", terms):
        raise InvalidValueError(
            f"the operation must be one of {', '.join(OPERATIONS)}, or sums of multiples of P and "
            f"Q like 'P+Q, P-Q', not {excerpt(text)}"
        )
    totals = {"p": 0, "q": 0}
    for sign, times, point in _TERM.findall(terms):
        totals[point] += int(sign + (times or "1"))
    if not any(totals.values()):
        raise InvalidValueError(f"an output of {excerpt(text)} is always the identity")
    if max(map(abs, totals.values())) > _MAX_MULTIPLE:
        raise InvalidValueError(f"a multiple of a point is past the limit of {_MAX_MULTIPLE}")
    return tuple(totals.values())
