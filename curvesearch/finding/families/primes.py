"""The primes 2^bits - c, by ascending c."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import compress

from ecfast.exact.numbers import is_pseudoprime, primes_below

SEGMENT = 1 << 15
# Striking out one more prime costs about what it saves in tests, at 256 bits.
_SIEVE_BOUND = 1 << 15
# Below this length, testing each number is quicker than sieving.
_LEAST_SIEVED = 256


@lru_cache(maxsize=4)
def _strikes(bits: int) -> list[tuple[int, int]]:
    """Pair each sieving prime with 2^bits modulo it. None is in range, to strike itself out."""
    bound = min(_SIEVE_BOUND, 1 << (bits - 1))
    return [(prime, pow(2, bits, prime)) for prime in primes_below(bound)]


def pseudo_mersenne_primes(
    bits: int, span: range, congruences: Iterable[tuple[int, int]] = ()
) -> Iterator[int]:
    """Probable primes above 3 of exactly `bits` bits, with c in the span.

    Each congruence is (residue, modulus).
    """
    top = 1 << bits
    congruences = list(congruences)
    stop = min(span.stop, top // 2, top - 4)
    for start in range(span.start, stop, SEGMENT):
        candidates = range(start, min(start + SEGMENT, stop))
        size = len(candidates)
        alive = bytearray([1]) * size
        strikes = _strikes(bits) if size >= _LEAST_SIEVED else []
        for prime, divisible in strikes:
            if (first := (divisible - start) % prime) < size:
                alive[first::prime] = bytes((size - first - 1) // prime + 1)
        for c in compress(candidates, alive):
            p = top - c
            is_congruent = all(p % modulus == residue for residue, modulus in congruences)
            if is_congruent and is_pseudoprime(p):
                yield p
