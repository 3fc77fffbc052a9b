"""The cheap endomorphisms of curves in odd characteristic, as maps of the Weierstrass model.

Each satisfies phi^2 + r phi + s = 0, and lambda is a root of that modulo the subgroup's order.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from math import isqrt

from ecfast.errors import InvalidValueError
from ecfast.model.equation import Affine, Model
from ecfast.model.extension import ExtensionField
from ecfast.model.field import PrimeField, Value
from ecfast.model.group import Subgroup
from ecfast.model.lattice import Lattice, gaussian_lattice, plane_lattice
from ecfast.model.weierstrass import Weierstrass

_POLYNOMIALS = {"gls": (0, 1), "j0": (1, 1), "j1728": (0, 1), "cm7": (-1, 2)}
_J_INVARIANTS = {"j0": 0, "j1728": 1728, "cm7": -3375}
# With a shorter relation, an entry of a four-dimensional table could be the identity.
_LEAST_RELATION = 2


@dataclass(frozen=True)
class Endomorphism:
    """phi(P) = lambda_ * P on the subgroup of this prime order.

    j0 is (beta x, y) and j1728 is (-x, beta y). cm7, of discriminant -7, is Velu's 2-isogeny
    followed by (x/beta^2, y/beta^3). For these, beta is a root of the polynomial too.
    gls is (beta^2 x^p, beta^3 y^p) over GF(p^2), where beta has norm -1; if j = 0 as well,
    `second` is that endomorphism, and together they give four dimensions.
    """

    kind: str
    beta: Value
    lambda_: int
    order: int
    p: int
    second: "Endomorphism | None" = None

    @property
    def r(self) -> int:
        return _POLYNOMIALS[self.kind][0]

    @property
    def s(self) -> int:
        return _POLYNOMIALS[self.kind][1]

    @cached_property
    def lattice(self) -> Lattice:
        """A GLS curve of prime order (p - 1)^2 + t^2 has an orthogonal basis, with no reduction."""
        side = self.p - 1
        trace = isqrt(max(self.order - side**2, 0))
        if self.kind == "gls" and side**2 + trace**2 == self.order:
            trace = trace if (side + trace * self.lambda_) % self.order == 0 else -trace
            return Lattice(((side, trace), (-trace, side)))
        return plane_lattice(self.order, self.lambda_)

    @cached_property
    def space(self) -> Lattice:
        """The lattice for the parts of 1, psi, phi and phi psi."""
        assert self.second
        return gaussian_lattice(self.lattice, self.second.lambda_)

    def image(self, equation: Model, point: Affine) -> Affine:
        (x, y), beta, field = point, self.beta, equation.field
        if isinstance(field, ExtensionField) and self.kind == "gls":
            return beta**2 * field.frobenius(x), beta**3 * field.frobenius(y)
        if self.kind == "j0":
            return field.reduce(beta * x), y
        if self.kind == "j1728":
            return field.reduce(-x), field.reduce(beta * y)
        kernel, t = velu_constants(equation, beta)
        gap, divide = x - kernel, field.divide
        return divide(x * gap + t, gap * beta**2), divide(y * (gap**2 - t), gap**2 * beta**3)


def velu_constants(equation: Model, beta: Value) -> tuple[Value, Value]:
    """The kernel's x, and t, for which the 2-isogeny is x + t/(x - kernel).

    The image has coefficients a - 5t and b - 7t*kernel, which must be a*beta^4 and b*beta^6.
    """
    t = equation.field.divide(equation.a * (1 - beta**4), 5)
    return equation.field.divide(equation.b * (1 - beta**6), 7 * t), t


def _gls_betas(equation: Weierstrass) -> list[Value]:
    """The isomorphisms of norm -1 from the conjugate curve back to this one."""
    field, a, b = equation.field, equation.a, equation.b
    if not isinstance(field, ExtensionField) or field.degree != 2:
        return []
    p, conjugate = field.p, field.frobenius
    if a and b:
        candidates = [field.sqrt(field.divide(b * conjugate(a), conjugate(b) * a))]
    elif (p - 1) % (power := 4 if a else 6) == 0:
        units = field.quadratic_roots(0 if a else 1, 1)
        candidates = [(a or b) ** ((1 - p) // power) * unit for unit in (1, *units)]
    else:
        return []
    return [
        sign * u
        for u in candidates
        for sign in (1, -1)
        if u and u * conjugate(u) == -1 and (u**4 * conjugate(a), u**6 * conjugate(b)) == (a, b)
    ]


def _betas(kind: str, equation: Weierstrass) -> list[Value]:
    field = equation.field
    if kind == "gls":
        return sorted(_gls_betas(equation), key=field.number)
    if equation.j_invariant == field.reduce(_J_INVARIANTS[kind]):
        return list(field.quadratic_roots(*_POLYNOMIALS[kind]))
    return []


def nominal_endomorphism(equation: Model, order: int) -> Endomorphism | None:
    """For costing a curve whose order is unknown: any prime that is 1 mod 84 stands in."""
    found = [
        Endomorphism(kind, betas[0], PrimeField(order).quadratic_roots(r, s)[0], order, 0)
        for kind, (r, s) in _POLYNOMIALS.items()
        if isinstance(equation, Weierstrass) and (betas := _betas(kind, equation))
    ]
    if [each.kind for each in found] == ["gls", "j0"]:
        return replace(found[0], second=found[1])
    return found[0] if found else None


def _both(kind: str, group: Subgroup) -> list[Endomorphism]:
    """An endomorphism of this kind and its conjugate, the smaller beta first; or neither."""
    equation, n = group.equation, group.order
    assert isinstance(equation, Weierstrass)
    field, polynomial, betas = equation.field, _POLYNOMIALS[kind], _betas(kind, equation)
    lambdas = PrimeField(n).quadratic_roots(*polynomial) if betas else ()
    if not lambdas:
        return []
    first = Endomorphism(kind, betas[0], lambdas[0], n, field.p)
    if equation.multiply(lambdas[0], group.generator) != first.image(equation, group.generator):
        lambdas = lambdas[::-1]
    other = -betas[0] if kind == "gls" else betas[1]
    return [replace(first, lambda_=lambdas[0]), replace(first, beta=other, lambda_=lambdas[1])]


def find_endomorphism(
    group: Subgroup, beta: Value | None = None, lambda_: int | None = None
) -> Endomorphism | None:
    """Derive the constants that are not given (the smaller beta), and check those that are."""
    n, field = group.order, group.equation.field
    pair: list[Endomorphism] = []
    # If n does not divide the cofactor, the subgroup is the only one of its order and is
    # mapped to itself.
    if not field.is_binary and n > 3 and group.is_prime and group.cofactor % n:
        pair = next(filter(None, (_both(kind, group) for kind in _POLYNOMIALS)), [])
    if not pair:
        if beta is None and lambda_ is None:
            return None
        raise InvalidValueError(
            "beta and lambda do not apply: the curve has no cheap endomorphism "
            "(GLS, or j = 0, 1728 or -3375) on a subgroup of prime order"
        )
    r, s = pair[0].r, pair[0].s
    polynomial = PrimeField(n).polynomial((1, "x^2"), (r, "x"), (s, ""))
    by_beta = [each for each in pair if beta is None or each.beta == beta]
    by_lambda = [each for each in pair if lambda_ is None or each.lambda_ == lambda_ % n]
    if not by_beta:
        wanted = "the GLS map's constant" if pair[0].kind == "gls" else f"a root of {polynomial}"
        raise InvalidValueError(f"beta is not {wanted} in the field")
    if not by_lambda:
        raise InvalidValueError(f"lambda is not a root of {polynomial} modulo the order")
    if not (matches := [each for each in by_beta if each in by_lambda]):
        raise InvalidValueError(
            "beta and lambda do not match: lambda*G is not the image of G under beta's map; "
            f"take the other root of {polynomial} for lambda"
        )
    if matches[0].kind == "gls" and (seconds := _both("j0", group)):
        fourfold = replace(matches[0], second=seconds[0])
        if fourfold.space.shortest() >= _LEAST_RELATION:
            return fourfold
    return matches[0]
