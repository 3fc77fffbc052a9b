"""Polynomials of small degree over a field, as their coefficients, low degree first."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from ecfast.model.field import FiniteField, Value

Polynomial = tuple[Value, ...]


@dataclass(frozen=True)
class Ring:
    """Arithmetic on polynomials. A result keeps its formal degree: leading zeros stay."""

    field: FiniteField

    def reduce(self, coefficients: Iterable[Value]) -> Polynomial:
        """Bring each coefficient to the form of `FiniteField.signed`."""
        return tuple(map(self.field.signed, coefficients))

    def sum(self, *terms: Sequence[Value]) -> Polynomial:
        return self.reduce(map(sum, zip_longest(*terms, fillvalue=0)))

    def product(self, first: Sequence[Value], *others: Sequence[Value]) -> Polynomial:
        result = self.reduce(first)
        for factor in others:
            sums = [0] * (len(result) + len(factor) - 1)
            for i, a in enumerate(result):
                for j, b in enumerate(factor):
                    sums[i + j] += a * b
            result = self.reduce(sums)
        return result

    def remainder(self, dividend: Sequence[Value], monic: Sequence[Value]) -> Polynomial:
        """Divide by a polynomial whose leading coefficient is 1, and give what is left."""
        rest = list(dividend)
        degree = len(monic) - 1
        while len(rest) > degree:
            leading = self.field.reduce(rest.pop())
            for at, each in enumerate(monic[:-1], len(rest) - degree):
                rest[at] -= leading * each
        return self.reduce(rest)

    def derivative(self, polynomial: Sequence[Value]) -> Polynomial:
        return self.reduce(power * polynomial[power] for power in range(1, len(polynomial)))

    def value(self, polynomial: Sequence[Value], x: Value) -> Value:
        """Evaluate at x, by Horner's rule."""
        total = 0
        for each in reversed(polynomial):
            total = self.field.reduce(total * x + each)
        return total
