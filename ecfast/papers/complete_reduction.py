"""The x86-64 back end with complete reduction, which the slides compare incomplete reduction with.

Every element is the least residue. The products and folds are those of `x86_64`, and each result
then takes a trial subtraction of p, as in the slides' complete Div2. A sum or a difference of two
least residues needs no fold, so it takes the one correction only. The target is not registered.
"""

from collections.abc import Sequence

from ecfast.codegen.contract import Emitter, Plan
from ecfast.codegen.saturated.fold import Fold
from ecfast.codegen.saturated.integers import copies, subtract_once
from ecfast.codegen.saturated.machine import Number, Word
from ecfast.codegen.saturated.routines import run_schedule, store_least_residue
from ecfast.codegen.syntax import PACK_HEAD, UNPACK_HEAD, c_function
from ecfast.codegen.targets import x86_64
from ecfast.codegen.x86.builder import Builder
from ecfast.codegen.x86.emitter import X86Emitter
from ecfast.codegen.x86.registers import asm_statement
from ecfast.model.field import FiniteField, PrimeField
from ecfast.program.merging import COPY, Schedule, Sum


class _CompleteFold(Fold):
    """Takes least residues, and gives one. Here p = R - C."""

    def evaluate(self, total: Sum, operands: Sequence[Number]) -> list[Word]:
        machine = self.machine
        if total == COPY:
            return copies(machine, operands[0])
        if not (pair := total.as_pair):
            return self.canonical(super().evaluate(total, operands))
        first, second, subtracts = pair
        if not subtracts:
            words = copies(machine, [*operands[first], 0])
            machine.add(words, operands[second])
            return subtract_once(machine, words, self.modulus)
        # A borrow has added R, and taking C off makes that p.
        words = copies(machine, operands[first])
        machine.subtract(words, operands[second])
        machine.subtract(words, [machine.bit_and(machine.carry_mask(), self.overflow)])
        return words


class _CompleteEmitter(X86Emitter):
    def prelude(self) -> str:
        """Reduce on the way in, where `x86_64` does so on the way out."""
        pack = c_function(PACK_HEAD, (f"b0[{i}] = b1[{i}];" for i in range(self.plan.limbs)))
        unpack = c_function(UNPACK_HEAD, self._conversion(store_least_residue))
        return "\n".join(["typedef uint64_t limb;\n", pack, unpack])

    def body(self, schedule: Schedule) -> str:
        builder = Builder()
        pointers = [Word() for _ in schedule.outputs + schedule.inputs]
        run_schedule(self.plan, builder, schedule, pointers, _CompleteFold)
        return asm_statement(builder.lines, pointers)


class _Complete(x86_64.X86):
    def takes(self, field: FiniteField) -> bool:
        if not isinstance(field, PrimeField) or field.words < 2:
            return False
        return field.bits % self.word_bits == 0 and field.c < 1 << self.word_bits

    def emitter(self, plan: Plan) -> Emitter:
        return _CompleteEmitter(plan)


TARGET = _Complete(
    name="x86_64_complete",
    backend=x86_64.TARGET.backend,
    word_bits=x86_64.TARGET.word_bits,
    cpu_family=x86_64.TARGET.cpu_family,
    features=x86_64.TARGET.features,
    fields="primes 2^k - c that fill their words, with a c of one word,",
)
