"""The step functions and the constants that a microcontroller's operations share."""

from ecfast.codegen.contract import EmbeddedEmitter, Plan
from ecfast.codegen.steps import arity_of, describe, lone_step
from ecfast.codegen.syntax import c_function
from ecfast.codegen.thumb.emitters import NAKED, AssemblyEmitter
from ecfast.model.field import Value
from ecfast.program.merging import Action, Sum, Term

PRODUCT = Sum((Term(1, (0, 1)),))
SQUARE = Sum((Term(1, (0, 0)),))


class StepFunctions:
    """Defines each when it is first named."""

    def __init__(self, plan: Plan, emitter: EmbeddedEmitter) -> None:
        self.plan = plan
        self.emitter = emitter
        self.definitions: list[str] = []
        self._steps: dict[Action, str] = {}
        self._constants: dict[tuple[int, ...], str] = {}

    def function(self, action: Action) -> str:
        """Name the function b0 = action(b1, ...)."""
        if action not in self._steps:
            name = self._steps[action] = f"step_{len(self._steps)}"
            arity = arity_of(action)
            start = "static __attribute__((noinline)) void"
            if isinstance(self.emitter, AssemblyEmitter):
                start = NAKED
            operands = "".join(f", ECFAST_UNUSED const void *b{i + 1}" for i in range(arity))
            head = f"/* {describe(action)} */\n{start} {name}(ECFAST_UNUSED void *b0{operands})"
            self.definitions.append(c_function(head, self.emitter.body(lone_step(action, arity))))
        return self._steps[action]

    def constant(self, value: Value) -> str:
        """Name an element."""
        limbs = tuple(self.plan.encode(value))
        if limbs not in self._constants:
            name = self._constants[limbs] = f"constant_{len(self._constants)}"
            listed = ", ".join(map(hex, limbs))
            self.definitions.append(f"static const limb {name}[LIMBS] = {{{listed}}};\n")
        return self._constants[limbs]

    def times_constant(self, result: str, operand: str, number: int) -> str:
        """Give the statement of a full product by a residue modulo p."""
        constant = self.constant(self.plan.field.reduce(number))
        return f"{self.function(PRODUCT)}({result}, {operand}, {constant});"
