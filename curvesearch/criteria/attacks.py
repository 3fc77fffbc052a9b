"""Criteria on the known attacks."""

from math import isqrt, prod

import ecfast
from curvesearch import security
from curvesearch.criteria.context import Context, Finding, finding
from ecfast.arithmetic.methods import METHODS
from ecfast.exact.numbers import factor, is_pseudoprime
from ecfast.model.field import show_number

# With no level asked for: SafeCurves' 2^100 passes, and below 2^80 fails.
_SAFE_BITS, _BROKEN_BITS = 100, 80
_EMBEDDING_LIMIT, _EMBEDDING_INDEX = 1000, 100
# A descent from GF(2^n) reaches a genus near 2^d, where d is the order of 2 modulo n.
_DESCENT_ORDER = 8


def anomalous(context: Context) -> Finding:
    if context.group.order % context.field.size == 0:
        return finding("fail", "the order is the field's size, so logarithms take polynomial time")
    return finding("pass", "the order is not the field's size")


def embedding_degree(context: Context) -> Finding:
    factors = context.order_factors
    if factors.unfactored > 1:
        return context.unfactored("the order", factors, value=None)
    degree = security.embedding_degree(context.field.size, max(factors.primes), _EMBEDDING_LIMIT)
    if context.profile != "default":
        return _embedding_index(context, max(factors.primes))
    if degree is None:
        return finding("pass", f"the embedding degree is above {_EMBEDDING_LIMIT}", value=None)
    reason = f"a pairing moves logarithms to a field of {degree * context.field.bits} bits"
    weak = degree <= security.WEAK_EMBEDDING_DEGREE
    return finding("fail" if weak else "warn", f"degree {degree}: {reason}", value=degree)


def _embedding_index(context: Context, prime: int) -> Finding:
    """SafeCurves and Brainpool want a degree of about (n - 1)/100 or more."""
    factors, degree = factor(prime - 1, context.seconds), prime - 1
    for divisor in factors.primes:
        while degree % divisor == 0 and pow(context.field.size, degree // divisor, prime) == 1:
            degree //= divisor
    index = (prime - 1) // degree
    is_small = index > _EMBEDDING_INDEX - (context.profile == "brainpool")
    if factors.unfactored > 1:
        if not is_small:
            return context.unfactored("n - 1", factors, value=None)
        return finding("fail", f"the embedding degree is at most (n - 1)/{index}", value=None)
    reason = f"the embedding degree is (n - 1)/{show_number(index)}"
    return finding("fail" if is_small else "pass", reason, value=degree)


def rho(context: Context) -> Finding:
    factors, count = context.order_factors, security.automorphisms(context.curve)
    if factors.unfactored > 1:
        return context.unfactored("the order", factors, bits=None)
    bits = security.rho_bits(max(factors.primes), count)
    needed, least = [context.level.least_rho] * 2 if context.level else (_SAFE_BITS, _BROKEN_BITS)
    if context.profile == "safecurves":
        needed = least = max(needed, _SAFE_BITS)
    return finding(
        "pass" if bits >= needed else "warn" if bits >= least else "fail",
        f"rho costs 2^{bits:.1f} with {count} automorphisms"
        + f", below 2^{needed}" * (bits < needed),
        bits=round(bits, 2),
        automorphisms=count,
    )


def _twist_parts(context: Context) -> list[int]:
    """The twist of a GLS curve has (p + 1 - t)(p + 1 + t) points."""
    order, root = 2 * context.field.size + 2 - context.group.curve_order, isqrt(context.field.size)
    trace = isqrt(max((root + 1) ** 2 - order, 0))
    parts = [root + 1 - trace, root + 1 + trace]
    return parts if prod(parts) == order else [order]


def twist(context: Context) -> Finding:
    """A weak twist only warns: it matters where an x is used without being checked."""
    factors = factor(_twist_parts(context), context.seconds)
    if factors.unfactored > 1:
        return context.unfactored("the twist's order", factors, bits=None)
    prime = max(factors.primes, default=1)
    bits = max(security.rho_bits(prime, security.automorphisms(context.curve)), 0)
    lenient = context.level if context.profile != "safecurves" else None
    safe = bits >= min(lenient.least_rho if lenient else _SAFE_BITS, _SAFE_BITS)
    return finding(
        "pass" if safe else "warn" if context.profile != "safecurves" else "fail",
        f"rho on the twist costs 2^{bits:.1f} (its largest prime has {prime.bit_length()} bits)"
        + ("" if safe else ": validate every point, and use no x-only ladder"),
        bits=round(bits, 2),
        largest_prime_bits=prime.bit_length(),
    )


def subfield(context: Context) -> Finding:
    """A GLS twist is one by design, and rho counts what that costs it."""
    field, phi = context.field, context.curve.endomorphism
    degree = security.subfield_degree(field, context.group.equation.j_invariant)
    if degree == field.degree:
        return finding("pass", "the curve comes from no proper subfield", degree=degree)
    reason = f"j lies in the subfield of degree {degree}, so a Frobenius map speeds up rho"
    return finding("pass" if phi and phi.kind == "gls" else "warn", reason, degree=degree)


def index_calculus(context: Context) -> Finding:
    """Summation polynomials need a subfield of index 3 or more, with many elements."""
    m = context.field.degree
    if m <= 2 or (context.field.is_binary and is_pseudoprime(m)):
        return finding("pass", "the field has no subfield to take a factor base from", degree=m)
    return finding("warn", f"at extension degree {m}, index calculus may beat rho", degree=m)


def weil_descent(context: Context) -> Finding:
    m = context.field.degree
    if m > 2 and not is_pseudoprime(m):
        return finding("warn", f"the extension degree {m} is composite", degree=m)
    if m > 2 and (not context.field.is_binary or security.embedding_degree(2, m, _DESCENT_ORDER)):
        return finding("warn", f"at degree {m}, a descent may reach a small genus", degree=m)
    return finding("pass", "no descent is known to reach a small genus", degree=m)


def chains(context: Context) -> Finding:
    """Meeting in the middle of a random chain takes the root of the number of chains."""
    phi, group = context.curve.endomorphism, rho(context)["bits"]
    if phi is None or not METHODS["eac"].applies_to(context.curve):
        reason = "with no endomorphism on a Weierstrass form, distinct chains can collide"
        return finding("fail", reason, bits=None, steps=0)
    steps = ecfast.eac.max_length(context.group.order, phi.r, phi.s)
    bits, needed = min(group, steps / 2), context.level.least_rho if context.level else _SAFE_BITS
    reason = f"chains of {steps} steps give 2^{steps / 2:g} and the group gives 2^{group:.1f}"
    return finding("pass" if bits >= needed else "fail", reason, bits=bits, steps=steps)
