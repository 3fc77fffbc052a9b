"""ecfast's side of each row of speed.py."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import protocol_work
from timed import BATCH, INPUTS, Makers, over, scalars, secrets, terms

import ecfast
from ecfast.codegen.contract import Target
from ecfast.codegen.plan import plan_on
from ecfast.codegen.targets import avx2_lanes, ifma_lanes
from ecfast.native.loader import load_table
from ecfast.native.stopwatch import Work

# The second j = 0 curve of prime order at 256 bits, which is not in the catalogue.
FRESH: dict[str, Any] = {"p": 2**256 - 11733, "a": 0, "b": 2, "name": "2^256 - 11733"}
J0 = ("secp256k1", "jac256glv", FRESH["name"])
LANES = {"AVX2": avx2_lanes.TARGET, "IFMA": ifma_lanes.TARGET}


def load(name: str) -> ecfast.Curve:
    return ecfast.curve(**FRESH) if name == FRESH["name"] else ecfast.curve(name)


def default_product(curve: ecfast.Curve) -> Work:
    point = curve.random_point()
    return over(scalars(curve), lambda k: k * point)


def named_product(name: str) -> Work:
    return default_product(load(name))


def decoded_product(name: str) -> Work:
    curve = load(name)
    data = curve.random_point().to_bytes()
    return over(scalars(curve), lambda k: k * curve.from_bytes(data))


def kernel_product(name: str, method: str | None = None, **options: Any) -> Work:
    curve = load(name)
    kernel = curve.kernel(method, **options)
    point = curve.random_point()
    return over(scalars(curve), lambda k: kernel.mul(k, point))


def fixed_base(name: str) -> Work:
    curve = load(name)
    return over(scalars(curve), curve.mul_base)


def batch(name: str, threads: int, *, packed: bool = False) -> Work:
    curve = load(name)
    kernel = curve.kernel()
    factors = scalars(curve) * (BATCH // INPUTS)
    points = [curve.random_point() for _ in range(INPUTS)] * (BATCH // INPUTS)
    # A batch this large compiles the lanes of a curve that is not in the wheel.
    kernel.mul_many(factors * 2, points * 2)
    inputs: tuple[Any, Any] = factors, points
    if packed:
        inputs = b"".join(k.to_bytes(curve.scalar_size) for k in factors), curve.pack_points(points)
    return over([inputs], lambda each: kernel.mul_many(each[0], each[1], threads))


def batch_in_lanes(name: str, target: Target) -> Work:
    """Give a batch in these very lanes, though the processor may have wider ones."""
    curve = load(name)
    usual = curve.kernel()
    kernel = usual.on_table(usual.table)
    plan = plan_on(target, curve.field.model)
    kernel.multiplier.use_lanes(plan, load_table(replace(usual.recipe, plan=plan)))
    return over([terms(curve)], lambda each: kernel.mul_many(each[0], each[1], 1))


def batch_on_generator(name: str) -> Work:
    curve = load(name)
    return over([terms(curve)[0]], lambda each: curve.kernel().mul_many(each, curve.generator, 1))


def chain_product(name: str) -> Work:
    curve = load(name)
    chains = [ecfast.eac.random_chain(curve) for _ in range(INPUTS)]
    point = curve.random_point()
    return over(chains, lambda chain: ecfast.eac.multiply(chain, point))


def x_product(name: str) -> Work:
    curve = load(name)
    x = curve.random_point().x
    return over(scalars(curve), lambda k: curve.mul_x(k, x))


def rfc7748(function: Callable[[bytes, bytes], bytes], size: int) -> Work:
    u = os.urandom(size)
    return over(secrets(size), lambda k: function(k, u))


def makers() -> Makers:
    made = protocol_work.makers()
    for name in (*ecfast.curves(all=True), FRESH["name"]):
        made[name] = partial(named_product, name)
        made[f"{name}, freshly decoded point"] = partial(decoded_product, name)
        made[f"{name}, mul_base"] = partial(fixed_base, name)
        made[f"{name}, batch"] = partial(batch, name, 1)
        made[f"{name}, batch on the generator"] = partial(batch_on_generator, name)
        for unit, target in LANES.items():
            made[f"{name}, batch with {unit}"] = partial(batch_in_lanes, name, target)
        for method in ("window", "glv-sac"):
            made[f"{name}, {method}"] = partial(kernel_product, name, method)
        for method in ("glv-wnaf", "tau-naf"):
            made[f"{name}, {method} (variable time)"] = partial(kernel_product, name, method)
        for backend in ("portable", "radix29", "generic"):
            made[f"{name}, {backend}"] = partial(kernel_product, name, backend=backend)
    return made | {
        "secp256k1, batch on two threads": partial(batch, "secp256k1", 2),
        "secp256k1, packed batch": partial(batch, "secp256k1", 1, packed=True),
        # A whole multiplication on a curve of seven points, which bounds the cost of the call.
        "the call from Python": lambda: default_product(ecfast.curve(p=7, a=0, b=5)),
        "jac256glv, glv-sac, window 1": partial(kernel_product, "jac256glv", "glv-sac", window=1),
        "GLS254, without VPCLMULQDQ": partial(kernel_product, "GLS254", backend="x86_64"),
        "eac358, 256-step chain": partial(chain_product, "eac358"),
        "Curve25519, mul_x": partial(x_product, "Curve25519"),
        "x25519": partial(rfc7748, ecfast.x25519, 32),
        "x448": partial(rfc7748, ecfast.x448, 56),
    }
