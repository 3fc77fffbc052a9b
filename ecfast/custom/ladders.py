"""A user's ladder, written in Python against a group that counts what it is asked to do."""

import inspect
import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ecfast.arithmetic.counting import with_base
from ecfast.arithmetic.curve import Curve
from ecfast.arithmetic.point import Point
from ecfast.arithmetic.samples import edge_scalars
from ecfast.custom.arguments import as_curve
from ecfast.errors import (
    InvalidTypeError,
    InvalidValueError,
    VerificationError,
    as_integer,
    as_positive,
)
from ecfast.exact.curves import multiple
from ecfast.formulas import coordinates
from ecfast.formulas.blocks import Jacobian
from ecfast.formulas.operations import programs
from ecfast.formulas.sets.choice import point_formulas
from ecfast.program.counts import Counts
from ecfast.program.tracer import Formula


@dataclass(frozen=True)
class Value:
    """A point inside a ladder. Adding an affine one is cheaper."""

    point: Point
    is_affine: bool


def _require_values(*operands: object) -> None:
    for each in operands:
        if not isinstance(each, Value):
            raise InvalidTypeError(
                "a group takes the ladder's point, and what its own methods return, "
                f"not {type(each).__name__}"
            )


class Group:
    """Every result is exact. An operation is charged the counts of the curve's own formula for
    it, and nothing where an operand is `identity`."""

    def __init__(self, curve: Curve) -> None:
        self.curve = curve = as_curve(curve)
        self.order = curve.order
        self._counts = Counts()
        self.identity = Value(curve.identity, True)
        points = point_formulas(curve.description, precomputation="affine")
        traced = programs(points, curve.field.p == 2)
        self._costs = {name: program.counts for name, program in traced.items()}
        self._costs["general"] = {
            "jacobian": _JACOBIAN_ADDITION,
            # One more product by z, and two to make an entry's t.
            "edwards": self._costs["add"] + Counts(M=3),
            "binary": self._costs["add"] + self._costs["to_affine"],
        }[points.family]

    @property
    def counts(self) -> Counts:
        return with_base(self._counts, self.curve.field.model)

    def _charged(self, name: str, *operands: Value) -> list[Point]:
        _require_values(*operands)
        if not any(each is self.identity for each in operands):
            self._counts += self._costs[name]
        return [each.point for each in operands]

    def double(self, value: Value) -> Value:
        (point,) = self._charged("double", value)
        return value if value is self.identity else Value(point + point, False)

    def add(self, first: Value, second: Value) -> Value:
        _require_values(first, second)
        is_mixed = first.is_affine or second.is_affine
        one, other = self._charged("add" if is_mixed else "general", first, second)
        if first is self.identity or second is self.identity:
            return second if first is self.identity else first
        return Value(one + other, False)

    def negate(self, value: Value) -> Value:
        (point,) = self._charged("negate", value)
        return value if value is self.identity else Value(-point, value.is_affine)

    def affine(self, value: Value) -> Value:
        """At the cost of an inversion."""
        _require_values(value)
        if value.is_affine:
            return value
        return Value(self._charged("to_affine", value)[0], True)

    def endomorphism(self, value: Value) -> Value:
        _require_values(value)
        if not (phi := self.curve.endomorphism):
            raise InvalidValueError(f"{self.curve.name} has no cheap endomorphism")
        (point,) = self._charged("endomorphism", value)
        return Value(phi.lambda_ * point, value.is_affine)

    def split(self, k: int) -> tuple[int, ...]:
        """Short (k1, k2), of either sign, with k = k1 + k2*lambda."""
        k = as_integer(k, "a scalar")
        return self.curve.kernel("glv-wnaf").split(k)


_JACOBIAN_ADDITION = (
    Formula(lambda p, q: coordinates.add(p, q, Jacobian, 0), "", "", "", (Jacobian, Jacobian))
    .trace()
    .counts
)


class Ladder:
    """Make one with `ecfast.ladder`. Its function gets scalars from 0 to the order less 1."""

    def __init__(self, function: Callable[[Group, int, Value], Value]) -> None:
        try:
            inspect.signature(function).bind("group", "k", "P")
        except (TypeError, ValueError):
            kind = type(function).__name__
            raise InvalidTypeError(
                f"a ladder is a function of (group, k, P), and this {kind} is not"
            ) from None
        self._function = function
        self.name = getattr(function, "__name__", "ladder")

    def _run(self, k: Any, point: Point) -> tuple[Point, Counts]:
        if not isinstance(point, Point):
            raise InvalidTypeError(f"a ladder takes a point, not {type(point).__name__}")
        if not point.in_subgroup:
            raise InvalidValueError("a ladder takes a point of the generator's subgroup")
        group = Group(point.curve)
        result = self._function(group, as_integer(k, "a scalar") % group.order, Value(point, True))
        if not isinstance(result, Value):
            raise InvalidTypeError(
                f"{self.name} must return what the group's methods give, "
                f"not {type(result).__name__}"
            )
        return group.affine(result).point, group.counts

    def mul(self, k: Any, point: Point) -> Point:
        return self._run(k, point)[0]

    def count(self, k: Any, point: Point) -> Counts:
        """With the conversion to affine coordinates."""
        return self._run(k, point)[1]

    def expected(self, curve: Any, samples: int = 64) -> Counts:
        """The mean over seeded scalars."""
        curve = as_curve(curve)
        samples = as_positive(samples, "samples")
        source = random.Random(0)
        counts = (
            self.count(source.randrange(curve.order), curve.generator) for _ in range(samples)
        )
        return sum(counts, Counts()) / samples

    def verify(self, curve: Any, samples: int = 16) -> int:
        """Compare with Sage on edge scalars and random ones; returns their number.

        They multiply the generator and random points in turn, so a ladder must use its point.
        """
        curve = as_curve(curve)
        source = random.Random(0)
        group = curve.description.group
        scalars = [k % curve.order for k in edge_scalars(curve.description, source)]
        scalars += [source.randrange(curve.order) for _ in range(as_integer(samples, "samples"))]
        for number, k in enumerate(scalars):
            base = group.generator
            if number % 2:
                base = multiple(group.equation, source.randrange(1, curve.order), base) or base
            point = curve.from_model(base, True)
            expected = curve.from_model(multiple(group.equation, k, base))
            if (got := self.mul(k, point)) != expected:
                raise VerificationError(
                    f"{self.name} gives {got!r} for {k} times {point!r}; Sage gives {expected!r}"
                )
        return len(scalars)

    def __repr__(self) -> str:
        return f"<Ladder {self.name}>"


def ladder(function: Callable[[Group, int, Value], Value]) -> Ladder:
    """Decorate a function of (group, k, P) that returns k times P by the group's methods."""
    return Ladder(function)
