"""Writes saturated arithmetic as one asm statement for each function."""

from ecfast.codegen.contract import Emitter, Plan
from ecfast.codegen.saturated.machine import Word
from ecfast.codegen.saturated.routines import run_schedule, store_least_residue
from ecfast.codegen.syntax import PACK_HEAD, UNPACK_HEAD, c_function
from ecfast.codegen.x86.builder import Builder
from ecfast.codegen.x86.registers import asm_statement
from ecfast.program.merging import Schedule


class X86Emitter(Emitter):
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.input_bits = plan.radix * plan.limbs

    def prelude(self) -> str:
        builder = Builder()
        target, source = Word(), Word()
        store_least_residue(self.plan, builder, target, source)
        pack = c_function(PACK_HEAD, asm_statement(builder.lines, [target, source]))
        unpack = c_function(UNPACK_HEAD, (f"b0[{i}] = b1[{i}];" for i in range(self.plan.limbs)))
        return "\n".join(["typedef uint64_t limb;\n", pack, unpack])

    def body(self, schedule: Schedule) -> str:
        builder = Builder()
        pointers = [Word() for _ in schedule.outputs + schedule.inputs]
        run_schedule(self.plan, builder, schedule, pointers)
        return asm_statement(builder.lines, pointers)
