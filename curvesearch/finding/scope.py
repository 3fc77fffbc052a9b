"""Which fields a search goes through: one, a list of them, or a range of sizes."""

import re
from dataclasses import replace
from itertools import count
from typing import Any

import ecfast
from curvesearch.finding.families import oef
from curvesearch.finding.families.base import Family
from curvesearch.finding.families.cm import ComplexMultiplication
from curvesearch.finding.levels import can_reach_level
from curvesearch.finding.orders import over_any_field
from curvesearch.finding.query import BY_FROBENIUS, DEFAULT_MAX_C, Query, refuse_beside
from curvesearch.finding.walks.listed import checked_primes
from curvesearch.finding.walks.shapes import DEFAULT_SHAPE, SHAPES
from ecfast.errors import InvalidValueError, require_choice
from ecfast.exact.numbers import is_pseudoprime
from ecfast.formats.numbers import parse_number
from ecfast.model import limits

_LEAST_BITS = 3
_ON_C = ("min_c", "max_c", "limb_bits")


def with_fields(query: Query, kind: Family, given: dict[str, Any]) -> Query:
    """Give the query its sizes, and its primes or modulus."""
    if given.keys() & {"field", "modulus"}:
        return _fixed(query, kind, given)
    if query.order:
        return over_any_field(query, given)
    if not isinstance(given.get("primes", ""), str):
        return _listed(query, kind, given)
    return _ranged(replace(query, primes=_shape(query, kind, given)), kind, given)


def _shape(query: Query, kind: Family, given: dict[str, Any]) -> str | None:
    """Give the shape of the primes. With a two-adicity and none asked for, they are constructed."""
    can_construct = query.two_adicity and isinstance(kind, ComplexMultiplication)
    if can_construct and not given.keys() & {"primes", *_ON_C}:
        return BY_FROBENIUS
    shape = str(given.get("primes", DEFAULT_SHAPE)).strip().lower()
    require_choice(shape, SHAPES, "primes, unless it is a list,")
    if shape == "solinas":
        refuse_beside(given, _ON_C, "the primes are Solinas's, which have no c")
    return None if shape == DEFAULT_SHAPE else shape


def _listed(query: Query, kind: Family, given: dict[str, Any]) -> Query:
    refuse_beside(given, ("bits", *_ON_C), "the primes are listed")
    if kind.name == "oef" and not query.degree:
        raise InvalidValueError("a list of primes for oef needs the degree")
    primes = checked_primes(given["primes"])
    bits = max(max(primes).bit_length(), _LEAST_BITS) * (query.degree or 1)
    return replace(query, bits=range(bits, bits + 1), listed=primes)


def prime_of(field: Any) -> ecfast.Field:
    prime = ecfast.field(field)
    if prime.degree > 1 or prime.p < 5:
        raise InvalidValueError("the field must be a prime above 3; for an extension, its base")
    return prime


def needs_congruence(kind: Family) -> InvalidValueError:
    residue, modulus = kind.congruence
    return InvalidValueError(
        f"the family {kind.name} needs a prime that is {residue} mod {modulus}"
    )


def check_oef_shapes(query: Query) -> None:
    for bits in query.bits:
        degree, prime_bits = oef.shape(query, bits)
        if degree > limits.DEGREE or prime_bits > (query.word_bits or 64):
            raise InvalidValueError(
                f"{bits} bits need degree {degree} over {prime_bits}-bit words; the limits are "
                f"degree {limits.DEGREE} and words of {query.word_bits or 64} bits"
            )


