"""Runs a program on plain ints: the meaning that every back end must reproduce."""

from collections.abc import Callable, Sequence

from ecfast.program.instructions import Op, Program


def evaluate(program: Program, p: int, blocks: Sequence[Sequence[int]]) -> list[list[int]]:
    """The output blocks, modulo p. A flag is a block that holds 0 or 1."""
    meanings: dict[Op, Callable[..., int]] = {
        Op.CONSTANT: lambda number: number,
        Op.ADD: lambda _, a, b: a + b,
        Op.SUB: lambda _, a, b: a - b,
        Op.NEG: lambda _, a: -a,
        Op.HALF: lambda _, a: a * (p + 1) // 2,
        Op.SCALE: lambda number, a: number * a,
        Op.MUL: lambda _, a, b: a * b,
        Op.SQR: lambda _, a: a * a,
        Op.INV: lambda _, a: pow(a, -1, p) if a else 0,
        Op.IS_ZERO: lambda _, a: int(a == 0),
        Op.AND: lambda _, a, b: a & b,
        Op.SELECT: lambda _, flag, if_set, if_clear: if_set if flag else if_clear,
    }
    values = {
        position: number % p
        for block, numbers in zip(program.inputs, blocks, strict=True)
        for position, number in zip(block.values, numbers, strict=True)
    }
    for position, instruction in enumerate(program.instructions):
        if instruction.op is not Op.INPUT:
            operands = (values[operand] for operand in instruction.operands)
            values[position] = meanings[instruction.op](instruction.number, *operands) % p
    return [[values[position] for position in block.values] for block in program.outputs]
