import csv
import io
import json
import random

import pytest

import ecfast

PER_BIT = {
    "double-and-add": (7, 5.5),
    "naf": (17 / 3, 5),
    "glv": (4.5, 3.125),
    "glv-jsf": (3.5, 2.75),
}


@pytest.mark.parametrize("name", ["glv174", "jac256glv", "secp256k1", "eac358"])
@pytest.mark.parametrize("method", PER_BIT)
def test_counts_per_bit_agree_with_the_paper(name, method):
    counts, bits = ecfast.cost.expected(name, method), ecfast.curve(name).field.bits
    assert (counts.M / bits, counts.S / bits) == pytest.approx(PER_BIT[method], rel=0.03)
    assert counts.I == 1


@pytest.mark.parametrize("name", ["glv174", "ted256glv", "Curve25519"])
def test_means_are_those_of_the_running_ladders(name):
    curve, source = ecfast.curve(name), random.Random(1)
    for method in curve.methods:
        kernel, expected = curve.kernel(method), ecfast.cost.expected(curve, method)
        counts = [kernel.count(source.randrange(curve.order), curve.generator) for _ in range(150)]
        mean = sum(counts, ecfast.Counts()) / len(counts)
        assert mean.to_dict() == pytest.approx(expected.to_dict(), rel=0.01)


def test_a_fractional_window_lies_between_its_neighbours():
    def squarings(window):
        """Less the table's, so what is left falls with the density of digits."""
        entries = {4: 4, 4.5: 6, 5: 8}[window]
        return ecfast.cost.expected("secp256k1", "wnaf", window=window).S - 3 * entries

    assert squarings(4) > squarings(4.5) > squarings(5)


def test_a_comparison():
    table = ecfast.cost.compare(
        ["glv174", ecfast.curve("secp256k1")], methods=["naf", "glv-sac"], measure=True
    )
    rows = json.loads(table.to_json())
    assert [(row["curve"], row["method"]) for row in rows][1:3] == [
        ("glv174", "glv-sac"),
        ("secp256k1", "naf"),
    ]
    assert rows[0]["M"] == ecfast.cost.expected("glv174", "naf").M
    assert all(row["predicted"] > 0 < row["measured"] for row in rows)
    assert len(list(csv.DictReader(io.StringIO(table.to_csv())))) == 4
    axes = table.plot()
    measured = axes.containers[-1]
    assert [bar.get_width() for bar in measured] == [row["measured"] for row in rows]
    assert "s)" in axes.get_xlabel()
    with pytest.raises(ecfast.InvalidValueError, match="platform"):
        ecfast.cost.compare("glv174", platform="abacus")
