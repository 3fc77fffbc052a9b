"""Which rows a comparison keeps, and what it says of them."""

import csv
import io
import json
import random
import re

import pytest
from commands import ecfast as run

import ecfast
from ecfast import cost, eac
from ecfast.cost.entries import Entry, best_of_each_curve, key_strength

# Look-ups are free on one, and dear on the other, so their best windows differ.
FREE = cost.platform(name="free", unit="cycles", bits=174, M=90, S=80, A=9, I=9000, scan=0)
DEAR = cost.platform(name="dear", unit="ns", bits=174, M=90, S=80, A=9, I=9000, scan=90)
DAGGER = "\N{DAGGER}"


def test_the_best_is_the_cheapest_with_a_full_key_on_each_platform():
    everything = cost.compare("glv174", [FREE, DEAR])
    for constant_time in (False, True):
        table = cost.compare("glv174", [FREE, DEAR], constant_time=constant_time, best=True)
        assert [(row["platform"], row["unit"]) for row in table] == [
            ("free", "cycles"),
            ("dear", "us"),
        ]
        for row in table:
            rivals = [
                each
                for each in everything
                if each["platform"] == row["platform"] and each["bits"] == 174
                if each["constant_time"] or not constant_time
            ]
            assert row == min(rivals, key=lambda each: each["predicted"])
    # The chain is cheaper still, which is what makes this a test.
    chain = next(each for each in everything if each["method"] == "eac")
    assert chain["predicted"] < table.rows[0]["predicted"]
    assert "eac and eac-x on glv174" in table.remarks[0]


def test_a_short_key_wins_only_among_its_like_and_then_gives_a_point():
    (row,) = cost.compare("glv174", FREE, methods=["eac-x", "eac"], best=True)
    assert (row["method"], row["short_key"], row["x_only"]) == ("eac", True, False)
    (row,) = cost.compare("glv174", FREE, methods=["eac-x", "double-and-add"], best=True)
    assert row["method"] == "double-and-add"


def test_a_long_chain_from_a_doubling_is_still_a_short_key():
    curve = ecfast.curve("Curve25519")
    (row,) = cost.compare(curve, "gmp", methods="eac")
    assert row["bits"] > curve.order.bit_length() and row["short_key"]
    source = random.Random(1)
    chains = ("".join(source.choices("01", k=row["bits"])) for _ in range(51))
    lengths = sorted(eac.scalar(chain, curve).bit_length() for chain in chains)
    assert lengths[25] <= key_strength(curve.kernel("eac").settings) < lengths[25] + 15


def test_no_line_has_one_kernels_counts_beside_anothers_cost():
    table = cost.compare("glv174", [FREE, DEAR], methods=["naf", "window"])
    _, _, *body = table.to_markdown().split("\n\n")[0].splitlines()
    naf, wide, narrow = ([cell.strip() for cell in line.split("|")[1:-1]] for line in body)
    assert "-" not in naf and (wide[-1], narrow[-2]) == ("-", "-")
    for cells, at, row in ((wide, -2, table.rows[2]), (narrow, -1, table.rows[3])):
        assert (cells[4], cells[6]) == (str(row["window"]), f"{row['M']:,.0f}")
        assert float(cells[at].replace(",", "")) == pytest.approx(row["predicted"], rel=0.005)


def test_constant_time_is_of_the_field_code_too():
    curve = ecfast.curve("glv174")
    kernels = [curve.kernel("window", checking=True), curve.kernel("window"), curve.kernel("naf")]
    assert [each.constant_time for each in kernels] == [False, True, False]
    assert len(cost.compare(curve, FREE, methods=kernels, constant_time=True)) == 1


@pytest.mark.parametrize("output", ["text", "markdown", "latex", "html", "json", "csv"])
def test_a_curve_with_no_row_is_named(output):
    line = ["cost", "glv174", "Ed25519", "bin167", "--platform", "t60", "--format", output]
    result = run(*line, "--method", "glv-sac", "--method", "ladder", "--method", "naf")
    assert "has no row" not in result.output
    result = run(*line, "--method", "glv-sac", "--method", "naf", "--constant-time")
    said = result.stderr if output in ("json", "csv") else result.stdout
    assert "Ed25519 has no row on t60" in said and "glv174 has no row" not in said
    assert "bin167 has no row: none of the methods" in run(*line, "--method", "glv").output


@pytest.mark.parametrize(
    ("platform", "curve", "derivation"),
    [
        ("t60", "glv174", ""),
        ("t60", "secp256k1", "scaled from 174 bits"),
        ("t60", "bin167", "built from a prime field's costs"),
        ("t60", "jac1271gls", "built from a prime field's costs; scaled from 174 bits"),
        ("calmrisc", "oef160", ""),
        ("calmrisc", "glv174", "built from an extension field's costs; scaled from 160 bits"),
        ("gmp", "secp256k1", "A and I guessed"),
        ("S=0.8,A=0.1,I=90", "Curve25519", ""),
        ("S=0.8,A=0.1", "Curve25519", "I guessed"),
        ("host", "bin167", ""),
        ("cortex-m4", "P-521", ""),
    ],
)
def test_a_platform_says_how_it_derives_a_cost(platform, curve, derivation):
    assert cost.platform(platform).derivation(ecfast.curve(curve)) == derivation


def test_every_format_marks_a_short_key_and_a_derived_cost():
    table = cost.compare(["glv174", "bin167"], "t60", methods=["naf", "eac"])
    expected = [(False, False), (True, False), (False, True)]
    assert [(r["short_key"], r["derived"]) for r in json.loads(table.to_json())] == expected
    rows = list(csv.DictReader(io.StringIO(table.to_csv())))
    assert [(r["short_key"] == "True", r["derived"] == "True") for r in rows] == expected
    assert [float(row["predicted"]) for row in rows] == [row["predicted"] for row in table]
    for text, short, derived in (
        (repr(table), "+", "*"),
        (table.to_markdown(), DAGGER, r"\*"),
        (table.to_html(), DAGGER, "*"),
        (table.to_latex(), r"\dagger", r"\ast"),
        (table.to_latex(bare=True), r"\dagger", r"\ast"),
    ):
        lines = [line for line in text.splitlines() if re.search(r"\b(naf|eac)\b", line)]
        assert [(short in line, derived in line) for line in lines] == expected
        assert "less secure" in text and "On t60, bin167: built from" in text


def test_released_columns_keep_their_places_and_a_program_may_edit_the_rows():
    table = cost.compare("glv174", "t60", methods=["naf", "glv", "eac"])
    assert table.to_csv().startswith(
        "curve,method,bits,window,constant_time,M,S,A,I,C,bytes,predicted,"
    )
    assert (table.platform.name, table.unit) == ("t60", "us")
    table.rows = [table.rows[1] | {"mine": "yes!"}, table.rows[0]]
    table.headings["mine"] = "Mine"
    del table.headings["bytes"]
    for text in (repr(table), table.to_latex()):
        assert re.search(r"\bglv\b.*yes!.*\bnaf\b", text, re.DOTALL)
        assert not re.search(r"\beac\b", text) and "Bytes" not in text


def test_the_best_that_is_measured_has_the_least_measurement():
    curve = ecfast.curve("glv174")
    settings = [curve.kernel(name).settings for name in ("naf", "glv")]
    for first, second in ((1, 2), (3, 2)):
        entries = [
            Entry(FREE, settings[0], {"M": 9}, False, {"measured": first}),
            Entry(FREE, settings[1], {"M": 5}, False, {"measured": second}),
        ]
        (winner,), _ = best_of_each_curve(entries)
        assert winner.more["measured"] == min(first, second)
