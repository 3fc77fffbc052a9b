"""Binary fields on 32-bit words: every kind of step against Sage, and its Thumb code."""

import ctypes
import random
import re
import subprocess
from dataclasses import replace
from functools import cache

import oracle
import pytest
from codegen.test_binary_fields import irreducible
from export.building import FLAGS, check_answers, source_of
from specimens import tiny

import ecfast
from ecfast.codegen.binary32.emitter import Binary32Emitter
from ecfast.codegen.binary32.words import Products
from ecfast.codegen.plan import make_plan
from ecfast.codegen.source import runtime
from ecfast.codegen.syntax import c_function
from ecfast.program.instructions import Op
from ecfast.program.merging import COPY, Frobenius, Scale, Schedule, Step, Sum, Term

# Each is a modulus, or the degree of a dense one, and then the modulus of any tower over it.
FIELDS = {
    "2 bits": ["x^2+x+1"],
    "a full word": ["x^32+x^7+x^3+x^2+1"],
    "a bit over a word": ["x^33+x^10+1"],
    "a gap of 1": ["x^127+x^126+1"],
    "a gap of 31": ["x^73+x^42+1"],
    "a gap of 32": ["x^65+x^33+1"],
    "dense, 7 words": [200],
    "dense, full words": [160],
    "163": ["x^163+x^7+x^6+x^3+1"],
    "283": ["x^283+x^12+x^7+x^5+1"],
    "three pieces, the last short": ["x^532+x+1"],
    "2048": ["x^2048+x^19+x^14+x^13+1"],
    "tower": ["z^127+z^63+1", "u^2+u+1"],
    "general tower": ["z^131+z^8+z^3+z^2+1", "u^2+z^40*u+z^80"],
}
# The function that a step is, for any number of operands.
STEP = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 7)


@cache
def field_named(name):
    modulus, *above = FIELDS[name]
    field = ecfast.field(2, irreducible(modulus, True) if isinstance(modulus, int) else modulus)
    return ecfast.field(field, *above) if above else field


def element_at(field, number):
    return field.model.public(field.model.at(number))


def total(*terms):
    return Sum(tuple(Term(coefficient, tuple(factors)) for coefficient, *factors in terms))


def steps_in(field):
    """List each action with its number of operands, and with what it means in Sage."""
    model = field.model
    m = model.degree // model.relative_degree
    steps = [
        (COPY, 1, lambda a: a),
        (Sum(()), 0, lambda: oracle.element(field, element_at(field, 0))),
        (total((1, 0), (-1, 1)), 2, lambda a, b: a - b),
        (total((3, 0), (-2, 1), (1, 2), (1, 3), (1, 4)), 5, lambda a, _, c, d, e: a + c + d + e),
        (total((1, 0, 1)), 2, lambda a, b: a * b),
        (total((1, 0, 0)), 1, lambda a: a * a),
        (total((1, 0, 1), (1, 1)), 2, lambda a, b: a * b + b),
        (
            total((1, 0, 1), (1, 2, 2), (2, 0, 2), (1, 3, 4), (1, 5)),
            6,
            lambda a, b, c, d, e, f: a * b + c * c + d * e + f,
        ),
        (Op.INV, 1, lambda a: ~a if a else a),
    ]
    steps += [(Frobenius(k), 1, lambda a, k=k: a ** (2**k)) for k in (3, m, m + 2, 2 * m)]
    # Short, sparse and long, one dense word, and dense. In a tower, the last has both coefficients.
    numbers = [number % 2**m for number in (0, 1, 44, 2 ** (m - 1) + 3, 0xFEDCBA98, 3**m)]
    constants = [element_at(field, number) for number in numbers]
    if model.relative_degree == 2:
        constants += [(0, 1), (2**27 + 1, 1), (5, 44), (3**m % 2**m, 5**m % 2**m)]
    for constant in constants:
        action = Scale(model.element(constant, "a constant"), small=True)
        steps.append((action, 1, lambda a, k=constant: a * oracle.element(field, k)))
    return steps


