"""Criteria on the known attacks."""

from curvesearch import security
from curvesearch.criteria.context import Context, Finding, finding
from ecfast.exact.numbers import factor, is_pseudoprime

# With no level asked for: SafeCurves' 2^100 passes, and below 2^80 fails.
_SAFE_BITS, _BROKEN_BITS = 100, 80
_EMBEDDING_LIMIT = 1000


def anomalous(context: Context) -> Finding:
    if context.group.order % context.field.size == 0:
        return finding("fail", "the order is the field's size, so logarithms take polynomial time")
    return finding("pass", "the order is not the field's size")


def embedding_degree(context: Context) -> Finding:
    factors = context.order_factors
    if factors.unfactored > 1:
        return context.unfactored("the order", factors, value=None)
    degree = security.embedding_degree(context.field.size, max(factors.primes), _EMBEDDING_LIMIT)
    if degree is None:
        return finding("pass", f"the embedding degree is above {_EMBEDDING_LIMIT}", value=None)
    reason = f"a pairing moves logarithms to a field of {degree * context.field.bits} bits"
    weak = degree <= security.WEAK_EMBEDDING_DEGREE
    return finding("fail" if weak else "warn", f"degree {degree}: {reason}", value=degree)


def rho(context: Context) -> Finding:
    factors, count = context.order_factors, security.automorphisms(context.curve)
    if factors.unfactored > 1:
        return context.unfactored("the order", factors, bits=None)
    bits = security.rho_bits(max(factors.primes), count)
    needed, least = [context.level.least_rho] * 2 if context.level else (_SAFE_BITS, _BROKEN_BITS)
    return finding(
        "pass" if bits >= needed else "warn" if bits >= least else "fail",
        f"rho costs 2^{bits:.1f} with {count} automorphisms"
        + f", below 2^{needed}" * (bits < needed),
        bits=round(bits, 2),
        automorphisms=count,
    )


def twist(context: Context) -> Finding:
    """A weak twist only warns: it matters where an x is used without being checked."""
    factors = factor(2 * context.field.size + 2 - context.group.curve_order, context.seconds)
    if factors.unfactored > 1:
        return context.unfactored("the twist's order", factors, bits=None)
    prime = max(factors.primes, default=1)
    bits = max(security.rho_bits(prime, security.automorphisms(context.curve)), 0)
    safe = bits >= min(context.level.least_rho if context.level else _SAFE_BITS, _SAFE_BITS)
    return finding(
        "pass" if safe else "warn",
        f"rho on the twist costs 2^{bits:.1f} (its largest prime has {prime.bit_length()} bits)"
        + ("" if safe else ": validate every point, and use no x-only ladder"),
        bits=round(bits, 2),
        largest_prime_bits=prime.bit_length(),
    )


def index_calculus(context: Context) -> Finding:
    """Weil descent and summation polynomials need a subfield of small index above 2."""
    field = context.field
    if field.degree <= 2 or (field.is_binary and is_pseudoprime(field.degree)):
        return finding(
            "pass", "the field has no subfield that a descent could use", degree=field.degree
        )
    reason = f"at extension degree {field.degree}, index calculus or Weil descent may beat rho"
    return finding("warn", reason, degree=field.degree)
