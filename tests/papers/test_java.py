"""The experiments in a JVM. No time is judged: a row must have run, on code that Sage checked."""

import os
import re
from pathlib import Path

import pytest

import ecfast
from ecfast.devices.java_timing import timed
from ecfast.errors import UnavailableError, VerificationError
from ecfast.papers import big_integer, bouncy_castle, eac_java, glv174_java
from ecfast.papers.rows import NOT_RUN
from ecfast.program.instructions import Op


def measured(rows):
    """Give the number that each row begins with, by item. A row that did not run has none."""
    numbers = {each.item: re.match(r"\d+\.\d+", each.computed) for each in rows}
    return {item: float(match[0]) for item, match in numbers.items() if match}


@pytest.mark.tools
def test_every_ratio_on_biginteger_is_measured_and_android_is_not():
    *rows, android = eac_java.timings()
    assert len(rows) == len(measured(rows)) == 9 + 12, rows
    assert all(measured(rows).values())
    assert android.computed == NOT_RUN and "Android" in android.reason


@pytest.mark.tools
def test_a_wrong_ladder_over_biginteger_is_an_error(monkeypatch):
    monkeypatch.setitem(big_integer._EXPRESSIONS, Op.NEG, "{0}")
    rival = eac_java.ladders()["W-GLV", "with"]
    with pytest.raises(VerificationError, match=r"glv-jsf .* does not give Sage's answers"):
        timed({}, [f"{rival.class_name}.run"], exports=[rival])


@pytest.mark.tools
def test_the_first_papers_tables_run_with_bouncy_castle_or_without():
    *own, peer, ratio = glv174_java.timings({"double-and-add": 569.1, "glv-jsf": 326.9})
    assert len(own) == len(measured(own)) == 8 + 2 + 1, own
    try:
        jar = bouncy_castle.find_jar()
    except UnavailableError:
        assert peer.computed == ratio.computed == NOT_RUN and "CLASSPATH" in ratio.reason
    else:
        assert len(measured([peer, ratio])) == 2 and jar.name in peer.computed


@pytest.mark.tools
def test_a_broken_jar_is_refused(tmp_path):
    jar = tmp_path / "bcprov.jar"
    jar.write_text("no archive")
    with pytest.raises(UnavailableError, match="javac failed"):
        bouncy_castle.checked_source(ecfast.curve("glv174"), jar)


@pytest.mark.parametrize("entry", ["bcprov-jdk18on-1.81.jar", "*"])
def test_bouncy_castle_is_found_on_the_class_path(entry, tmp_path, monkeypatch):
    for name in ("other.jar", "bcprov-jdk18on-1.81.jar", "bcprov-jdk18on-1.82-sources.jar"):
        (tmp_path / name).touch()
    entries = (tmp_path / "other.jar", Path("bcprov-missing.jar"), tmp_path / entry)
    monkeypatch.setenv("CLASSPATH", os.pathsep.join(map(str, entries)))
    assert bouncy_castle.find_jar() == tmp_path / "bcprov-jdk18on-1.81.jar"
