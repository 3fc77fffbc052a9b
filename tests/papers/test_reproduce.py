import json
from functools import cache

import pytest
from commands import ecfast as run

from ecfast.papers import PAPERS
from ecfast.papers.rows import UNEXPLAINED, row

# (printed, computed)
ERRATA = {
    "glv174": [("384", "348"), ("87", "86.0"), ("116", "104.1"), ("4.3", "4.45")],
    "gls": [("prime", "composite"), ("(p + 1 - t)(p + 1 + t)", "(p - 1)^2 + t^2")],
    "eac": [("correct", "wrong in Y3"), ("x", "x_cubed"), ("269", "272"), ("F(24)", "F(23)")],
    "binary": [("12", "25.9"), ("AB", "ABx"), ("correct", "wrong in X3")],
    "oef": [("717", "667.0"), ("849.7", "846.67"), ("763.7", "759.73"), ("step 2", "step 1")],
}


@cache
def rows_of(paper):
    return json.loads(run("reproduce", paper, "--format", "json").stdout)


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


def test_a_status_comes_from_the_comparison():
    assert row("", "4.5", 4.54, erratum="known").status == "match"
    assert row("", "4.3", 4.5, erratum="known").status == "erratum"
    assert row("", 7, 8)[3:] == ("differs", UNEXPLAINED)
