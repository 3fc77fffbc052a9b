"""Refuses a search whose options leave no prime, or no curve that could be found in practice."""

from itertools import combinations
from math import gcd

from curvesearch.finding.families.base import Family
from curvesearch.finding.query import BY_FROBENIUS, Query
from curvesearch.finding.walks.progressions import friendly_shifts
from curvesearch.finding.walks.sieve import Congruence
from ecfast.errors import InvalidValueError
from ecfast.model.field import show_number
from ecfast.model.primes import evident_prime_factors, jacobi

# Where orders are only filtered, a two-adicity N makes a search about 2^N times as long. At 256
# bits, a curve of prime order takes some hundreds of point counts, or some dozens of primes with a
# formula for their orders. These limits come to about a million of either.
MOST_COUNTED_ADICITY = 12
MOST_FILTERED_ADICITY = 16


def check_cofactors(query: Query, kind: Family) -> None:
    if query.twist_secure and kind.weak_twist:
        raise InvalidValueError(f"no {kind.name} curve is twist-secure: {kind.weak_twist}")
    forced, _, _, most_twos = kind.cofactors(query)
    if query.cofactor and most_twos and query.cofactor % (2 * most_twos) == 0:
        raise InvalidValueError(
            f"no such curve exists: no order here is a multiple of {2 * most_twos}"
        )
    if (query.cofactor or 0) % forced or (query.max_cofactor or forced) < forced:
        raise InvalidValueError(
            f"no such curve exists: the order of every {query.form or kind.name} curve here is a "
            f"multiple of {forced}, so it is never prime and the cofactor is a multiple of {forced}"
        )


def check_twist(query: Query, kind: Family) -> None:
    """Refuse a secure twist where its order always has too large a small factor."""
    if not kind.viable_cofactors(query):
        cofactor = kind.allowed_cofactors(query)[0]
        raise InvalidValueError(
            f"no such curve is twist-secure: with the cofactor {cofactor}, "
            f"{show_number(kind.twist_factor(query, cofactor))} divides the twist's order here; "
            "max-cofactor raises the bound on both cofactors"
        )


def check_two_adicity(query: Query, kind: Family, *, has_given_primes: bool) -> None:
    adicity = query.two_adicity or 0
    bits = query.bits[-1]
    if adicity >= bits:
        raise InvalidValueError(f"no prime of {bits} bits is 1 modulo 2^{adicity}")
    remedy = "the families j0, j1728, cm and cycle construct it"
    if kind.counts_points:
        if adicity > (most := min(MOST_COUNTED_ADICITY, bits // 2)):
            raise InvalidValueError(
                f"the family {kind.name} counts points, and only about one order in 2^{adicity} "
                f"would do: its limit on the two-adicity is {most} here; {remedy}"
            )
    elif query.primes != BY_FROBENIUS and not has_given_primes and adicity > MOST_FILTERED_ADICITY:
        raise InvalidValueError(
            f"on primes of a given shape, only about one order in 2^{adicity} would do: the limit "
            f"on the two-adicity is {MOST_FILTERED_ADICITY} there; {remedy}, if none of primes, "
            "min-c, max-c and limb-bits is given"
        )


def _congruences(query: Query, kind: Family) -> dict[str, Congruence]:
    """Give what p must be, by what asks for it."""
    asked = {f"the family {kind.name}": kind.congruence}
    if query.congruence:
        asked["the congruence"] = query.congruence
    if query.two_adicity:
        asked["the two-adicity"] = (1, 1 << query.two_adicity)
    if query.primes == "montgomery-friendly":
        modulus = 1 << min(friendly_shifts(bits)[-1] for bits in _prime_sizes(query, kind))
        asked["a Montgomery-friendly shape"] = (-1, modulus)
        if query.discriminant == -8 and modulus >= 8:
            raise InvalidValueError(
                "the discriminant -8 needs a prime that is 1 or 3 mod 8, and a "
                "Montgomery-friendly one is 7 mod 8"
            )
    return asked


def _prime_sizes(query: Query, kind: Family) -> list[int]:
    return [kind.walk(query, bits).bits for bits in kind.sizes(query)]


def _shown(congruence: Congruence) -> str:
    residue, modulus = congruence
    is_large_power = modulus.bit_count() == 1 and modulus > 64
    return f"{residue} mod {f'2^{modulus.bit_length() - 1}' if is_large_power else modulus}"


def _check_constructed_congruence(query: Query) -> None:
    """Refuse a congruence that a constructed p never meets, or too seldom for a search."""
    if query.primes != BY_FROBENIUS or not query.congruence:
        return
    residue, modulus = query.congruence
    if modulus // gcd(modulus, 1 << (query.two_adicity or 0)) > 1 << MOST_FILTERED_ADICITY:
        raise InvalidValueError(
            "constructed primes are only filtered by a congruence, so beyond the two-adicity its "
            f"modulus has the limit 2^{MOST_FILTERED_ADICITY}"
        )
    # Modulo an odd prime that divides D, 4p = t^2 - Dv^2 is a square.
    for prime in evident_prime_factors(gcd(modulus, query.discriminant or 1)):
        if prime > 2 and jacobi(residue, prime) != 1:
            raise InvalidValueError(
                f"no such prime exists: the discriminant {query.discriminant} needs one that is a "
                f"square mod {prime}, and {residue} is none"
            )


def check_primes(query: Query, kind: Family) -> None:
    """Refuse a shape, a list or a two-adicity that leaves the search no prime."""
    for (first, one), (second, other) in combinations(_congruences(query, kind).items(), 2):
        if (one[0] - other[0]) % gcd(one[1], other[1]):
            raise InvalidValueError(
                f"no such prime exists: {first} needs one that is {_shown(one)}, and {second} one "
                f"that is {_shown(other)}"
            )
    _check_constructed_congruence(query)
    if query.listed and next(kind.places(query, query.bits[0], 0), None) is None:
        needs = [_shown(each) for each in _congruences(query, kind).values() if each != (1, 2)]
        if query.discriminant:
            needs.append(f"of the form (t^2 + {-query.discriminant}v^2)/4")
        if query.degree:
            needs.append(f"the base of a binomial of degree {query.degree}")
        raise InvalidValueError(
            f"no prime of the list suits this search: it must be {', '.join(['above 3', *needs])}"
        )
    if not any(kind.walk(query, bits).span for bits in kind.sizes(query)):
        raise InvalidValueError("no number of that size and shape has a c in the range")
