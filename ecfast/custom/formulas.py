"""A user's formula."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from ecfast.arithmetic import loading
from ecfast.arithmetic.kernel import Kernel
from ecfast.custom import kernels
from ecfast.custom.statement import VARIABLE, Body, Statement, readings
from ecfast.custom.values import Operand, Rationals
from ecfast.errors import InvalidTypeError, InvalidValueError, VerificationError
from ecfast.exact.proofs import CounterExample, prove, refute
from ecfast.program.counts import Counts
from ecfast.program.instructions import Program
from ecfast.report.table import Table

# Stand-ins that make a product by any parameter, or by what is derived from it, count as C.
_PARAMETERS = {"a": 101, "b": 103, "c": 7, "d": 109, "r": 11}


@dataclass(frozen=True)
class Proof:
    """True if the statement is proved; otherwise it has a counter-example."""

    statement: str
    counter_example: CounterExample | None

    @property
    def proved(self) -> bool:
        return self.counter_example is None

    def __bool__(self) -> bool:
        return self.proved

    def __repr__(self) -> str:
        if self.proved:
            return f"Proved: {self.statement}"
        return f"Not {self.statement}. Counter-example {self.counter_example}"


class Formula:
    """Make one with `ecfast.formula` or `ecfast.read_formula`."""

    def __init__(
        self,
        name: str,
        body: Body,
        coordinates: str | None,
        operation: str | None,
        assumptions: Iterable[str],
    ) -> None:
        self.name, self._readings, refusals = name, [], []
        for each in readings(body, coordinates, operation, list(assumptions)):
            try:
                _counted(each)
                self._readings.append(each)
            except InvalidValueError as error:
                refusals.append(error)
        if not self._readings:
            raise (
                refusals[0]
                if refusals
                else InvalidValueError(
                    f"the inputs {', '.join(body.reads) or 'given'} fit no operation in those "
                    "coordinates; name them X1, Y1, Z1, and X2, Y2, Z2 for a second point"
                )
            )

    @property
    def counts(self) -> Counts:
        """Needs no Sage. A product by a parameter, or by a constant above 2, is a C."""
        return _counted(self._readings[0]).counts

    @property
    def registers(self) -> int:
        """The most field elements alive at once, in the order written."""
        return _counted(self._readings[0]).registers

    @cached_property
    def _statement(self) -> Statement:
        """Of what was left open, the reading that holds on a random input, or comes nearest."""
        misses = []
        for each in self._readings:
            try:
                if not (example := refute(each.claim, each.system.form.characteristic)):
                    return each
                misses.append((len(example.wrong), each))
            except ArithmeticError:
                continue
        if not misses:
            raise InvalidValueError("the formula divides by zero, or its curve is singular")
        return min(misses, key=lambda miss: miss[0])[1]

    @cached_property
    def _proof(self) -> Proof:
        statement = self._statement
        return Proof(str(statement), prove(statement.claim, statement.system.form.characteristic))

    def prove(self) -> Proof:
        """In Sage, as an identity of rational functions modulo the curve's equation."""
        return self._proof

    def _proved(self) -> Statement:
        if not self._proof:
            raise VerificationError(repr(self._proof))
        return self._statement

    def kernel(self, curve: Any, method: str | None = None, backend: str | None = None) -> Kernel:
        """A kernel with this doubling or addition in place of the built-in one."""
        return kernels.with_formula(self._proved(), loading.curve(curve), method, backend)

    def bench(self, curve: Any, backend: str | None = None) -> Table:
        """Counts and times beside the built-in formula's: alone, and in a multiplication."""
        return kernels.bench(self.name, self._proved(), loading.curve(curve), backend)

    def __repr__(self) -> str:
        return f"<Formula {self.name}: {self.counts}>"


def _counted(statement: Statement) -> Program:
    try:
        return statement.program(statement.constants(Rationals(), _PARAMETERS.__getitem__))
    except ZeroDivisionError:
        raise InvalidValueError("the formula divides by a constant that is zero") from None


def formula(
    function: Callable[..., Any] | str | None = None,
    operation: str | None = None,
    *,
    coordinates: str | None = None,
    assume: str | Iterable[str] = (),
    **values: int | str,
) -> Any:
    """Decorate a function of X1, Y1, Z1 and so on, and of any of the curve's parameters.

    It returns the result's coordinates. `@formula("jacobian", "doubling", a=0)` states what it
    does; what is left out is inferred. Other keywords are assumptions: Z2=1, k="2*d".
    """
    if not callable(function):
        stated: dict[str, Any] = {"coordinates": function or coordinates, **values}
        return partial(formula, operation=operation, assume=assume, **stated)
    if not isinstance(coordinates, str | None) or not isinstance(operation, str | None):
        raise InvalidTypeError("the coordinates and the operation are given by name")
    parameters = inspect.signature(function).parameters
    names = {parameter: _standard_name(parameter) for parameter in parameters}
    by_position = [n for n, each in parameters.items() if each.kind is each.POSITIONAL_ONLY]

    def run(operands: Mapping[str, Operand]) -> Any:
        given = {parameter: operands[name] for parameter, name in names.items()}
        return function(*map(given.pop, by_position), **given)

    assumptions = assume.split(",") if isinstance(assume, str) else list(assume)
    assumptions += [f"{_standard_name(name)} = {value}" for name, value in values.items()]
    name = getattr(function, "__name__", "formula")
    return Formula(name, Body(tuple(names.values()), run), coordinates, operation, assumptions)


def _standard_name(name: str) -> str:
    """x, X and x1 are all X1."""
    return next((n for n in (name.upper(), f"{name.upper()}1") if VARIABLE.fullmatch(n)), name)
