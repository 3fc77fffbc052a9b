"""What a criterion works from, and what it returns."""

from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Any, Literal

from curvesearch.security import Level
from ecfast.exact.numbers import Factorisation, factor
from ecfast.model.curve import Description
from ecfast.model.field import FiniteField
from ecfast.model.group import Subgroup

Finding = dict[str, Any]


def finding(
    verdict: Literal["pass", "fail", "warn", "unverified"], reason: str, **figures: Any
) -> Finding:
    return {"verdict": verdict, **figures, "reason": reason}


@dataclass
class Context:
    curve: Description
    level: Level | None
    # For each factorisation or primality proof.
    seconds: float
    profile: str = "default"

    @property
    def group(self) -> Subgroup:
        return self.curve.group

    @property
    def field(self) -> FiniteField:
        return self.group.equation.field

    @cached_property
    def order_factors(self) -> Factorisation:
        return factor(self.group.order, self.seconds)

    @cached_property
    def discriminant(self) -> int | Factorisation:
        """The fundamental one of t^2 - 4q, or how far factoring that came."""
        trace = self.field.size + 1 - self.group.curve_order
        if trace**2 == 4 * self.field.size:
            return 0
        factors = factor(4 * self.field.size - trace**2, self.seconds, skip_squares=True)
        if factors.unfactored > 1:
            return factors
        squarefree = -prod(prime for prime, exponent in factors.primes.items() if exponent % 2)
        return squarefree if squarefree % 4 == 1 else 4 * squarefree

    def unfactored(self, what: str, factors: Factorisation, **figures: Any) -> Finding:
        bits = factors.unfactored.bit_length()
        reason = f"a {bits}-bit part of {what} was not factored in {self.seconds:g} s"
        return finding("unverified", reason, **figures)
