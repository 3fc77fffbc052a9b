"""The sum of two points, as a program with no scalar."""

from functools import lru_cache

from ecfast.ladders import conversions
from ecfast.ladders.group import TracingGroup
from ecfast.ladders.integers import Integer
from ecfast.ladders.recorder import Recorder
from ecfast.ladders.tracing import Trace, Tracer
from ecfast.ladders.values import FINITE, Form, Value
from ecfast.methods.base import Domain, Settings


@lru_cache(maxsize=64)
def trace_addition(settings: Settings) -> Trace:
    """Trace P + Q for any two affine points, over the formulas of these settings."""
    recorder = settings.recorder(Domain.CURVE)
    tracer = Tracer(recorder)
    return tracer.product(TracingGroup(recorder).add(*tracer.bases(2)))


def trace_addition_of_products(settings: Settings) -> Trace:
    """Trace P + Q for two results of ladders, in constant time. Its scalars are their flags."""
    recorder = settings.recorder(Domain.CURVE)
    tracer = Tracer(recorder)
    group = TracingGroup(recorder)
    flagged = zip(tracer.bases(2), tracer.scalars(2, 0, 1), strict=True)
    if settings.points.family != "edwards":
        first, second = (group.from_affine(*each, own=True) for each in flagged)
    elif settings.points.is_complete:
        first, second = (point for point, _ in flagged)
    else:
        first, second = (_edwards_point(recorder, *each) for each in flagged)
        second = group.entry(second)
    return tracer.product(group.add(first, second))


def _edwards_point(recorder: Recorder, point: Value, at_infinity: Integer) -> Value:
    """Lift a point that may be at infinity, where its infinite coordinate reads 0.

    In extended coordinates x = T/Y and y = T/X. So (X : Y : Z : T) is (1 : 0 : 0 : y) where x is
    infinite, and (0 : 1 : 0 : x) where y is. The finite one is never 0.
    """
    affine = conversions.to_affine(recorder, point).span
    x, y = affine.part(0, 1), affine.part(1, 1)
    zero, one = recorder.zeros(1), recorder.one(x)
    infinite = conversions.masked(
        recorder,
        recorder.test("field_is_zero", x),
        recorder.tape.join([one, zero, zero, y, one]),
        recorder.tape.join([zero, one, zero, x, one]),
    )
    finite = conversions.to_point(recorder, point).span
    return Value(Form.POINT, conversions.masked(recorder, at_infinity, infinite, finite), FINITE)
