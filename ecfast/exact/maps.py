"""Rational functions of named unknowns: worked on in Sage, and handed back as plain data."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add, mul
from typing import Any

from ecfast.exact.proofs import SageRing
from ecfast.exact.session import sage

Monomial = tuple[tuple[str, int], ...]


@dataclass(frozen=True)
class IntegerPolynomial:
    """A sum of integer multiples of monomials. It can be evaluated on any kind of element."""

    terms: tuple[tuple[int, Monomial], ...]

    @property
    def names(self) -> set[str]:
        return {name for _, monomial in self.terms for name, _ in monomial}

    def __call__(self, values: Mapping[str, Any]) -> Any:
        products = [
            reduce(mul, (values[name] ** power for name, power in monomial), coefficient)
            for coefficient, monomial in self.terms
        ]
        return reduce(add, products) if products else 0

    def leading(self, weights: Mapping[str, int]) -> tuple[int, "IntegerPolynomial"]:
        """Give its degree under these weights, and its terms of that degree."""
        degrees = [
            sum(weights.get(name, 0) * power for name, power in monomial)
            for _, monomial in self.terms
        ]
        top = max(degrees, default=0)
        terms = (term for term, degree in zip(self.terms, degrees, strict=True) if degree == top)
        return top, IntegerPolynomial(tuple(terms))


@dataclass(frozen=True)
class RationalFunction:
    """A numerator over a product of powers of irreducible polynomials, and perhaps an integer."""

    numerator: IntegerPolynomial
    factors: tuple[tuple[IntegerPolynomial, int], ...]

    def denominator(self, values: Mapping[str, Any]) -> Any:
        return reduce(mul, (factor(values) ** power for factor, power in self.factors), 1)

    def value_in(self, field: Any, values: Mapping[str, Any]) -> Any:
        """Evaluate it on elements of a field. A denominator of 0 raises ZeroDivisionError."""
        denominator = field.reduce(self.denominator(values))
        if field.is_zero(denominator):
            raise ZeroDivisionError
        return field.divide(field.reduce(self.numerator(values)), denominator)

    def divides_by(self, names: Iterable[str]) -> bool:
        """Tell whether its denominator depends on any of these unknowns."""
        unknowns = set(names)
        return any(factor.names & unknowns for factor, _ in self.factors)


class FunctionField(SageRing):
    """The rational functions of some names, over QQ or GF(2). `unknowns` holds the names' own."""

    def __init__(self, characteristic: int, names: Sequence[str]) -> None:
        base = sage().GF(2) if characteristic else sage().QQ
        self._ring = sage().PolynomialRing(base, len(names), "u")
        super().__init__(self._ring.fraction_field())
        self._names = tuple(names)
        self._generators = dict(zip(names, self._ring.gens(), strict=True))
        self.unknowns = {name: self.field(each) for name, each in self._generators.items()}

    def _parts(self, value: Any) -> tuple[Any, Any]:
        function = self.field(value)
        function.reduce()
        return function.numerator(), function.denominator()

    def depends_on(self, value: Any, name: str) -> bool:
        return any(part.degree(self._generators[name]) > 0 for part in self._parts(value))

    def substitute(self, value: Any, values: Mapping[str, Any]) -> Any:
        """Replace some unknowns, all at once."""
        arguments = [self.field(values.get(name, each)) for name, each in self.unknowns.items()]
        numerator, denominator = self._parts(value)
        return self.divide(numerator(*arguments), denominator(*arguments))

    def solve(self, value: Any, name: str) -> Any | None:
        """Find what makes a function vanish, if its numerator is linear in this unknown."""
        numerator = self._parts(value)[0]
        unknown = self._generators[name]
        if numerator.degree(unknown) != 1:
            return None
        constant, slope = (numerator.coefficient({unknown: power}) for power in (0, 1))
        return self.divide(-constant, slope)

    def degree(self, value: Any, name: str) -> int | None:
        """Give n if the function is this unknown's nth power times a function of the others."""
        numerator, denominator = self._parts(value)
        unknown = self._generators[name]
        degree = int(numerator.degree(unknown) - denominator.degree(unknown)) if numerator else 0
        return None if self.depends_on(value / self.unknowns[name] ** degree, name) else degree

    def scalings(self, values: Iterable[Any], names: Sequence[str]) -> list[list[int]]:
        """Give a basis of the weights w for which no function changes as each V becomes t^w V.

        A function in lowest terms keeps its value just if all the monomials of its numerator and
        its denominator have one weight.
        """
        places = [self._names.index(name) for name in names]
        rows = []
        for value in values:
            first, *others = (each for part in self._parts(value) for each in part.exponents())
            rows += [[each[place] - first[place] for place in places] for each in others]
        kernel = sage().matrix(sage().QQ, len(rows), len(places), rows).right_kernel()
        # A vector of the echelon basis has an entry 1, so this multiple of it is primitive.
        return [[int(entry) for entry in each * each.denominator()] for each in kernel.basis()]

    def plain(self, value: Any) -> RationalFunction:
        """Write a function with integer coefficients and a factored denominator."""
        numerator, denominator = self._parts(value)
        factors = []
        for factor, power in [] if denominator.is_constant() else denominator.factor():
            factors.append((self._primitive(factor), int(power)))
            denominator //= factors[-1][0] ** power
        numerator = self._ring(numerator / denominator.constant_coefficient())
        if not self._ring.characteristic() and (integer := numerator.denominator()) != 1:
            numerator *= integer
            factors.append((self._ring(integer), 1))
        plain_factors = tuple((self._plain(factor), power) for factor, power in factors)
        return RationalFunction(self._plain(numerator), plain_factors)

    def _primitive(self, polynomial: Any) -> Any:
        monic = self._ring(polynomial / polynomial.lc())
        return monic if self._ring.characteristic() else monic * monic.denominator()

    def _plain(self, polynomial: Any) -> IntegerPolynomial:
        terms = []
        for coefficient, powers in zip(
            polynomial.coefficients(), polynomial.exponents(), strict=True
        ):
            named = zip(self._names, map(int, powers), strict=True)
            terms.append((int(coefficient), tuple(pair for pair in named if pair[1])))
        return IntegerPolynomial(tuple(terms))
