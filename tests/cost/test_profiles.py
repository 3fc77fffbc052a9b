"""Phases, worst cases and closed forms, against the tallies of the running ladders."""

import random

import pytest
from commands import ecfast as run
from specimens import SAMPLE

import ecfast
from ecfast.exact.session import sage
from ecfast.methods.registry import METHODS


def hard_scalars(curve):
    """Random ones, and repeated patterns, which are the densest under some recoding."""
    source, bits = random.Random(0), curve.order.bit_length() - 1
    patterns = ["1", "10", "110", "1110", "1000", "10000", "100000", "1000000"]
    dense = [int((each * bits)[:bits], 2) for each in patterns]
    return dense + [source.randrange(curve.order) for _ in range(40)]


@pytest.mark.parametrize("name", SAMPLE)
def test_no_multiplication_exceeds_the_worst_case(name):
    curve = ecfast.curve(name)
    for method in curve.methods:
        profile, kernel = ecfast.cost.profile(curve, method), curve.kernel(method)
        mean, worst = (each["total"].to_dict() for each in (profile.mean, profile.worst))
        assert mean == pytest.approx(ecfast.cost.expected(curve, method).to_dict())
        for k in hard_scalars(curve):
            counts = kernel.count(k, curve.generator).to_dict()
            assert all(counts[each] <= worst[each] for each in "MSAIC"), (method, k)
            assert counts == worst or not kernel.constant_time
        assert worst["M"] < 2 * mean["M"]


@pytest.mark.parametrize("name", SAMPLE)
def test_closed_forms(name):
    curve = ecfast.curve(name)
    for method in curve.methods + curve.chain_methods:
        default = curve.kernel(method).options.get("window")
        windows = METHODS[method].windows_on(curve.description)
        for window in {default} | {each for each in (4, 5) if each in windows and default > 2}:
            kernel = curve.kernel(method, window=window)
            has_runs = "double_4" in kernel.recipe.programs
            form = ecfast.cost.closed_form(curve, method, window=window if has_runs else None)
            assert form.M.parent() is sage().QQ["n, w, t"].fraction_field()
            n = getattr(kernel, "max_length", curve.order.bit_length())
            at = n, window or 1, kernel.settings.method.row_entries
            mean = ecfast.cost.expected(curve, method, window=window)
            computed = float(form.M(*at) + form.S(*at))
            assert computed == pytest.approx(mean.M + mean.S, rel=0.03), (method, window)


def test_phases_and_memory():
    profile = ecfast.cost.profile("eac358", "eac")
    loop = profile.mean["main loop"]
    assert (loop.M, loop.S, profile.mean["conversion"].I) == (5 * 257, 2 * 257, 1)
    assert (profile.memory.registers, profile.memory.bytes) == (7, 314)
    assert "base field" in run("cost", "jac1271gls", "--phases", "--method", "glv-sac").stdout
