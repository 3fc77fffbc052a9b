"""A user's ladder on one curve, as a method that holds its finished traces."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ecfast.arithmetic.curve import Curve
from ecfast.cost.selection import choose_settings
from ecfast.errors import EcfastError, InvalidTypeError, InvalidValueError
from ecfast.formulas.bound import BoundFormula
from ecfast.formulas.sets.choice import PointFormulas
from ecfast.ladders import control, conversions
from ecfast.ladders.group import TracingGroup
from ecfast.ladders.integers import Integer, ScalarBranchError
from ecfast.ladders.recorder import Recorder
from ecfast.ladders.tracing import Trace, Tracer
from ecfast.ladders.values import Form, Value
from ecfast.methods.base import Domain, Method, Settings, WorstLoop

LadderFunction = Callable[[Any, Any, Any], Any]


@dataclass(frozen=True, eq=False)
class RecordedLadder(Method):
    """It never calls the user's function again, so what was verified is what runs."""

    traces: Mapping[Domain, Trace] = field(default_factory=dict)
    # Whether the built-in formulas take over where an incomplete one of the user's fails.
    falls_back: bool = False

    __eq__ = object.__eq__
    __hash__ = object.__hash__

    @property
    def needs_subgroup(self) -> bool:
        return True

    @property
    def has_offline_phase(self) -> bool:
        return Domain.FIXED_BASE in self.traces

    def ladder(self, group: TracingGroup, k: Any, point: Value) -> Value:
        raise InvalidValueError(f"the ladder {self.name} is traced already")

    def trace(self, settings: Settings, domain: Domain) -> Trace:
        return self.traces[domain]

    def worst_loop(self, bits: int) -> WorstLoop | None:
        if any(each.usual_path is None for each in self.traces.values()):
            raise InvalidValueError(
                f"the operations of {self.name} depend on k, so its worst case is unknown; "
                "ecfast.cost.expected gives its mean"
            )
        return None


def record(
    name: str,
    function: LadderFunction,
    curve: Curve,
    points: PointFormulas,
    bound: Mapping[Any, BoundFormula],
) -> Settings:
    """Trace a ladder, and if it has an offline phase then once more with that kept apart."""
    if not curve.description.group.is_odd_prime:
        raise InvalidValueError(
            f"a ladder's kernel needs a generator of odd prime order, which {curve.name} lacks"
        )

    def traced(points: PointFormulas, *, stores: bool) -> tuple[Trace, Recorder]:
        formulas = list(bound.values())
        recorder = Recorder(
            curve.description, points, in_subgroup=True, formulas=formulas, stores=stores
        )
        return _trace(name, function, recorder, TracingGroup(recorder, curve, bound)), recorder

    trace, recorder = traced(points, stores=False)
    traces = {Domain.SUBGROUP: trace}
    if recorder.has_offline_phase:
        trace, _ = traced(trace.points, stores=True)
        traces[Domain.FIXED_BASE] = trace
    method = RecordedLadder(name, traces=traces, falls_back=recorder.failed is not None)
    return Settings(curve.description, method, trace.points)


def _trace(name: str, function: LadderFunction, recorder: Recorder, group: TracingGroup) -> Trace:
    tracer = Tracer(recorder)
    (given,) = tracer.scalars(1, 0, (1 << recorder.order.bit_length()) - 1)
    (point,) = tracer.bases(1)
    try:
        result = function(group, given % recorder.order, point)
    except EcfastError:
        raise
    except (TypeError, ValueError, AttributeError) as error:
        raise ScalarBranchError(f"fails when k has no value yet ({error})") from error
    if not isinstance(result, Value):
        raise InvalidTypeError(
            f"{name} must return what the group's methods give, not {type(result).__name__}"
        )
    if result.form is not Form.IDENTITY:
        result = conversions.to_own(recorder, result)
    is_constant = result.form is Form.IDENTITY or not result.span.block.is_secret
    if is_constant and not recorder.tape.reveals_secret:
        raise ScalarBranchError("gives a point that does not depend on k when k has no value yet")
    if recorder.failed is not None:
        result = _unless_failed(recorder, given, point, result)
    return tracer.product(result)


def _unless_failed(recorder: Recorder, k: Integer, point: Value, result: Value) -> Value:
    """Multiply again by a built-in method, if an incomplete formula met a special case."""
    assert recorder.failed is not None
    recorder.formulas = ()
    group = TracingGroup(recorder)
    method = choose_settings(recorder.curve, "wnaf", {}).method

    def again() -> Value:
        return group.affine(group.lift(method.ladder(group, k, point)))

    failed = group.reveal_vartime(recorder.failed)
    return control.branch(recorder, failed, again, lambda: result, usual=0)
