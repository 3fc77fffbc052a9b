"""A user's own test of each curve."""

import pytest

import curvesearch
import ecfast

OPTIONS = {"bits": 32, "max_c": 3000}


def is_wanted(curve):
    return curve.order % 5 == 2


@pytest.fixture(scope="module")
def everything():
    return list(curvesearch.find("j0", **OPTIONS))


def test_only_accepted_curves_count_and_the_checkpoint_keeps_all(everything, tmp_path):
    wanted = list(filter(is_wanted, everything))
    options = OPTIONS | {"checkpoint": tmp_path / "state"}
    search = curvesearch.find("j0", count=3, where=is_wanted, **options)
    assert list(search) == wanted[:3]
    assert search.rejected["turned down by where"] == everything.index(wanted[2]) - 2 > 0
    resumed = curvesearch.find("j0", **options)
    assert list(resumed) == everything and "where" not in resumed.summary


@pytest.mark.parametrize("has_checkpoint", [False, True])
def test_an_exception_loses_nothing(has_checkpoint, everything, tmp_path):
    options = OPTIONS | {"checkpoint": tmp_path / "state" if has_checkpoint else None}
    seen, found = set(), []

    def fails_once_on_each(curve):
        if curve not in seen:
            seen.add(curve)
            raise ZeroDivisionError
        return True

    search = curvesearch.find("j0", where=fails_once_on_each, **options)
    for _ in everything:
        with pytest.raises(ZeroDivisionError):
            found.extend(search)
    # The checkpoint is free, though the search that failed is still there.
    assert list(curvesearch.find("j0", **options)) == everything
    assert found + list(search) == everything


def test_stop_iteration_does_not_pass_for_the_end():
    with pytest.raises(RuntimeError):
        list(curvesearch.find("j0", where=lambda _: next(iter(())), **OPTIONS))
    with pytest.raises(ecfast.InvalidTypeError, match="function of a curve"):
        curvesearch.find("j0", where="order > 5", **OPTIONS)


def test_a_lambda_takes_whole_cycles_from_workers():
    options = {"bits": 30, "two_adicity": 10}
    curves = list(curvesearch.find("cycle", **options))
    pairs = zip(curves[::2], curves[1::2], strict=True)
    expected = [curve for pair in pairs if all(c.order % 7 > 2 for c in pair) for curve in pair]
    search = curvesearch.find("cycle", jobs=2, where=lambda c: c.order % 7 > 2, **options)
    assert list(search) == expected and 0 < len(expected) < len(curves)
