"""The cheap ways to bring a peer's point into the subgroup, or to tell that it is there."""

from functools import lru_cache
from typing import NamedTuple

from ecfast.ladders.group import TracingGroup
from ecfast.ladders.tracing import Trace, Tracer
from ecfast.ladders.values import Value
from ecfast.methods.base import Domain, Settings
from ecfast.model.binary import CharacteristicTwo
from ecfast.model.group import Subgroup


class TraceTest(NamedTuple):
    """A point is a member if the bits of its x under the mask have this parity.

    The mask is for x as native code packs it.
    """

    mask: int
    parity: int

    def passes(self, packed_x: int) -> bool:
        return (packed_x & self.mask).bit_count() % 2 == self.parity


@lru_cache(maxsize=64)
def field_trace_test(group: Subgroup) -> TraceTest | None:
    """Give the test for a binary curve with twice an odd number of points, or else None.

    The subgroup is then the doubles, which are the points whose x has the trace of a. The trace
    is linear, so it is the sum of the traces of the bits that are set.
    """
    field = group.equation.field
    if not (isinstance(field, CharacteristicTwo) and group.cofactor == 2 and group.order % 2):
        return None
    basis = (field.at(1 << power) for power in range(field.degree))
    mask = sum(field.pack(each) for each in basis if field.trace(each))
    return TraceTest(mask, field.trace(group.equation.a))


def small_multiple(group: TracingGroup, k: int, point: Value) -> Value:
    """Multiply any point by a short, public k, with straight-line code."""
    total = point
    for bit in f"{k:b}"[1:]:
        total = group.double(total)
        if bit == "1":
            total = group.add(total, point)
    return total


def trace_clearing(settings: Settings) -> Trace:
    """Trace the product of an affine point and the cofactor."""
    recorder = settings.recorder(Domain.CURVE)
    tracer = Tracer(recorder)
    (point,) = tracer.bases(1)
    cofactor = settings.curve.group.cofactor
    return tracer.product(small_multiple(TracingGroup(recorder), cofactor, point))