def _fixed(query: Query, kind: Family, given: dict[str, Any]) -> Query:
    refuse_beside(given, ("bits", "primes", *_ON_C), "the field is fixed")
    field: Any = given.get("field")
    if kind.is_binary:
        return _fixed_binary(query, field, given.get("modulus"))
    degree = query.degree
    if kind.name == "oef" and isinstance(field, str):
        if power := re.fullmatch(r"\s*(\([^()]+\)|\w+)\s*\^\s*([0-9]{1,9})\s*", field):
            field = power[1].strip("()")
            degree = int(power[2])
            if not 2 <= degree <= limits.DEGREE:
                raise InvalidValueError(f"degree must be from 2 to {limits.DEGREE}")
        if query.degree not in (None, degree):
            raise InvalidValueError("the degree differs from the field's")
    prime = prime_of(field)
    if prime.p % kind.congruence[1] != kind.congruence[0]:
        raise needs_congruence(kind)
    if (prime.p - 1) % (1 << (query.two_adicity or 0)):
        raise InvalidValueError(f"2^{query.two_adicity} does not divide that field's p - 1")
    if kind.name == "oef" and not (degree and oef.has_binomial(prime.p, degree)):
        raise InvalidValueError(
            "a fixed field of oef needs a degree whose prime factors, and 4 if it divides it, "
            "all divide p - 1; write it like 65371^10"
        )
    bits = prime.bits * (degree or 1)
    c = (1 << prime.bits) - prime.p
    return replace(query, bits=range(bits, bits + 1), min_c=c, max_c=c, degree=degree)


def _fixed_binary(query: Query, field: Any, modulus: Any) -> Query:
    if isinstance(field, ecfast.Field):
        if field.p == 2 and field.base:
            raise InvalidValueError("the field must not be a tower; for gls-binary, give its base")
        modulus = modulus or (field.modulus if field.p == 2 else None)
        field = field.order
    size = None if field is None else parse_number(field, "the field")
    if modulus is not None:
        if query.word_bits:
            raise InvalidValueError("word-bits ranks the moduli, and does not apply to a given one")
        binary = ecfast.field(2, modulus)
        size = size or binary.order
        query = replace(query, modulus=binary.modulus)
        if size != binary.order:
            raise InvalidValueError("the modulus does not have the field's degree")
    if not size or size < 1 << _LEAST_BITS or size.bit_count() > 1:
        raise InvalidValueError("a binary field is a power of 2, like 2^167")
    return replace(query, bits=range(size.bit_length() - 1, size.bit_length()))


def _ranged(query: Query, kind: Family, given: dict[str, Any]) -> Query:
    limb = given.get("limb_bits")
    # A two-adicity N leaves one c in 2^N, and one order in 2^N, so the range grows to match.
    scale = 0 if query.primes == BY_FROBENIUS else 2 * (query.two_adicity or 0)
    max_c = given.get("max_c", ((DEFAULT_MAX_C + 1) << scale) - 1)
    query = replace(
        query, min_c=max(given.get("min_c", 1), 1), max_c=min(max_c, (1 << (limb or 8192)) - 1)
    )
    if query.min_c > query.max_c:
        raise InvalidValueError(f"min-c is above the greatest c, {query.max_c}; raise max-c")
    if "bits" in given:
        sizes = _sizes(given["bits"])
    elif query.security:
        size = next(
            bits
            for bits in count(kind.least_size(query.security))
            if can_reach_level(query, bits)
            and bits % (limb or 1) == 0
            and (not kind.is_binary or is_pseudoprime(bits))
        )
        sizes = kind.sizes_from(size)
    else:
        raise InvalidValueError("give the bits, the field or a security level")
    if limb:
        fitting = [bits for bits in sizes if bits % limb == 0]
        if not fitting:
            raise InvalidValueError(f"none of those sizes is a whole number of {limb}-bit limbs")
        sizes = range(fitting[0], fitting[-1] + 1, fitting[1] - fitting[0] if fitting[1:] else 1)
    return replace(query, bits=sizes)


def _sizes(bits: Any) -> range:
    """Read the sizes from 256, "160..176", (160, 176) or a range."""
    if isinstance(bits, range):
        sizes = bits
    else:
        ends = bits.split("..") if isinstance(bits, str) else bits
        ends = ends if isinstance(ends, list | tuple) else [ends]
        if len(ends) not in (1, 2):
            raise InvalidValueError("bits must be one size, or a range like 160..176")
        sizes = range(parse_number(ends[0], "bits"), parse_number(ends[-1], "bits") + 1)
    if not sizes or sizes.step < 0:
        raise InvalidValueError("the range of bits must go from smaller to larger")
    if sizes[-1] > limits.FIELD_BITS:
        raise InvalidValueError(f"bits is past the limit of {limits.FIELD_BITS}")
    if sizes[0] < _LEAST_BITS:
        raise InvalidValueError(f"bits must be at least {_LEAST_BITS}")
    return sizes
