"""Reads and adds the stored rows of a fixed base, which are made outside the trace."""

from collections.abc import Sequence

from ecfast.ladders import conversions, law
from ecfast.ladders.group import TracingGroup
from ecfast.ladders.integers import Integer
from ecfast.ladders.program import FETCH, Primitive
from ecfast.ladders.recodings import SignedDigit
from ecfast.ladders.tape import Span, Unit
from ecfast.ladders.values import FINITE, Form, Value


class FixedGroup(TracingGroup):
    """A group whose ladder also has rows of entries in memory, as `stored_entry` gives them."""

    @property
    def largest_prime(self) -> int:
        """The largest prime factor of the generator's order."""
        return self._recorder.curve.group.largest_prime

    def stored_entry(self, point: Value) -> Value:
        """Give an affine point in the form that a row holds."""
        if self.has("fixed_entry"):
            entry: Value = self.run("fixed_entry", self.coordinates(point))
            return entry
        return self.entry(point)

    def stored_rows(self, count: int, entries: int) -> list[Span]:
        """Declare the rows, one after another. None of their points is the identity."""
        size = entries * self._recorder.layout.stored_entry
        rows = self._recorder.tape.stored(count * size)
        return [rows.part(number * size, size) for number in range(count)]

    def row_entry(self, row: Span, digit: SignedDigit) -> Value:
        """Give the entry that a digit names, with its sign."""
        if isinstance(digit.entry, int):
            size = self._recorder.layout.stored_entry
            span = row.part(digit.entry * size, size)
        else:
            span = self._read(row, digit)
        if self.has("fixed_lift"):
            span = self._recorder.call("fixed_lift", span)
        return self.negate(Value(Form.ENTRY, span, FINITE), digit.is_negative)

    def _read(self, row: Span, digit: SignedDigit) -> Span:
        """Read a whole row, unless the ladder has made its scalars public already."""
        recorder = self._recorder
        size = recorder.layout.stored_entry
        assert isinstance(digit.entry, Integer)
        recorder.begin_loop()
        if not recorder.tape.reveals_secret:
            return recorder.lookup(row, size, digit.entry.span)
        fetch = Primitive(FETCH, (size,))
        return recorder.tape.call(fetch, [(Unit.ELEMENT, size)], [row, digit.entry.span])[0]

    def add_rows_unsafe(
        self, total: Value, rows: Sequence[Span], digits: Sequence[SignedDigit]
    ) -> Value:
        """Add an entry of each row, as `add_unsafe` would. A failure leaves a degenerate point."""
        recorder = self._recorder
        if not rows:
            return total
        total = conversions.to_point(recorder, conversions.unscaled(recorder, total))
        if not self.has("fixed_add"):
            entry = self.row_entry(rows[0], digits[0])
            for row, digit in zip(rows[1:], digits[1:], strict=True):
                # The next look-up overlaps with this addition.
                following = self.row_entry(row, digit)
                total = law.add(recorder, total, entry, is_unsafe=True)
                entry = following
            return law.add(recorder, total, entry, is_unsafe=True)

        span = total.span
        if self.has("fixed_start"):
            span = recorder.call("fixed_start", span)
        stored = self._read(rows[0], digits[0])
        for at, digit in enumerate(digits, 1):
            upcoming = self._read(rows[at], digits[at]) if at < len(rows) else stored
            span = recorder.call("fixed_add", span, stored, self._number(digit.is_negative).span)
            stored = upcoming
        if self.has("fixed_end"):
            span = recorder.call("fixed_end", span)
        return Value(Form.POINT, span, FINITE)
