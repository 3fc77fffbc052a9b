"""The sum of two points, as a program with no scalar."""

from ecfast.ladders.group import TracingGroup
from ecfast.ladders.tracing import Trace, Tracer
from ecfast.methods.base import Domain, Settings


def trace_addition(settings: Settings) -> Trace:
    """Trace P + Q for any two affine points, over the formulas of these settings."""
    recorder = settings.recorder(Domain.CURVE)
    tracer = Tracer(recorder)
    return tracer.product(TracingGroup(recorder).add(*tracer.bases(2)))
