"""Times searches against plain PARI loops that find as many curves, with start-up left out."""

import time
from collections.abc import Callable
from itertools import islice
from typing import Any

from rows import Row, show

import curvesearch
from ecfast.exact.session import sage

ROUNDS, MAX_C, COEFFICIENTS = 3, 20000, 100
TWO_ADIC_CURVES = 5
# The loops prove their winners prime, as a search does.
ELLCARD = """(bits, most) -> my(hits = 0);
forprime(p = 2^bits - most, 2^bits, if(p % 3 == 1,
    my(g = 2); while(issquare(Mod(g, p)) || ispower(Mod(g, p), 3), g++);
    for(i = 0, 5, my(n = ellcard(ellinit([0, g^i], p)));
        if(ispseudoprime(n) && isprime(p) && isprime(n), hits++)))); hits"""
ELLSEA = """(p, most) -> my(hits = 0);
for(b = -most, most, if(b && abs(b) != 2, my(n = ellsea(ellinit([-3, b], p), 1));
    if(ispseudoprime(n) && isprime(p) && isprime(n), hits++))); hits"""
# Primes that are 1 modulo 2^N, whose orders are only filtered. This cannot reach N = 32.
FILTERED = """(bits, n, most) -> my(hits = 0, m = 2^n);
forstep(p = 2^bits - m + 1, 0, -m, if(p % 3 == 1 && ispseudoprime(p),
    my(s = qfbcornacchia(3, p), x = s[1], y = s[2]);
    foreach([2*x, -2*x, x + 3*y, -x - 3*y, x - 3*y, 3*y - x], t, my(q = p + 1 - t);
        if(q % m == 1 && ispseudoprime(q) && isprime(p) && isprime(q) && hits++ == most,
            return(hits)))))"""

ROWS: list[Row] = [
    ("j0, 256 bits", "PARI ellcard", 1 / 3),
    ("weierstrass, 160 bits", "PARI ellsea", 1),
    ("j0, 255 bits, two-adicity 32", "PARI filter, two-adicity 6", 1),
    ("j0 on two workers", "j0 on one", 1 / 1.7),
]


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = call()
    return time.perf_counter() - start, result


def searching(family: str, **options: Any) -> tuple[float, int]:
    return timed(lambda: len(list(curvesearch.find(family, **options))))


def on_workers(jobs: int) -> tuple[float, int]:
    """From the first hit on, by when the workers have started."""
    search = curvesearch.find("j0", bits=256, max_c=2_500_000, jobs=jobs)
    list(islice(search, 20))
    return timed(lambda: len(list(search)))


def main() -> None:
    loops = (ELLCARD, ELLSEA, FILTERED)
    ellcard, ellsea, filtered = (sage().pari(code.replace("\n", " ")) for code in loops)
    # It is 3 mod 4, so b and -b give different curves.
    p = 2**160 - 57
    work: dict[str, Callable[[], tuple[float, int]]] = {
        "j0, 256 bits": lambda: searching("j0", bits=256, max_c=MAX_C),
        "PARI ellcard": lambda: timed(lambda: ellcard(256, MAX_C)),
        "weierstrass, 160 bits": lambda: searching(
            "weierstrass", field=p, max_coefficient=COEFFICIENTS
        ),
        "PARI ellsea": lambda: timed(lambda: ellsea(p, COEFFICIENTS)),
        "j0, 255 bits, two-adicity 32": lambda: searching(
            "j0", bits=255, two_adicity=32, count=TWO_ADIC_CURVES
        ),
        "PARI filter, two-adicity 6": lambda: timed(lambda: filtered(255, 6, TWO_ADIC_CURVES)),
        "j0 on one": lambda: on_workers(1),
        "j0 on two workers": lambda: on_workers(2),
    }
    rounds = [{name: each() for name, each in work.items()} for _ in range(ROUNDS)]
    for ours, theirs, _ in ROWS:
        if rounds[0][ours][1] != rounds[0][theirs][1]:
            raise SystemExit(f"{ours} and {theirs} found different numbers of curves: {rounds[0]}")
    show(ROWS, {name: min(each[name][0] for each in rounds) for name in work}, "s")


if __name__ == "__main__":
    main()
