"""A Cortex-M's field operations against Sage, on the operands at which carries go wrong."""

import random
from dataclasses import replace

import oracle
import pytest
from devices.boards import on_each_processor, strict
from specimens import EVERYTHING, prime_below

import ecfast
from ecfast.codegen.embedded.operations import Operations
from ecfast.codegen.plan import make_plan
from ecfast.codegen.source import Recipe
from ecfast.codegen.syntax import c_function
from ecfast.devices.emulator import Emulator, Image
from ecfast.exact.samples import long_runs
from ecfast.export.choice import optimisation_of

pytestmark = pytest.mark.tools

MEANINGS = {
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "neg": lambda a: -a,
    "half": lambda a: a / 2,
    "mul": lambda a, b: a * b,
    "sqr": lambda a: a * a,
    "sub_double": lambda a, b: a - 2 * b,
    "sub_sum": lambda a, b, c: a - b - c,
    "triple": lambda a: 3 * a,
    "triple_half": lambda a: 3 * a / 2,
    "mul_sub": lambda a, b, c: a * b - c,
    "mul_unless_one": lambda a, b, test: a if test == 1 else a * b,
    "inv": lambda a: ~a if a else a,
}
FIELDS = {
    "2 bits": [3],
    "a full word": [2**32 - 5],
    "a bit over a word": [prime_below(2**33)],
    "Mersenne": [2**127 - 1],
    "full words, a short c": [2**256 - 1539],
    "full words, a c of two words": [2**256 - 2**32 - 977],
    "a spare bit": [2**255 - 19],
    "P-256": [2**256 - 2**224 + 2**192 + 2**96 - 1],
    "dense, full words": [prime_below(2**160 - 3**95)],
    "just above a power of 2": [2**192 + 133],
    "GF(p^2), Mersenne": [2**127 - 1, "x^2+1"],
    "GF(p^2), full words": [2**64 - 59, "x^2-2"],
    "GF(p^2), dense": [prime_below(3**60), "x^2+x+7"],
    "GF(p^10)": [2**16 - 165, "x^10-2"],
    "the most words in assembly": [2**1024 - 105],
    "too long for assembly": [2**1279 - 1],
}
ROUNDS = 2000 if EVERYTHING else 60


def built(plan, compiler):
    """Each probe takes a pointer to all its elements. Its result replaces the first operand."""
    operations = Operations(Recipe(plan))
    probes = {}
    for name, meaning in MEANINGS.items():
        count = meaning.__code__.co_argcount
        function = operations.function(f"field_{name}", (0, 0, *range(2, count + 1)))
        blocks = [f"e[{number}]" for number in range(count + bool(function.scratch))]
        probes[name] = f"op_{function.name}({', '.join(blocks)});"
    probes["is_zero"] = f"op_{operations.function('field_is_zero', (0, 1)).name}(e, e[2]);"
    probes["load"] = "op_load(e, e[2]);"
    probes["store"] = "op_store(e, e[2], e[4]);"
    defined = (c_function(f"void probe_{n}(limb (*e)[LIMBS])", [s]) for n, s in probes.items())
    source = "\n".join(['#pragma GCC diagnostic ignored "-Wunused-function"', operations.source()])
    roots = [f"probe_{name}" for name in probes]
    toolchain = strict(plan.backend, compiler)
    elf = toolchain.build("\n".join([source, *defined]), optimisation_of(plan), roots)
    return Emulator(Image(elf), plan.backend, counts=False)


def drawn(field, source):
    p = field.p

    def number():
        edge = source.choice([0, 1, 2, p - 1, p - 2, p // 2, p // 2 + 1])
        return source.choice([edge, long_runs(p.bit_length(), source), source.randrange(p)]) % p

    return number() if field.degree == 1 else tuple(number() for _ in range(field.degree))


def check_field(field, plan, compiler):
    """Results feed later operations, so those meet every form that an element may take."""
    emulator, source, model = built(plan, compiler), random.Random(0), field.model
    size, word_bytes = plan.element_bytes, 8 * model.words

    def converted(name, given, length):
        return emulator.call(f"probe_{name}", [bytes(2 * size) + given]).output[:length]

    def words(exact):
        value = model.element(oracle.public(field, exact), "an element")
        return model.pack(value).to_bytes(word_bytes, "little")

    def fresh():
        exact = oracle.element(field, drawn(field, source))
        return exact, converted("load", words(exact), size)

    pool = [fresh() for _ in range(4)]
    for number in range(ROUNDS):
        pool[source.randrange(len(pool))] = fresh()
        for name, meaning in MEANINGS.items():
            if name == "inv" and number % 20:
                continue
            values, blocks = zip(*source.choices(pool, k=meaning.__code__.co_argcount), strict=True)
            exact = meaning(*values)
            result = emulator.call(f"probe_{name}", [b"".join(blocks)]).output[:size]
            assert converted("store", result, word_bytes) == words(exact), (name, values)
            assert converted("is_zero", result, 8) == int(not exact).to_bytes(8, "little")
            pool[source.randrange(len(pool))] = exact, result


@on_each_processor
@pytest.mark.parametrize("name", FIELDS)
def test_every_operation_agrees_with_sage(name, processor):
    field = ecfast.field(*FIELDS[name])
    plan = make_plan(field.model, processor)
    check_field(field, plan, "gcc")
    if EVERYTHING or field.order.bit_length() < 200:
        check_field(field, replace(plan, for_size=True), "clang")
