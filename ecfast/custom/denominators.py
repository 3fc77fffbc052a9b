"""Clears an affine formula's denominators, so that its completeness can be proved."""

from collections import Counter
from typing import NamedTuple

from ecfast.program.instructions import Block, Instruction, Op, Program


class _Fraction(NamedTuple):
    """A numerator over a product of divisors. Each is a position in the new program."""

    numerator: int
    divisors: Counter[int]


class _Writer:
    def __init__(self) -> None:
        self.tape: list[Instruction] = []
        self.divisors: Counter[int] = Counter()
        self.one = self.append(Instruction(Op.CONSTANT, number=1))

    def append(self, instruction: Instruction) -> int:
        self.tape.append(instruction)
        return len(self.tape) - 1

    def times(self, value: int, factors: Counter[int]) -> int:
        for factor in factors.elements():
            value = self.append(Instruction(Op.MUL, (value, factor)))
        return value

    def over(self, value: _Fraction, denominator: Counter[int]) -> int:
        """Give a fraction's numerator over a multiple of its denominator."""
        return self.times(value.numerator, denominator - value.divisors)

    def step(self, instruction: Instruction, operands: list[_Fraction]) -> _Fraction:
        op = instruction.op
        numerators = tuple(each.numerator for each in operands)
        denominator: Counter[int] = Counter()
        if op is Op.INV:
            self.divisors[numerators[0]] = 1
            return _Fraction(self.times(self.one, operands[0].divisors), Counter(numerators))
        if op in (Op.ADD, Op.SUB):
            denominator = operands[0].divisors | operands[1].divisors
            numerators = tuple(self.over(each, denominator) for each in operands)
        elif op in (Op.MUL, Op.SQR):
            denominator = operands[0].divisors + operands[-1].divisors
        elif op in (Op.NEG, Op.HALF, Op.SCALE):
            denominator = operands[0].divisors
        elif op not in (Op.INPUT, Op.CONSTANT):
            raise TypeError(f"a user's formula has no operation {op.name}")
        return _Fraction(self.append(Instruction(op, numerators, instruction.number)), denominator)


def projective(program: Program) -> Program:
    """Turn a program on pairs (x, y) into one on triples (x, y, 1) that does not divide.

    Each output's z is a multiple of the numerator of every divisor. So where that z is not 0, the
    first program does not divide by zero, and the two give the same point.
    """
    writer = _Writer()
    values: list[_Fraction] = []
    for each in program.instructions:
        values.append(writer.step(each, [values[operand] for operand in each.operands]))

    def pairs(block: Block) -> list[tuple[_Fraction, _Fraction]]:
        return [
            (values[x], values[y])
            for x, y in zip(block.values[::2], block.values[1::2], strict=True)
        ]

    inputs: list[int] = []
    for x, y in pairs(program.inputs[0]):
        inputs += [x.numerator, y.numerator, writer.append(Instruction(Op.INPUT))]
    outputs: list[int] = []
    for x, y in pairs(program.outputs[0]):
        z = x.divisors | y.divisors | writer.divisors
        outputs += [writer.over(x, z), writer.over(y, z), writer.times(writer.one, z)]
    return Program(tuple(writer.tape), (Block(tuple(inputs)),), (Block(tuple(outputs)),))