def emitter_for(field, products, for_size):
    plan = replace(make_plan(field.model, "radix29"), for_size=for_size)
    return Binary32Emitter(plan, products)


def source_with(emitter, actions):
    """Write a file with `step_N` for each action and its number of operands, and export them."""
    plan = emitter.plan
    parts = [f"#define LIMBS {plan.element_limbs}", runtime("table.h"), emitter.prelude()]
    for number, (action, arity) in enumerate(actions):
        if action is Op.INV:
            parts += [f"#define invert step_{number}", emitter.inversion()]
            continue
        body = emitter.body(Schedule((), (Step(arity, action, tuple(range(arity))),), (), ()))
        operands = "".join(f", const void *b{i + 1}" for i in range(arity))
        parts.append(c_function(f"static void step_{number}(void *b0{operands})", body))
    names = [*(f"step_{number}" for number in range(len(actions))), "pack", "unpack"]
    parts.append(f"void *const steps[] = {{{', '.join(f'(void *){each}' for each in names)}}};")
    return "\n".join(parts)


def compiled(emitter, actions, folder):
    library = folder / "steps.so"
    command = ["cc", *FLAGS, "-O1", "-std=c99", "-shared", "-fPIC", "-xc", "-", "-o", library]
    subprocess.run(command, input=source_with(emitter, actions), text=True, check=True)
    addresses = (ctypes.c_void_p * len(actions)).in_dll(ctypes.CDLL(library), "steps")
    return [STEP(address) for address in addresses]


def run(step, *blocks):
    step(*blocks, *[None] * (7 - len(blocks)))


# The products of words and the loops are independent, so two of their four pairings cover both.
@pytest.mark.parametrize(("products", "for_size"), [("WIDE", False), ("NARROW", True)])
@pytest.mark.parametrize("name", FIELDS)
def test_every_kind_of_step_agrees_with_sage(name, products, for_size, tmp_path):
    field, source = field_named(name), random.Random(0)
    emitter = emitter_for(field, Products[products], for_size)
    steps = steps_in(field)
    functions = compiled(emitter, [step[:2] for step in steps], tmp_path)

    def block(public):
        limbs = emitter.plan.encode(field.model.element(public, "an element"))
        return (ctypes.c_uint32 * len(limbs))(*limbs)

    # With every bit set, each digit of an integer product has its greatest count.
    full = element_at(field, field.order - 1)
    for function, (action, arity, meaning) in zip(functions, steps, strict=True):
        drawn = [element_at(field, source.randrange(field.order)) for _ in range(arity)]
        for operands in ([element_at(field, 0)] * arity, [full] * arity, drawn):
            exact = meaning(*(oracle.element(field, each) for each in operands))
            expected = list(block(oracle.public(field, exact)))
            # The result takes the place of each operand in turn, and then has one of its own.
            for place in range(arity + 1):
                blocks = [*map(block, operands), block(full)]
                run(function, blocks[place], *blocks[:arity])
                assert list(blocks[place]) == expected, (action, operands, place)


def test_flags(tmp_path):
    emitter = emitter_for(field_named("tower"), Products.WIDE, False)
    actions = [(Op.IS_ZERO, 1), (Op.AND, 2), (Op.SELECT, 3)]
    is_zero, both, select = compiled(emitter, actions, tmp_path)
    element, flag = ctypes.c_uint32 * 8, ctypes.c_uint64 * 1
    for limbs in ([], [1], [0, 2**31], [0] * 7 + [4]):
        run(is_zero, result := flag(2**64 - 1), element(*limbs))
        assert result[0] == (not limbs)
    for first, second in [(0, 0), (0, 1), (1, 0), (1, 1)]:
        run(both, result := flag(2**64 - 1), flag(first), flag(second))
        assert result[0] == first * second
        choices = [element(*range(8)), element(*[2**31 - 1] * 8)]
        expected = list(choices[first])
        run(select, choices[second], flag(first), choices[1], choices[0])
        assert list(choices[second]) == expected


