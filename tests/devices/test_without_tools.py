"""What users of the devices get with no JDK, cross-compiler or emulator."""

import os
import re

import pytest
from commands import curvesearch
from commands import ecfast as run
from export.building import check_answers
from specimens import gls_curve

import ecfast
from ecfast.codegen.plan import make_plan
from ecfast.devices import emulator
from ecfast.export.choice import optimised, settings_for
from ecfast.export.source import export_c
from ecfast.methods.registry import METHODS


@pytest.fixture
def no_tools(monkeypatch):
    monkeypatch.setenv("JAVA_HOME", os.devnull)
    monkeypatch.setenv("PATH", os.devnull)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("bench glv174 --platform cortex-m4", "install the package gcc-arm-none-eabi"),
        ("cost glv174 --platform cortex-m0", "install the package gcc-arm-none-eabi"),
        ("verify glv174 --constant-time --backend cortex-m0 --method window", "gcc-arm-none-eabi"),
        ("bench glv174 --platform jvm", "install a JDK"),
    ],
)
def test_a_missing_tool_is_named(line, advice, no_tools):
    assert advice in run(*line.split(), code=2).stderr


def test_a_design_refuses_before_it_writes(no_tools, tmp_path):
    line = f"design --security 32 --out {tmp_path / 'out'} --platform"
    assert "gcc-arm-none-eabi" in curvesearch(f"{line} cortex-m4", code=2).stderr
    assert "install a JDK" in curvesearch(f"{line} jvm", code=2).stderr
    assert "apply only to" in curvesearch(f"{line} t60 --max-stack 900", code=2).stderr
    assert not list(tmp_path.iterdir())


def test_a_missing_emulator_is_named(monkeypatch):
    monkeypatch.setattr(emulator, "find_spec", lambda name: None)
    with pytest.raises(ecfast.UnavailableError, match=r"\[devices\]"):
        emulator.require_emulator()


@pytest.mark.parametrize(
    ("options", "name", "text"),
    [
        ("--format c --backend cortex-m4", "mine.c", "umaal"),
        ("--format c --backend cortex-m0 --optimize size", "mine.c", "-mcpu=cortex-m0"),
        ("--format java", "Mine.java", "public static int mul(byte[] out"),
    ],
)
def test_exporting_needs_none(options, name, text, no_tools, tmp_path):
    run("export", "glv174", *options.split(), "--out", tmp_path / name)
    source = (tmp_path / name).read_text()
    assert text in source and not re.search("__int128|malloc|^import ", source, re.M)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("export bin167 --format java", "this field is binary"),
        ("export glv174 --format java --backend cortex-m4", "Java has only the radix29"),
        ("export glv174 --format java --out class.java", "class"),
        ("export glv174 --format java --out Mine.c", "does not go into a .c file"),
        ("export glv174 --optimize size", "only to the formats c and java"),
        ("verify glv174 --optimize size", "only to the back ends of a Cortex-M"),
        ("cost glv174 --platform t60 --optimize size", "applies only to the platforms"),
    ],
)
def test_what_is_refused(line, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cause in run(*line.split(), code=2).stderr
    assert not list(tmp_path.iterdir())


def test_python_does_not_run_a_cortex_m_kernel():
    with pytest.raises(ecfast.EcfastError, match="export"):
        ecfast.curve("glv174").kernel(backend="cortex-m4")


@pytest.mark.parametrize("method", ["window", "glv-window", "glv4-sac", "eac"])
def test_digits_that_are_recoded_as_needed_run_here(method, tmp_path):
    curve = gls_curve("j0", 80) if method == "glv4-sac" else ecfast.curve("glv174")
    assert METHODS[method].constant_time
    plan = optimised(make_plan(curve.field.model, "portable"), "size")
    source = export_c(settings_for(plan, curve.description, method, {}), plan, None).source
    assert "#define STREAMS_DIGITS 1" in source
    check_answers(source, tmp_path, "cc")
