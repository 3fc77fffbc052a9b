"""The measured platforms, from `cost` and `bench` to `design`."""

import json
import re

import pytest
from commands import curvesearch
from commands import ecfast as run
from devices.boards import on_each_processor, strict

import ecfast
from ecfast.devices.emulator import Emulator, Image
from ecfast.devices.jdk import compiled

pytestmark = pytest.mark.tools


@on_each_processor
def test_instructions_are_predicted(processor):
    methods = ["--method", "glv-window", "--method", "glv-jsf", "--method", "window"]
    result = run("bench", "glv174", "--platform", processor, *methods, "--format", "json")
    rows = json.loads(result.stdout)
    assert len(rows) == 3 and "not cycles" in result.stderr
    for row in rows:
        assert row["unit"] == "instructions" and 0.85 < row["predicted"] / row["measured"] < 1.15
        assert row["flash"] > 0 and row["stack"] > 0


def test_size_trades_instructions_for_flash_and_stack():
    (speed,), (size,) = (
        ecfast.cost.compare("glv174", "cortex-m4", methods="window", measure=True, optimize=goal)
        for goal in ("speed", "size")
    )
    assert size["measured"] > speed["measured"]
    assert size["flash"] < speed["flash"] and size["stack"] < speed["stack"]


def test_the_jvm_is_measured():
    result = run("bench", "glv174", "--platform", "jvm", "--method", "glv-jsf", "--format", "json")
    (row,) = json.loads(result.stdout)
    assert row["unit"] == "us" and row["measured"] > 0 and row["predicted"] > 0


def test_a_design_keeps_to_its_limits(tmp_path):
    """The file that it wrote is built and measured again here."""
    line = f"design --security 48 --family j0 --platform cortex-m4 --out {tmp_path}"
    printed = curvesearch(f"{line} --max-stack 600 --max-flash 4500").stdout
    assert "optimised for size" in printed and "not cycles" in printed
    source = (tmp_path / "kernel.c").read_text()
    source = source.replace('#include "kernel.h"', (tmp_path / "kernel.h").read_text())
    image = Image(strict("cortex-m4", "gcc").build(source, "-Os", ["ecfast_mul"]))
    curve, k = ecfast.curve(tmp_path / "curve.json"), 3**50
    point, product = ((each * curve.generator).to_bytes()[1:] for each in (1, k))
    arguments = [bytes(len(point)), k.to_bytes(curve.scalar_size), point]
    result = Emulator(image, "cortex-m4", counts=True).call("ecfast_mul", arguments)
    assert result.output == product and len(result.stack) <= 600 and len(image.flash) <= 4500
    reported = re.search(r"([\d,]+) instructions \(.*, ([\d,]+) bytes of flash and (\d+)", printed)
    figures = [int(each.replace(",", "")) for each in reported.groups()]
    assert figures == [result.instructions, len(image.flash), len(result.stack)]


def test_limits_that_nothing_meets_say_what_would(tmp_path):
    line = f"design --security 32 --family j0 --platform cortex-m0 --out {tmp_path}"
    refusal = curvesearch(f"{line} --max-stack 100", code=1).stderr
    least = re.search(r"j0: ruled out: its smallest kernel takes (\d+) bytes of stack", refusal)[1]
    assert not list(tmp_path.iterdir())
    printed = curvesearch(f"{line} --max-stack {least}").stdout
    assert int(least) - 16 <= int(re.search(r"(\d+) bytes of stack", printed)[1]) <= int(least)
    assert "hold for ecdh too, pass --workload ecdh" in printed
    named = f"{line} --force --workload ecdh --max-stack {least}"
    assert "its smallest kernel takes" in curvesearch(named, code=1).stderr


def test_a_design_for_the_jvm_is_java(tmp_path):
    printed = curvesearch(
        f"design --security 32 --family j0 --platform jvm --out {tmp_path}"
    ).stdout
    assert re.search(r"Kernel.ecdh by .* measured on the jvm: [\d.]+ us", printed)
    assert not (tmp_path / "kernel.c").exists()
    with compiled({"Kernel": (tmp_path / "Kernel.java").read_text()}) as classes:
        assert classes.output("Kernel").startswith("ok: ")
