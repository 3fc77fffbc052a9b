"""Finds the inputs on which a proved formula that does not divide gives nothing but zeros.

Those are its only failures: by continuity, any other output stands for the right point. The
argument is that of Bosma and Lenstra ("Complete systems of two addition laws for elliptic curves",
1995), for any operation and any weighted coordinates.

Let the variables of a point be f_i(x, y) z^(w_i), and let H be the least divisor at infinity for
which each f_i has poles within w_i H. The inputs L_j and an output M are linear forms in (P, Q).
If the output's ith variable has poles within e_j w_i H as a function of input j, then its
variables are sections of powers of one line bundle, and vanish together on a divisor D of the
class sum(e_j L_j*H) - M*H. Numerically that is deg H times the quadratic form

    q = sum(e_j L_j^2) - M^2.

D is effective, unless the formula is zero on the whole curve. So:

- If q = 0, then D is empty.
- If q is a multiple of N^2, then D meets no fibre of N but those that it contains: it is the set
  of (P, Q) with N(P, Q) in a finite set S. On a line that crosses each fibre once, the formula
  is a function of one point, and S is where that vanishes. An addition of bidegree (2, 2) has
  N = P - Q, and the line is Q = 0.
- Otherwise nothing is concluded.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import Any

from ecfast.exact.proofs import SageRing, roots
from ecfast.exact.session import sage
from ecfast.program.evaluation import evaluate
from ecfast.program.instructions import Op, Program

Multiples = tuple[int, ...]
Point = tuple[Any, Any]
# The orders of the poles of x and y at each kind of point at infinity.
_WEIERSTRASS_POLES = ((2, 3),)
_EDWARDS_POLES = ((1, 0), (0, 1))


class NotProvedError(Exception):
    """The argument does not apply, or it shows a failure on the identity."""


@dataclass(frozen=True)
class PlaneCurve:
    """A curve whose equation, for an x, has the coefficients `in_y` in y.

    On an Edwards curve `identity` is that point. On a Weierstrass curve it is the (u, v) for
    which points near the identity are close to (u/t^2, v/t^3).
    """

    field: SageRing
    in_y: Callable[[Any], Sequence[Any]]
    negate: Callable[[Point], Point]
    is_edwards: bool
    identity: Point


@dataclass(frozen=True)
class Law:
    """A proved program, from one block of all the inputs to one of all the outputs.

    `lift` gives the f_i. A point is valid where no polynomial of `guards` vanishes.
    """

    program: Program
    lift: Callable[[Any, Any], Sequence[Any]]
    guards: Callable[[Sequence[Any]], Sequence[Any]]
    weights: tuple[int, ...]
    inputs: tuple[Multiples, ...]
    outputs: tuple[Multiples, ...]
    scale_one: tuple[bool, ...]


@dataclass(frozen=True)
class Failures:
    """An output fails where the point `multiples` is a common zero of `functions` of (x, y).

    The x of each such point is a root of all the `norms`, which are not zero and come by degree.
    With no `multiples` the output never fails.
    """

    curve: PlaneCurve
    multiples: Multiples | None
    functions: tuple[Any, ...]
    norms: tuple[Any, ...]

    def points(self) -> Iterator[Point]:
        """List the common zeros, over a finite field."""
        if self.multiples is None or self.norms[0].degree() < 1:
            return
        field = self.curve.field.field
        for x in roots(field, self.norms[0].list()):
            in_y = field["y"](list(self.curve.in_y(x)))
            for y in roots(field, in_y.list()) if in_y.degree() > 0 else []:
                if not any(function(x, y) for function in self.functions):
                    yield x, y

    def witness(self, polynomial: Callable[[Any], Any]) -> Any | None:
        """Show that the x of every failure is a root of this polynomial, or give None.

        It gives the leading coefficient of a norm that has no other roots. On a curve where that
        is not 0, the output is not zero throughout.
        """
        for norm in self.norms:
            if self.multiples is None or norm.degree() < 1:
                return norm.leading_coefficient()
            allowed = norm.parent()(polynomial(norm.parent().gen()))
            remainder = norm.parent()(1)
            for _ in range(norm.degree()):
                remainder = remainder * allowed % norm
            if all(map(self.curve.field.is_zero, remainder.list())):
                return norm.leading_coefficient()
        return None


class Analysis:
    """Finds a law's `failures`, one for each output, or raises NotProvedError.

    They leave out the infinity of an Edwards curve, and that of a Weierstrass curve as an input of
    scale 1. Where the curve has unknown coefficients, H is the same for each curve on which no
    value of `nonzero` is zero.
    """

    def __init__(self, law: Law, curve: PlaneCurve) -> None:
        if any(each.op is Op.INV for each in law.program.instructions):
            raise NotProvedError("it divides")
        self._law = law
        self._curve = curve
        self._poles = _EDWARDS_POLES if curve.is_edwards else _WEIERSTRASS_POLES
        self._plane = self._polynomials(2)
        self.nonzero: list[Any] = []
        self._orders = self._orders_of_h()
        size = len(law.weights)
        outputs = self._outputs()
        self.failures = [
            self._failures(multiples, outputs[at * size : (at + 1) * size])
            for at, multiples in enumerate(law.outputs)
        ]

    def _polynomials(self, unknowns: int) -> Any:
        field = self._curve.field.field
        return sage().PolynomialRing(field, unknowns, "p", implementation="generic")

    def _terms(self, polynomial: Any) -> dict[tuple[int, ...], Any]:
        """Give the coefficients by their exponents, without those that the assumptions make 0."""
        pairs = zip(polynomial.exponents(), polynomial.coefficients(), strict=False)
        is_zero = self._curve.field.is_zero
        return {tuple(map(int, powers)): each for powers, each in pairs if not is_zero(each)}

    def _orders_of_h(self) -> list[Fraction]:
        """Find H, and check that every finite point has valid variables."""
        lifted = [self._plane(each) for each in self._law.lift(*self._plane.gens())]
        for guard in self._law.guards(lifted):
            terms = self._terms(self._plane(guard))
            if list(terms) != [(0, 0)]:
                raise NotProvedError("its coordinates may not hold every point")
            self.nonzero.append(terms[0, 0])
        orders = []
        for of_x, of_y in self._poles:
            order = Fraction(0)
            for function, weight in zip(lifted, self._law.weights, strict=True):
                terms = self._terms(function)
                poles = [(of_x * i + of_y * j, each) for (i, j), each in terms.items()]
                highest = max((pole for pole, _ in poles), default=0)
                leading = [each for pole, each in poles if pole == highest]
                if highest == 0:
                    continue
                # Two terms of one order may cancel, and then H would be too large.
                if len(leading) > 1:
                    raise NotProvedError("the poles of its coordinates were not found")
                self.nonzero += leading
                order = max(order, Fraction(highest, weight))
            orders.append(order)
        return orders

    def _outputs(self) -> list[dict[tuple[int, ...], Any]]:
        """Run the program on polynomials in an x, a y and a scale for each input."""
        ring = self._polynomials(3 * len(self._law.inputs))
        given = []
        for number, is_one in enumerate(self._law.scale_one):
            x, y, z = ring.gens()[3 * number : 3 * number + 3]
            for value, weight in zip(self._law.lift(x, y), self._law.weights, strict=True):
                given.append(value if is_one else value * z**weight)
        (outputs,) = evaluate(self._law.program, SageRing(ring), [given])
        return [self._terms(each) for each in outputs]

    def _degree(self, number: int, output: Sequence[dict[tuple[int, ...], Any]]) -> Fraction:
        """Give e_j for one input, and check that the output merely scales with that input."""
        degree = Fraction(0)
        in_scale = set()
        for terms, weight in zip(output, self._law.weights, strict=True):
            for powers in terms:
                i, j, of_z = powers[3 * number : 3 * number + 3]
                in_scale.add(Fraction(of_z, weight))
                for (of_x, of_y), order in zip(self._poles, self._orders, strict=True):
                    if order:
                        degree = max(degree, (of_x * i + of_y * j) / (weight * order))
        if len(in_scale) != 1:
            raise NotProvedError("it may fail at some scales of its inputs")
        # A higher degree in the scale is a factor z, which vanishes at infinity.
        may_be_infinite = not (self._curve.is_edwards or self._law.scale_one[number])
        if may_be_infinite and in_scale != {degree}:
            raise NotProvedError("it fails on the identity")
        return degree

    def _failures(
        self, multiples: Multiples, output: Sequence[dict[tuple[int, ...], Any]]
    ) -> Failures:
        inputs = self._law.inputs
        weights = self._law.weights
        degrees = [self._degree(number, output) for number in range(len(inputs))]
        fibration, axis = _fibration(inputs, degrees, multiples)
        on_line = [each[axis] for each in inputs]
        functions = [
            self._restricted(terms, weight, degrees, on_line)
            for terms, weight in zip(output, weights, strict=True)
        ]
        norms = [self._norm(each) for each in functions]
        if not any(norms):
            raise NotProvedError("it gives zeros for all points")
        if not (self._curve.is_edwards or self._is_affine_input(fibration)):
            # The degree of a norm is the order of the function's pole at the identity.
            moving = sum(degree for degree, times in zip(degrees, on_line, strict=True) if times)
            full = [weight * moving * self._orders[0] for weight in weights]
            if all(int(norm.degree()) < order for norm, order in zip(norms, full, strict=True)):
                raise NotProvedError(f"it fails where {named(fibration or ())} is the identity")
        by_degree = sorted(filter(None, norms), key=lambda norm: norm.degree())
        return Failures(self._curve, fibration, tuple(functions), tuple(by_degree))

    def _is_affine_input(self, multiples: Multiples | None) -> bool:
        """Tell whether a point, or its negative, is an input of scale 1, and so not at infinity."""
        return any(
            is_one and multiples in (each, tuple(-times for times in each))
            for each, is_one in zip(self._law.inputs, self._law.scale_one, strict=True)
        )

    def _restricted(
        self,
        terms: dict[tuple[int, ...], Any],
        weight: int,
        degrees: Sequence[Fraction],
        on_line: Sequence[int],
    ) -> Any:
        """Give one variable of an output, where each input is (x, y), its negative or 0."""
        point = self._plane.gens()
        points = {1: point, -1: self._curve.negate(point), 0: self._curve.identity}
        total = self._plane(0)
        for powers, term in terms.items():
            for number, (times, degree) in enumerate(zip(on_line, degrees, strict=True)):
                i, j, _ = powers[3 * number : 3 * number + 3]
                # At the infinity of a Weierstrass curve, only terms with the full pole are left.
                is_infinite = times == 0 and not self._curve.is_edwards
                if is_infinite and 2 * i + 3 * j < degree * weight * self._orders[0]:
                    break
                x, y = points[times]
                term = term * x**i * y**j
            else:
                total += term
        return total

    def _norm(self, function: Any) -> Any:
        """Multiply a function by its conjugate over the x-line, and by a power of c2.

        The equation is c0 + c1 y + c2 y^2 = 0, and c2 vanishes at no finite point.
        """
        line = self._curve.field.field["x"]
        c0, c1, c2 = map(line, self._curve.in_y(line.gen()))
        terms = self._terms(function)
        in_y = [line(0)] * max([2, *(j + 1 for _, j in terms)])
        for (i, j), coefficient in terms.items():
            in_y[j] += coefficient * line.gen() ** i
        while len(in_y) > 2:
            top = in_y.pop()
            in_y = [each * c2 for each in in_y]
            in_y[-1] -= top * c1
            in_y[-2] -= top * c0
        low, high = in_y
        norm = low**2 * c2 - low * high * c1 + high**2 * c0
        return line([0 if self._curve.field.is_zero(each) else each for each in norm.list()])


def _fibration(
    inputs: Sequence[Multiples], degrees: Sequence[Fraction], output: Multiples
) -> tuple[Multiples | None, int]:
    """Give N, or None if q = 0; and which of P and Q moves along the line, while the other is 0."""
    axes = range(len(output))
    q = {
        (i, j): sum(e * each[i] * each[j] for e, each in zip(degrees, inputs, strict=True))
        - Fraction(output[i] * output[j])
        for i, j in product(axes, repeat=2)
    }
    if not any(q.values()):
        return None, 0
    for axis in axes:
        if q[axis, axis] <= 0:
            continue
        # The line crosses each fibre once if N has whole coefficients, with a 1 on this axis.
        form = [q[axis, other] / q[axis, axis] for other in axes]
        is_square = all(each == q[axis, axis] * form[i] * form[j] for (i, j), each in q.items())
        if is_square and all(each.denominator == 1 for each in form):
            return tuple(map(int, form)), axis
    raise NotProvedError("its degree leaves room for failures on other pairs of points")


def named(multiples: Multiples) -> str:
    """Write multiples of P and Q as a sum, such as 2P - Q."""
    text = ""
    for times, point in zip(multiples, "PQ", strict=False):
        if times:
            size = "" if abs(times) == 1 else abs(times)
            text += f" {'-' if times < 0 else '+'} {size}{point}"
    return text[3:] if text.startswith(" +") else f"-{text[3:]}"
