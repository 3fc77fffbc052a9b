"""Arithmetic on a traced scalar, run natively, against Python's integers."""

import operator
import random

import pytest

import ecfast
from ecfast.ladders.integers import words_for
from ecfast.ladders.tracing import Tracer
from ecfast.methods.base import Domain
from ecfast.native.executors import bind

KERNEL = ecfast.curve("glv174").kernel(backend="generic")
BINARY = "add sub mul and_ or_ xor lt le gt ge eq ne"
BY_CONSTANT = "lshift rshift floordiv mod"
UNARY = "neg pos invert abs"
EDGES = [0, 1, 2, 7, 2**31, 2**63 - 1, 2**63, 2**64 - 1, 2**64, 2**127, 2**128 - 1, 3**100]


def natively(function, least, most):
    """Give a function of two numbers in this range, which also checks the result's range."""
    tracer = Tracer(KERNEL.settings.recorder(Domain.CURVE))
    result = function(*tracer.scalars(2, least, most))
    executor = bind(tracer.outputs([result.span]).program, KERNEL.table, 1)
    size = 8 * words_for(least, most)

    def run(*numbers):
        given = b"".join(each.to_bytes(size, "little", signed=least < 0) for each in numbers)
        (block,) = executor.run_for_blocks(given, b"")
        value = int.from_bytes(block, "little", signed=result.least < 0)
        assert result.least <= value <= result.most
        return value

    return run


def check(function, source):
    least, most = sorted(source.choice(EDGES) * source.choice((1, -1)) for _ in range(2))
    run = natively(function, least, most)
    values = [least, most, *(source.randint(least, most) for _ in range(2))]
    values += [each for each in (-1, 0, 1, least + 1, most - 1) if least <= each <= most]
    for a in values:
        for b in values:
            assert run(a, b) == function(a, b), (least, most, a, b)


@pytest.mark.parametrize("name", [*BINARY.split(), *BY_CONSTANT.split(), *UNARY.split()])
def test_each_operator(name):
    function, source = getattr(operator, name), random.Random(name)
    for _ in range(60):
        if name in UNARY.split():
            check(lambda a, b: function(a), source)
        elif name in BY_CONSTANT.split():
            constant = source.choice([0, 1, 63, 64, 65, 200] if "shift" in name else EDGES[1:])
            check(lambda a, b, c=constant: function(a, c), source)
        else:
            constant = source.choice(EDGES) * source.choice((1, -1))
            check(function, source)
            check(lambda a, b, c=constant: function(a, c), source)
            check(lambda a, b, c=constant: function(c, b), source)


def test_random_expressions_whose_blocks_share_memory():
    source = random.Random(0)
    for _ in range(150):
        steps = [
            (
                getattr(operator, source.choice(BINARY.split()[:7])),
                *source.choices(range(2 + at), k=2),
            )
            for at in range(10)
        ]

        def expression(a, b, steps=steps):
            values = [a, b]
            for function, left, right in steps:
                values.append(function(values[left], values[right]) % 3**70 - 2**100)
            return values[-1] ^ values[-3]

        check(expression, source)


@pytest.mark.parametrize(
    "function",
    [lambda a, b: a // 0, lambda a, b: a << -1, lambda a, b: a + 1.5, lambda a, b: a << 10**9],
)
def test_what_is_refused(function):
    with pytest.raises(ecfast.InvalidValueError):
        natively(function, 0, 9)
