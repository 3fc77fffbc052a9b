import os
import platform
import subprocess
import sys
from pathlib import Path

import pytest
from commands import ecfast as run
from custom.examples import example
from specimens import EVERYTHING, SAMPLE

import ecfast
from ecfast.assurance import constant_time
from ecfast.assurance.constant_time import dividing_functions
from ecfast.assurance.wide_lanes import leaks

# `radix29` has code of its own for each reduction and each kind of field, not for each family.
ON_EVERY_BACK_END = ["secp256k1", "P-256", "oef160", "GLS254"]


@pytest.mark.tools
@pytest.mark.parametrize("name", sorted({*SAMPLE, "sect163k1"}))
def test_each_method_is_what_it_claims(name):
    curve = ecfast.curve(name)
    backends, chosen = curve.backends, []
    if not (EVERYTHING or name in ON_EVERY_BACK_END):
        backends = [each for each in backends if each != "radix29"]
        chosen = [f"--backend={each}" for each in backends]
    result = run("verify", name, "--constant-time", *chosen)
    for method in curve.methods + curve.chain_methods:
        verdict = "no branch" if curve.kernel(method).constant_time else "flagged"
        for backend in backends:
            for origin in ["as shipped"] if backend == "generic" else ["by gcc", "by clang"]:
                assert f"{method} on {backend}, {origin}: {verdict}" in result.stdout
    assert "fixed-base on generic, as shipped: no branch" in result.stdout
    assert "msm on generic, as shipped: no branch" in result.stdout
    if curve.field.p > 2 and curve.field.degree <= 2 and "x86_64" in backends:
        for origin in ("as shipped", "by gcc", "by clang"):
            assert f"IFMA lanes of x86_64, {origin}: no element leaves" in result.stdout
            assert f"IFMA lanes of x86_64, {origin}: no branch" in result.stdout
    assert "Not covered" in result.stderr


@pytest.mark.tools
@pytest.mark.parametrize("name", ["complete_window", "comb"])
def test_a_users_ladder_is_checked(name):
    findings = ecfast.check_constant_time(example(name).kernel("glv174"))
    clean = [row["subject"] for row in findings if row["finding"].startswith("no branch")]
    assert {subject.split(", ")[1] for subject in clean} >= {"by gcc", "by clang"}


@pytest.mark.tools
def test_a_users_ladder_that_reveals_one_bit_fails():
    @ecfast.ladder
    def leaky(group, k, point):
        product = example("joye")(group, k, point)
        bit = group.reveal_vartime(k & 1)
        return group.branch(bit, lambda: group.negate(group.negate(product)), lambda: product)

    with pytest.raises(ecfast.VerificationError, match="flagged"):
        ecfast.check_constant_time(leaky.kernel("glv174", "generic"))


def test_only_a_kernel_is_checked():
    with pytest.raises(ecfast.InvalidTypeError, match="not Ladder"):
        ecfast.check_constant_time(example("joye"))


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


@pytest.mark.tools
@pytest.mark.skipif(platform.machine() != "x86_64", reason="it compiles AVX-512")
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_an_element_that_leaves_the_vectors_is_found(compiler, tmp_path):
    source = """
#include <immintrin.h>
void op_clean(__m512i *r, __m512i *a) { *r = _mm512_madd52lo_epu64(a[0], a[1], a[2]); }
void op_test(__m512i *r, __m512i *a) { if (_mm512_test_epi64_mask(a[0], a[1])) *r = a[2]; }
void op_index(__m512i *r, __m512i *a) { *r = a[(a[0] + a[1])[3] & 7]; }
void op_word(__m512i *r, long *a) { if (a[1] & 1) *r = r[1]; }
void op_gather(__m512i *r, __m512i *a) { *r = _mm512_i64gather_epi64(a[0], a, 8); }
void op_masked(__m512i *r, __m512i *a) {
    _mm512_mask_storeu_epi64(r, _mm512_cmpeq_epi64_mask(a[0], a[1]), a[2]);
}
"""
    flags = ["-O2", "-mavx512f", "-mavx512ifma", "-shared", "-fPIC", "-xc", "-", "-o"]
    subprocess.run([compiler, *flags, tmp_path / "leaks.so"], input=source, text=True, check=True)
    command = ["objdump", "-d", "--no-show-raw-insn", tmp_path / "leaks.so"]
    found = {each.split()[-1] for each in leaks(subprocess.check_output(command, text=True))}
    assert found == {"op_test", "op_index", "op_word", "op_gather", "op_masked"}


@pytest.mark.tools
def test_a_branch_in_a_scalar_function_of_the_lanes_is_flagged(tmp_path):
    source = "static volatile int seen; void pack_lanes(char *a, char *b) { if (*b) seen = 1; }"
    library = str(tmp_path / "branches.so")
    command = ["cc", "-O2", "-shared", "-fPIC", "-xc", "-", "-o", library]
    subprocess.run(command, input=source, text=True, check=True)
    _, run = constant_time._wide_lanes("a leak", library)
    (errors,) = constant_time._taint_errors(ecfast.curve("glv174"), [run.job], tmp_path)
    assert not run.finding(errors).passes


@pytest.mark.tools
def test_an_instruction_that_valgrind_lacks_is_named(monkeypatch, tmp_path):
    message = "vex amd64->IR: unhandled instruction bytes: 0xC5 0x79"
    fake = tmp_path / "valgrind"
    fake.write_text(f'#!/bin/sh\necho "{message}" > "${{2#--log-file=}}"\nexit 132\n')
    fake.chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    result = run("verify", "glv174", "--constant-time", "--backend", "generic", code=2)
    assert "0xC5 0x79; try a newer Valgrind" in result.stderr


def test_without_valgrind_it_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "package valgrind" in run("verify", "glv174", "--constant-time", code=2).stderr


@pytest.mark.tools
def test_the_cython_code_as_clang_builds_it(tmp_path):
    """The other tests take the installed extensions, whichever compiler built them."""
    root = Path(__file__).parent.parent.parent
    environment = os.environ | {"CC": "clang", "PYTHONPATH": str(tmp_path)}
    environment["MESONPY_EDITABLE_SKIP"] = os.pathsep.join(map(str, root.glob("build/cp*")))
    install = "-m pip install --quiet --no-deps --no-build-isolation -Csetup-args=-Dkernels= -t"
    subprocess.run([sys.executable, *install.split(), tmp_path, root], env=environment, check=True)
    (extension,) = tmp_path.glob("ecfast/_ext/executor.*.so")
    assert b"clang version" in extension.read_bytes()
    code = f"import ecfast.cli.main as cli; assert {str(tmp_path)!r} in cli.__file__; cli.main()"
    for name in ("jac128gls4", "Curve25519", "oef160", "bin167"):
        arguments = f"verify {name} --constant-time --backend generic --backend portable".split()
        command = [sys.executable, "-c", code, *arguments]
        subprocess.run(command, cwd=tmp_path, env=environment, check=True)
