"""What a formula claims: an operation in a coordinate system, under some assumptions."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

from ecfast.custom.expressions import Expression, definition
from ecfast.custom.systems import SYSTEMS, System, Values, systems_named
from ecfast.custom.values import Operand
from ecfast.errors import InvalidValueError, require_choice
from ecfast.exact.proofs import Outcome, Setting
from ecfast.program.evaluation import evaluate
from ecfast.program.instructions import Program
from ecfast.program.tracer import Element, Formula

VARIABLE = re.compile(r"(X|Y|Z|T|ZZ|ZZZ)([1-5])")
Terms = tuple[int, ...]
# The points that go in and come out, by their number: each as multiples of P and Q.
OPERATIONS: dict[str, tuple[dict[int, Terms], dict[int, Terms]]] = {
    "doubling": ({1: (1,)}, {3: (2,)}),
    "tripling": ({1: (1,)}, {3: (3,)}),
    "negation": ({1: (1,)}, {3: (-1,)}),
    "scaling": ({1: (1,)}, {3: (1,)}),
    "addition": ({1: (1, 0), 2: (0, 1)}, {3: (1, 1)}),
    "ladder": ({1: (-1, 1), 2: (1, 0), 3: (0, 1)}, {4: (2, 0), 5: (1, 1)}),
    "diffadd": ({1: (-1, 1), 2: (1, 0), 3: (0, 1)}, {5: (1, 1)}),
}
_SYNONYMS = {"double": "doubling", "dbl": "doubling", "add": "addition", "madd": "addition"}
# What the database's three-operand files use without defining it.
_USUAL = {"half": "1/2", "k": "2*d", "a24": "(a + 2)/4", "ccd": "c*c*d", "ccd2": "2*c*c*d"}
_USUAL |= {f"{name}{times}": f"{times}*{name}" for name in "abcdr" for times in (2, 3, 4)}
_USUAL |= {"cc2": "2*c*c", "cc4": "4*c*c", "s": "(1 + r)/(1 - r)"}
_SPECIAL_A = {"shortw": (-3, 0, -1), "twisted": (-1, 1), "binary": (1, 0)}


class Body(NamedTuple):
    """`run` takes operands by name, and gives the results by name or in order."""

    reads: tuple[str, ...]
    run: Callable[[Mapping[str, Operand]], Mapping[str, Any] | Sequence[Any]]


@dataclass(frozen=True)
class Statement:
    body: Body
    system: System
    operation: str
    assumes: Mapping[str, Expression]

    def names(self, side: int) -> list[str]:
        """The inputs (0) or the outputs (1)."""
        return [f"{v}{n}" for n in OPERATIONS[self.operation][side] for v in self.system.variables]

    def constants(self, field: Any, free: Callable[[str], Any]) -> dict[str, Operand]:
        """The curve's parameters, and what the body and the assumptions derive from them."""
        known: dict[str, Operand] = {}
        parameters = (*self.system.form.parameters, *"r" * bool(self.system.assumes[1:]))

        def resolve(name: str, depth: int = 0) -> None:
            if name in known:
                return
            usual = Expression(_USUAL[name]) if name in _USUAL else None
            if (expression := self.assumes.get(name, usual)) and depth < len(self.assumes) + 2:
                for other in expression.names:
                    resolve(other, depth + 1)
                known[name] = expression.value(known, lambda number: Operand(field, number))
            elif name in parameters and not expression:
                known[name] = Operand(field, free(name))
            else:
                raise InvalidValueError(
                    f"{name} is no coordinate or parameter of {self.system}, and no assumption "
                    "gives its value"
                )

        for name in (*parameters, *self.body.reads):
            if name not in self.names(0):
                resolve(name)
        return known

    def apply(self, inputs: Sequence[Element], constants: Mapping[str, Operand]) -> list[Element]:
        any_constant = next(iter(constants.values()))
        operands = [Operand(any_constant.field, each) for each in inputs]
        results = self.body.run({**constants, **dict(zip(self.names(0), operands, strict=True))})
        names = self.names(1)
        if isinstance(results, Mapping):
            if self.operation == "diffadd" and names[0] not in results:
                # Some copies of the database number a differential sum 4.
                names = [name.replace("5", "4") for name in names]
            if missing := [name for name in names if name not in results]:
                raise InvalidValueError(f"the formula does not compute {', '.join(missing)}")
            results = [results[name] for name in names]
        if not isinstance(results, Sequence) or len(results) != len(names):
            raise InvalidValueError(f"the formula must return {', '.join(names)}")
        return [any_constant.of(each).element(inputs[0]) for each in results]

    def program(self, constants: Mapping[str, Operand]) -> Program:
        """From one block of all the inputs to one of all the outputs."""
        kind = NamedTuple("Inputs", [(name, Element) for name in self.names(0)])  # type: ignore[misc]
        return Formula(lambda block: self.apply(block, constants), "", "", "", (kind,)).trace()

    def claim(self, setting: Setting) -> Outcome:
        constants = self.constants(setting, lambda _: setting.symbol())
        k: Values = {name: each.value for name, each in constants.items()}
        form, (inputs, outputs) = self.system.form, OPERATIONS[self.operation]
        points = [form.point(setting, k) for _ in inputs[1]]

        def point(terms: Terms) -> Any:
            if sorted(terms) in ([1], [0, 1]):
                return points[terms.index(1)]
            return form.combine(setting, k, *zip(terms, points, strict=True))

        given: dict[str, Any] = {}
        for number, terms in inputs.items():
            given |= self._encoded(setting, number, point(terms), k, given)
        (got,) = evaluate(self.program(constants), setting, [list(given.values())])
        size, expected = len(self.system.variables), []
        for at, terms in enumerate(outputs.values()):
            expected += self.system.expected(
                setting, got[at * size : (at + 1) * size], point(terms), k
            )
        named = (dict(zip(self.names(1), values, strict=True)) for values in (got, expected))
        return Outcome({name: k[name] for name in form.parameters} | given, *named)

    def _encoded(
        self, setting: Setting, number: int, point: Any, k: Values, earlier: Values
    ) -> Any:
        """At any scale, or at the one that an assumption like Z2 = 1 or Z1 = Z2 fixes."""
        x, y = point
        names, scale = [f"{v}{number}" for v in self.system.variables], setting.symbol()
        plain = dict(zip(names, self.system.encode(x, y, setting.reduce(1), k), strict=True))
        for name, expression in self.assumes.items():
            if name in plain and set(expression.names) <= earlier.keys():
                scale = expression.value(earlier, setting.reduce) / plain[name]
            elif name in earlier and expression.text in plain:
                scale = earlier[name] / plain[expression.text]
        return dict(zip(names, self.system.encode(x, y, scale, k), strict=True))

    def __str__(self) -> str:
        assumed = ", ".join(f"{name} = {each.text}" for name, each in self.assumes.items())
        return f"{self.operation} in {self.system}" + f", assuming {assumed}" * bool(assumed)


