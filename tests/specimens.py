"""Curves and fields that the tests share."""

import os
from functools import cache

import ecfast
from ecfast.exact.session import sage

BACKENDS = ecfast.field(5).backends

# `make check-all` sets this. Otherwise the costly checks take one curve of each family.
EVERYTHING = bool(os.environ.get("ECFAST_TEST_ALL"))
_FAMILIES = ["secp256k1", "ted256glv", "Curve25519", "P-256", "jac128gls4", "oef160", "bin167"]
SAMPLE = ecfast.curves() if EVERYTHING else _FAMILIES

# Small enough to try every point with every scalar. Orders 2, 3 and 4 all occur.
TINY = {
    "order 28": {"p": 23, "a": 1, "b": 1, "generator": (9, 7)},
    "order 3": {"p": 7, "a": 0, "b": 4},
    "order 2": {"p": 5, "a": 2, "b": 0},
    "a = -3": {"p": 37, "a": -3, "b": 5},
    "j0, order 7": {"p": 7, "a": 0, "b": 5},
    "j0, prime": {"p": 67, "a": 0, "b": 2},
    "j0, cofactor": {"p": 37, "a": 0, "b": 3},
    "j0, not cyclic": {"p": 19, "a": 0, "b": 5},
    "j1728": {"p": 53, "a": 1, "b": 0},
    "cm7": {"p": 71, "a": -35, "b": 98},
    "montgomery": {"p": 47, "a": 7, "b": 3, "form": "Montgomery"},
    "edwards, complete": {"p": 29, "a": -1, "d": 2},
    "edwards, d a square": {"p": 37, "a": -1, "d": 1},
    "edwards, a no square": {"p": 43, "a": 2, "d": 3},
    "edwards, plain": {"p": 43, "c": 2, "d": 5},
    "binary": {"p": 2, "modulus": "x^5+x^2+1", "a": 1, "b": 1},
    "binary, even degree": {"p": 2, "modulus": "x^4+x+1", "a": 0, "b": 9},
    "gls": {"p": 7, "modulus": "x^2+1", "a": (1, 1), "b": (3, 1)},
    "quadratic, edwards": {"p": 5, "modulus": "x^2+x+2", "a": (0, 1), "d": (1, 1)},
}


@cache
def tiny(name):
    return ecfast.curve(name=name, **TINY[name])


def prime_below(bound):
    return int(sage().pari(bound).precprime())


@cache
def curve_with_endomorphism(kind, form, bits):
    """The first such curve below 2^bits whose subgroup has at least half of the bits."""
    j = {"j0": 0, "j1728": 1728, "cm7": -3375}[kind]
    p = 1 << bits
    while True:
        p = prime_below(p - 1)
        for keywords in _equations(j, form, p):
            curve = ecfast.curve(p=p, **keywords)
            if curve.endomorphism and curve.order.bit_length() > bits // 2:
                return curve


def _equations(j, form, p):
    if form == "Weierstrass":
        a, b = {0: (0, 5), 1728: (3, 0), -3375: (-35, 98)}[j]
        return [{"a": a, "b": b}]
    x = sage().GF(p)["x"].gen()
    roots = [int(root) for root, _ in (256 * (x**2 - 3) ** 3 - j * (x**2 - 4)).roots()]
    if form == "Montgomery":
        return [{"a": a, "b": 3, "form": form} for a in roots]
    # Where j = 1728, a = 0 would give the special case d = -a.
    return [{"a": a + 2, "d": a - 2} for a in roots if a]


@cache
def gls_curve(form, bits):
    """The first twist over GF(p^2), for p below 2^bits, whose map has a large subgroup."""
    p = 1 << bits
    while True:
        p = prime_below(p - 1)
        exact = sage().GF((p, 2), "t")
        field, mu = ecfast.field(p, list(map(int, exact.modulus()))), exact.gen()
        shapes = {
            "Weierstrass": {"a": -3 * mu**2, "b": 5 * mu**3},
            "Edwards": {"a": -mu, "d": 3 * mu},
            "j0": {"a": 0 * mu, "b": mu},
        }
        keywords = {name: tuple(map(int, each.list())) for name, each in shapes[form].items()}
        curve = ecfast.curve(field=field, **keywords)
        phi = curve.endomorphism
        if phi and phi.kind == "gls" and curve.cofactor <= 4 and bool(phi.second) == (form == "j0"):
            return curve
