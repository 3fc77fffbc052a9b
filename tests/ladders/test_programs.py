"""What tracing makes of a ladder: its loops, its memory and its claim of constant time."""

import random
from dataclasses import dataclass, replace

import oracle
import pytest
from specimens import SAMPLE, tiny

import ecfast
from ecfast.ladders.program import Address, Memory, Repeat, Step
from ecfast.ladders.rolling import rolled
from ecfast.methods.base import Domain, Method, Settings
from ecfast.methods.naf import NonAdjacentForm
from ecfast.methods.registry import METHODS
from ecfast.native.executors import bind


def unrolled(body, at=0):
    for node in body:
        if isinstance(node, Repeat):
            for number in range(node.rounds):
                yield from unrolled(node.body, number if node.is_indexed else at)
        else:
            blocks = tuple(Address(b.memory, b.offset + at * b.stride) for b in node.blocks)
            yield from [Step(node.operation, blocks)] * node.times


def test_rolling_keeps_the_sequence_of_calls():
    source = random.Random(0)
    before = after = 0
    for _ in range(300):
        steps = []
        for _ in range(source.randrange(1, 5)):
            body = [
                (source.choice("ab"), source.randrange(-1, 2)) for _ in range(source.randrange(4))
            ]
            for at in range(source.randrange(9)):
                noise = source.random() < 0.05
                steps += [
                    Step(name, (Address(Memory.WORDS, 20 + stride * at + noise),))
                    for name, stride in body
                ]
        result = rolled(steps, may_index=True)
        assert list(unrolled(result)) == steps
        before, after = before + len(steps), after + len(result)
    assert after < before / 2


@pytest.mark.parametrize("name", SAMPLE)
def test_a_for_over_digits_becomes_a_loop_in_little_memory(name):
    curve = ecfast.curve(name)
    for method in curve.methods:
        settings = curve.kernel(method, "generic").settings
        trace = settings.trace(Domain.SUBGROUP)
        assert trace.constant_time == METHODS[method].constant_time
        if trace.constant_time:
            assert len(list(trace.program.steps())) < 150, method
            # While a row is made, each entry has a link beside it.
            assert trace.program.elements < 4 * trace.table_elements + 24, method


def test_random_ladders_whose_points_live_for_any_time():
    """A point is overwritten too early if two blocks with a common lifetime share an address."""
    source = random.Random(0)
    for name in ["j0, prime", "edwards, complete", "binary", "montgomery"] * 15:
        curve = tiny(name)
        moves = [
            (source.randrange(7), *source.choices(range(max(at - 5, 0), at + 2), k=2))
            for at in range(25)
        ]

        def walk(group, k, point, moves=moves):
            values, bits = [point, group.identity], group.bits(k)
            for at, (move, left, right) in enumerate(moves):
                p, q, bit = values[left], values[right], bits[at % len(bits)]
                if move < 2:
                    values.append(group.add(p, q))
                elif move == 2:
                    values.append(group.double(p))
                elif move == 3:
                    values.append(group.negate(p, bit))
                elif move == 4:
                    values[left], other = group.swap(bit, p, q)
                    values.append(other)
                elif move == 5:
                    values.append(group.table([p, q, point])[bit + bits[0]])
                else:
                    values.append(group.affine(p))
            return group.add(group.add(values[-1], values[-7]), group.negate(point, bits[-1]))

        kernel = ecfast.ladder(walk).kernel(curve, "generic")
        for k in range(curve.order):
            multiple = walk(Integers(curve.order), k, 1)
            expected = oracle.product(multiple, curve.generator)
            assert oracle.observed(kernel.mul(k, curve.generator)) == expected, (name, moves)


@dataclass
class Integers:
    """The same group, on the multiples themselves."""

    order: int
    identity = 0

    def bits(self, k):
        return [int(bit) for bit in f"{k:0{(self.order - 1).bit_length()}b}"]

    def add(self, p, q):
        return p + q

    def double(self, p):
        return 2 * p

    def negate(self, p, bit):
        return -p if bit else p

    def swap(self, bit, p, q):
        return (q, p) if bit else (p, q)

    def table(self, points):
        return points

    def affine(self, p):
        return p


def test_a_false_claim_of_constant_time_is_refused():
    @dataclass(frozen=True)
    class Boasting(NonAdjacentForm):
        constant_time = True

    settings = ecfast.curve("glv174").kernel("naf").settings
    with pytest.raises(TypeError, match="not constant-time"):
        replace(settings, method=Boasting("boasting")).trace(Domain.CURVE)


def test_a_table_that_lacks_an_operation_is_refused():
    ladder, other = ecfast.curve("Curve25519").kernel("ladder"), ecfast.curve("Ed25519").kernel()
    with pytest.raises(ecfast.InvalidValueError, match="requires ladder_start"):
        replace(other.settings, method=ladder.settings.method).trace(Domain.SUBGROUP)
    with pytest.raises(ecfast.InvalidValueError, match="ladder_step, which the table lacks"):
        bind(ladder.multiplier.program(Domain.SUBGROUP), other.table, 1)


def test_a_new_method_is_one_class_and_one_entry(monkeypatch, tmp_path):
    @dataclass(frozen=True)
    class Always(Method):
        constant_time = True

        def ladder(self, group, k, point):
            total = group.identity
            for bit in group.bits(k):
                total = group.double(total)
                total = group.select(bit, group.add(total, point), total)
            return total

    monkeypatch.setitem(METHODS, "always", Always("always"))
    curve = ecfast.curve(p=1009, a=2, b=2, name="with one more method")
    kernel = curve.kernel("always")
    assert isinstance(kernel.settings, Settings) and "always" in curve.methods
    assert kernel.verify(samples=2)
    assert ecfast.cost.compare(curve, "t60", methods="always").rows[0]["constant_time"]
    assert "always." in kernel.export(tmp_path)[1].read_text()
