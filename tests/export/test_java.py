"""Exported Java, run in a JVM against Sage and other libraries."""

import random
import re
from dataclasses import replace
from pathlib import Path

import oracle
import pytest
from cryptography.hazmat.primitives.asymmetric import x25519
from custom import published
from custom.examples import example
from export.java_building import JavaError, exported, exported_kernel, running
from export.test_functions import (
    check_exchange,
    check_on_random_scalars,
    check_product,
    expected_product,
    raw,
)
from specimens import EVERYTHING, SAMPLE, SMALL, TINY, gls_curve, tiny

import ecfast
from ecfast.export.java import members, programs
from ecfast.export.java.source import export_java, java_plan
from ecfast.ladders.program import Primitive
from ecfast.methods.registry import METHODS

pytestmark = pytest.mark.tools


def odd(curves):
    return [each for each in curves if each.field.p != 2]


def test_a_curve_of_each_family():
    curves = odd(map(ecfast.curve, SAMPLE))
    exports = [exported(f"K{number}", curve) for number, curve in enumerate(curves)]
    with running(exports) as (classes, _):
        for curve, kernel in zip(curves, classes.values(), strict=True):
            check_on_random_scalars(kernel, curve)
        check_x25519(classes[f"K{curves.index(ecfast.curve('Curve25519'))}"])


def check_x25519(kernel):
    source = random.Random(0)
    # Half of all x are on the twist, and the last is not reduced.
    for x in [*(source.getrandbits(255) for _ in range(12)), 2**255 - 10]:
        k = (source.getrandbits(254) | 1 << 254) & -8
        peer = x25519.X25519PublicKey.from_public_bytes(x.to_bytes(32, "little"))
        shared = x25519.X25519PrivateKey.from_private_bytes(k.to_bytes(32, "little")).exchange(peer)
        for method in ("mul_x", "mulX"):
            result = kernel.call(method, "COORDINATE_BYTES", k.to_bytes(32), x.to_bytes(32))
            assert result == (0, shared[::-1])
    assert kernel.call("mul_x", "COORDINATE_BYTES", (8).to_bytes(32), bytes(32)) == (1, bytes(32))


def primitives_of(exports):
    traces = [trace for each in exports for trace in each.contents.traces.values()]
    called = (step.operation for each in traces for step in each.program.steps())
    return {each.name for each in called if isinstance(each, Primitive)}


def test_every_method_and_every_primitive():
    """The scalars and their halves are longer than a word."""
    wide = ecfast.curve("glv174")
    curves = [ecfast.curve(p=2**61 - 1, a=0, b=7), gls_curve("j0", 24), tiny("montgomery")]
    kernels = [wide.kernel(each, "generic") for each in ("glv-jsf", "glv-sac")]
    kernels.append(wide.kernel("glv-wnaf", "generic", window=4.5))
    for method in (each for each in METHODS if not each.startswith("tau")):
        curve = next(each for each in curves if method in each.methods + each.chain_methods)
        kernels.append(curve.kernel(method, "generic"))
    exports = [exported_kernel(f"K{number}", each) for number, each in enumerate(kernels)]
    with running(exports) as (classes, _):
        for kernel, loaded in zip(kernels, classes.values(), strict=True):
            check_on_random_scalars(loaded, kernel.curve)
            assert loaded.sizes["CONSTANT_TIME"] == kernel.constant_time
    listed = (Path(__file__).parents[2] / "ext/primitives.h").read_text()
    native = re.findall(r"^    ECFAST_NAMED\((\w+)\)", listed, re.M)
    assert primitives_of(exports) == {each for each in native if not each.startswith("tau")}


