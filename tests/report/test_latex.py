"""pdflatex takes every table, and sets it within the page of a plain article."""

import re
import subprocess

import pytest
from commands import curvesearch
from commands import ecfast as run

import ecfast
from ecfast import cost
from ecfast.cost.notes import processor
from ecfast.report.table import Table

pytestmark = pytest.mark.tools

CURVES = ["Curve25519", "secp256k1", "FourQ", "Ted127-glv4", "GLS254", "K-283"]
NAME = "Größe λ² 曲线 [a]*--b !` \\input{x} 100%_#&~^ \U0001f600"


def compile_in_article(folder, *tables):
    body = "\nText.\n\n".join(["", *tables])
    preamble = r"\documentclass{article}\usepackage{booktabs}"
    (folder / "paper.tex").write_text(rf"{preamble}\begin{{document}}{body}" "\n\\end{document}\n")
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "paper.tex"]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert result.returncode == 0, result.stdout
    log = (folder / "paper.log").read_text(errors="replace")
    assert re.findall(r"(?:Overfull|Float too large|Missing character).*", log) == []


def test_the_best_constant_time_methods_on_two_platforms(tmp_path):
    flags = ["--constant-time", "--best", "--platform", "host", "--platform", "cortex-m4"]
    figure = tmp_path / "costs.pdf"
    text = run("cost", *CURVES, *flags, "--format", "latex", "--plot", figure).stdout
    compile_in_article(tmp_path, text)
    assert text.count(r"\begin{tabular}") == 1
    (caption,) = re.findall(r"\\caption.*", text)
    assert "not cycles" in caption and processor().split()[0] in caption
    for formula in ("2^{255}-19", "2^{256}-2^{32}-977", "(p^{2})", "(2^{283})"):
        assert formula in text
    lines = text[text.index(r"\midrule") : text.index(r"\bottomrule")].splitlines()
    rows = [line.removesuffix(r" \\").split(" & ") for line in lines if "&" in line]
    assert [row[0] for row in rows if row[0]] == [ecfast.curve(name).name for name in CURVES]
    assert not any("eac" in row[2] or "naf" in row[2] for row in rows)
    for platform in (-2, -1):
        assert sum(row[platform] != "--" for row in rows) == len(CURVES)
    assert b"/Type3" not in figure.read_bytes()


def test_a_users_text_compiles(tmp_path):
    curve = ecfast.curve(ecfast.curve("glv174").to_dict() | {"name": NAME})
    board = cost.platform(name=NAME[:8], description=NAME, S=0.8)
    table = cost.compare([curve, "glv174"], board, methods=["naf", "eac-x"])
    assert table.to_latex().isascii()
    compile_in_article(tmp_path, table.to_latex(caption=NAME, label="tab:a_b"))
    compile_in_article(tmp_path, cost.compare("glv174", board, methods="eac").to_latex(bare=True))


def test_long_and_wide_tables_stay_on_their_pages(tmp_path):
    platforms = ["t60", "nokia-6610", "calmrisc", "gmp", "java"]
    wide = cost.compare(["glv174", "bin167"], platforms, methods=["naf", "window", "eac"])
    long = Table({"n": "N", "value": "Value"}, [{"n": n, "value": 3**n} for n in range(300)])
    assert wide.to_latex().count(r"\begin{tabular}") > 1 < long.to_latex().count(r"\begin{table}")
    usual = cost.compare(["Curve25519", "jac1271gls", "bin167"], "t60").to_latex()
    assert usual.count(r"\begin{tabular}") == usual.count(r"\begin{table}")
    compile_in_article(tmp_path, wide.to_latex(), long.to_latex(), usual)


def test_the_other_commands_tables_compile(tmp_path):
    tables = [
        run("cost", "jac1271gls", "--phases", "--method", "glv-sac", "--format", "latex"),
        run("bench", "glv174", "--method", "naf", "--method", "eac", "--format", "latex"),
        run("reproduce", "binary", "--no-timings", "--format", "latex", "--label", "tab:b"),
        run("list", "--format", "latex"),
        curvesearch("audit secp256k1 --format latex"),
    ]
    assert [each.stdout.count(r"\begin{tabular}") for each in tables] == [
        each.stdout.count(r"\begin{table}") for each in tables
    ]
    compile_in_article(tmp_path, *(each.stdout for each in tables))
