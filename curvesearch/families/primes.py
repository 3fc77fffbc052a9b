"""The primes 2^bits - c, by ascending c."""

from collections.abc import Iterator
from functools import cache
from itertools import compress

from ecfast.exact.numbers import is_pseudoprime, primes_below

_SEGMENT = 1 << 13
_SIEVE_BOUND = 1 << 13


@cache
def _sieving_primes() -> list[int]:
    return primes_below(_SIEVE_BOUND)


def pseudo_mersenne_primes(bits: int, max_c: int, modulus: int, residue: int) -> Iterator[int]:
    """Probable primes of exactly `bits` bits with c <= max_c, that are `residue` mod `modulus`."""
    top = 1 << bits
    stop = min(max_c + 1, top // 2)
    # A sieving prime that is itself in range must not strike itself out.
    strikes = [(prime, top % prime) for prime in _sieving_primes() if prime < top // 2]
    for start in range(0, stop, _SEGMENT):
        candidates = range(start, min(start + _SEGMENT, stop))
        alive = bytearray([1]) * len(candidates)
        for prime, divisible in strikes:
            first = (divisible - start) % prime
            alive[first::prime] = bytes(len(range(first, len(alive), prime)))
        for c in compress(candidates, alive):
            if (top - c) % modulus == residue and is_pseudoprime(top - c):
                yield top - c
