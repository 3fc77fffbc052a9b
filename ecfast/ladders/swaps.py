"""Choices between points by a secret bit. Swaps that follow each other become one."""

from functools import reduce

from ecfast.errors import InvalidValueError
from ecfast.ladders import conversions
from ecfast.ladders.integers import Integer
from ecfast.ladders.recodings import exclusive_or
from ecfast.ladders.recorder import Recorder
from ecfast.ladders.tape import Span
from ecfast.ladders.values import Deferred, Form, Known, Value


class Swap:
    """Two blocks that change places if an odd number of the bits are set."""

    def __init__(self, recorder: Recorder, blocks: tuple[Span, Span], bits: list[Integer]) -> None:
        self.recorder = recorder
        self.blocks = blocks
        self.bits = bits
        self.results: dict[int, Span] = {}
        self._flag: Integer | None = None

    def flag(self) -> Integer:
        if self._flag is None or not self.recorder.tape.can_read(self._flag.span):
            self._flag = reduce(exclusive_or, self.bits)
        return self._flag


class Swapped(Deferred):
    """One of a swap's two results."""

    def __init__(self, swap: Swap, side: int, form: object) -> None:
        self.swap = swap
        self.side = side
        self._is_x_only = form is Form.X_ONLY

    def span(self) -> Span:
        swap = self.swap
        recorder = self.swap.recorder
        known = swap.results.get(self.side)
        if known is not None and recorder.tape.can_read(known):
            return known
        if self._is_x_only:
            rungs = recorder.tape.join(swap.blocks)
            ordered = recorder.call("ladder_order", rungs, swap.flag().span)
            swap.results = {0: ordered.part(0, 2), 1: ordered.part(2, 2)}
        else:
            own, other = swap.blocks[self.side], swap.blocks[1 - self.side]
            swap.results[self.side] = conversions.masked(recorder, swap.flag(), other, own)
        return swap.results[self.side]


def waiting_swap(first: Value, second: Value) -> tuple[Swap, int] | None:
    """Give the swap whose two results these are, if neither was read, and the first's side."""
    one, other = first.source, second.source
    if not (isinstance(one, Swapped) and isinstance(other, Swapped)):
        return None
    if one.swap is not other.swap or one.side == other.side or one.swap.results:
        return None
    return one.swap, one.side


def swap(recorder: Recorder, bit: Integer, first: Value, second: Value) -> tuple[Value, Value]:
    recorder.begin_loop()
    if waiting := waiting_swap(first, second):
        earlier, side = waiting
        record = Swap(recorder, earlier.blocks, [*earlier.bits, bit])
    else:
        first, second = _alike(recorder, first, second)
        one, other = first.span, second.span
        # Blocks that lie side by side keep their order, so that joining them copies nothing.
        side = int(one == other.part(other.size, one.size))
        record = Swap(recorder, (other, one) if side else (one, other), [bit])
    return (
        _either(first, second, Swapped(record, side, first.form)),
        _either(first, second, Swapped(record, 1 - side, first.form)),
    )


def select(recorder: Recorder, bit: Integer, if_set: Value, if_clear: Value) -> Value:
    if_set, if_clear = _alike(recorder, if_set, if_clear)
    return _either(if_set, if_clear, conversions.masked(recorder, bit, if_set.span, if_clear.span))


def _alike(recorder: Recorder, first: Value, second: Value) -> tuple[Value, Value]:
    first, second = conversions.in_one_form(recorder, [first, second])
    if first.span.size != second.span.size:
        raise InvalidValueError("a mask chooses between blocks of one size")
    return first, second


def _either(first: Value, second: Value, source: Span | Deferred) -> Value:
    """Make a point that is one of two, of which is known only what holds for both."""
    known = first.known
    if known != second.known:
        known = Known(None, known.is_finite and second.known.is_finite)
    z_tag = first.z_tag if first.z_tag is second.z_tag else None
    return Value(first.form, source, known, scale=first.scale, z_tag=z_tag)
