"""Straight-line x86-64 instructions on any number of virtual registers."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

WORD = (1 << 64) - 1


@dataclass(eq=False)
class Word:
    """A virtual register. An input stays at its address until an instruction needs it loaded."""

    address: "tuple[Word, int] | None" = None


class Use(Enum):
    READ = auto()  # from a register or from memory
    UPDATE = auto()
    WRITE = auto()
    REGISTER = auto()  # read, from a register only


# A constant is an int. No operation on constants touches the flags before its instruction.
Source = Word | int
Operand = tuple[Use, Word] | str


@dataclass(frozen=True)
class Line:
    """An instruction in AT&T order, as a format string over its operands."""

    text: str
    operands: tuple[Operand, ...]


COPY = "movq {}, {}"


class Builder:
    """Only `copy`, `mulx` and `set_multiplier` leave the flags as they are."""

    def __init__(self) -> None:
        self.lines: list[Line] = []
        self._constants: dict[int, Word] = {}

    def _emit(self, text: str, *operands: Operand) -> None:
        self.lines.append(Line(text, operands))

    def _read(self, source: Source, *, immediate: bool = True) -> Operand:
        if isinstance(source, Word):
            return Use.READ, source
        source &= WORD
        signed = source - (source >> 63 << 64)
        if immediate and -(1 << 31) <= signed < 1 << 31:
            return f"${signed}"
        if source not in self._constants:
            self._constants[source] = self.copy(source)
        return Use.READ, self._constants[source]

    def _move(self, source: Source, target: Operand) -> None:
        if isinstance(source, Word):
            self._emit(COPY, (Use.READ, source), target)
        else:
            self._emit(
                f"{'movq' if source >> 31 in (0, -1) else 'movabsq'} ${source}, {{}}", target
            )

    def copy(self, source: Source) -> Word:
        """A word that may be updated. It costs nothing if the source is not used again."""
        target = Word()
        self._move(source, (Use.WRITE, target))
        return target

    def copies(self, sources: Sequence[Source]) -> list[Word]:
        return [self.copy(source) for source in sources]

    def apply(self, mnemonic: str, target: Word, source: Source) -> Word:
        """target = target <mnemonic> source."""
        immediate = not mnemonic.startswith(("adcx", "adox", "cmov"))
        operand = self._read(source, immediate=immediate)
        self._emit(f"{mnemonic}q {{}}, {{}}", operand, (Use.UPDATE, target))
        return target

    def derive(self, mnemonic: str, first: Source, second: Source) -> Word:
        """A new word: first <mnemonic> second."""
        return self.apply(mnemonic, self.copy(first), second)

    def negated(self, source: Word) -> Word:
        target = self.copy(source)
        self._emit("negq {}", (Use.UPDATE, target))
        return target

    def carry_mask(self) -> Word:
        """All ones if the carry flag is set, and otherwise 0."""
        target = Word()
        self._emit("sbbq {0}, {0}", (Use.WRITE, target))
        return target

    def clear_flags(self) -> None:
        """Also cuts the dependence of the next carry chains on the last."""
        self._emit("xorq {0}, {0}", (Use.WRITE, Word()))

    def set_multiplier(self, source: Source) -> None:
        self._move(source, "%rdx")

    def mulx(self, source: Source) -> tuple[Word, Word]:
        """The low and high words of the multiplier times the source."""
        low, high = Word(), Word()
        operand = self._read(source, immediate=False)
        self._emit("mulxq {}, {}, {}", operand, (Use.WRITE, low), (Use.WRITE, high))
        return low, high

    def require(self, condition: str) -> None:
        """For a checking build: stop unless the flags meet a condition such as "nc"."""
        self._emit(f"j{condition} 1f; ud2; 1:")

    def store(self, source: Word, pointer: Word, offset: int) -> None:
        self._emit(f"movq {{}}, {offset}({{}})", (Use.REGISTER, source), (Use.REGISTER, pointer))

    def add(self, target: Sequence[Word], source: Sequence[Source]) -> None:
        """target += source, leaving the carry in the flag."""
        self._chain("add", "adc", target, source)

    def subtract(self, target: Sequence[Word], source: Sequence[Source]) -> None:
        """target -= source, leaving the borrow in the flag."""
        self._chain("sub", "sbb", target, source)

    def _chain(
        self, first: str, rest: str, target: Sequence[Word], source: Sequence[Source]
    ) -> None:
        padded = [*source, *[0] * (len(target) - len(source))]
        for position, (word, other) in enumerate(zip(target, padded, strict=True)):
            self.apply(rest if position else first, word, other)
