"""Polynomials in one unknown, over any field: what an assumption says of one name."""

from collections.abc import Iterable
from itertools import zip_longest
from typing import Any

from ecfast.custom.values import as_exponent
from ecfast.errors import InvalidValueError

MAX_DEGREE = 16


class Polynomial:
    """Its coefficients come low degree first, and the last is not zero."""

    def __init__(self, field: Any, coefficients: Iterable[Any]) -> None:
        self.field = field
        self.coefficients = [field.reduce(each) for each in coefficients]
        while self.coefficients and field.is_zero(self.coefficients[-1]):
            self.coefficients.pop()
        if self.degree > MAX_DEGREE:
            raise InvalidValueError(f"an assumption's degree is past the limit of {MAX_DEGREE}")

    @property
    def degree(self) -> int:
        """-1 for the zero polynomial."""
        return len(self.coefficients) - 1

    def linear_root(self) -> Any:
        constant, slope = self.coefficients
        return self.field.divide(-constant, slope)

    def gcd(self, other: "Polynomial") -> "Polynomial":
        first, second = self, other
        while second.degree >= 0:
            while first.degree >= second.degree:
                factor = self.field.divide(first.coefficients[-1], second.coefficients[-1])
                term = [*[0] * (first.degree - second.degree), factor]
                first -= second * Polynomial(self.field, term)
            first, second = second, first
        return first

    def without_zero_roots(self) -> "Polynomial":
        coefficients = self.coefficients
        while coefficients and self.field.is_zero(coefficients[0]):
            coefficients = coefficients[1:]
        return Polynomial(self.field, coefficients)

    def _of(self, other: "Polynomial | int") -> "Polynomial":
        return other if isinstance(other, Polynomial) else Polynomial(self.field, [other])

    def __add__(self, other: "Polynomial | int") -> "Polynomial":
        other = self._of(other)
        pairs = zip_longest(self.coefficients, other.coefficients, fillvalue=0)
        return Polynomial(self.field, (mine + theirs for mine, theirs in pairs))

    def __neg__(self) -> "Polynomial":
        return Polynomial(self.field, (-each for each in self.coefficients))

    def __pos__(self) -> "Polynomial":
        return self

    def __sub__(self, other: "Polynomial") -> "Polynomial":
        return self + -other

    def __mul__(self, other: "Polynomial | int") -> "Polynomial":
        other = self._of(other)
        product: list[Any] = [0] * (self.degree + other.degree + 1)
        for i, mine in enumerate(self.coefficients):
            for j, theirs in enumerate(other.coefficients):
                product[i + j] += mine * theirs
        return Polynomial(self.field, product)

    __radd__ = __add__
    __rmul__ = __mul__

    def __truediv__(self, other: "Polynomial | int") -> "Polynomial":
        other = self._of(other)
        if other.degree < 0:
            raise ZeroDivisionError
        if other.degree > 0:
            raise InvalidValueError("an assumption divides by its unknown; multiply it out")
        (divisor,) = other.coefficients
        return self * Polynomial(self.field, [self.field.divide(1, divisor)])

    def __pow__(self, exponent: int) -> "Polynomial":
        result = Polynomial(self.field, [1])
        for _ in range(as_exponent(exponent)):
            result *= self
        return result
