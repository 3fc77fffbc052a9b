"""Whole operations in GF(p^2), whose ranges are tracked from step to step, against integers."""

import ctypes
import random
from itertools import count

import pytest
from full_words import (
    IntMachine,
    TrapError,
    draw,
    fetch,
    place,
    plan_for,
    prime_at_most,
    stored_bound,
)
from specimens import BACKENDS, EVERYTHING

from ecfast.codegen.plan import make_plan
from ecfast.codegen.saturated.bounded import BoundedIntegers
from ecfast.codegen.saturated.machine import Word
from ecfast.codegen.saturated.ranged_steps import tracks_ranges
from ecfast.codegen.saturated.routines import run_schedule, store_in_range
from ecfast.model.extension import ExtensionField
from ecfast.model.field import PrimeField
from ecfast.native.compiler import find_compiler
from ecfast.program.instructions import Block, Op
from ecfast.program.merging import Frobenius, Scale, Schedule, Step, Sum, Term

# A word size, and a bound on the prime. Small words make every rare carry common.
SHAPES = {
    "Mersenne": (64, 2**127),
    "one spare bit": (64, 2**127 - 5997),
    "two spare bits": (64, 2**126),
    "no spare bit": (64, 2**128 - 40557),
    "Mersenne with many spare bits": (64, 2**89),
    "five bits in the top word": (64, 2**69),
    "C near a word": (64, 2**128 - 2**64 + 2**12),
    "C near a word, with a spare bit": (64, 2**127 - 2**63 + 2**12),
    "C of 33 bits": (64, 2**128 - 2**32),
    "Mersenne, four words": (32, 2**127),
    "one spare bit, four words": (32, 2**127 - 5997),
    "no spare bit, three words": (32, 2**96),
    "small Mersenne": (16, 2**31),
    "bytes, Mersenne": (8, 2**31),
    "bytes, no spare bit": (8, 2**16),
    "bytes, C near a word": (8, 2**16 - 200),
    "bytes, one spare bit": (8, 2**15),
    "bytes, one spare bit and a large C": (8, 2**15 - 100),
    "bytes, two spare bits": (8, 2**14),
    "bytes, three spare bits": (8, 2**13),
    "bytes, three words": (8, 2**23),
}
ELEMENTS = 4


