"""The functions of limb code, as lists of statements: a schedule's body, `pack` and `unpack`."""

from typing import assert_never

from ecfast.codegen.coefficients import Coefficients
from ecfast.codegen.contract import Plan
from ecfast.codegen.limbs import nodes
from ecfast.codegen.limbs.arithmetic import Arithmetic, scalar_arithmetic
from ecfast.codegen.limbs.builder import literal
from ecfast.codegen.limbs.columns import Limbs
from ecfast.codegen.limbs.nodes import Expression, Statement
from ecfast.codegen.places import input_places, steps_with_writes
from ecfast.program.instructions import Op
from ecfast.program.merging import Frobenius, Scale, Schedule, Step, Sum

# Outside a kernel, a number is words of this size on every target.
_PACKED_BITS = 64


def schedule_statements(arithmetic: Arithmetic, schedule: Schedule) -> list[Statement]:
    """Run the steps on the numbered blocks. An input is read when a step first needs it."""
    plan = arithmetic.plan
    code = arithmetic.code
    blocks = schedule.outputs + schedule.inputs
    values: dict[int, Limbs] = {
        value: [literal(limb) for limb in plan.encode(number)]
        for value, number in schedule.constants
    }
    places = {place.value: place for place in input_places(schedule)}
    for step, writes in steps_with_writes(schedule):
        for operand in step.operands:
            if operand in values:
                continue
            _, block, slot = places[operand]
            if blocks[block].is_flag:
                values[operand] = [code.load_flag(block)]
            else:
                values[operand] = _read(arithmetic, block, slot, plan.coefficients)
        values[step.result] = _run(arithmetic, step, [values[each] for each in step.operands])
        for value, block, slot in writes:
            store = nodes.StoreFlag if blocks[block].is_flag else nodes.Store
            for index, limb in enumerate(values[value], slot * plan.element_limbs):
                code.statements.append(store(block, index, limb))
    return code.statements


def pack_statements(plan: Plan) -> list[Statement]:
    """Write the least residue of the coefficient in block 1 to block 0, as words."""
    arithmetic = scalar_arithmetic(plan)
    limbs = arithmetic.canonical(_read(arithmetic, 1, 0, coefficients=1))
    words: list[list[tuple[Expression, int]]] = [[] for _ in range(plan.prime.words)]
    for limb, word, offset in _overlaps(plan):
        words[word].append((limbs[limb], offset))
    stores = [nodes.PackWord(index, parts) for index, parts in enumerate(words)]
    return [*arithmetic.code.statements, *stores]


def unpack_statements(plan: Plan) -> list[Statement]:
    """Write the words of block 1 to block 0, as the limbs of a coefficient."""
    limbs: list[list[tuple[int, int]]] = [[] for _ in range(plan.limbs)]
    for limb, word, offset in _overlaps(plan):
        limbs[limb].append((word, offset))
    return [nodes.UnpackLimb(index, parts, plan.radix) for index, parts in enumerate(limbs)]


def _overlaps(plan: Plan) -> list[tuple[int, int, int]]:
    """List each limb and word that share a bit, with the offset of the limb within the word."""
    return [
        (limb, word, offset)
        for limb in range(plan.limbs)
        for word in range(plan.prime.words)
        if -plan.radix < (offset := plan.radix * limb - _PACKED_BITS * word) < _PACKED_BITS
    ]


def _read(arithmetic: Arithmetic, block: int, slot: int, coefficients: int) -> Limbs:
    spans = arithmetic.limb_spans * coefficients
    return [
        arithmetic.code.load(block, index, *span)
        for index, span in enumerate(spans, slot * len(spans))
    ]


def _run(arithmetic: Arithmetic, step: Step, operands: list[Limbs]) -> Limbs:
    code = arithmetic.code
    coefficients = Coefficients[Expression](arithmetic.plan, arithmetic.evaluate, literal)
    match step.action:
        case Sum() | Scale() | Frobenius():
            return coefficients.run(step.action, operands)
        case Op.AND:
            (first,), (second,) = operands
            return [code.both_set(first, second)]
        case Op.SELECT:
            (flag,), if_set, if_clear = operands
            mask = code.flag_mask(flag)
            return [code.select(mask, *pair) for pair in zip(if_set, if_clear, strict=True)]
        case Op.IS_ZERO:
            parts = coefficients.split(operands[0])
            return [code.all_zero([limb for part in parts for limb in arithmetic.canonical(part)])]
        case Op():
            raise ValueError(f"{step.action} is no step of straight-line code")
        case _:
            assert_never(step.action)
