"""The primes of an arithmetic progression, by a sieve."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import compress

from ecfast.exact.numbers import is_pseudoprime, primes_below

# A residue and its modulus.
Congruence = tuple[int, int]

SEGMENT = 1 << 15
# Striking out one more prime costs about what it saves in tests, at 256 bits.
_SIEVE_BOUND = 1 << 15
# Below this length, testing each number is quicker than sieving.
_LEAST_SIEVED = 256


def is_congruent(p: int, congruences: Iterable[Congruence]) -> bool:
    return all(p % modulus == residue for residue, modulus in congruences)


@lru_cache(maxsize=4)
def _strikes(bits: int, first: int, step: int) -> list[tuple[int, int]]:
    """Pair each sieving prime with a term that it divides. None is long enough to be a term."""
    primes = primes_below(min(_SIEVE_BOUND, 1 << (bits - 1)))
    return [(prime, -first * pow(step, -1, prime) % prime) for prime in primes if step % prime]


def progression_primes(
    bits: int, first: int, step: int, span: range, congruences: Sequence[Congruence] = ()
) -> Iterator[tuple[int, int]]:
    """Give each i of the span for which first + i step is a probable prime above 3, with it.

    All those terms must have exactly `bits` bits.
    """
    for start in range(span.start, span.stop, SEGMENT):
        candidates = range(start, min(start + SEGMENT, span.stop))
        size = len(candidates)
        alive = bytearray([1]) * size
        strikes = _strikes(bits, first, step) if size >= _LEAST_SIEVED else []
        for prime, divisible in strikes:
            if (offset := (divisible - start) % prime) < size:
                alive[offset::prime] = bytes((size - offset - 1) // prime + 1)
        for i in compress(candidates, alive):
            p = first + i * step
            if p > 3 and is_congruent(p, congruences) and is_pseudoprime(p):
                yield i, p
