"""The cheap endomorphisms of prime-field curves, as maps of the Weierstrass model.

Each satisfies phi^2 + r phi + s = 0. beta and lambda are roots of that polynomial, modulo p and
modulo the subgroup's order.
"""

from dataclasses import dataclass
from functools import cached_property

from ecfast.errors import InvalidValueError
from ecfast.model.equation import Affine
from ecfast.model.group import Subgroup
from ecfast.model.lattice import Lattice, plane_lattice
from ecfast.model.primes import quadratic_roots
from ecfast.model.weierstrass import Weierstrass

# The j-invariant of each kind, and its (r, s).
_KINDS = {"j0": (0, 1, 1), "j1728": (1728, 0, 1), "cm7": (-3375, -1, 2)}


@dataclass(frozen=True)
class Endomorphism:
    """phi(P) = lambda_ * P on the subgroup of this prime order.

    j0 is (beta x, y) and j1728 is (-x, beta y). cm7, of discriminant -7, is Velu's 2-isogeny
    followed by the isomorphism (x/beta^2, y/beta^3).
    """

    kind: str
    beta: int
    lambda_: int
    order: int

    @property
    def r(self) -> int:
        return _KINDS[self.kind][1]

    @property
    def s(self) -> int:
        return _KINDS[self.kind][2]

    @cached_property
    def lattice(self) -> Lattice:
        return plane_lattice(self.order, self.lambda_)


def velu_constants(equation: Weierstrass, beta: int) -> tuple[int, int]:
    """The kernel's x, and t, for which the 2-isogeny is x + t/(x - kernel).

    The image has coefficients a - 5t and b - 7t*kernel, which must be a*beta^4 and b*beta^6.
    """
    t = equation.field.divide(equation.a * (1 - beta**4), 5)
    return equation.field.divide(equation.b * (1 - beta**6), 7 * t), t


def _image(kind: str, beta: int, equation: Weierstrass, point: Affine) -> Affine:
    (x, y), p, divide = point, equation.field.p, equation.field.divide
    if kind == "j0":
        return beta * x % p, y
    if kind == "j1728":
        return -x % p, beta * y % p
    kernel, t = velu_constants(equation, beta)
    gap = x - kernel
    return divide(x * gap + t, gap * beta**2), divide(y * (gap**2 - t), gap**2 * beta**3)


def find_endomorphism(
    group: Subgroup, beta: int | None = None, lambda_: int | None = None
) -> Endomorphism | None:
    """Derive the constants that are not given (the smaller beta), and check those that are."""
    equation, n = group.equation, group.order
    p = equation.field.p
    kind = next((name for name, row in _KINDS.items() if row[0] % p == equation.j_invariant), None)
    betas: tuple[int, ...] = ()
    lambdas: tuple[int, ...] = ()
    # If n does not divide the cofactor, the subgroup is the only one of its order and is
    # mapped to itself.
    if kind and n > 3 and group.is_prime and group.cofactor % n:
        betas, lambdas = (quadratic_roots(*_KINDS[kind][1:], modulus) for modulus in (p, n))
    if not (kind and betas and lambdas):
        if beta is None and lambda_ is None:
            return None
        raise InvalidValueError(
            "beta and lambda do not apply: the curve has no cheap endomorphism "
            "(j = 0, 1728 or -3375) on a subgroup of prime order"
        )
    polynomial = equation.field.polynomial(
        (1, "x^2"), (_KINDS[kind][1], "x"), (_KINDS[kind][2], "")
    )
    if beta is not None and beta % p not in betas:
        raise InvalidValueError(f"beta is not a root of {polynomial} modulo p")
    if lambda_ is not None and lambda_ % n not in lambdas:
        raise InvalidValueError(f"lambda is not a root of {polynomial} modulo the order")
    image = _image(kind, betas[0], equation, group.generator)
    if equation.multiply(lambdas[0], group.generator) != image:
        lambdas = lambdas[::-1]
    for root, eigenvalue in zip(betas, lambdas, strict=True):
        if (beta is None or beta % p == root) and (lambda_ is None or lambda_ % n == eigenvalue):
            return Endomorphism(kind, root, eigenvalue, n)
    raise InvalidValueError(
        "beta and lambda do not match: lambda*G is not the image of G under beta's map; "
        f"take the other root of {polynomial} for one of them"
    )
