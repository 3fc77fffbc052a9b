"""Times a ladder that branches in Python, by running the operations that it asked for natively."""

from collections.abc import Sequence
from functools import partial

from ecfast.custom.exact_group import Event, Lookup
from ecfast.formulas.bound import BoundFormula
from ecfast.formulas.on_demand import half_of_step
from ecfast.ladders import control, user_formulas
from ecfast.ladders.group import TracingGroup
from ecfast.ladders.integers import Integer
from ecfast.ladders.recorder import Recorder
from ecfast.ladders.tape import Span
from ecfast.ladders.tracing import Trace, Tracer
from ecfast.ladders.values import Form, Value

# The scalars whose operations are replayed: one is chosen by so many low bits of a timed scalar.
CHOICE_BITS = 4


def trace_replay(recorder: Recorder, runs: Sequence[Sequence[Event]]) -> Trace:
    """Trace a program that replays one of the runs. What it gives is no product."""
    tracer = Tracer(recorder)
    (k,) = tracer.scalars(1, 0, (1 << recorder.order.bit_length()) - 1)
    base = tracer.elements(2)
    group = TracingGroup(recorder)
    bits = [group.reveal_vartime(bit) for bit in group.bits(k, CHOICE_BITS)]
    result = _chosen(recorder, bits, runs, base)
    return tracer.outputs([result.span, recorder.tape.constant(0)])


def _chosen(
    recorder: Recorder, bits: Sequence[Integer], runs: Sequence[Sequence[Event]], base: Span
) -> Value:
    if len(runs) == 1:
        return _replayed(recorder, runs[0], base)
    half = len(runs) // 2
    arms = (partial(_chosen, recorder, bits[1:], some, base) for some in (runs[:half], runs[half:]))
    return control.branch(recorder, bits[0], *arms)


def _replayed(recorder: Recorder, events: Sequence[Event], base: Span) -> Value:
    """Call each operation on the latest block of each size, so that it waits for the last one."""
    tape = recorder.tape
    latest: dict[int, Span] = {}

    def block(size: int) -> Span:
        if size not in latest:
            latest[size] = tape.join([tape.copy(base.part(i % 2, 1)) for i in range(size)])
        return latest[size]

    recorder.begin_loop()
    for event in events:
        if isinstance(event, Lookup):
            entry = recorder.layout.entry
            latest[entry] = recorder.lookup(block(event.entries * entry), entry, tape.constant(0))
            continue
        name = _name_of(recorder, event)
        program = recorder.program(name)
        inputs = [tape.constant(0) if b.is_flag else block(len(b.values)) for b in program.inputs]
        for span, output in zip(recorder.calls(name, *inputs), program.outputs, strict=True):
            if not output.is_flag:
                latest[span.size] = span
    return Value(Form.OPAQUE, block(2))


def _name_of(recorder: Recorder, event: str | BoundFormula) -> str:
    if isinstance(event, BoundFormula):
        return user_formulas.operation_of(recorder, event)
    if event in ("x_double", "x_add"):
        return recorder.define(half_of_step(recorder.program("ladder_step"), event))
    return event
