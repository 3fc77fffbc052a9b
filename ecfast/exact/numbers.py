"""Primality proofs and factoring, by PARI."""

import time
from dataclasses import dataclass
from functools import lru_cache

from ecfast.exact.session import sage, within

_TRIAL_BOUND = 1 << 20


@lru_cache(maxsize=64)
def prove_prime(n: int) -> bool:
    return bool(sage().pari(n).isprime())


@dataclass(frozen=True)
class Factorisation:
    """Probable primes with their exponents, and the composite part that time ran out on."""

    primes: dict[int, int]
    unfactored: int = 1


def factor(n: int, seconds: float) -> Factorisation:
    pari, deadline = sage().pari, time.monotonic() + seconds
    primes: dict[int, int] = {}
    unfactored = 1
    for part, exponent in zip(*pari(n).factor(limit=_TRIAL_BOUND), strict=True):
        if part.ispseudoprime():
            primes[int(part)] = int(exponent)
        elif part > 1:
            rest = within(deadline - time.monotonic(), lambda part=part: part.factor(proof=False))  # type: ignore[misc]
            if rest is None:
                unfactored = int(part**exponent)
            else:
                primes |= {int(q): int(e * exponent) for q, e in zip(*rest, strict=True)}
    return Factorisation(primes, unfactored)
