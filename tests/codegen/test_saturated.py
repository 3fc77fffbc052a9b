"""The arithmetic on full words, run on a machine that shares nothing with x86-64."""

import random
from dataclasses import replace

import pytest

from ecfast.codegen.algorithms import extension_products, generated
from ecfast.codegen.contract import Target, prime_of
from ecfast.codegen.plan import plan_on
from ecfast.codegen.saturated import layout
from ecfast.codegen.saturated.machine import Machine, Word
from ecfast.codegen.saturated.routines import run_schedule, store_least_residue
from ecfast.model.extension import ExtensionField
from ecfast.model.field import PrimeField
from ecfast.model.primes import is_probable_prime
from ecfast.program.instructions import Block, Op
from ecfast.program.merging import Schedule, Step, Sum, Term


class TrapError(Exception):
    """An assertion of a checking build has failed."""


class IntMachine(Machine):
    """Evaluates at once, in the manner of Thumb-2: rows by UMAAL, and a borrow is a clear flag.

    It is as hostile as the protocol allows. Whatever may destroy the flag does, and reading a
    destroyed flag or updating an input fails the test.
    """

    def __init__(self, word_bits):
        self.word_bits = word_bits
        self.base = 1 << word_bits
        self.memory = {}
        self.registers = {}
        self.flag = None
        self.has_subtracted = False

    def read(self, source):
        if isinstance(source, int):
            return source % self.base
        return self.memory[source.address] if source.address else self.registers[source]

    def write(self, target, value):
        assert target.address is None
        self.registers[target] = value % self.base
        return target

    def compute(self, target, value):
        self.flag = None
        return self.write(target, value)

    def carry(self):
        assert self.flag is not None
        return 1 - self.flag if self.has_subtracted else self.flag

    def umaal(self, first, second, addend, other_addend):
        high, low = divmod(self.read(first) * self.read(second) + addend + other_addend, self.base)
        assert high < self.base
        return low, high

    def chain(self, target, source, *, subtracts):
        assert len(source) <= len(target)
        self.has_subtracted = subtracts
        self.flag = int(subtracts)
        for position, word in enumerate(target):
            other = self.read(source[position]) if position < len(source) else 0
            if subtracts:
                other = self.base - 1 - other
            self.flag, value = divmod(self.read(word) + other + self.flag, self.base)
            self.write(word, value)

    def copy(self, source):
        return self.write(Word(), self.read(source))

    def store(self, source, pointer, offset):
        self.flag = None
        self.memory[pointer, offset] = self.read(source)

    def add(self, target, source):
        self.chain(target, source, subtracts=False)

    def subtract(self, target, source):
        self.chain(target, source, subtracts=True)

    def halve(self, target):
        above = self.read(target[-1]) >> (self.word_bits - 1)
        for word in reversed(target):
            value = self.read(word)
            self.compute(word, (above * self.base + value) >> 1)
            above = value & 1

    def set_carry(self, flag):
        self.has_subtracted = False
        self.flag = self.read(flag)

    def add_carry(self, target):
        return self.compute(target, self.read(target) + self.carry())

    def carry_mask(self):
        return self.compute(Word(), -self.carry())

    def take_if_carry(self, target, source):
        return self.write(target, self.read(source if self.carry() else target))

    def bit_and(self, target, source):
        return self.compute(target, self.read(target) & self.read(source))

    def bit_or(self, target, source):
        return self.compute(target, self.read(target) | self.read(source))

    def negate(self, target):
        return self.compute(target, -self.read(target))

    def shift_right(self, target, count):
        assert 0 < count < self.word_bits
        return self.compute(target, self.read(target) >> count)

    def sign_mask(self, target):
        return self.compute(target, -(self.read(target) >> (self.word_bits - 1)))

    def multiply_low(self, target, source):
        return self.compute(target, self.read(target) * self.read(source))

    def word_products(self, multiplier, number):
        return [tuple(self.scaled(multiplier, [word])) for word in number]

    def scaled(self, multiplier, number):
        return self.add_scaled([self.copy(0) for _ in number], multiplier, number)

    def add_scaled(self, target, multiplier, number):
        high = 0
        for word, factor in zip(target, number, strict=True):
            low, high = self.umaal(multiplier, factor, self.read(word), high)
            self.compute(word, low)
        return [*target, self.copy(high)]

    def finish_square(self, cross, number):
        squares = [part for word in number for part in self.scaled(word, [word])]
        self.add(squares[1:], cross)
        self.add(squares[1:], cross)
        return squares

    def require_carry(self, *, is_set):
        if self.carry() != is_set:
            raise TrapError
        self.flag = None

    def require_carry_matches(self, mask):
        if self.read(mask) != self.read(self.carry_mask()):
            raise TrapError


