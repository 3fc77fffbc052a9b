import json
import os
import re
from functools import cache
from math import isqrt

import pytest
from commands import ecfast as run

from ecfast.devices import toolchain
from ecfast.exact.session import sage
from ecfast.papers import PAPERS
from ecfast.papers.rows import NOT_RUN, UNEXPLAINED, Row
from ecfast.report.table import FORMATS

# (printed, computed)
ERRATA = {
    "glv174": [("384", "348"), ("87", "86.0"), ("116", "104.1"), ("4.3", "4.45")],
    "gls": [("prime", "composite"), ("(p + 1 - t)(p + 1 + t)", "(p - 1)^2 + t^2")],
    "eac": [("correct", "wrong in Y3"), ("x", "x_cubed"), ("269", "270"), ("F(24)", "F(23)")],
    "binary": [("12", "25.9"), ("AB", "ABx"), ("correct", "wrong in X3")],
    "oef": [
        ("717", "667.0"),
        ("849.7", "846.67"),
        ("763.7", "759.73"),
        ("the inverse", "still looping after 300 passes"),
        ("454", "20"),
    ],
}
BASES = {
    "match": {"ecfast", "printed"},
    "differs": {"ecfast", "printed"},
    "erratum": {"ecfast", "printed", "read"},
    "hardware": {"ecfast"},
}


@cache
def rows_of(paper):
    """Run the command as on a machine with no JDK or cross-compiler, whatever this one has."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JAVA_HOME", os.devnull)
        patch.setattr(toolchain, "_LINKERS", ())
        return json.loads(run("reproduce", paper, "--format", "json").stdout)


def row_of(paper, item):
    return next(each for each in rows_of(paper) if each["item"] == item)


@pytest.mark.parametrize("paper", PAPERS)
def test_every_difference_has_a_reason(paper):
    rows = rows_of(paper)
    assert len(rows) >= 30
    assert len({each["item"] for each in rows}) == len(rows)
    assert {"match", "erratum", "hardware"} <= {each["status"] for each in rows}
    for each in rows:
        assert each["paper"] == paper and each["printed"] and each["computed"]
        assert each["reason"] != UNEXPLAINED
    errata = {(each["printed"], each["computed"]) for each in rows if each["status"] == "erratum"}
    assert set(ERRATA[paper]) <= errata


@pytest.mark.parametrize("paper", PAPERS)
def test_every_row_has_a_basis(paper):
    for each in rows_of(paper):
        assert list(each) == ["paper", "item", "printed", "computed", "status", "reason", "basis"]
        assert each["basis"] in BASES[each["status"]]


@pytest.mark.parametrize(
    ("paper", "item", "basis"),
    [
        ("glv174", "group order", "ecfast"),
        ("glv174", "T60: I/M", "printed"),
        ("gls", "time of 4-GLV over 2-GLV", "printed"),
        ("eac", "Algorithm 6", "ecfast"),
        ("eac", "allocations' share on Android", "printed"),
        ("binary", "KiB of tables for bytes", "printed"),
        ("binary", "Algorithm 1, line 4", "read"),
        ("oef", "IM: cycles by Table 2", "printed"),
    ],
)
def test_a_basis_says_where_the_value_comes_from(paper, item, basis):
    assert row_of(paper, item)["basis"] == basis


@pytest.mark.parametrize(
    ("paper", "ending", "count", "advice"),
    [
        ("glv174", "in Java", 13, "install a JDK"),
        ("glv174", "Bouncy Castle on t60", 1, "install a JDK"),
        ("eac", "on BigInteger", 21, "install a JDK"),
        ("eac", "on a Cortex-M4", 6, "gcc-arm-none-eabi"),
        ("oef", "on a Cortex-M4", 13, "gcc-arm-none-eabi"),
    ],
)
def test_without_its_tool_a_row_says_what_to_install(paper, ending, count, advice):
    rows = [each for each in rows_of(paper) if each["item"].endswith(ending)]
    assert len(rows) == count
    for each in rows:
        assert (each["computed"], each["status"]) == (NOT_RUN, "hardware")
        assert advice in each["reason"]


@pytest.mark.parametrize("output", ["text", *FORMATS])
def test_every_format_shows_the_basis(output, monkeypatch):
    rows = [row_of("binary", item) for item in ("Algorithm 1", "Algorithm 1, line 4")]
    figures = [Row(*list(each.values())[1:]) for each in rows]
    monkeypatch.setattr(PAPERS["binary"], "figures", lambda: figures)
    shown = run("reproduce", "binary", "--no-timings", "--format", output).stdout
    assert {"basis", "ecfast", "read"} <= set(re.findall(r"\w+", shown.lower()))


@pytest.mark.parametrize(
    ("level", "r", "s", "order_status", "field_bits", "field_status"),
    [
        (96, 1, 1, "match", 269, "match"),
        (96, 0, 1, "match", 270, "differs"),
        (96, -1, 2, "erratum", 272, "differs"),
        (128, 1, 1, "match", 358, "match"),
        (128, 0, 1, "differs", 358, "match"),
        (128, -1, 2, "match", 360, "differs"),
        (192, 1, 1, "match", 536, "match"),
        (192, 0, 1, "differs", 536, "match"),
        (192, -1, 2, "match", 538, "differs"),
    ],
)
def test_table_1_is_wrong_only_where_its_field_is_too_small(
    level, r, s, order_status, field_bits, field_status
):
    case = f"for level {level}, (r, s) = ({r}, {s})"
    order, field = (row_of("eac", f"Table 1: {what} {case}") for what in ("order", "field"))
    assert order["status"] == order_status
    assert (field["computed"], field["status"]) == (str(field_bits), field_status)

    least_order = int(sage().pari.fibonacci(2 * level + 2)) ** 2 * (1 + abs(r) + s) + 1
    assert order["computed"] == str(least_order.bit_length())
    largest_field = 2 ** int(order["printed"])
    most_points = largest_field + 1 + isqrt(4 * largest_field)
    assert (most_points < least_order) == (order_status == "erratum")
