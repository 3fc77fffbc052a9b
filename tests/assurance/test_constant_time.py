import subprocess

import pytest
from commands import ecfast as run
from specimens import SAMPLE

import ecfast
from ecfast.assurance.constant_time import dividing_functions


@pytest.mark.tools
@pytest.mark.parametrize("name", SAMPLE)
def test_each_method_is_what_it_claims(name):
    curve, result = ecfast.curve(name), run("verify", name, "--constant-time")
    for method in curve.methods + curve.chain_methods:
        verdict = "no branch" if curve.kernel(method).constant_time else "flagged"
        for backend in curve.backends:
            for origin in ["as shipped"] if backend == "generic" else ["by gcc", "by clang"]:
                assert f"{method} on {backend}, {origin}: {verdict}" in result.stdout
    assert "Not covered" in result.stderr


@pytest.mark.tools
def test_a_variable_time_method_that_is_named_fails():
    arguments = "--constant-time", "--method", "glv-wnaf", "--backend", "generic"
    assert "FAIL  glv-wnaf on generic" in run("verify", "glv174", *arguments, code=1).stdout


@pytest.mark.tools
def test_divisions_are_found(tmp_path):
    source = """
long plain(long a, long b) { return a / b; }
long wide(__int128 a, __int128 b) { return a % b; }
long shifts(unsigned long a) { return a / 8; }
"""
    command = ["cc", "-O2", "-shared", "-fPIC", "-xc", "-", "-o", tmp_path / "divides.so"]
    subprocess.run(command, input=source, text=True, check=True)
    found = set(dividing_functions(str(tmp_path / "divides.so")))
    assert found & {"plain", "wide", "shifts"} == {"plain", "wide"}


def test_without_valgrind_it_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "package valgrind" in run("verify", "glv174", "--constant-time", code=2).stderr
