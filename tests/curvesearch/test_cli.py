import json
import re
import shlex
import subprocess

import pytest
from click.testing import CliRunner

import ecfast
from curvesearch.cli import main
from ecfast._ext.table import NativeTable


def run(line, code=0):
    result = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def test_the_main_job(tmp_path, capsys):
    result = run(f"design --security 128 --out {tmp_path}")
    assert "y^2 = x^3 + 5 over 2^256 - 1539" in result.stdout
    assert re.findall(r"\[(\d)/7\]", result.stderr) == list("1234567")
    assert {path.name for path in tmp_path.iterdir()} == {
        "curve.json",
        "kernel.c",
        "cost.png",
        "report.html",
    }

    printed = {}
    exec(result.stdout[result.stdout.index("import ecfast") :], printed)
    curve = printed["C"]
    assert curve == ecfast.curve("jac256glv")
    assert capsys.readouterr().out.split() == [str(printed["P"].x), str(printed["P"].y)]

    library = tmp_path / "kernel.so"
    command = re.search(r"Compile with: (.*) \*/", (tmp_path / "kernel.c").read_text())[1].split()
    subprocess.run([*command, "-Wall", "-Werror", tmp_path / "kernel.c", "-o", library], check=True)
    assert curve.kernel()._on_table(NativeTable(library)).verify()

    report = (tmp_path / "report.html").read_text()
    assert re.findall(r'(?:src|href)="(.{5})', report) == ["data:"]
    assert all(text in report for text in [*curve.methods, "twist", hex(curve.endomorphism.beta)])


def test_earlier_output_is_kept_unless_forced(tmp_path):
    (tmp_path / "curve.json").write_text("mine")
    assert "--force" in run(f"design --security 32 --out {tmp_path}", code=2).stderr
    assert (tmp_path / "curve.json").read_text() == "mine"
    run(f"design --security 32 --strict --force --out {tmp_path}")
    assert ecfast.curve(tmp_path / "curve.json").field.bits == 66
    assert "cannot write" in run(f"design --security 32 --out {tmp_path}/kernel.c", code=2).stderr


def test_find_writes_a_document_that_replays():
    document = json.loads(run("find --family j0 --bits 12 --count 30 --format json").stdout)
    assert len({entry["name"] for entry in document["curves"]}) == 30
    for entry in document["curves"]:
        replay = entry["ecfast"]["replay"].removeprefix("curvesearch ")
        assert json.loads(run(f"{replay} --format json").stdout)["curves"][-1] == entry


def test_count_is_an_upper_limit():
    result = run("find --family j0 --bits 160..176 --max-c 15 --count 5")
    assert len(result.stdout.splitlines()) == 1
    assert "composite order" in result.stderr


def test_negative_answers_exit_with_1(tmp_path):
    assert "No curve found" in run("find --family j0 --bits 256 --max-c 1000", code=1).stderr
    assert (
        "No curve found" in run(f"design --security 128 --max-c 9 --out {tmp_path}", code=1).stderr
    )
    result = run("audit glv174 --security 128 --format json", code=1)
    assert json.loads(result.stdout)["criteria"]["rho"]["verdict"] == "fail"
    assert "2^86.0" in run("audit glv174").stdout


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("find --family j0 --bits 9999", "limit"),
        ("find --family j0 --bits 64 --count 0", "count"),
        ("find --family j0 --field 2^127-1 --max-c 5", "do not apply"),
        ("design --security 0 --out unused", "at least 1"),
        ("design --security 5000 --out unused", "limit"),
        ("audit glv174 --factor-time nan", "time limit"),
        ("audit missing.json", "no file"),
    ],
)
def test_bad_input_exits_with_2(line, cause):
    assert cause in run(line, code=2).stderr
