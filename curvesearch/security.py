"""The figures behind a security level."""

from dataclasses import dataclass
from math import log2, pi

from ecfast.errors import InvalidValueError, as_positive
from ecfast.model import limits
from ecfast.model.binary import BinaryField
from ecfast.model.curve import Description
from ecfast.model.extension import ExtensionField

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
    if not isinstance(field, BinaryField | ExtensionField):
        return count
    # A curve defined over the subfield of degree d has a Frobenius map of order m/d.
    subfields = (d for d in range(1, field.degree) if field.degree % d == 0)
    coefficients = equation.a, equation.b
    fixed = (d for d in subfields if all(field.frobenius(c, d) == c for c in coefficients))
    return count * field.degree // next(fixed, field.degree)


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

    def field_bits(self, automorphism_count: int) -> int:
        """Twice the level, or as much more as reaching it takes."""
        bits = 2 * self.bits
        while rho_bits(1 << bits, automorphism_count) < self.least_rho:
            bits += 1
        return bits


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
