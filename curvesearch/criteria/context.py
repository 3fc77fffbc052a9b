"""What a criterion works from, and what it returns."""

from dataclasses import dataclass
from functools import cached_property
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

    @property
    def group(self) -> Subgroup:
        return self.curve.group

    @property
    def field(self) -> FiniteField:
        return self.group.equation.field

    @cached_property
    def order_factors(self) -> Factorisation:
        return factor(self.group.order, self.seconds)

    def unfactored(self, what: str, factors: Factorisation, **figures: Any) -> Finding:
        bits = factors.unfactored.bit_length()
        reason = f"a {bits}-bit part of {what} was not factored in {self.seconds:g} s"
        return finding("unverified", reason, **figures)
