"""Runs a schedule on a machine."""

from collections.abc import Mapping, Sequence
from typing import assert_never

from ecfast.codegen.coefficients import Coefficients
from ecfast.codegen.contract import Plan
from ecfast.codegen.places import input_places, steps_with_writes
from ecfast.codegen.saturated.fold import Fold
from ecfast.codegen.saturated.integers import copies
from ecfast.codegen.saturated.machine import Machine, Number, Source, Word
from ecfast.codegen.saturated.montgomery import Montgomery
from ecfast.codegen.saturated.ranged_steps import RangedSteps, ranged_fold, tracks_ranges
from ecfast.codegen.saturated.wide_fold import WideFold
from ecfast.program.instructions import Op
from ecfast.program.merging import Frobenius, Scale, Schedule, Step, Sum


def run_schedule(
    plan: Plan,
    machine: Machine,
    schedule: Schedule,
    pointers: Sequence[Word],
    reduction: type[Fold] | None = None,
) -> None:
    """Run the steps on the blocks at these pointers, outputs first. A flag takes one word.

    `reduction` is a variant of the fold, to run in place of the plan's own arithmetic.
    """
    blocks = schedule.outputs + schedule.inputs
    size = plan.element_limbs
    values: dict[int, Number] = {value: plan.encode(number) for value, number in schedule.constants}
    for value, block, slot in input_places(schedule):
        count = 1 if blocks[block].is_flag else size
        values[value] = _in_memory(machine, pointers[block], slot * size, count)
    ranged = _ranged_steps(plan, machine, schedule, values) if tracks_ranges(plan) else None
    for step, writes in steps_with_writes(schedule):
        if ranged and not isinstance(step.action, Op):
            result: Number = ranged.compute(step, step.action)
        else:
            arithmetic = (reduction or _arithmetic)(plan, machine)
            result = _run(arithmetic, step, [values[each] for each in step.operands])
        if ranged and step.action is Op.SELECT:
            result = ranged.selected(step, result)
        values[step.result] = result
        for value, block, slot in writes:
            _store(machine, values[value], pointers[block], slot * size)


def store_least_residue(plan: Plan, machine: Machine, target: Word, source: Word) -> None:
    """Read the coefficient at one pointer, and write its least residue at another."""
    coefficient = _in_memory(machine, source, 0, plan.limbs)
    _store(machine, _arithmetic(plan, machine).canonical(coefficient), target, 0)


def store_in_range(plan: Plan, machine: Machine, target: Word, source: Word) -> None:
    """Read any n words at one pointer, and write a congruent coefficient that may be stored."""
    words: Number = _in_memory(machine, source, 0, plan.limbs)
    if tracks_ranges(plan):
        fold = ranged_fold(plan, machine)
        words = fold.for_storing(fold.integers.within(words, 0, fold.r - 1)).words
    _store(machine, copies(machine, words), target, 0)


def _ranged_steps(
    plan: Plan, machine: Machine, schedule: Schedule, values: Mapping[int, Number]
) -> RangedSteps:
    outputs = {value for block in schedule.outputs for value in block.values}
    steps = RangedSteps(plan, machine, outputs)
    for value, number in schedule.constants:
        public = plan.field.public(number)
        steps.define_constant(value, public if isinstance(public, tuple) else (public,))
    read = {value for step in schedule.steps for value in step.operands}
    for block in schedule.inputs:
        for value in block.values:
            # An input that nothing reads need not have been written.
            if value in read and not block.is_flag:
                steps.define_input(value, values[value])
    return steps


def _arithmetic(plan: Plan, machine: Machine) -> Fold | WideFold | Montgomery:
    if plan.radix != machine.word_bits:
        raise ValueError(f"limbs of {plan.radix} bits do not fill this machine's words")
    if plan.reduction == "montgomery":
        return Montgomery(plan, machine)
    if plan.reduction != "fold":
        raise ValueError(f"saturated limbs have no reduction named {plan.reduction}")
    if plan.overflow < (1 << machine.word_bits):
        return Fold(plan, machine)
    return WideFold(plan, machine)


def _in_memory(machine: Machine, pointer: Word, start: int, count: int) -> list[Word]:
    word_bytes = machine.word_bits // 8
    return [Word((pointer, word_bytes * index)) for index in range(start, start + count)]


def _store(machine: Machine, number: Number, pointer: Word, start: int) -> None:
    word_bytes = machine.word_bits // 8
    for index, word in enumerate(number, start):
        assert isinstance(word, Word)
        machine.store(word, pointer, word_bytes * index)


def _run(arithmetic: Fold | WideFold | Montgomery, step: Step, operands: list[Number]) -> Number:
    machine = arithmetic.machine
    coefficients = Coefficients[Source](arithmetic.plan, arithmetic.evaluate, int)
    match step.action:
        case Sum() | Scale() | Frobenius():
            return coefficients.run(step.action, operands)
        case Op.AND:
            (first,), (second,) = operands
            return [machine.bit_and(machine.copy(first), second)]
        case Op.SELECT:
            (flag,), if_set, if_clear = operands
            machine.set_carry(flag)
            return [
                machine.take_if_carry(machine.copy(clear_word), set_word)
                for set_word, clear_word in zip(if_set, if_clear, strict=True)
            ]
        case Op.IS_ZERO:
            parts = coefficients.split(operands[0])
            union, *others = (word for part in parts for word in arithmetic.canonical(part))
            for word in others:
                machine.bit_or(union, word)
            # Taking 1 off borrows exactly from 0.
            machine.subtract([union], [1])
            return [machine.add_carry(machine.copy(0))]
        case Op():
            raise ValueError(f"{step.action} is no step of straight-line code")
        case _:
            assert_never(step.action)
