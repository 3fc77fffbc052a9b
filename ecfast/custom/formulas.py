"""A user's formula."""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from numbers import Rational
from typing import Any

from ecfast.arithmetic.kernel import Kernel
from ecfast.custom import kernels
from ecfast.custom.arguments import as_curve, require_names
from ecfast.custom.assumptions import equations_in
from ecfast.custom.completeness import Completeness
from ecfast.custom.coordinates import Coordinates
from ecfast.custom.other_forms import other_form
from ecfast.custom.parameters import NoValueError
from ecfast.custom.readings import readings, with_guesses
from ecfast.custom.special import Report, Verdict, report_on
from ecfast.custom.statement import VARIABLE, Body, Statement
from ecfast.custom.values import Rationals
from ecfast.errors import InvalidTypeError, InvalidValueError, UnavailableError, VerificationError
from ecfast.exact.proofs import TRIALS, CounterExample, NoRootError, prove, refute
from ecfast.program.counts import Counts
from ecfast.program.instructions import Program
from ecfast.report.table import Table


@dataclass(frozen=True)
class Proof:
    """True if the statement is proved; otherwise it has a counter-example.

    The report on special inputs is worked out when `special`, `complete` or the repr first asks.
    """

    statement: str
    counter_example: CounterExample | None
    # What was taken for granted in refuting it, which its author may not have meant.
    guesses: tuple[str, ...] = ()
    _report: Callable[[], Report] | None = field(default=None, compare=False)

    @property
    def proved(self) -> bool:
        return self.counter_example is None

    @property
    def special(self) -> dict[str, Verdict]:
        """What the formula does with each special input, such as "P + P". Empty if it is wrong."""
        return dict(self._report().special) if self._report else {}

    @property
    def complete(self) -> Completeness:
        """True if the formula is proved right for all inputs, under its `condition`."""
        if self._report is None:
            return Completeness(False, reason="it is not proved", refuted=not self.proved)
        return self._report().complete

    def __reduce__(self) -> tuple[Any, ...]:
        """Keep the report itself, so that neither the user's function nor Sage is needed."""
        report = partial(Report, self.special, self.complete) if self._report else None
        return Proof, (self.statement, self.counter_example, self.guesses, report)

    def __bool__(self) -> bool:
        return self.proved

    def __repr__(self) -> str:
        if self.proved:
            parts = [f"Proved: {self.statement}"]
            # Sage cannot work out the report in any thread but the main one.
            with suppress(UnavailableError):
                if self._report:
                    parts.append(str(self._report()))
            return ". ".join(parts)
        refuted = f"Not {self.statement}. Counter-example {self.counter_example}"
        return ". ".join([refuted, *self.guesses])


def require_statement(coordinates: object, operation: object) -> None:
    """Refuse coordinates or an operation of the wrong type."""
    if not isinstance(coordinates, Coordinates):
        require_names(coordinates=coordinates)
    require_names(operation=operation)


