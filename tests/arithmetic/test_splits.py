"""A bad split still gives the right point, so the halves are checked for themselves."""

import random
from itertools import product

import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from specimens import tiny

import ecfast
from ecfast.exact.samples import edge_scalars

GLV = [name for name in ecfast.curves() if ecfast.curve(name).endomorphism]


@pytest.mark.parametrize("name", GLV)
@pytest.mark.parametrize(("method", "slack"), [("glv-wnaf", 1), ("glv-window", 2)])
def test_halves_are_short(name, method, slack):
    curve, source = ecfast.curve(name), random.Random(0)
    kernel, n, largest = curve.kernel(method), curve.order, 0
    assert kernel.split_bound**2 <= slack**2 * 2 * n
    scalars = edge_scalars(curve.description, source) + [source.randrange(n) for _ in range(3000)]
    for k in scalars:
        k1, k2 = kernel.split(k)
        assert (k1 + k2 * curve.endomorphism.lambda_ - k) % n == 0
        assert not kernel.constant_time or k1 % 2 == k2 % 2 == 1
        largest = max(largest, abs(k1), abs(k2))
    assert 0.9 * kernel.split_bound < largest <= kernel.split_bound


def papers_split(k, n, eigenvalue):
    """Algorithms 4 and 5, line by line."""
    u, v, y1, y2, y = n, eigenvalue, 0, 1, 0
    while u * u > n:
        q, r = divmod(v, u)
        y = y2 - q * y1
        v, u, y2, y1 = u, r, y1, y
    b, a = -y, u + y
    norm = u * u + b * b - u * b
    y1, y2 = k * (a + b) // norm, -k * b // norm
    k1, k2 = k - (a * y1 - b * y2), -(a * y2 + b * y1 + b * y2)
    return k1 + k2, k2


@pytest.mark.parametrize("other_root", [False, True])
@pytest.mark.parametrize("name", ["glv174", "jac256glv", "secp256k1"])
@given(data=st.data())
def test_the_papers_split(name, other_root, data):
    entry = ecfast.curve(name).to_dict()
    if other_root:
        entry["ecfast"]["endomorphism"] = {"beta": -1 - ecfast.curve(name).endomorphism.beta}
    curve = ecfast.curve(entry)
    k = data.draw(
        st.integers(0, curve.order - 1) | st.randoms().map(lambda r: r.randrange(curve.order))
    )
    for method in ("glv-jsf", "glv-sac", "glv-window"):
        kernel = curve.kernel(method, "generic", split="paper")
        assert kernel.split(k) == papers_split(k, curve.order, curve.endomorphism.lambda_)
        assert max(map(abs, kernel.split(k))) <= kernel.split_bound < 4 << curve.field.bits // 2
        assert oracle.observed(kernel.mul(k, curve.generator)) == oracle.product(k, curve.generator)


@pytest.mark.parametrize("name", ["jac256glv", "ted256glv", "j0, prime", "cm7"])
def test_halves_of_every_sign_and_parity(name):
    curve = ecfast.curve(name) if name in ecfast.curves() else tiny(name)
    kernels = [curve.kernel(method) for method in curve.methods if "glv" in method]
    kernels.append(curve.kernel("glv-sac", window=1))
    bits = curve.kernel("glv-sac").split_bound.bit_length()
    sizes = [0, 1, 2, 5, 2**bits // 3, 2**bits // 3 + 1, 2**bits - 2, 2**bits - 1, 2**bits, 3**bits]
    halves = [sign * size for size in sizes for sign in (1, -1)]
    for k1, k2 in product(halves, repeat=2):
        expected = oracle.product(k1 + k2 * curve.endomorphism.lambda_, curve.generator)
        for kernel in kernels:
            result = kernel.mul_halves(k1, k2, curve.generator)
            assert oracle.observed(result) == expected, (kernel, k1, k2)
