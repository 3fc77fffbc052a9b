"""Proves identities between points of a curve, or finds a counter-example.

A claim is a function of a setting. It takes parameters and points from the setting, and returns
what a program gave beside what Sage's group law gives. In the symbolic setting these are rational
functions over QQ or GF(2), which must agree modulo the curve's equation at each point.
"""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from ecfast.errors import UnavailableError
from ecfast.exact.session import sage, within

# 1 mod 84, so that -1, -3 and -7 are squares.
_TRIAL_PRIME, _TRIAL_DEGREE = 2147483269, 31
_TRIALS, _SYMBOLS = 8, 24
_PROOF_SECONDS = 120


class Setting(ABC):
    """Also a field, in the sense of `evaluate`."""

    def __init__(self, field: Any) -> None:
        self.field = field

    @abstractmethod
    def symbol(self) -> Any:
        """A new unknown."""

    @abstractmethod
    def root(self, *coefficients: Any) -> Any:
        """Of a polynomial, low degree first."""

    @abstractmethod
    def is_zero(self, value: Any) -> bool: ...

    @abstractmethod
    def frobenius(self, value: Any, power: int = 1) -> Any:
        """The conjugation of a quadratic extension."""

    def point(self, in_y: Callable[[Any], Sequence[Any]]) -> tuple[Any, Any]:
        """Any point of the curve whose equation, for an x, has these coefficients in y."""
        return (x := self.symbol()), self.root(*in_y(x))

    def reduce(self, value: Any) -> Any:
        return self.field(value)

    pack = unpack = reduce

    def divide(self, numerator: Any, denominator: Any) -> Any:
        if self.is_zero(denominator):
            raise ZeroDivisionError
        return self.field(numerator) / denominator

    def signed(self, value: Any) -> Any:
        return next((small for small in (0, 1, -1, 2) if value == small), value)

    def combine(self, invariants: Sequence[Any], terms: Sequence[tuple[int, Any]]) -> Any:
        """The sum of multiples of points, by Sage's own group law."""
        curve = sage().EllipticCurve(self.field, list(invariants))
        total = curve(0)
        for times, point in terms:
            each = curve.point([*map(self.field, point), self.field(1)], check=False)
            for _ in range(abs(times)):
                total = total + each if times > 0 else total - each
        return total[0] / total[2], total[1] / total[2]


@cache
def _ring(characteristic: int) -> Any:
    base = sage().GF(2) if characteristic else sage().QQ
    return sage().PolynomialRing(base, [f"{n}{i}" for n in "vw" for i in range(_SYMBOLS)])


class Symbolic(Setting):
    def __init__(self, characteristic: int) -> None:
        self._ring, self._used = _ring(characteristic), 0
        self._relations: list[tuple[Any, Any]] = []
        super().__init__(self._ring.fraction_field())

    def symbol(self) -> Any:
        self._used += 1
        return self.field(self._ring.gens()[:_SYMBOLS][self._used - 1])

    def root(self, *coefficients: Any) -> Any:
        root = self.symbol()
        relation = sum(each * root**power for power, each in enumerate(coefficients))
        self._relations.append((root.numerator(), self.field(relation).numerator()))
        return root

    def is_zero(self, value: Any) -> bool:
        """By pseudo-division: each relation is irreducible in its root, over the earlier ones."""
        rest = self.field(value).numerator()
        for root, relation in reversed(self._relations):
            degree = relation.degree(root)
            leading = relation.coefficient({root: degree})
            while (excess := rest.degree(root) - degree) >= 0:
                top = rest.coefficient({root: degree + excess})
                rest = rest * leading - top * root**excess * relation
        return not rest

    def frobenius(self, value: Any, power: int = 1) -> Any:
        """Each unknown has an independent conjugate."""
        unknowns = self._ring.gens()
        return self.field(value)(*unknowns[_SYMBOLS:], *unknowns[:_SYMBOLS])


class Numeric(Setting):
    def __init__(self, characteristic: int, seed: int) -> None:
        self._source = random.Random(seed)
        size = (2, _TRIAL_DEGREE) if characteristic else (_TRIAL_PRIME, 1)
        super().__init__(sage().GF(size, "t"))

    def symbol(self) -> Any:
        number = self._source.randrange(2, self.field.order())
        return self.field.from_integer(number) if self.field.degree() > 1 else self.field(number)

    def root(self, *coefficients: Any) -> Any:
        roots = sage().pari(self.field["y"](list(coefficients))).polrootsmod()
        if not len(roots):
            raise ZeroDivisionError
        return self.field(roots[0])

    def point(self, in_y: Callable[[Any], Sequence[Any]]) -> tuple[Any, Any]:
        for _ in range(64):
            with suppress(ZeroDivisionError):
                return super().point(in_y)
        raise ZeroDivisionError

    def is_zero(self, value: Any) -> bool:
        return not self.field(value)

    def frobenius(self, value: Any, power: int = 1) -> Any:
        return value


class Outcome(NamedTuple):
    given: Mapping[str, Any]
    got: Mapping[str, Any]
    expected: Mapping[str, Any]

    def wrong(self, setting: Setting) -> list[str]:
        return [n for n, value in self.got.items() if not setting.is_zero(value - self.expected[n])]


Claim = Callable[[Setting], Outcome]


@dataclass(frozen=True)
class CounterExample:
    """Inputs over a finite field; what they give, and what they should, at the same scale."""

    field: str
    given: dict[str, int]
    got: dict[str, int]
    expected: dict[str, int]

    @property
    def wrong(self) -> list[str]:
        return [name for name, value in self.got.items() if value != self.expected[name]]

    def __str__(self) -> str:
        given = ", ".join(f"{name} = {value}" for name, value in self.given.items())
        wrong = "; ".join(f"{n} is {self.got[n]}, not {self.expected[n]}" for n in self.wrong)
        return f"over {self.field} with {given}: {wrong}"


def refute(claim: Claim, characteristic: int = 0, trials: int = 1) -> CounterExample | None:
    """Try it on random values. A trial that meets a division by zero is drawn again."""
    for seed in range(8 * trials):
        setting = Numeric(characteristic, seed)
        with suppress(ZeroDivisionError):
            if (outcome := claim(setting)).wrong(setting):
                return _counter_example(setting.field, outcome)
            if not (trials := trials - 1):
                return None
    raise ZeroDivisionError("it divides by zero on every input")


def _counter_example(field: Any, outcome: Outcome) -> CounterExample:
    is_prime = field.degree() == 1

    def numbers(values: Mapping[str, Any]) -> dict[str, int]:
        return {n: int(field(v) if is_prime else field(v).to_integer()) for n, v in values.items()}

    name = f"GF({field.order()})" if is_prime else f"GF(2)[x]/({field.modulus()})"
    return CounterExample(name, *map(numbers, outcome))


def prove(claim: Claim, characteristic: int = 0) -> CounterExample | None:
    """None if the claim is proved, for all inputs on which no denominator vanishes."""
    if example := refute(claim, characteristic, _TRIALS):
        return example
    setting = Symbolic(characteristic)
    if within(_PROOF_SECONDS, lambda: claim(setting).wrong(setting)) != []:
        raise UnavailableError(
            f"it holds on random inputs, but was not proved within {_PROOF_SECONDS} s"
        )
    return None