class Formula:
    """Make one with `ecfast.formula` or `ecfast.read_formula`."""

    def __init__(
        self,
        name: str,
        body: Body,
        coordinates: str | Coordinates | None,
        operation: str | None,
        assumptions: Iterable[str],
    ) -> None:
        require_statement(coordinates, operation)
        if not isinstance(name, str) or not isinstance(body, Body):
            raise InvalidTypeError("make a formula with ecfast.formula or ecfast.read_formula")
        self.name = name
        self._is_system_stated = coordinates is not None
        self._is_form_stated = isinstance(coordinates, Coordinates) or "/" in (coordinates or "")
        system = coordinates.system if isinstance(coordinates, Coordinates) else coordinates
        self._readings: list[Statement] = []
        assumed = equations_in(assumptions)
        refusals = []
        for each in readings(body, system, operation, assumed):
            try:
                _counted(each)
                self._readings += with_guesses(each)
            except InvalidValueError as error:
                refusals.append(error)
        if self._readings:
            return
        if refusals:
            raise refusals[0]
        assuming = f", assuming {', '.join(map(str.strip, assumed))}," if assumed else ""
        variables = coordinates.variables if isinstance(coordinates, Coordinates) else "XYZ"
        first, second = (", ".join(f"{each}{number}" for each in variables) for number in (1, 2))
        raise InvalidValueError(
            f"the inputs {', '.join(body.reads) or 'given'}{assuming} fit no operation in those "
            f"coordinates; name them {first}, and {second} for a second point"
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
        failures = []
        unsupported = []
        for each in self._readings:
            try:
                # One trial draws only one of a parameter's roots.
                trials = 1 if each.parameters.generic.degree == 1 else TRIALS
                if not (example := refute(each.claim, each.system.form.characteristic, trials)):
                    return each
                misses.append((len(example.wrong), each))
            except ArithmeticError as error:
                failures.append(_refusal(error, each))
            except InvalidValueError as error:
                unsupported.append((each, error))
        refuted = {(each.system, each.operation) for _, each in misses}
        for each, refusal in unsupported:
            # The formula may be right in this system, so no other's counter-example will do.
            if (each.system, each.operation) not in refuted:
                raise refusal
        if not misses:
            raise failures[0]
        if not self._is_form_stated and (form := other_form(misses[0][1])):
            raise InvalidValueError(f"it is a formula for {form} curves, which are unsupported")
        return min(misses, key=lambda miss: miss[0])[1]

    @cached_property
    def _proof(self) -> Proof:
        statement = self._statement
        try:
            example = prove(statement.claim, statement.system.form.characteristic)
        except ArithmeticError as error:
            raise _refusal(error, statement) from None
        if example is None:
            return Proof(str(statement), None, (), cache(partial(report_on, statement)))
        guesses = [f"It was read with {each}" for each in statement.defaults]
        if not self._is_system_stated:
            guesses.append("No coordinates were named, and these are the nearest that ecfast knows")
        return Proof(str(statement), example, tuple(guesses))

    def prove(self) -> Proof:
        """In Sage, as an identity of rational functions modulo the curve's equation."""
        return self._proof

    def proved_statement(self) -> Statement:
        """Give what was proved, or raise VerificationError with the counter-example."""
        if not self._proof:
            raise VerificationError(repr(self._proof))
        return self._statement

    def kernel(self, curve: Any, method: str | None = None, backend: str | None = None) -> Kernel:
        """Give a kernel with this doubling or addition in place of the built-in one."""
        require_names(method=method, backend=backend)
        loaded = as_curve(curve)
        return kernels.with_formula(self.proved_statement(), loaded, method, backend)

    def bench(self, curve: Any, backend: str | None = None) -> Table:
        """Counts and times beside the built-in formula's: alone, and in a multiplication."""
        require_names(backend=backend)
        loaded = as_curve(curve)
        return kernels.bench(self.name, self.proved_statement(), loaded, backend)

    def __repr__(self) -> str:
        return f"<Formula {self.name}: {self.counts}>"


def _counted(statement: Statement) -> Program:
    try:
        return statement.program_over(Rationals(), statement.parameters.stand_ins())
    except NoValueError as error:
        raise InvalidValueError(str(error)) from None
    except ZeroDivisionError:
        raise InvalidValueError("the formula divides by a constant that is zero") from None


def _refusal(error: ArithmeticError, statement: Statement) -> InvalidValueError:
    if isinstance(error, NoValueError | NoRootError):
        return InvalidValueError(f"in {statement.system}, {error}")
    return InvalidValueError("the formula divides by zero, or its curve is singular")


def formula(
    function: Callable[..., Any] | str | Coordinates | None = None,
    operation: str | None = None,
    *,
    coordinates: str | Coordinates | None = None,
    assume: str | Iterable[str] = (),
    **values: int | str,
) -> Any:
    """Decorate a function of X1, Y1, Z1 and so on, and of any of the curve's parameters.

    It returns the result's coordinates. `@formula("jacobian", "doubling", a=0)` states what it
    does; what is left out is inferred. The coordinates may come from `ecfast.coordinates`, and the
    operation may list outputs, like "P+Q, P-Q". `assume` takes equations, like "i^2 = -1", and the
    other keywords are assumptions too: Z2=1, a2=1, k="2*d".
    """
    if function is not None and not callable(function):
        if not isinstance(function, str | Coordinates):
            raise InvalidTypeError(
                f"a formula is a function, or starts with its coordinates, "
                f"not {type(function).__name__}"
            )
        if coordinates not in (None, function):
            raise InvalidValueError("the coordinates are given twice")
        coordinates = function or None
    require_statement(coordinates, operation)
    assumptions = equations_in(assume)
    for name, value in values.items():
        if not isinstance(value, str | Rational) and not hasattr(value, "__index__"):
            raise InvalidTypeError(
                f"{name} must be an integer or an expression as text, not {type(value).__name__}"
            )
        assumptions.append(f"{_standard_name(name, coordinates)} = {value}")

    def decorate(function: Callable[..., Any]) -> Formula:
        return _from_function(function, coordinates, operation, assumptions)

    return decorate(function) if callable(function) else decorate


def _from_function(
    function: Callable[..., Any],
    coordinates: str | Coordinates | None,
    operation: str | None,
    assumptions: Iterable[str],
) -> Formula:
    try:
        parameters = inspect.signature(function).parameters
    except (TypeError, ValueError):
        raise InvalidTypeError(
            f"a formula is a function with named arguments, not {type(function).__name__}"
        ) from None
    names = {parameter: _standard_name(parameter, coordinates) for parameter in parameters}
    by_position = [n for n, each in parameters.items() if each.kind is each.POSITIONAL_ONLY]

    def run(operands: Mapping[str, Any]) -> Any:
        given = {parameter: operands[name] for parameter, name in names.items()}
        return function(*map(given.pop, by_position), **given)

    if len(set(names.values())) < len(names) and isinstance(coordinates, Coordinates):
        raise InvalidValueError(f"two of the arguments {', '.join(names)} name the same variable")
    # An assumption may call a coordinate what the function calls it.
    renamed = [re.sub(r"\w+", lambda word: names.get(word[0], word[0]), t) for t in assumptions]
    name = str(getattr(function, "__name__", "formula"))
    return Formula(name, Body(tuple(names.values()), run), coordinates, operation, renamed)


def _standard_name(name: str, coordinates: str | Coordinates | None) -> str:
    """Give a coordinate's name in the database: x, X and x1 are all X1. L needs its number."""
    if isinstance(coordinates, Coordinates):
        return coordinates.standard_name(name)
    if name.upper() in ("X", "Y", "Z", "T", "ZZ", "ZZZ"):
        return f"{name.upper()}1"
    return name.upper() if VARIABLE.fullmatch(name.upper()) else name
