"""Runs a schedule as one asm statement."""

from ecfast.codegen.coefficients import Coefficients
from ecfast.codegen.emitter import c_function, input_places, steps_with_writes
from ecfast.codegen.plan import Plan
from ecfast.codegen.x86.builder import Builder, Source, Word
from ecfast.codegen.x86.fold import Fold
from ecfast.codegen.x86.integers import Number
from ecfast.codegen.x86.montgomery import Montgomery
from ecfast.codegen.x86.registers import asm_statement
from ecfast.codegen.x86.wide_fold import WideFold
from ecfast.program.instructions import Op
from ecfast.program.merging import Schedule, Step


class X86Emitter:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.input_bits = 64 * plan.limbs

    def _arithmetic(self, asm: Builder) -> Fold | WideFold | Montgomery:
        if self.plan.reduction == "fold" and self.plan.overflow >> 64:
            return WideFold(self.plan, asm)
        return (Fold if self.plan.reduction == "fold" else Montgomery)(self.plan, asm)

    def _element(self, pointer: Word, slot: int) -> list[Word]:
        n = self.plan.element_limbs
        return [Word((pointer, 8 * (slot * n + i))) for i in range(n)]

    def prelude(self) -> str:
        asm, target, source = Builder(), Word(), Word()
        for i, word in enumerate(
            self._arithmetic(asm).canonical(self._element(source, 0)[: self.plan.limbs])
        ):
            asm.store(word, target, 8 * i)
        return "\n".join(
            [
                "typedef uint64_t limb;\n",
                c_function(
                    "static void pack(uint64_t *b0, const limb *b1)",
                    asm_statement(asm.lines, [target, source]),
                ),
                c_function(
                    "static void unpack(limb *b0, const uint64_t *b1)",
                    (f"b0[{i}] = b1[{i}];" for i in range(self.plan.limbs)),
                ),
            ]
        )

    def body(self, schedule: Schedule) -> str:
        asm = Builder()
        blocks = schedule.outputs + schedule.inputs
        pointers = [Word() for _ in blocks]
        values: dict[int, Number] = {
            value: self.plan.encode(number) for value, number in schedule.constants
        }
        for value, block, slot in input_places(schedule):
            element = self._element(pointers[block], slot)
            values[value] = element[:1] if blocks[block].is_flag else element
        for step, writes in steps_with_writes(schedule):
            values[step.result] = self._run(asm, step, [values[each] for each in step.operands])
            for value, block, slot in writes:
                for i, word in enumerate(values[value]):
                    assert isinstance(word, Word)
                    asm.store(word, pointers[block], 8 * (slot * self.plan.element_limbs + i))
        return asm_statement(asm.lines, pointers)

    def _run(self, asm: Builder, step: Step, operands: list[Number]) -> Number:
        arithmetic = self._arithmetic(asm)
        coefficients = Coefficients[Source](self.plan, arithmetic.evaluate, int)
        if not isinstance(step.action, Op):
            return coefficients.run(step.action, operands)
        if step.action is Op.AND:
            return [asm.derive("and", operands[0][0], operands[1][0])]
        if step.action is Op.SELECT:
            (flag,), if_set, if_clear = operands
            asm.derive("shr", flag, 1)
            return [asm.derive("cmovc", *pair) for pair in zip(if_clear, if_set, strict=True)]
        assert step.action is Op.IS_ZERO
        parts = coefficients.split(operands[0])
        union, *others = (word for part in parts for word in arithmetic.canonical(part))
        for word in others:
            asm.apply("or", union, word)
        asm.apply("sub", union, 1)
        return [asm.derive("adc", 0, 0)]
