"""Elements of the fields that are polynomials modulo an irreducible one."""

from abc import abstractmethod
from typing import Any

from ecfast.model.field import FiniteField, Value


class ResidueField(FiniteField):
    """Arithmetic on `raw`, the field's own form of a reduced polynomial. It is variable-time."""

    @abstractmethod
    def raw_constant(self, number: int) -> Any: ...

    @abstractmethod
    def raw_add(self, first: Any, second: Any, sign: int) -> Any: ...

    @abstractmethod
    def raw_multiply(self, first: Any, second: Any) -> Any: ...

    @abstractmethod
    def raw_invert(self, raw: Any) -> Any: ...

    def reduce(self, value: Value) -> "Residue":
        return value if isinstance(value, Residue) else Residue(self, self.raw_constant(value))

    def power(self, value: Value, exponent: int) -> "Residue":
        raw = self.reduce(value).raw
        base = self.raw_invert(raw) if exponent < 0 else raw
        result = base if exponent else self.raw_constant(1)
        for bit in bin(abs(exponent))[3:]:
            result = self.raw_multiply(result, result)
            if bit == "1":
                result = self.raw_multiply(result, base)
        return Residue(self, result)


class Residue:
    """An int beside it stands for a multiple of 1, also in a binary field."""

    __slots__ = ("field", "raw")

    def __init__(self, field: ResidueField, raw: Any) -> None:
        self.field = field
        self.raw = raw

    def _plus(self, other: Value, sign: int) -> "Residue":
        return Residue(self.field, self.field.raw_add(self.raw, self.field.reduce(other).raw, sign))

    def __add__(self, other: Value) -> "Residue":
        return self._plus(other, 1)

    def __sub__(self, other: Value) -> "Residue":
        return self._plus(other, -1)

    def __rsub__(self, other: int) -> "Residue":
        return self.field.reduce(other) - self

    def __neg__(self) -> "Residue":
        return 0 - self

    def __mul__(self, other: Value) -> "Residue":
        if not isinstance(other, Residue | int):
            return NotImplemented
        return Residue(self.field, self.field.raw_multiply(self.raw, self.field.reduce(other).raw))

    __radd__ = __add__
    __rmul__ = __mul__

    def __pow__(self, exponent: int) -> "Residue":
        return self.field.power(self, exponent)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, int):
            other = self.field.reduce(other)
        return isinstance(other, Residue) and self.raw == other.raw and self.field == other.field

    def __bool__(self) -> bool:
        return self != 0

    def __hash__(self) -> int:
        return hash(self.field.number(self))

    def __repr__(self) -> str:
        return repr(self.raw)