def test_users_ladders_and_formulas_and_other_plans(monkeypatch):
    curve = ecfast.curve(p=2**61 - 1, a=0, b=7)
    names = ["co_z_montgomery", "comb", "complete_window"]
    kernels = [example(name).kernel(curve, "generic") for name in names]
    kernels.append(published.stated(published.rcb_madd).kernel(curve, backend="generic"))
    exports = [exported_kernel(f"K{number}", each) for number, each in enumerate(kernels)]
    settings, plan = curve.kernel(backend="generic").settings, java_plan(curve.field.model)
    by_rows = java_plan(plan.field, multiplication="operand-scanning", reduction="montgomery")
    exports.append(export_java(settings, by_rows, "ByRows"))
    exports.append(export_java(settings, replace(plan, for_size=True), "ForSize"))
    assert "BASE_TABLE" in exports[-2].source and "BASE_TABLE" not in exports[-1].source

    # Steps, operations, loops and branches are then all cut into parts.
    monkeypatch.setattr(members, "METHOD_BYTES", 300)
    monkeypatch.setattr(programs, "_BODY_BYTES", 30)
    exports.append(exported("Cut", curve, "glv-wnaf"))
    for name in (r"step_\d+", "op_add_complete", "program_subgroup", "program_base"):
        assert re.search(rf"void {name}_part\d+\(", exports[-1].source)
    with running(exports) as (classes, _):
        for each in classes.values():
            check_on_random_scalars(each, curve)


def test_chains_from_each_start():
    curve = ecfast.curve("glv174") if EVERYTHING else gls_curve("j0", 24)
    starts = ["endomorphism", (1, 2), (5, 8)]
    kernels = [curve.kernel("eac", "generic", start=start) for start in starts]
    point = 7 * curve.generator
    given = raw(curve, (point.x, point.y))
    with running([exported_kernel(f"K{n}", each) for n, each in enumerate(kernels)]) as (found, _):
        for start, kernel, loaded in zip(starts, kernels, found.values(), strict=True):
            steps, size = loaded.sizes["CHAIN_STEPS"], loaded.sizes["CHAIN_BYTES"]
            assert steps == kernel.max_length
            key = random.Random(0).randbytes(size)
            chain = f"{int.from_bytes(key):0{8 * size}b}"[:steps]
            expected = expected_product(ecfast.eac.scalar(chain, curve, start), point)
            assert loaded.call("mul_chain", "POINT_BYTES", key, given) == expected
            assert loaded.call("mulChain", "POINT_BYTES", key, given) == expected
            off_curve = raw(curve, (point.x, point.x))
            assert loaded.call("mul_chain", "POINT_BYTES", key, off_curve)[0] == -1


def test_every_point_and_scalar_of_tiny_curves():
    curves = odd(map(tiny, TINY | SMALL if EVERYTHING else TINY))
    exports = [exported(f"K{number}", curve) for number, curve in enumerate(curves)]
    with running(exports) as (classes, _):
        for curve, kernel in zip(curves, classes.values(), strict=True):
            if curve.name not in TINY:
                continue
            points = oracle.affine_points(curve)
            for point in points:
                for k in [*range(curve.order + 2), 255]:
                    check_product(kernel, "mul", k, point)
                    check_exchange(kernel, k, point)
            check_compressed_points(kernel, curve, points)


def check_compressed_points(kernel, curve, points):
    members = [each for each in points if oracle.product(curve.order, each) == oracle.IDENTITY]
    valid = {each.to_bytes(True): each for each in members}
    for prefix in range(1, 5):
        for x in range(curve.field.order + 2):
            status, out = kernel.call("decode", "POINT_BYTES", bytes([prefix, x]))
            if point := valid.get(bytes([prefix, x])):
                assert (status, out) == (0, raw(curve, (point.x, point.y)))
            else:
                assert status == -1, (prefix, x)


