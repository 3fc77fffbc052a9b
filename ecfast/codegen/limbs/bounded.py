"""C integer expressions that carry their ranges.

Each operation takes the narrowest type that holds its range, and generation stops if even the
double word does not, so no emitted limb or accumulator can overflow.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from ecfast.codegen.emitter import without_unused


@dataclass(frozen=True)
class Bounded:
    """An expression of type `wide` or `limb`, whose value lies from `least` to `most`."""

    text: str
    least: int
    most: int
    wide: bool = False

    @property
    def is_zero(self) -> bool:
        return self.least == self.most == 0


def literal(number: int) -> Bounded:
    # The sign stays outside the cast: C reads 0x80000000 to 0xffffffff as unsigned.
    return Bounded(f"{'-' * (number < 0)}(digit){abs(number):#x}", number, number)


class Statements:
    """The body of a C function."""

    def __init__(self, word_bits: int, checking: bool = False) -> None:
        self.word_bits, self.checking = word_bits, checking
        self.lines: list[str] = []

    def text(self) -> str:
        return without_unused(self.lines)

    def fits(self, least: int, most: int, *, words: int) -> bool:
        return max(-least, most) < 1 << (words * self.word_bits - 1)

    def can_add(self, terms: Sequence[Bounded], *, words: int) -> bool:
        """Whether every partial sum fits."""
        least, most = sum(min(t.least, 0) for t in terms), sum(max(t.most, 0) for t in terms)
        return self.fits(least, most, words=words)

    def let(self, text: str, least: int, most: int) -> Bounded:
        """Name an expression that is known to lie in this range."""
        if least == most:
            return literal(least)
        if not self.fits(least, most, words=2):
            raise OverflowError(f"{text} does not fit a double word")
        wide = not self.fits(least, most, words=1)
        if self.checking:
            self.lines.append(self._assertion(text, least, most))
        name, kind = f"t{len(self.lines)}", self._type(wide)
        self.lines.append(f"const {kind} {name} = ({kind})({text});")
        return Bounded(name, least, most, wide)

    def _type(self, wide: bool) -> str:
        return "wide" if wide else "limb"

    def _assertion(self, text: str, least: int, most: int) -> str:
        def number(value: int) -> str:
            high, low = divmod(abs(value), 1 << 63)
            text = f"((wide){high:#x} << 63 | {low:#x})" if high else f"(wide){low:#x}"
            return "-" * (value < 0) + text

        return f"ECFAST_WITHIN((wide)({text}), {number(least)}, {number(most)});"

    def times(self, first: Bounded, second: Bounded) -> Bounded:
        if second.least == second.most == 1:
            return first
        corners = [a * b for a in (first.least, first.most) for b in (second.least, second.most)]
        least, most = min(corners), max(corners)
        held = all(self.fits(x.least, x.most, words=1 + x.wide) for x in (first, second))
        if not held or not self.fits(least, most, words=2):
            raise OverflowError(f"{first.text} * {second.text} does not fit its type")
        wide = first.wide or second.wide or not self.fits(least, most, words=1)
        return Bounded(f"{'(wide)' * wide}{first.text} * {second.text}", least, most, wide)

    def total(self, terms: Sequence[Bounded]) -> Bounded:
        terms = [term for term in terms if not term.is_zero]
        if len(terms) == 1 and terms[0].text.isidentifier():
            return terms[0]
        if not self.can_add(terms, words=2):
            raise OverflowError("a column does not fit a double word")
        # Single words are added among themselves first, where they fit: it needs no carries.
        narrow = [term for term in terms if not term.wide]
        parts = [term.text for term in terms if term.wide]
        if self.can_add(narrow, words=1):
            parts += [f"({' + '.join(term.text for term in narrow)})"] * bool(narrow)
        else:
            parts += [f"(wide)({term.text})" for term in narrow]
        return self.let(
            " + ".join(parts), sum(term.least for term in terms), sum(term.most for term in terms)
        )

    def low_bits(self, value: Bounded, count: int) -> Bounded:
        if value.least >= 0 and value.most < 1 << count:
            return value
        return self.let(f"(ulimb){value.text} & {(1 << count) - 1:#x}", 0, (1 << count) - 1)

    def shifted(self, value: Bounded, count: int) -> Bounded:
        """The value divided by 2^count, rounded down."""
        least, most, text = value.least >> count, value.most >> count, f"{value.text} >> {count}"
        narrows = value.wide and self.word_bits == 64 and self.fits(least, most, words=1)
        if narrows and not self.checking:
            # Two single-word shifts: the double-word instruction is slow on AMD processors.
            high = f"(ulimb)({value.text} >> 64) << {64 - count}"
            text = f"((ulimb){value.text} >> {count}) + ({high})"
        return self.let(text, least, most)

    def mask(self, text: str) -> str:
        """Name an expression that is 0 or all ones, hiding that from the optimiser."""
        name = f"t{len(self.lines)}"
        self.lines.append(f"limb {name} = {text}; ECFAST_BARRIER({name});")
        return name