def readings(
    body: Body, coordinates: str | None, operation: str | None, assumptions: Sequence[str]
) -> Iterator[Statement]:
    """Every statement that fits the body's variables and what was declared, most general first."""
    systems, implied = (SYSTEMS, []) if coordinates is None else systems_named(coordinates)
    declared = dict(map(definition, [*implied, *assumptions]))
    if operation is not None:
        operation = _SYNONYMS.get(operation.lower(), operation.lower())
        require_choice(operation, OPERATIONS, "the operation")
    read = {name for name in body.reads if VARIABLE.fullmatch(name)}
    for system, name in product(systems, [operation] if operation else OPERATIONS):
        assumes = dict(map(definition, system.assumes)) | declared
        inputs = OPERATIONS[name][0]
        if not read <= set(Statement(body, system, name, assumes).names(0)):
            continue
        if not all(any(each.endswith(str(n)) for each in read) for n in inputs):
            continue
        # A scale that is never read must be fixed: to 1, or to the other point's.
        scales = [v for v in system.variables if v.startswith("Z")]
        known = read.union(*([key, *each.names] for key, each in assumes.items()))
        unread = [n for n in inputs if scales and not known & {f"{v}{n}" for v in scales}]
        unread = [n for n in unread if f"X{n}" not in assumes]
        fixings = [[f"{scales[0]}{n} = 1" for n in unread]]
        if name == "addition" and len(unread) == 1:
            fixings.append([f"{scales[0]}2 = {scales[0]}1"])
        special = () if "a" in assumes else _SPECIAL_A.get(system.form.name, ())
        for fixing, more in product(fixings, [[], *([f"a = {value}"] for value in special)]):
            yield Statement(body, system, name, dict(map(definition, more + fixing)) | assumes)
