"""How a table writes its numbers and fields, in each format for readers."""

import re

import pytest

import ecfast
from ecfast import cost
from ecfast.report.fields import full_name, short_name
from ecfast.report.grid import places_for, rounded
from ecfast.report.table import Table


@pytest.mark.parametrize(
    ("values", "written"),
    [
        ([10.43, 21.6, 131.26], ["10.4", "21.6", "131.3"]),
        ([7.641, 21.6], ["7.64", "21.60"]),
        ([9.96, 179.82], ["10.0", "179.8"]),
        ([344230.0, 2477253.0], ["344,000", "2,477,000"]),
        ([0.0, 0.01234], ["0.0000", "0.0123"]),
    ],
)
def test_a_column_has_one_number_of_decimals(values, written):
    assert [rounded(value, places_for(values)) for value in values] == written


def test_a_plain_table_aligns_its_digits():
    table = Table({"name": "Name", "time": "Time"}, [{"name": "a", "time": t} for t in (2.5, 31.0)])
    assert repr(table).splitlines() == ["Name   Time", "a      2.50", "a     31.00"]


def test_a_mark_does_not_shift_digits():
    table = cost.compare(["glv174", "secp256k1"], "t60", methods=["naf", "eac"])
    lines = repr(table).splitlines()[1:5]
    assert len({len(line) for line in lines}) == 3
    assert len({len(line.rstrip("+*")) for line in lines}) == 1
    assert all(re.search(r"\d \|$", line) for line in table.to_markdown().splitlines()[2:6])
    assert len(re.findall(r"\d<sup style=\"[^\"]*width:1.2em", table.to_html())) == 4
    assert len(re.findall(r"\d\\rlap", table.to_latex())) == 3


def test_a_wide_table_scrolls_in_a_page():
    html = Table({"a": "A"}, [{"a": 1}]).to_html()
    assert re.fullmatch(
        r'<div style="overflow-x:auto[^>]*>\s*<table.*</table>\s*</div>', html, re.S
    )


@pytest.mark.parametrize(
    ("curve", "full", "latex"),
    [
        ("Curve25519", "GF(2^255 - 19)", r"\mathrm{GF}(p)"),
        ("secp256k1", "GF(2^256 - 2^32 - 977)", r"\mathrm{GF}(p)"),
        ("P-256", "GF(2^256 - 2^224 + 2^192 + 2^96 - 1)", r"\mathrm{GF}(p)"),
        ("brainpoolP256r1", "GF(p256)", r"\mathrm{GF}(p)"),
        ("FourQ", "GF((2^127 - 1)^2)", r"\mathrm{GF}(p^{2})"),
        ("oef160", "GF(65371^10)", r"\mathrm{GF}(p^{10})"),
        ("GLS254", "GF(2^254)", r"\mathrm{GF}(2^{254})"),
    ],
)
def test_a_field_is_named_by_its_size(curve, full, latex):
    field = ecfast.curve(curve).field.model
    assert (full_name(field), short_name(field).latex) == (full, latex)


def test_latex_has_a_caption_and_leaves_out_what_says_nothing():
    table = cost.compare("glv174", "t60", methods=["naf", "glv"])
    text = table.to_latex(caption="50% of A & B", label="tab:costs")
    assert r"\caption{50\% of A \& B}" + "\n" + r"\label{tab:costs}" in text
    assert r"Method & M & S & A & I & Bytes & Cost \\" in text.splitlines()
    assert r"over $\mathrm{GF}(p)$, where $p=2^{174}-3$." in text
    for fact in ("Thinkpad T60", "curve is glv174", "No method is constant-time", r"($\mu$s)"):
        assert fact in text
    bare = table.to_latex(bare=True)
    assert bare.startswith(r"\begin{tabular}") and bare.endswith(r"\end{tabular}")
    with pytest.raises(ecfast.InvalidTypeError, match="caption must be text"):
        table.to_latex(caption=5)
    with pytest.raises(ecfast.InvalidValueError, match="needs a caption"):
        Table({"a": "A"}, []).to_latex(label="a")