def test_it_is_used_as_its_manual_says():
    curve = ecfast.curve("glv174")
    export = exported("Mine", curve)

    def variant(name, *replacements):
        source = export.source.replace("Mine", name)
        for old, new in replacements:
            assert old in source
            source = source.replace(old, new)
        return {name: source}

    spy = [
        ("new int[LIMB_COUNT]", "limbs = new int[LIMB_COUNT]"),
        ("new long[WORD_COUNT]", "words = new long[WORD_COUNT]"),
        ("public static byte[] order() {", SPY + "public static byte[] order() {"),
    ]
    others = variant("Wrong", ("(i + 1 < count ?", "(i + 2 < count ?"))
    others |= variant("Shared", ("new int[LIMB_COUNT]", "SHARED"), SHARED)
    others |= variant("Spied", *spy) | variant("Unwiped", *spy, ("    wipe(e, w);", ""))
    with running([export], others) as (classes, folder):
        mine = classes["Mine"]
        check_spellings_and_aliases(mine, curve)
        check_refusals(mine, curve)
        assert mine.ask("threads") == "0" and int(classes["Shared"].ask("threads")) > 0
        for name, is_wiped in (("Spied", True), ("Unwiped", False)):
            check_product(classes[name], "mul", 5, curve.generator)
            assert (classes[name].invoke("left", b"")[0] == 0) == is_wiped
            check_exchange(classes[name], 5, curve.generator)
            assert (classes[name].invoke("left", b"")[0] == 0) == is_wiped
        assert folder.run("Mine").returncode == 0
        failed = folder.run("Wrong")
        assert failed.returncode == 1 and failed.stdout.startswith("wrong: mul of ")
        assert f"FAIL: {export.answers} known answers" in failed.stdout


SPY = """
static int[] limbs;
static long[] words;

public static int left(byte[] unused) {
    int count = 0;
    for (int each : limbs) count += each == 0 ? 0 : 1;
    for (long each : words) count += each == 0 ? 0 : 1;
    return count;
}
"""
SHARED = "private Shared() {}", "static final int[] SHARED = new int[Shared.LIMB_COUNT];"


def check_spellings_and_aliases(kernel, curve):
    k = 3**100
    scalar, point = kernel.scalar(k), raw(curve, (curve.generator.x, curve.generator.y))
    for _ in range(2):
        assert kernel.invoke("generator") == (0, point)
        assert kernel.invoke("order") == (0, kernel.scalar(curve.order))
    product = expected_product(k, curve.generator)
    for method in ("mul", "mul_subgroup", "mulSubgroup"):
        assert kernel.invoke(method, point, scalar, "same") == product
    assert kernel.call("mulBase", "POINT_BYTES", scalar) == product
    encoded = curve.generator.to_bytes()
    shared = 0, product[1][: len(scalar)]
    assert kernel.invoke("ecdh", scalar, "same", encoded) == shared
    assert kernel.invoke("ecdh", scalar, "same", encoded + b"more", len(encoded)) == shared
    assert kernel.invoke("ecdh", scalar, "same", encoded + b"more") == (-1, bytes(len(scalar)))
    assert kernel.call("decode", "POINT_BYTES", encoded + b"more", len(encoded)) == (0, point)
    short = curve.generator.to_bytes(True)
    for compressed in (True, 1):
        length, out = kernel.invoke("encode", point, "same", compressed)
        assert out[:length] == short
    assert kernel.invoke("decode", short.ljust(len(point)), "same", len(short)) == (0, point)
    assert kernel.call("encode", "UNCOMPRESSED_BYTES", point, False) == (len(encoded), encoded)


def check_refusals(kernel, curve):
    scalar, point, encoded = bytes(22), bytes(44), curve.generator.to_bytes()
    for arguments, cause in [
        (("mul", bytes(43), scalar, point), "out must have 44 bytes, not 43"),
        (("mul", point, bytes(23), point), "scalar must have 22 bytes, not 23"),
        (("mul_subgroup", point, scalar, encoded), "point must have 44 bytes, not 45"),
        (("mul_base", point, "null"), "scalar is null"),
        (("ecdh", point, scalar, encoded), "out must have 22 bytes, not 44"),
        (("ecdh", scalar, b"", encoded), "scalar must have 22 bytes, not 0"),
        (("ecdh", scalar, scalar, encoded, 46), "length must be from 0 to 45, not 46"),
        (("ecdh", scalar, scalar, "null"), "encoded is null"),
        (("decode", point, encoded, -1), "length must be from 0 to 45, not -1"),
        (("decode", scalar, encoded), "out must have 44 bytes, not 22"),
        (("encode", point, point, False), "out must have at least 45 bytes, not 44"),
        (("encode", point, scalar, True), "point must have 44 bytes, not 22"),
    ]:
        with pytest.raises(JavaError, match=f"^java.lang.IllegalArgumentException: {cause}$"):
            kernel.invoke(*arguments)