def fields(name):
    """Give fields with a short tail (x^2 + 1 where it can be), a full one and a long one."""
    prime = PrimeField(prime_at_most(SHAPES[name][1]))
    candidates = [
        ((sign * size, 0) for size in count(1) for sign in (-1, 1)),
        ((-size, -1) for size in count(1)),
        ((prime.p // 3 + size, 100) for size in count(1)),
    ]
    return [
        ExtensionField(prime, next(t for t in tails if not prime.is_square(t[1] ** 2 + 4 * t[0])))
        for tails in candidates
    ]


def random_sum(source):
    terms = {}
    for _ in range(source.choice([1, 1, 1, 2, 2, 2, 3, 4])):
        factors = tuple(source.choices(range(3), k=source.choice([1, 2])))
        terms[factors] = source.choice([1, 1, 1, -1, -1, 2, -2, 3, -3])
    if len(terms) == 1 and source.random() < 0.2:
        terms[factors] = source.choice([4, -4, 7, 8, -8, 12, -12])
    halvings = source.choice([0, 0, 0, 0, 0, 1, 2])
    return Sum(tuple(Term(times, factors) for factors, times in terms.items()), halvings)


def random_schedule(field, source):
    """Draw steps on a block of elements and a flag. Each prefers the latest results."""

    def constant():
        numbers = [0, 1, -1, 2, -9, 100, -218, source.randrange(field.p)]
        return field.of(source.choices(numbers, k=2))

    flag = ELEMENTS
    values = [flag + 1, *range(ELEMENTS)]
    steps = []
    for result in range(flag + 2, flag + 10):
        operands = tuple(source.choices(values + values[-3:] * 2, k=3))
        kind = source.random()
        if kind < 0.75:
            steps.append(Step(result, random_sum(source), operands))
        elif kind < 0.85:
            steps.append(Step(result, Scale(constant(), small=True), operands[:1]))
        elif kind < 0.9:
            steps.append(Step(result, Frobenius(1), operands[:1]))
        else:
            steps.append(Step(result, Op.SELECT, (flag, *operands[:2])))
        values.append(result)
    results = [*source.sample(values[-8:-2], ELEMENTS - 2), *values[-2:]]
    inputs = (Block(tuple(range(ELEMENTS))), Block((flag,), is_flag=True))
    return Schedule(((flag + 1, constant()),), tuple(steps), inputs, (Block(tuple(results)),))


def expected(field, schedule, elements, flag):
    """Run the steps on pairs of integers."""
    p = field.p
    t0, t1 = field.tail

    def product(a, b=(1, 0)):
        top = a[1] * b[1]
        return a[0] * b[0] + t0 * top, a[0] * b[1] + a[1] * b[0] + t1 * top

    values = dict(enumerate([*elements, flag]))
    values |= {value: number.raw for value, number in schedule.constants}
    for step in schedule.steps:
        operands = [values[each] for each in step.operands]
        match step.action:
            case Sum(terms, halvings):
                parts = [product(*(operands[i] for i in term.factors)) for term in terms]
                result = [
                    sum(term.coefficient * each for term, each in zip(terms, column, strict=True))
                    * pow(2, -halvings, p)
                    for column in zip(*parts, strict=True)
                ]
            case Scale(constant):
                result = product(operands[0], constant.raw)
            case Frobenius():
                # The modulus's two roots add up to t1.
                result = operands[0][0] + t1 * operands[0][1], -operands[0][1]
            case _:
                result = operands[1] if operands[0] else operands[2]
        values[step.result] = [each % p for each in result]
    return [each for value in schedule.outputs[0].values for each in values[value]]


def draw_elements(plan, source):
    """Draw stored elements. The ends of every range come from those that are all 0 or the most."""
    most = stored_bound(plan) - 1
    if source.random() < 0.4:
        return [source.choices([0, most, most], k=2) for _ in range(ELEMENTS)]
    return [
        [source.choice([draw(plan, source), most - source.randrange(3)]) for _ in range(2)]
        for _ in range(ELEMENTS)
    ]


def limbs_of(plan, elements):
    return [limb for element in elements for each in element for limb in plan.split(each)]


def check(plan, schedule, elements, flag, results):
    assert max(results) < stored_bound(plan)
    wanted = expected(plan.field, schedule, elements, flag)
    assert [each % plan.field.p for each in results] == wanted, schedule


@pytest.mark.parametrize("multiplication", ["karatsuba", "column-major"])
@pytest.mark.parametrize("name", SHAPES)
def test_operations_in_place_agree_with_integers(name, multiplication):
    word_bits, _ = SHAPES[name]
    source = random.Random(name + multiplication)
    short, *others = fields(name)
    for field in [short, short, *others] * (100 if EVERYTHING else 2):
        schedule = random_schedule(field, source)
        for checking in (False, False, True):
            plan = plan_for(field, word_bits, multiplication=multiplication, checking=checking)
            assert tracks_ranges(plan)
            elements, flag = draw_elements(plan, source), source.getrandbits(1)
            machine = IntMachine(word_bits)
            block = place(machine, limbs_of(plan, elements))
            run_schedule(plan, machine, schedule, [block, block, place(machine, [flag])])
            starts = range(0, ELEMENTS * plan.element_limbs, plan.limbs)
            results = [fetch(machine, block, start, plan.limbs) for start in starts]
            check(plan, schedule, elements, flag, results)


@pytest.mark.skipif("x86_64" not in BACKENDS, reason="needs an x86-64 processor")
@pytest.mark.parametrize("name", [name for name in SHAPES if SHAPES[name][0] == 64])
def test_the_assembly_agrees_with_integers(name, tmp_path):
    source = random.Random(name)
    short, *others = fields(name)
    cases = [
        (make_plan(field, "x86_64", multiplication=multiplication, checking=checking), schedule)
        for field in [short, *others] * (10 if EVERYTHING else 1)
        for multiplication in ("karatsuba", "column-major")
        for schedule in [random_schedule(field, source)]
        for checking in (False, True)[: 1 + (field is short)]
    ]
    text = tmp_path / "cases.c"
    text.write_text(
        "".join(
            f'__attribute__((visibility("default"))) void f{number}(void *b0, void *b1, void *b2)'
            f"{{{plan.target.emitter(plan).body(schedule)}}}\n"
            for number, (plan, schedule) in enumerate(cases)
        )
    )
    find_compiler().build(text, tmp_path / "cases.so")
    library = ctypes.CDLL(str(tmp_path / "cases.so"))
    for number, (plan, schedule) in enumerate(cases):
        for _ in range(60):
            elements, flag = draw_elements(plan, source), source.getrandbits(1)
            block = (ctypes.c_uint64 * (4 * ELEMENTS))(*limbs_of(plan, elements))
            library[f"f{number}"](block, block, ctypes.byref(ctypes.c_uint64(flag)))
            results = [block[i] + (block[i + 1] << 64) for i in range(0, len(block), 2)]
            check(plan, schedule, elements, flag, results)


@pytest.mark.parametrize("name", SHAPES)
def test_loading_takes_any_words(name):
    word_bits, _ = SHAPES[name]
    plan = plan_for(fields(name)[0], word_bits, checking=True)
    p, top = plan.field.p, 1 << plan.shape.bits
    for near in (0, p, 2 * p, 1 << plan.prime.bits, top - plan.overflow):
        for number in ((near + step) % top for step in range(-2, 3)):
            machine, result = IntMachine(word_bits), Word()
            store_in_range(plan, machine, result, place(machine, plan.split(number)))
            stored = fetch(machine, result, 0, plan.limbs)
            assert stored < stored_bound(plan)
            assert stored % p == number % p


@pytest.mark.parametrize("name", ["Mersenne", "one spare bit", "two spare bits"])
def test_a_checking_build_stops_just_above_the_stored_range(name):
    plan = plan_for(fields(name)[0], 64, checking=True)
    square = Step(1, Sum((Term(1, (0, 0)),)), (0,))
    schedule = Schedule((), (square,), (Block((0,)),), (Block((1,)),))
    machine = IntMachine(64)
    most = stored_bound(plan) - 1
    run_schedule(plan, machine, schedule, [Word(), place(machine, limbs_of(plan, [[0, most]]))])
    beyond = place(machine, limbs_of(plan, [[0, most + 1]]))
    with pytest.raises(TrapError):
        run_schedule(plan, machine, schedule, [Word(), beyond])


def test_the_generator_refuses_a_range_that_it_cannot_prove():
    machine = IntMachine(8)
    integers = BoundedIntegers(machine, checking=False)
    small = integers.within([machine.copy(5)], 0, 9)
    with pytest.raises(OverflowError, match="negative"):
        integers.subtract(integers.constant(8), small)
    with pytest.raises(OverflowError, match="does not fit"):
        integers.within(small.words, 0, 256)
