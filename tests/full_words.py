"""A machine for the arithmetic on full words that shares nothing with x86-64, and its inputs."""

from ecfast.codegen.algorithms import extension_products, generated
from ecfast.codegen.contract import Target, prime_of
from ecfast.codegen.plan import plan_on
from ecfast.codegen.saturated import layout
from ecfast.codegen.saturated.machine import Machine, Word
from ecfast.codegen.saturated.ranged_steps import ranged_fold, tracks_ranges
from ecfast.model.primes import is_probable_prime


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

    def chain(self, target, source, *, subtracts, carry=0):
        assert len(source) <= len(target)
        self.has_subtracted = subtracts
        self.flag = 1 - carry if subtracts else carry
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

    def add_with_carry(self, target, source):
        self.chain(target, source, subtracts=False, carry=self.carry())

    def subtract_with_borrow(self, target, source):
        self.chain(target, source, subtracts=True, carry=self.carry())

    def halve(self, target, *, is_signed=True):
        above = self.read(target[-1]) >> (self.word_bits - 1) if is_signed else 0
        for word in reversed(target):
            value = self.read(word)
            self.compute(word, (above * self.base + value) >> 1)
            above = value & 1

    def set_carry(self, flag):
        self.has_subtracted = False
        self.flag = self.read(flag)

    def add_carry(self, target):
        return self.compute(target, self.read(target) + self.carry())

    def add_if_carry(self, target, constant):
        return self.compute(target, self.read(target) + constant * self.carry())

    def test_top_bit(self, source):
        self.set_carry(self.read(source) >> (self.word_bits - 1))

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

    def shift_left(self, target, count):
        assert 0 < count < self.word_bits
        return self.compute(target, self.read(target) << count)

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


def stored_bound(plan):
    if tracks_ranges(plan):
        return ranged_fold(plan, IntMachine(plan.word_bits)).stored_most + 1
    return plan.field.p if plan.reduction == "montgomery" else 1 << plan.shape.bits


def draw(plan, source):
    """Draw a stored coefficient, mostly from where carries are rare or long."""
    bound = stored_bound(plan)
    base = 1 << plan.word_bits
    edges = [0, 1, base // 2, base - 1, source.randrange(base)]
    patterned = sum(source.choice(edges) * base**i for i in range(plan.limbs))
    near = source.choice([0, plan.field.p, plan.overflow, -plan.overflow]) + source.randint(-2, 2)
    return source.choice([patterned, near, source.randrange(bound)]) % bound
