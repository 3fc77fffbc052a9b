"""Primes, proofs and factoring, by PARI."""

import time
from dataclasses import dataclass
from functools import lru_cache, partial

from ecfast.exact.session import sage, within

_TRIAL_BOUND = 1 << 20


def primes_below(bound: int) -> list[int]:
    return [int(prime) for prime in sage().prime_range(bound)]


def is_pseudoprime(n: int) -> bool:
    return bool(sage().pari(n).ispseudoprime())


@lru_cache(maxsize=64)
def prove_prime(n: int) -> bool:
    return bool(sage().pari(n).isprime())


def cornacchia(d: int, p: int) -> tuple[int, int]:
    """(x, y) with x^2 + dy^2 = p, for a prime that has this form."""
    x, y = sage().pari.qfbcornacchia(d, p)
    return int(x), int(y)


@dataclass(frozen=True)
class Factorisation:
    """Probable primes with their exponents, and the composite part that time ran out on."""

    primes: dict[int, int]
    unfactored: int = 1


def factor(n: int, seconds: float, *, skip_squares: bool = False) -> Factorisation:
    """With `skip_squares`, a square that trial division leaves is dropped, not factored."""
    pari, deadline = sage().pari, time.monotonic() + seconds
    primes: dict[int, int] = {}
    unfactored = 1
    for part, exponent in zip(*pari(n).factor(limit=_TRIAL_BOUND), strict=True):
        if part.ispseudoprime():
            primes[int(part)] = int(exponent)
        elif part > 1 and not (skip_squares and (part**exponent).issquare()):
            rest = within(deadline - time.monotonic(), partial(part.factor, proof=False))
            if rest is None:
                unfactored = int(part**exponent)
            else:
                primes |= {int(q): int(e * exponent) for q, e in zip(*rest, strict=True)}
    return Factorisation(primes, unfactored)
