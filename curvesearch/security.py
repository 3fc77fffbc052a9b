"""The figures behind a security level."""

from dataclasses import dataclass
from math import log2, pi

from ecfast.errors import InvalidValueError, as_positive
from ecfast.model import limits
from ecfast.model.binary import BinaryField
from ecfast.model.curve import Description
from ecfast.model.extension import ExtensionField
from ecfast.model.field import FiniteField, Value

# Curve25519 is called 128-bit at a rho cost of 2^125.8.
_LENIENCY = 3
# At or below this embedding degree, a pairing moves the logarithm to a field that is too small.
WEAK_EMBEDDING_DEGREE = 20


def automorphisms(curve: Description) -> int:
    """The size of the classes that rho can walk on: automorphisms, and cheap Frobenius maps."""
    equation, field = curve.equation.model, curve.equation.field
    if field.is_binary:
        count = 2
    elif equation.a == 0 and field.size % 3 == 1:
        count = 6
    else:
        count = 4 if equation.b == 0 and field.size % 4 == 1 else 2
    if curve.endomorphism and curve.endomorphism.kind == "gls":
        return 2 * count
    # A curve defined over the subfield of degree d has a Frobenius map of order m/d.
    return count * field.degree // subfield_degree(field, equation.j_invariant)


def subfield_degree(field: FiniteField, value: Value) -> int:
    """That of the least subfield that holds the value."""
    if not isinstance(field, BinaryField | ExtensionField):
        return 1
    proper = (d for d in range(1, field.degree) if field.degree % d == 0)
    return next((d for d in proper if field.frobenius(value, d) == value), field.degree)


def rho_bits(prime_order: int, automorphism_count: int) -> float:
    """log2 of the sqrt(pi n / 2m) steps of Pollard's rho on classes of m points."""
    return (log2(prime_order) + log2(pi / (2 * automorphism_count))) / 2


def embedding_degree(p: int, order: int, limit: int) -> int | None:
    """The least k with order | p^k - 1, or None if it is above the limit."""
    power = 1
    for degree in range(1, limit + 1):
        if (power := power * p % order) == 1:
            return degree
    return None


@dataclass(frozen=True)
class Level:
    """A security level, as `--security` and `--strict` state it."""

    bits: int
    strict: bool = False

    @property
    def least_rho(self) -> int:
        return self.bits if self.strict else self.bits - _LENIENCY

    def is_reached(self, order: int, automorphism_count: int) -> bool:
        return rho_bits(max(order, 1), automorphism_count) >= self.least_rho


def level_of(security: int | None, strict: bool) -> Level | None:
    if security is None:
        if strict:
            raise InvalidValueError("strict applies only with a security level")
        return None
    if (security := as_positive(security, "the security level")) > limits.FIELD_BITS // 2:
        raise InvalidValueError(
            f"that security level needs a field past the limit of {limits.FIELD_BITS} bits"
        )
    return Level(security, strict)
