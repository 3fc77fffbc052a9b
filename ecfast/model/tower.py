"""Quadratic extensions of binary fields. They have the model's arithmetic, and no kernels."""

from ecfast.errors import InvalidValueError
from ecfast.model.binary import BinaryField, CharacteristicTwo
from ecfast.model.extension import Extension
from ecfast.model.field import Value
from ecfast.model.residue import Residue


class BinaryTower(CharacteristicTwo, Extension[BinaryField]):
    """GF(2^m)[t] modulo t^2 + bt + c, where the tail is (c, b)."""

    def _check_shape(self) -> None:
        if self.relative_degree != 2:
            raise InvalidValueError("an extension of a binary field must have degree 2")

    def _is_irreducible(self) -> bool:
        """Test for a root bz, where z^2 + z = c/b^2: there is one if that has the trace 0."""
        c, b = self.tail
        return bool(b) and self.base.trace(self.base.divide(c, b * b)) == 1

    def trace(self, value: Value) -> int:
        """Give the trace to GF(2). That to the base takes 1 to 0, and t to b."""
        return self.base.trace(self.reduce(value).raw[1] * self.tail[1])

    @property
    def trace_one(self) -> Residue:
        return self.of([0, self.base.divide(self.base.trace_one, self.tail[1])])

    def parity(self, value: Value) -> int:
        """Give the lowest bit, which tells z from z + 1, as a compressed point needs."""
        return self.base.parity(self.reduce(value).raw[0])
