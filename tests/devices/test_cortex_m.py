"""Whole exports on an emulated Cortex-M4 and M0: their answers, their stack and their timing."""

import re
import subprocess

import oracle
import pytest
from custom.examples import example
from devices.boards import PROCESSORS, Board, contents_of, on_each_processor, random_keys
from export.test_functions import check_exchange, check_on_random_scalars, check_product, raw
from specimens import EVERYTHING, SAMPLE, SMALL, TINY, gls_curve, tiny

import ecfast
from ecfast.devices.registry import DEVICES
from ecfast.export.answers import known_answers
from ecfast.export.contents import EXCHANGES, Contents
from ecfast.methods.registry import METHODS

pytestmark = pytest.mark.tools


def check_it_leaves_nothing(board, curve):
    """After two secrets the stack is the same, and no deeper than the platform's bound."""
    contents = board.contents
    point = raw(curve, (curve.generator.x, curve.generator.y))
    encoded = curve.generator.to_bytes()
    others = {"mul_base": [], **dict.fromkeys(EXCHANGES, (encoded, len(encoded)))}
    for function in set(board.functions) - {"encode", "decode"}:
        size = contents.chain_bytes if function == "mul_chain" else contents.scalar_bytes
        first, second = (
            board.run(function, "POINT_BYTES", key, *others.get(function, [point]))
            for key in random_keys(size)
        )
        assert (first.stack, first.registers) == (second.stack, second.registers), function
        if function != "mul_base" or contents.base is not None:
            bound = DEVICES[contents.plan.backend].stack_bytes(contents, function)
            assert len(first.stack) <= bound, function


def check_kernel(contents, curve, *build):
    board = Board(contents, *build)
    check_on_random_scalars(board, curve)
    check_it_leaves_nothing(board, curve)
    return board


@on_each_processor
@pytest.mark.parametrize("name", SAMPLE)
def test_a_curve_of_each_family(name, processor):
    board = check_kernel(contents_of(name, processor), ecfast.curve(name))
    assert not re.search(r"__int128|malloc|alloca", board.source)


@pytest.mark.parametrize(
    ("name", "processor", "method", "goal", "level"),
    [
        ("secp256k1", "cortex-m0", "glv-sac", "speed", "-Os"),
        ("Curve25519", "cortex-m0", "window", "size", "-Os"),
        ("oef160", "cortex-m4", "window", "speed", "-O2"),
    ],
)
def test_where_clang_spills_most_or_would_call_a_library(name, processor, method, goal, level):
    board = Board(contents_of(name, processor, method, goal), "clang", level)
    check_it_leaves_nothing(board, ecfast.curve(name))


def small_curve_for(method):
    curves = [ecfast.curve(p=2**61 - 1, a=0, b=7), gls_curve("j0", 24), tiny("montgomery")]
    curves.append(ecfast.curve(p=2, modulus="x^41+x^3+1", a=0, b=1))
    return next(each for each in curves if method in each.methods + each.chain_methods)


BUILDS = [
    (processor, goal, compiler, level)
    for processor in PROCESSORS
    for goal in ("speed", "size")
    for compiler in ("gcc", "clang")
    for level in ("-O2", "-Os")
]


def builds_for(number):
    """Give every build, or one that differs from case to case."""
    return BUILDS if EVERYTHING else [BUILDS[7 * number % len(BUILDS)]]


@pytest.mark.parametrize(("number", "method"), list(enumerate(METHODS)))
def test_every_method(number, method):
    curve = small_curve_for(method)
    for processor, goal, *build in builds_for(number):
        check_kernel(contents_of(curve, processor, method, goal), curve, *build)


@pytest.mark.parametrize(("number", "name"), list(enumerate(TINY | SMALL if EVERYTHING else TINY)))
def test_every_scalar_on_a_tiny_curve(number, name):
    curve = tiny(name)
    points = oracle.affine_points(curve) if name in TINY else [curve.generator]
    for processor, goal, *build in builds_for(number):
        board = Board(contents_of(curve, processor, None, goal), *build)
        for point in points[:: len(points) // 8 + 1]:
            for k in range(min(curve.order + 2, 256)):
                check_product(board, "mul", k, point)
        for point in points:
            check_exchange(board, 3, point)
        check_it_leaves_nothing(board, curve)


@pytest.mark.parametrize(
    ("number", "name"), list(enumerate(["co_z_montgomery", "comb", "complete_window", "joye"]))
)
def test_a_users_ladder(number, name):
    curve = ecfast.curve(p=2**61 - 1, a=0, b=7)
    settings = example(name).kernel(curve, "generic").settings
    for processor, goal, *build in builds_for(number):
        plan = contents_of(curve, processor, None, goal).plan
        check_kernel(Contents(settings, plan), curve, *build)


# Instructions do not depend on the machine that counts them, so these are no timed tests.
@pytest.mark.parametrize(
    ("name", "processor", "method", "goal", "most"),
    [
        ("secp256k1", "cortex-m4", None, "speed", (500_000, 14_000, 3000)),
        ("P-256", "cortex-m4", None, "size", (2_500_000, 5000, 800)),
        ("eac358", "cortex-m4", "eac", "size", (1_600_000, 5000, 800)),
    ],
)
def test_a_kernel_fits_its_budget(name, processor, method, goal, most):
    (measured,) = DEVICES[processor].measure([contents_of(name, processor, method, goal)])
    taken = measured.cost, measured.flash, measured.stack
    assert all(0 < each <= limit for each, limit in zip(taken, most, strict=True)), taken


@on_each_processor
def test_its_own_main_passes_on_a_larger_processor(processor, tmp_path):
    """qemu shares no harness with the emulator, and a Cortex-A runs the same Thumb code."""
    kernel = ecfast.curve("glv174").kernel()
    source, header = kernel.export(tmp_path / "mine.c", processor)
    assert "Cortex-M" in header.read_text()
    command = ["arm-linux-gnueabihf-gcc", "-O2", "-mthumb", "-static", source]
    subprocess.run([*command, "-o", tmp_path / "mine"], check=True)
    printed = subprocess.check_output(["qemu-arm", tmp_path / "mine"], text=True)
    count = len(known_answers(Contents(kernel.settings, contents_of("glv174", processor).plan)))
    assert printed.startswith(f"ok: {count} ")
    refused = subprocess.run(["cc", "-E", source], capture_output=True, text=True, check=False)
    assert "This kernel is for a little-endian Cortex-M" in refused.stderr
