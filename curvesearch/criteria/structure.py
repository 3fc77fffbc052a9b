"""Criteria on the field and the group."""

from math import prod

from curvesearch.criteria.context import Context, Finding, finding
from ecfast.exact.numbers import factor, prove_prime
from ecfast.exact.session import within
from ecfast.model.field import show_number

_USUAL_COFACTOR = 8
# A proof at the usual sizes takes well under this, however short the limit on factoring is.
_LEAST_PROOF_SECONDS = 5


def _primality(number: int, what: str, context: Context) -> Finding:
    seconds, bits = max(context.seconds, _LEAST_PROOF_SECONDS), number.bit_length()
    proved = within(seconds, lambda: prove_prime(number))
    if proved is None:
        return finding("unverified", f"{what} was not proved prime in {seconds:g} s", bits=bits)
    if proved:
        return finding("pass", f"{what} is a proved prime of {bits} bits", bits=bits)
    return finding("fail", f"{what} is composite", bits=bits)


def field(context: Context) -> Finding:
    return _primality(context.field.p, "p", context)


def order(context: Context) -> Finding:
    """That the generator has this order was checked when the curve was loaded."""
    return _primality(context.group.order, "the generator's order", context)


def cofactor(context: Context) -> Finding:
    value = context.group.cofactor
    if value > _USUAL_COFACTOR:
        reason = f"the cofactor {show_number(value)} is above {_USUAL_COFACTOR}"
        return finding("warn", f"{reason}: check that points are in the subgroup", value=value)
    return finding("pass", f"the cofactor is {value}", value=value)


def discriminant(context: Context) -> Finding:
    """The fundamental discriminant of t^2 - 4q. A small one is what gives a curve its GLV
    endomorphism, and its only known cost, more automorphisms, is counted under rho."""
    trace = context.field.size + 1 - context.group.curve_order
    if trace**2 == 4 * context.field.size:
        return finding("fail", "the curve is supersingular, and has no CM field", value=0)
    factors = factor(4 * context.field.size - trace**2, context.seconds, skip_squares=True)
    if factors.unfactored > 1:
        return context.unfactored("t^2 - 4q", factors, value=None)
    squarefree = -prod(prime for prime, exponent in factors.primes.items() if exponent % 2)
    value = squarefree if squarefree % 4 == 1 else 4 * squarefree
    size = f"is {value}" if value > -(1 << 32) else f"has {value.bit_length()} bits"
    return finding("pass", f"the CM discriminant {size}", value=value)
