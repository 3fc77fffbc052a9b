"""ecfast's side of the rows that go from bytes to bytes, or that add up products."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter, methodcaller, neg

from timed import INPUTS, Makers, over, scalars, terms

import ecfast
from ecfast.native.stopwatch import Work

SMALL_CALLS: dict[str, Callable[[ecfast.Point], object]] = {
    "P.x": attrgetter("x"),
    "-P": neg,
    "to_bytes()": methodcaller("to_bytes"),
}


def keys(curve: ecfast.Curve, encoding: str = "sec1") -> list[bytes]:
    return [curve.random_point().to_bytes(True, encoding) for _ in range(INPUTS)]


def decompression(name: str) -> Work:
    curve = ecfast.curve(name)
    return over(keys(curve), curve.from_bytes)


def exchange(name: str) -> Work:
    curve = ecfast.curve(name)
    secret = curve.random_scalar().to_bytes(curve.scalar_size)
    return over(keys(curve), partial(curve.ecdh, secret))


def membership(name: str) -> Work:
    curve = ecfast.curve(name)
    points = [curve.random_point().to_bytes() for _ in range(INPUTS)]
    return over(points, lambda data: curve.from_bytes(data).in_subgroup)


def small_call(name: str, call: Callable[[ecfast.Point], object]) -> Work:
    return over(terms(ecfast.curve(name), INPUTS)[1], call)


def sum_of_two(name: str, *, with_generator: bool) -> Work:
    """The generator has its table, as it does after its first few hundred products."""
    curve = ecfast.curve(name)
    first = curve.generator.precomputed() if with_generator else curve.random_point()
    second = curve.random_point()
    pairs = list(zip(scalars(curve), scalars(curve), strict=True))
    return over(pairs, lambda k: curve.mul_add(k[0], first, k[1], second))


def ed25519_verification() -> Work:
    curve = ecfast.curve("Ed25519")
    base = curve.generator.precomputed()
    inputs = list(zip(scalars(curve), scalars(curve), keys(curve, "rfc8032"), strict=True))
    return over(
        inputs, lambda e: curve.mul_add(e[0], base, e[1], curve.from_bytes(e[2], "rfc8032"))
    )


def sum_of_products(name: str, count: int, *, constant_time: bool, lanes: bool = True) -> Work:
    curve = ecfast.curve(name)
    if not lanes:
        curve = ecfast.curve(curve.to_dict() | {"name": f"{name} without lanes"})
        curve.defaults.basic.stop_looking_for_lanes()
    # So many terms compile the lanes of a curve that is not in the wheel.
    curve.defaults.basic.find_lanes(10**6)
    add_up = curve.msm if constant_time else partial(curve.msm_vartime, threads=1)
    return over([terms(curve, count)], lambda each: add_up(*each))


def makers() -> Makers:
    made: Makers = {}
    for name in ecfast.curves(all=True):
        made[f"{name}, decompression"] = partial(decompression, name)
        made[f"{name}, ecdh"] = partial(exchange, name)
        made[f"{name}, subgroup test"] = partial(membership, name)
        made[f"{name}, mul_add"] = partial(sum_of_two, name, with_generator=False)
        made[f"{name}, mul_add with G"] = partial(sum_of_two, name, with_generator=True)
        for text, call in SMALL_CALLS.items():
            made[f"{name}, {text}"] = partial(small_call, name, call)
        for function, flag in (("msm", True), ("msm_vartime", False)):
            for count in (16, 4096):
                work = partial(sum_of_products, name, count, constant_time=flag)
                made[f"{name}, {function} of {count}"] = work
                made[f"{name}, {function} of {count}, no lanes"] = partial(work, lanes=False)
    return made | {"Ed25519, decode and mul_add with G": ed25519_verification}
