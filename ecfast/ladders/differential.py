"""Arithmetic on x coordinates alone. A doubling and a sum of one pair become one ladder step."""

from ecfast.errors import InvalidValueError
from ecfast.formulas.on_demand import half_of_step
from ecfast.ladders import conversions
from ecfast.ladders.recorder import Recorder
from ecfast.ladders.swaps import Swapped, waiting_swap
from ecfast.ladders.tape import Span
from ecfast.ladders.values import Deferred, Form, Value


class Differential:
    """Holds back x-only doublings and sums until they are read, and pairs them up."""

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._doublings: dict[Value, _Pending] = {}
        self._sums: dict[Value, tuple[_Pending, Value, Span]] = {}

    def double(self, value: Value) -> Value:
        _settle(value)
        pending = self._doublings[value] = _Pending(self, value, is_sum=False)
        return Value(Form.X_ONLY, pending)

    def add(self, first: Value, second: Value, difference: Value) -> Value:
        recorder = self._recorder
        first, second = (conversions.to_x_only(recorder, each) for each in (first, second))
        _settle(first)
        _settle(second)
        x = _finite(recorder, difference).part(0, 1)
        for each in (first, second):
            if each in self._sums:
                # A step gives one sum, so the earlier one is made now.
                self._sums[each][0].span()
        pending = _Pending(self, first, is_sum=True)
        self._sums[first] = pending, second, x
        self._sums[second] = pending, first, x
        return Value(Form.X_ONLY, pending)

    def record(self, pending: "_Pending") -> None:
        """Make the call that gives this result, and with it its partner's if there is one."""
        recorder = self._recorder
        operand = pending.operand
        if operand not in self._sums:
            rungs = recorder.tape.join([operand.span, operand.span])
            inputs = rungs, rungs.part(0, 1), recorder.tape.constant(0)
            pending.result = recorder.call(self._half("x_double"), *inputs)
            return
        total, other, x = self._sums.pop(operand)
        self._sums.pop(other, None)
        if pending.is_sum and not self._is_waiting(operand):
            operand, other = other, operand
        rungs, flag = self._rungs(operand, other)
        if not self._is_waiting(operand):
            total.result = recorder.call(self._half("x_add"), rungs, x, flag)
            return
        both = recorder.call("ladder_step", rungs, x, flag)
        twice = self._doublings.pop(operand) if pending.is_sum else pending
        twice.result = both.part(0, 2)
        total.result = both.part(2, 2)

    def _is_waiting(self, operand: Value) -> bool:
        return operand in self._doublings and self._doublings[operand].result is None

    def _half(self, name: str) -> str:
        return self._recorder.define(half_of_step(self._recorder.program("ladder_step"), name))

    def _rungs(self, first: Value, second: Value) -> tuple[Span, Span]:
        """Give a block of both points, and a flag that is set if the first lies second in it."""
        tape = self._recorder.tape
        if waiting := waiting_swap(first, second):
            swap, side = waiting
            flag = swap.flag() ^ 1 if side else swap.flag()
            return tape.join(swap.blocks), flag.span
        return tape.join([first.span, second.span]), tape.constant(0)

    def recover(self, low: Value, high: Value, base: Value) -> Value:
        recorder = self._recorder
        spans = [conversions.to_x_only(recorder, each).span for each in (low, high)]
        rungs = recorder.tape.join(spans)
        coordinates, flag = recorder.calls("ladder_recover", rungs, _finite(recorder, base))
        return Value(Form.OWN, coordinates, infinity=recorder.flag(flag), is_canonical=True)


class _Pending(Deferred):
    """A doubling or a sum whose call has not been made."""

    def __init__(self, owner: Differential, operand: Value, *, is_sum: bool) -> None:
        self.owner = owner
        self.operand = operand
        self.is_sum = is_sum
        self.result: Span | None = None

    def span(self) -> Span:
        if self.result is None:
            self.owner.record(self)
        assert self.result is not None
        return self.result


def _settle(value: Value) -> None:
    """Make an operand's own call now, so that waiting calls never pile up. A swap can wait."""
    if isinstance(value.source, Deferred) and not isinstance(value.source, Swapped):
        value.source.span()


def _finite(recorder: Recorder, value: Value) -> Span:
    if value.form is Form.IDENTITY:
        raise InvalidValueError("the difference of a differential operation cannot be the identity")
    return conversions.ladder_coordinates(recorder, value).span
