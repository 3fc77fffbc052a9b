"""What follows from a coordinate system's two maps: weights, valid points, negation, identity."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

from ecfast.custom.systems import Point, System, Values
from ecfast.exact.maps import FunctionField, IntegerPolynomial, RationalFunction

# An affine point and a scale, under names that no variable can have.
X, Y, SCALE = "(x)", "(y)", "(z)"
# The orders of their poles at the identity of a Weierstrass curve.
_POLES = {X: 2, Y: 3}


@dataclass(frozen=True)
class Representation:
    """A point's ith variable is `lift[i]`, a function of X and Y, times the scale^`weights[i]`.

    `to_affine` and `negation` are functions of the variables; the first is empty if they do not
    determine a point, and the second if it would divide. They are a finite point's, at a scale
    that is not 0, only where none of the `guards` vanishes.
    """

    system: System
    weights: tuple[int, ...]
    lift: tuple[RationalFunction, ...]
    to_affine: tuple[RationalFunction, ...]
    guards: tuple[IntegerPolynomial, ...]
    negation: tuple[RationalFunction, ...]

    def named(self, values: Sequence[Any], k: Values) -> Values:
        """Put a point's variables beside the constants."""
        return {**k, **dict(zip(self.system.variables, values, strict=True))}

    def is_degenerate(self, field: Any, k: Values, values: Sequence[Any]) -> bool:
        return any(field.is_zero(guard(self.named(values, k))) for guard in self.guards)

    def variables_of(self, field: Any, k: Values, point: Point | None) -> list[Any] | None:
        """Give a point's variables, at scale 1 if it is finite, or None if it has no valid ones.

        The point None is the identity.
        """
        try:
            if point is None and not self.system.form.is_edwards:
                return self._at_infinity(field, k)
            x, y = point or self.system.form.identity(k)
            values = [each.value_in(field, {**k, X: x, Y: y}) for each in self.lift]
        except ZeroDivisionError:
            return None
        return None if self.is_degenerate(field, k, values) else values

    def _at_infinity(self, field: Any, k: Values) -> list[Any] | None:
        """Let the scale shrink as the point nears the identity, just so that all stays finite."""
        if not all(self.weights):
            return None
        u, v = self.system.form.identity(k)
        near = {**k, X: u, Y: v}
        orders = []
        limits = []
        for function, weight in zip(self.lift, self.weights, strict=True):
            order, numerator = function.numerator.leading(_POLES)
            factors = []
            for factor, power in function.factors:
                degree, leading = factor.leading(_POLES)
                order -= degree * power
                factors.append((leading, power))
            orders.append(Fraction(order, weight))
            limits.append(RationalFunction(numerator, tuple(factors)).value_in(field, near))
        highest = max(orders)
        pairs = list(zip(limits, orders, strict=True))
        # An order is only a bound if the leading terms cancel. With no pole, the identity would
        # look like a finite point.
        if highest <= 0 or all(field.is_zero(each) for each, order in pairs if order == highest):
            return None
        return [each if order == highest else field.reduce(0) for each, order in pairs]


@lru_cache(maxsize=128)
def representation_of(system: System) -> Representation:
    constants = (*system.form.parameters, *system.constants)
    functions = FunctionField(
        system.form.characteristic, (*system.variables, *constants, X, Y, SCALE)
    )
    unknowns = functions.unknowns
    variables = [unknowns[name] for name in system.variables]
    point = unknowns[X], unknowns[Y]
    encoded = system.encode(*point, unknowns[SCALE], unknowns)
    weights = tuple(functions.degree(each, SCALE) or 0 for each in encoded)
    lift = tuple(functions.plain(functions.substitute(each, {SCALE: 1})) for each in encoded)
    decoded = system.decode(variables, unknowns) if system.decode else ()
    to_affine = tuple(map(functions.plain, decoded))
    guards = [functions.plain(unknowns[name]).numerator for name in system.scale_variables]
    guards += [factor for each in to_affine for factor, _ in each.factors]

    negation = []
    negated = system.encode(*system.form.negate(point), unknowns[SCALE], unknowns)
    for variable, before, after in zip(variables, encoded, negated, strict=True):
        if after in (before, -before):
            negation.append(variable if after == before else -variable)
        else:
            # Only a system that keeps both x and y can change under negation.
            scale = system.scale(functions, variables)
            negation.append(
                functions.substitute(after, {X: decoded[0], Y: decoded[1], SCALE: scale})
            )
    plain_negation = tuple(map(functions.plain, negation))
    if any(each.divides_by(system.variables) for each in plain_negation):
        plain_negation = ()
    return Representation(
        system,
        weights,
        lift,
        to_affine if len(to_affine) == 2 else (),
        tuple(dict.fromkeys(guards)),
        plain_negation,
    )
