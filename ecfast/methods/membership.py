"""The test that the generator's order kills a public point, in variable time."""

from ecfast.ladders import conversions
from ecfast.ladders.group import TracingGroup
from ecfast.ladders.integers import Integer
from ecfast.ladders.recorder import Recorder
from ecfast.ladders.tracing import Trace, Tracer
from ecfast.ladders.values import FINITE, Form, Value
from ecfast.methods import sparse
from ecfast.methods.base import Domain, Settings
from ecfast.methods.cofactor import small_multiple
from ecfast.model.membership import exceptional_order, membership_relation

# A row of 8 odd multiples saves a fifth of the additions of a row of 4, and takes four more.
_LONG_PART_BITS = 100


def trace_membership(settings: Settings) -> Trace:
    """Trace the test for an affine point other than the identity. Its one output is a flag.

    A point on which a map's formula may fail is no member, and whatever the sum then comes to is
    passed over: none of the formulas traps or loops on any elements.
    """
    relation = membership_relation(settings.curve)
    recorder = settings.recorder(Domain.CURVE)
    tracer = Tracer(recorder)
    group = TracingGroup(recorder)
    (point,) = tracer.bases(1)
    images = [point]
    if len(relation) > 1:
        images.append(_finite(group.endomorphism(point)))
    if len(relation) == 4:
        images += [_finite(group.endomorphism(each, second=True)) for each in images]
    # Rows are built from affine points, or on an Edwards curve from running ones.
    images = [_finite(group.affine(each)) if each.form is Form.ENTRY else each for each in images]

    bits = max(map(abs, relation)).bit_length()
    bound = (1 << bits) - 1
    parts = [_constant(recorder, part, bound) for part in relation]
    entries = 8 if bits > _LONG_PART_BITS else 4
    total = sparse.add_parts_vartime(group, parts, images, entries, sparse.add_terms_vartime)
    is_member = _is_identity(recorder, total)
    if len(relation) > 1:
        small = small_multiple(group, exceptional_order(settings.curve, len(relation)), point)
        is_member &= 1 - _is_identity(recorder, small)
    return tracer.outputs([is_member.span])


def _finite(point: Value) -> Value:
    return Value(point.form, point.span, FINITE)


def _constant(recorder: Recorder, number: int, bound: int) -> Integer:
    """Give a constant with the range that all the parts have, so that they are recoded alike."""
    exact = Integer.of(recorder.tape, number)
    return Integer(recorder.tape, exact.widened(bound.bit_length() // 64 + 1), -bound, bound)


def _is_identity(recorder: Recorder, value: Value) -> Integer:
    """Test a running point with no inversion. On an Edwards curve only the identity has y = 1."""
    point = conversions.to_point(recorder, value).span
    at_infinity = recorder.test("is_degenerate", point)
    if recorder.family != "edwards":
        return at_infinity
    difference = recorder.call("field_sub", point.part(1, 1), point.part(2, 1))
    return recorder.test("field_is_zero", difference) & (1 - at_infinity)