def test_an_export_has_no_128_bit_integer_and_passes_its_answers(tmp_path):
    source = source_of(tiny("koblitz, a = 0"), "radix29")
    command = ["cc", "-E", "-U__SIZEOF_INT128__", "-xc", "-"]
    text = re.sub(r"#include <.*>", "", source)
    assert "__int128" not in subprocess.check_output(command, input=text, text=True)
    check_answers(source, tmp_path, "cc", "-U__SIZEOF_INT128__")


THUMB = {
    ("gcc", "WIDE"): "arm-none-eabi-gcc -mthumb -mcpu=cortex-m4",
    ("gcc", "NARROW"): "arm-none-eabi-gcc -mthumb -mcpu=cortex-m0",
    ("clang", "WIDE"): "clang --target=thumbv7em-none-eabi",
    ("clang", "NARROW"): "clang --target=thumbv6m-none-eabi",
}


def thumb_functions(source, folder, *command):
    """Give each function's assembly, and the most stack that a call of it uses."""
    (folder / "steps.c").write_text(source)
    command = [command[0], *FLAGS, *command[1:], "-fstack-usage", "-S", "steps.c", "-o", "steps.s"]
    subprocess.run(command, cwd=folder, check=True)
    text = (folder / "steps.s").read_text()
    bodies = dict(re.findall(r"^([\w.]+):[^\n]*\n(.*?)\.size\s+\1,", text, re.M | re.S))
    usage = re.findall(r"([\w.]+)\t(\d+)\tstatic", (folder / "steps.su").read_text())
    # gcc numbers its clones of a function in the assembly only.
    frames = {name: int(size) for name, size in usage}

    @cache
    def depth(name):
        callees = re.findall(r"^\s+b[l.w]*\s+([a-z_][\w.]*)", bodies[name], re.M)
        frame = frames.get(name, frames.get(re.sub(r"\.\d+$", "", name)))
        return frame + max(map(depth, callees), default=0)

    return bodies, depth


@pytest.mark.tools
@pytest.mark.parametrize(("compiler", "products"), THUMB)
@pytest.mark.parametrize(
    ("name", "level", "for_size"),
    [("283", "-O2", False), ("general tower", "-Os", False), ("dense, 7 words", "-Os", True)],
)
def test_thumb_code_stands_alone_within_its_stack(
    name, level, for_size, compiler, products, tmp_path
):
    emitter = emitter_for(field_named(name), Products[products], for_size)
    actions = [step[:2] for step in steps_in(field_named(name))]
    actions += [(Op.IS_ZERO, 1), (Op.AND, 2), (Op.SELECT, 3)]
    source = source_with(emitter, actions)
    bodies, depth = thumb_functions(source, tmp_path, *THUMB[compiler, products].split(), level)

    text = "".join(bodies.values())
    assert set(re.findall(r"^\s+bl\s+(\S+)", text, re.M)) <= set(bodies)
    # A loop's last round may return from an IT block. Nothing else is conditional but its jump.
    assert not re.search(r"^\s+(it[te]*\s+\w+\s+(?!pop|bx)\w+\s|[su]div\s)", text, re.M)
    for leaf in {"word_product", "half_product"} & set(bodies):
        assert not re.search(r"\.L\w+$", re.sub(r".*(ldr|adr).*", "", bodies[leaf]), re.M)
    assert ("umull" in text) == (products == "WIDE")
    for number, (action, _) in enumerate(actions):
        assert depth(f"step_{number}") <= emitter.stack_bytes(action), action
    assert emitter.stack_bytes(Op.INV) < 2 * depth(f"step_{actions.index((Op.INV, 1))}")
