"""Cuts a program at its one inversion, so that a batch can share that."""

from dataclasses import replace

from ecfast.program.instructions import Block, Instruction, Op, Program
from ecfast.program.tracer import without_dead_code


def around_inversion(program: Program) -> tuple[Program, Program] | None:
    """What is inverted (1 in place of 0), and the whole program given the inverse of that.

    Both take one block: all the inputs, and then the inverse.
    """
    inversions = [at for at, each in enumerate(program.instructions) if each.op is Op.INV]
    if len(inversions) != 1:
        return None
    (cut,), (operand,) = inversions, program.instructions[inversions[0]].operands

    def moved(values: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(value if value < cut else value + 4 for value in values)

    inverse, is_zero, one, denominator = range(cut, cut + 4)
    instructions = (
        *program.instructions[:cut],
        Instruction(Op.INPUT),
        Instruction(Op.IS_ZERO, (operand,)),
        Instruction(Op.CONSTANT, number=1),
        Instruction(Op.SELECT, (is_zero, one, operand)),
        Instruction(Op.SELECT, (is_zero, operand, inverse)),
        *(replace(each, operands=moved(each.operands)) for each in program.instructions[cut + 1 :]),
    )
    inputs = (Block((*(value for block in program.inputs for value in block.values), inverse)),)
    outputs = tuple(replace(block, values=moved(block.values)) for block in program.outputs)
    return (
        without_dead_code(Program(instructions, inputs, (Block((denominator,)),))),
        without_dead_code(Program(instructions, inputs, outputs)),
    )
