"""Java at the edges of the limbs' layouts, and in the largest fields, where the JVM has limits."""

import random

import oracle
import pytest
from export.java_building import check_class, exported, running
from export.test_functions import check_on_random_scalars
from specimens import EVERYTHING, prime_below

import ecfast
from ecfast.codegen.source import Recipe
from ecfast.exact.samples import edge_elements
from ecfast.export.java.members import Members, call
from ecfast.export.java.operations import FieldCode
from ecfast.export.java.source import java_plan
from ecfast.export.java.syntax import braced, constant_array, runtime

pytestmark = pytest.mark.tools

OPERATIONS = {
    "mul_sub": lambda a, b: a * b - a,
    "sqr": lambda a, b: a * a,
    "triple_half": lambda a, b: 3 * a / 2,
    "inv": lambda a, b: ~a if a else a,
}
# A prime with no pattern, which is one less than a multiple of 4 (2^61 - 1).
DENSE = 4 * (4 * 3**1251 + 609) * (2**61 - 1) - 1
CASES = 24


def field_class(name, field):
    """Each method replaces the words of a, which those of b follow, by its result's."""
    plan = java_plan(field.model)
    members, limbs, words = Members(), plan.element_limbs, field.model.words
    code = FieldCode(Recipe(plan), members)
    a, given = members.limbs("OPERANDS", 2 * limbs), members.words("GIVEN", 2 * words)
    b = f"{a} + {limbs}"
    methods = []
    for operation in OPERATIONS:
        operands = (a, b, a) if operation == "mul_sub" else (a,)
        body = [
            "int[] e = newLimbs();",
            "long[] w = new long[WORD_COUNT];",
            f"for (int i = 0; i < io.length; i++) w[{given} + i / 8] |= (io[i] & 255L) << 8 * i;",
            call("op_load", a, given),
            call("op_load", b, f"{given} + {words}"),
            call(code.operation(f"field_{operation}"), a, *operands),
            call("op_store", given, a),
            f"for (int i = 0; i < io.length; i++) io[i] = (byte) (w[{given} + i / 8] >> 8 * i);",
            "return 0;",
        ]
        methods.append(braced(f"public static int {operation}(byte[] io)", body))
    field_members = code.declarations()
    parts = [*methods, *members.declarations(), *field_members, runtime("text.java")]
    return braced(f"public final class {name}", parts)


def check_field(loaded, field):
    size = 8 * field.model.prime.words if field.degree > 1 else 8 * field.model.words

    def packed(value):
        parts = value if isinstance(value, tuple) else [value]
        return b"".join(each.to_bytes(size, "little") for each in parts)

    source = random.Random(0)
    edges = edge_elements(field.model, field.p.bit_length(), source)
    values = [edges[0], *source.sample(edges, min(CASES, len(edges)))]
    for a, b in zip(values, reversed(values), strict=True):
        for operation, exact in OPERATIONS.items():
            expected = exact(oracle.element(field, a), oracle.element(field, b))
            _, out = loaded.invoke(operation, packed(a) + packed(b))
            assert out.startswith(packed(oracle.public(field, expected))), (field, operation, a, b)


def test_fields_agree_with_sage():
    """The primes lie on both sides of the limbs of 29 and 30 bits, and of the words."""
    primes = [prime_below(1 << bits) for bits in (2, 24, 28, 29, 30, 58, 59, 64, 65, 128, 521)]
    fields = [ecfast.field(p) for p in [*primes, 2**448 - 2**224 - 1, 2**2048 - 1557, DENSE]]
    fields += [ecfast.field(2**64 - 59, "x^32-2"), ecfast.field(2**1024 - 105, "x^2+1")]
    sources = {f"F{number}": field_class(f"F{number}", each) for number, each in enumerate(fields)}
    with running([], sources) as (classes, compiled):
        for field, (name, loaded) in zip(fields, classes.items(), strict=True):
            check_class(compiled.folder, name)
            check_field(loaded, field)


def test_a_table_of_more_than_one_string_constant():
    numbers = [(-3) ** n % (1 << 32) - (1 << 31) for n in range(20_000)]
    method = "public static int at(byte[] unused, int i) { return TABLE[i]; }"
    parts = [constant_array("int", "TABLE", numbers), method, runtime("text.java")]
    with running([], {"Table": braced("public final class Table", parts)}) as (classes, _):
        for at in (0, 8189, 8190, 8191, 16380, 19_999):
            assert classes["Table"].invoke("at", b"", at)[0] == numbers[at]


@pytest.mark.skipif(not EVERYTHING, reason="takes minutes; ECFAST_TEST_ALL runs it")
def test_a_curve_over_the_largest_field():
    """It is supersingular, so it has p + 1 points."""
    order = 2**61 - 1
    curve = ecfast.curve(p=DENSE, a=1, b=0, order=order, cofactor=(DENSE + 1) // order)
    with running([exported("Largest", curve)]) as (classes, _):
        check_on_random_scalars(classes["Largest"], curve)
