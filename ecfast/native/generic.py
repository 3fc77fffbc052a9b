"""Encodes programs for the interpreter of the generic back end."""

from ecfast._ext.fields.interpreter import InterpretedTable
from ecfast.codegen.source import Recipe
from ecfast.program.instructions import Block, Op, Program

Encoded = tuple[list[int], list[tuple[str | int, ...]], list[int]]


def interpreted_table(recipe: Recipe) -> InterpretedTable:
    field = recipe.plan.field
    encoded = {name: _encode(program, field.words) for name, program in recipe.programs.items()}
    return InterpretedTable(field.p, encoded, euclid=recipe.plan.inversion == "binary-euclid")


def _encode(program: Program, words: int) -> Encoded:
    """Block sizes, instructions and constants. All reads come before all writes."""

    def size(block: Block) -> int:
        return 1 if block.is_flag else words

    def transfers(kind: str, blocks: tuple[Block, ...], first: int) -> list[tuple[str | int, ...]]:
        return [
            (kind, value, number, slot * words, size(block))
            for number, block in enumerate(blocks, first)
            for slot, value in enumerate(block.values)
        ]

    code = transfers("READ", program.inputs, len(program.outputs))
    constants: list[int] = []
    for value, each in enumerate(program.instructions):
        if each.op in (Op.CONSTANT, Op.NEG, Op.SCALE):
            code.append(("CONSTANT", value, len(constants)))
            constants.append(each.number)
            if each.op is not Op.CONSTANT:
                code.append(("SUB" if each.op is Op.NEG else "MUL", value, value, *each.operands))
        elif each.op is Op.SQR:
            code.append(("MUL", value, *each.operands * 2))
        elif each.op is not Op.INPUT:
            code.append((each.op.name, value, *each.operands))
    code += transfers("WRITE", program.outputs, 0)
    return [size(block) * len(block.values) for block in program.blocks], code, constants
