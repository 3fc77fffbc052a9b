from pathlib import Path

import pytest

import ecfast
from ecfast import cost

FORMAT_1 = Path(__file__).with_name("platform-1.toml")


def test_a_stored_platform_of_format_1_opens_whole():
    board = cost.platform(FORMAT_1)
    assert (board.name, board.unit, board.word_bits, board.reduction) == ("board", "cycles", 32, 3)
    assert board.description == "A 32-bit microcontroller"
    weights = board.weights(ecfast.curve("P-256"))
    assert [getattr(weights, name) for name in [*"MSAIC", "scan"]] == [600, 500, 60, 50000, 90, 16]
    larger = board.weights(ecfast.curve("P-384"))
    assert pytest.approx((600 * 1.5**1.8, 90)) == (larger.M, larger.A)
    assert board.weights(ecfast.curve("sect163k1")).S == 200


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("format = 2\nS = 1", "newer"),
        ("S = -1", "S must be a number from 0"),
        ("S = '0,8'", "S must be a number"),
        ("Q = 1", "key"),
        ("name = 'nothing'", "at least one cost"),
        ("S = ", "board.toml"),
    ],
)
def test_a_bad_platform_names_the_cause(text, cause, tmp_path):
    (path := tmp_path / "board.toml").write_text(text)
    with pytest.raises(ecfast.InvalidValueError, match=cause):
        cost.platform(path)


def test_a_prediction_is_the_counts_times_the_ratios():
    ratios = cost.platform("S=0.5, A=0, I=10, C=0, bits=174")
    (row,) = cost.compare("glv174", ratios, methods="naf")
    assert row["predicted"] == pytest.approx(row["M"] + row["S"] / 2 + 10 * row["I"])
    assert row["unit"] == "M"


@pytest.mark.parametrize(
    ("name", "ratio"), [("android", 1.05934), ("java", 1.81148), ("gmp", 1.26592)]
)
def test_costs_scale_as_the_chain_paper_measured(name, ratio):
    large, small = (cost.platform(name).weights(ecfast.curve(n)) for n in ("eac358", "jac256glv"))
    assert pytest.approx(ratio) == large.M / small.M


@pytest.mark.parametrize(
    "name", [name for name in cost.platform_names() if cost.platform(name).references]
)
def test_every_preset_costs_every_kind_of_field(name):
    table = cost.compare(
        ["glv174", "jac1271gls", "oef160", "bin167"], name, methods=["naf", "wnaf"]
    )
    plain, windowed = ([row["predicted"] for row in table.rows[at::2]] for at in (0, 1))
    assert all(0 < second < 1.05 * first for first, second in zip(plain, windowed, strict=True))


def test_the_choice_follows_the_platform():
    def chosen(curve, method, **ratios):
        options = cost.choose(curve, method, cost.platform(**ratios))
        assert ecfast.curve(curve).kernel(backend="generic", **options).verify(samples=1)
        return options

    assert chosen("P-256", "wnaf", S=0.5, A=0)["formulas"] == "squarings"
    assert chosen("P-256", "wnaf", S=1, A=0.3)["formulas"] == "standard"
    assert chosen("P-256", "wnaf", I=1000)["precomputation"] == "chudnovsky"
    assert chosen("P-256", "window", scan=1)["window"] < chosen("P-256", "window", scan=0)["window"]
    cheap = chosen("oef160", "mixed-window", extension={"I": 1}, reduction=0)
    assert (cheap["coordinates"], cheap["inversion"]) == (("affine",) * 3, "im")
    assert chosen("oef160", "mixed-window", extension={"I": 9}, reduction=9)["inversion"] == "bp"


def test_break_even_points():
    assert round(cost.eac_break_even(), 2) == 1.29
    assert cost.bp_break_even(10) == pytest.approx((493 - 283) / (132 - 87))
    ratio, curve = cost.affine_break_even(), ecfast.curve("oef160")
    weights = cost.platform("calmrisc").weights(curve)

    def total(coordinates):
        counts = cost.expected(curve, "mixed-window", window=4, coordinates=coordinates)
        return weights.of(counts) + counts.I * (ratio * weights.M - weights.I)

    assert total("affine") == pytest.approx(total(None))