class FullWords(Target):
    def algorithms(self, field, asked):
        products = ("operand-scanning",) if field.degree == 1 else extension_products(field)
        can_fold = layout.can_fold(prime_of(field), self.word_bits, in_extension=field.degree > 1)
        return generated(field, products, self.word_bits, can_fold=can_fold)

    def shape(self, field, reduction):
        return layout.shape(prime_of(field), self.word_bits)

    def requirements(self, plan):
        return ()


def plan_for(field, word_bits, **options):
    return plan_on(FullWords(name="test", backend="test", word_bits=word_bits), field, **options)


def prime_at_most(bound, step=1):
    return next(p for p in range(bound, 2, -step) if is_probable_prime(p))


def place(machine, limbs):
    pointer = Word()
    for index, limb in enumerate(limbs):
        machine.memory[pointer, index * machine.word_bits // 8] = limb
    return pointer


def fetch(machine, pointer, start, count):
    words = (machine.memory[pointer, (start + i) * machine.word_bits // 8] for i in range(count))
    return sum(word << (machine.word_bits * i) for i, word in enumerate(words))


def run(plan, action, operands, *, flags=0):
    """Run one step on operands that are lists of stored coefficients, or of one flag."""
    machine = IntMachine(plan.word_bits)
    arity = len(operands)
    gives_flag = action in (Op.IS_ZERO, Op.AND)
    schedule = Schedule(
        constants=(),
        steps=(Step(arity, action, tuple(range(arity))),),
        inputs=tuple(Block((i,), i < flags) for i in range(arity)),
        outputs=(Block((arity,), gives_flag),),
    )
    result = Word()
    inputs = [
        place(machine, [limb for part in each for limb in plan.split(part)]) for each in operands
    ]
    run_schedule(plan, machine, schedule, [result, *inputs])
    if gives_flag:
        return [fetch(machine, result, 0, 1)]
    return [fetch(machine, result, i * plan.limbs, plan.limbs) for i in range(plan.coefficients)]


def stored_bound(plan):
    return plan.field.p if plan.reduction == "montgomery" else 1 << plan.shape.bits


def draw(plan, source):
    """Draw a stored coefficient, mostly from where carries are rare or long."""
    bound = stored_bound(plan)
    base = 1 << plan.word_bits
    edges = [0, 1, base // 2, base - 1, source.randrange(base)]
    patterned = sum(source.choice(edges) * base**i for i in range(plan.limbs))
    near = source.choice([0, plan.field.p, plan.overflow, -plan.overflow]) + source.randint(-2, 2)
    return source.choice([patterned, near, source.randrange(bound)]) % bound


def total(*terms, halvings=0):
    return Sum(tuple(Term(times, tuple(factors)) for times, *factors in terms), halvings)


# Each term is a coefficient, and the operands that it multiplies.
SUMS = [
    total((1, 0), (1, 1)),
    total((1, 0), (-1, 1)),
    total((-1, 0)),
    total((1, 0), halvings=1),
    total((3, 0), (-1, 1), halvings=2),
    total((1, 0), (-2, 1), (-1, 2)),
    total((1, 0), (1, 1), (1, 2)),
    total((1, 0, 1)),
    total((1, 0, 0)),
    total((3, 0, 0), halvings=1),
    total((1, 0, 1), (-1, 2)),
    total((1, 0, 1), (-1, 2, 3)),
    total((-1, 0, 1), (-2, 2, 3)),
    total((4, 0, 1), (4, 2, 2), (-3, 3)),
    total((1, 0, 1), (-8, 2, 2)),
    total((11, 0), (-1, 1)),
]
# The prime, and its reduction on words of 32 bits.
PRIMES = {
    "one word": (2**31 - 1, "montgomery"),
    "a short c": (2**255 - 19, "fold"),
    "full words": (2**256 - 1539, "fold"),
    "two words": (2**61 - 1, "fold"),
    "C near half a word": (prime_at_most(2**96 - 2**29), "fold"),
    "C near a word": (prime_at_most(2**128 - 2**32 + 2**12), "fold"),
    "secp256k1, a wide fold": (2**256 - 2**32 - 977, "fold"),
    "P-384, a wide fold": (2**384 - 2**128 - 2**96 + 2**32 - 1, "fold"),
    "P-256": (2**256 - 2**224 + 2**192 + 2**96 - 1, "montgomery"),
    "P-224": (2**224 - 2**96 + 1, "fold"),
    "a gap of one word": (prime_at_most(2**160 - 2**128 - 1, 2**128), "montgomery"),
    "dense": (prime_at_most(3**100), "montgomery"),
}


@pytest.mark.parametrize("name", PRIMES)
def test_the_word_size_decides_the_layout(name):
    p, reduction = PRIMES[name]
    plan = plan_for(PrimeField(p), 32)
    assert (plan.radix, plan.reduction) == (32, reduction)
    assert 0 <= 32 * plan.limbs - p.bit_length() < 32


@pytest.mark.parametrize("options", [{}, {"checking": True}, {"reduction": "montgomery"}], ids=str)
@pytest.mark.parametrize("word_bits", [16, 32, 64])
@pytest.mark.parametrize("name", PRIMES)
def test_sums_agree_with_integers(name, word_bits, options):
    p, _ = PRIMES[name]
    plan = plan_for(PrimeField(p), word_bits, **options)
    source = random.Random(0)
    from_stored = pow(plan.unit, -1, p)
    for action in SUMS:
        for _ in range(8):
            stored = [draw(plan, source) for _ in range(4)]
            expected = 0
            for term in action.terms:
                value = term.coefficient
                for factor in term.factors:
                    value *= stored[factor] * from_stored
                expected += value
            (result,) = run(plan, action, [[each] for each in stored])
            assert result < stored_bound(plan)
            assert ((result * from_stored) << action.halvings) % p == expected % p, action


@pytest.mark.parametrize("name", [name for name, each in PRIMES.items() if each[1] == "fold"])
def test_the_largest_weight_folds(name):
    p, _ = PRIMES[name]
    plan = plan_for(PrimeField(p), 32, checking=True)
    times = plan.max_weight - 1
    source = random.Random(1)
    for _ in range(30):
        a, b = draw(plan, source), draw(plan, source)
        (result,) = run(plan, total((-times, 0, 1), (1, 0)), [[a], [b]])
        assert result % p == (a - times * a * b) % p


@pytest.mark.parametrize("name", PRIMES)
def test_least_residues_flags_and_selection(name):
    p, _ = PRIMES[name]
    plan = plan_for(PrimeField(p), 32)
    source = random.Random(2)
    multiples = range(0, stored_bound(plan), p)
    for a in [multiples[0], multiples[-1], *(draw(plan, source) for _ in range(30))]:
        machine = IntMachine(32)
        result = Word()
        store_least_residue(plan, machine, result, place(machine, plan.split(a)))
        assert fetch(machine, result, 0, plan.limbs) == a % p
        assert run(plan, Op.IS_ZERO, [[a]]) == [a % p == 0]
        assert run(plan, Op.SELECT, [[1], [a], [p - 1]], flags=1) == [a]
        assert run(plan, Op.SELECT, [[0], [a], [p - 1]], flags=1) == [p - 1]
    both = [run(plan, Op.AND, [[a], [b]], flags=2) for a in (0, 1) for b in (0, 1)]
    assert both == [[0], [0], [0], [1]]


@pytest.mark.parametrize("multiplication", ["karatsuba", "column-major"])
@pytest.mark.parametrize("reduction", ["fold", "montgomery"])
def test_a_quadratic_extension(reduction, multiplication):
    p = 2**127 - 1
    field = ExtensionField(PrimeField(p), (-1, 0))
    plan = plan_for(field, 32, reduction=reduction, multiplication=multiplication)
    source = random.Random(3)
    for _ in range(30):
        a, b, c, d = (draw(plan, source) for _ in range(4))
        product = run(plan, total((1, 0, 1)), [[a, b], [c, d]])
        expected = [(a * c - b * d) % p, (a * d + b * c) % p]
        assert [each * plan.unit % p for each in product] == expected


def test_only_a_checking_build_stops_on_a_value_out_of_range():
    plan = plan_for(PrimeField(PRIMES["P-256"][0]), 32)
    operands = [[2**256 - 1], [0]]
    assert run(plan, total((1, 0), (-1, 1)), operands) == [2**256 - 1]
    with pytest.raises(TrapError):
        run(replace(plan, checking=True), total((1, 0), (-1, 1)), operands)
