"""Defines a microcontroller's operations, each for one way in which its blocks overlap."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ecfast.codegen.binary.steps import with_known_factors
from ecfast.codegen.contract import EmbeddedTarget, InvertingEmitter
from ecfast.codegen.embedded import inversions
from ecfast.codegen.embedded.functions import PRODUCT, SQUARE, StepFunctions
from ecfast.codegen.embedded.placement import (
    CONSTANTS,
    FLAGS,
    SCRATCH,
    Aliasing,
    Location,
    PlacedStep,
    Placement,
    place,
)
from ecfast.codegen.source import Recipe, heading, runtime
from ecfast.codegen.syntax import c_function
from ecfast.codegen.thumb.emitters import SAVED_REGISTER_BYTES
from ecfast.formulas.inversion import inversion_program
from ecfast.formulas.operations import operation_named
from ecfast.formulas.schema import lookup_elements
from ecfast.model.limits import ceil_div
from ecfast.program.instructions import Op, Program
from ecfast.program.merging import COPY, Action, Limits, Schedule, Step, Sum, Term, schedule

# A step takes its pointers in four registers. A product that was merged with other terms would be
# a new copy of the longest code there is, to save a few dozen instructions.
_LIMITS = Limits(operands=3, products=False)
# The orders that are tried for an operation's steps, for speed and for size.
_TRIALS = {False: 8, True: 200}
_SUM = Sum((Term(1, (0,)), Term(1, (1,))))
_DIFFERENCE = Sum((Term(1, (0,)), Term(-1, (1,))))
_TWICE = Sum((Term(2, (0,)),))
_NEGATIVE = Sum((Term(-1, (0,)),))
# A frame holds the return address too, and may be padded.
_SPARE_WORDS = 2


class Function(NamedTuple):
    """An operation in C. It takes each distinct block, and then its scratch if it has any."""

    # It is the function op_NAME.
    name: str
    # In elements.
    scratch: int
    stack_bytes: int


class Operations:
    """Collects the functions that a kernel's programs call."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._plan = recipe.plan
        assert isinstance(self._plan.target, EmbeddedTarget)
        self._target = self._plan.target
        self._emitter = self._target.emitter(self._plan)
        self._steps = StepFunctions(self._plan, self._emitter)
        self._definitions: list[str] = []
        self._functions: dict[tuple[str, Aliasing], Function] = {}
        self._inversions: dict[Action, int] = {}
        for name in ("load", "store"):
            self.function(name, (0, 1))

    def function(self, name: str, aliasing: Aliasing) -> Function:
        """Give an operation, which is defined now if it is new."""
        key = name, aliasing
        if key not in self._functions:
            earlier = sum(1 for other, _ in self._functions if other == name)
            variant = f"{name}_variant_{earlier}" if earlier else name
            self._functions[key] = self._define(name, variant, aliasing)
        return self._functions[key]

    def stack_bytes(self, variant: str) -> int:
        """Bound the stack of a function that has been defined, with all that it calls."""
        return next(each.stack_bytes for each in self._functions.values() if each.name == variant)

    def source(self) -> str:
        """Give the C of all that has been named so far."""
        plan = self._plan
        framing = self._target.framing(plan)
        parts = [heading(plan, framing, ["stddef.h"]), runtime("table.h"), runtime("words_thumb.h")]
        if not (plan.field.is_binary or plan.for_size):
            parts.append(f"#define GCD_PRIME_BITS {plan.prime.bits}")
            parts.append(runtime("safegcd32.h"))
        parts += [self._emitter.prelude(), *self._steps.definitions, *self._definitions]
        return "\n".join(parts)

    def _define(self, name: str, variant: str, aliasing: Aliasing) -> Function:
        if name in ("load", "store"):
            return self._conversion(name)
        if elements := lookup_elements(name):
            self._definitions.append(
                self._target.lookup(self._plan, name, elements * self._plan.element_bytes)
            )
            return Function(variant, 0, 3 * SAVED_REGISTER_BYTES)
        is_hot = operation_named(name, self._recipe.points).hot
        return self._formula(variant, self._recipe.programs[name], aliasing, is_hot=is_hot)

    def _conversion(self, name: str) -> Function:
        """Define `load` or `store`. The second leaves Montgomery form in one element of scratch."""
        plan = self._plan
        words = plan.field.words // plan.coefficients
        is_montgomery = plan.reduction == "montgomery"
        places = [(i * plan.limbs, i * words) for i in range(plan.coefficients)]
        scratch = 0
        if name == "load":
            parameters = "void *b0, const void *b1"
            body = [
                f"unpack((limb *)b0 + {at}, (const uint64_t *)b1 + {word});" for at, word in places
            ]
            if is_montgomery:
                body.append(self._steps.times_constant("b0", "b0", plan.unit))
        else:
            scratch = 1
            parameters = "void *b0, const void *b1, ECFAST_UNUSED void *scratch"
            source = "scratch" if is_montgomery else "b1"
            body = [
                f"pack((uint64_t *)b0 + {word}, (const limb *){source} + {at});"
                for at, word in places
            ]
            if is_montgomery:
                leaving = pow(plan.unit, -1, plan.field.p)
                body.insert(0, self._steps.times_constant("scratch", "b1", leaving))
        self._definitions.append(c_function(_head(name, parameters), body))
        # `pack` takes no more stack than a product does.
        return Function(name, scratch, SAVED_REGISTER_BYTES + self._stack_of(PRODUCT))

    def _formula(
        self, variant: str, program: Program, aliasing: Aliasing, *, is_hot: bool
    ) -> Function:
        steps = self._schedule(program, is_hot=is_hot)
        placement = place(steps, aliasing, _TRIALS[self._plan.for_size])
        constants = dict(steps.constants)
        flag_blocks = {FLAGS, *(at for at, block in enumerate(program.blocks) if block.is_flag)}

        def address(location: Location) -> str:
            if location.block == CONSTANTS:
                return self._steps.constant(constants[location.slot])
            if location.block == FLAGS:
                return f"&flags[{location.slot}]"
            block = "scratch" if location.block == SCRATCH else f"b{location.block}"
            return f"(limb *){block} + {location.slot} * LIMBS" if location.slot else block

        def statement(placed: PlacedStep) -> str:
            arguments = ", ".join(map(address, (placed.result, *placed.operands)))
            if placed.step.action != COPY:
                return f"{self._step_function(placed.step.action)}({arguments});"
            size = 8 if placed.result.block in flag_blocks else "ELEMENT_BYTES"
            return f"ecfast_copy({arguments}, {size});"

        body = [f"uint64_t flags[{placement.flags}];"] if placement.flags else []
        body += map(statement, placement.steps)
        names = [f"b{number}" for number in sorted(set(aliasing))]
        if placement.scratch:
            names.append("scratch")
        parameters = ", ".join(f"ECFAST_UNUSED void *{name}" for name in names)
        self._definitions.append(
            f"/* {program.counts} */\n{c_function(_head(variant, parameters), body)}"
        )
        beneath = max((self._stack_of(placed.step.action) for placed in placement.steps), default=0)
        return Function(variant, placement.scratch, _frame_bytes(placement) + beneath)

    def _schedule(self, program: Program, *, is_hot: bool) -> Schedule:
        plan = self._plan
        if plan.field.is_binary:
            return schedule(with_known_factors(program, plan.field), plan.max_weight, merge=False)
        if plan.for_size:
            # With no weight allowed, every product by an integer is a full product.
            return _with_fewest_actions(schedule(program, 0, merge=False))
        return schedule(program, plan.max_weight, merge=is_hot, limits=_LIMITS)

    def _step_function(self, action: Action) -> str:
        if action not in (Op.INV, Op.INV_BASE):
            return self._steps.function(action)
        name = "invert" if action is Op.INV else "invert_base"
        if action not in self._inversions:
            text, self._inversions[action] = self._inversion(action, name)
            self._definitions.append(text)
        return name

    def _stack_of(self, action: Action) -> int:
        if action in self._inversions:
            return self._inversions[action]
        return SAVED_REGISTER_BYTES if action == COPY else self._emitter.stack_bytes(action)

    def _inversion(self, action: Action, name: str) -> inversions.Definition:
        plan = self._plan
        if isinstance(self._emitter, InvertingEmitter):
            return inversions.Definition(
                self._emitter.inversion(), self._emitter.stack_bytes(Op.INV)
            )
        if action is Op.INV_BASE or plan.coefficients == 1:
            write = inversions.by_fermat if plan.for_size else inversions.by_divsteps
            return write(self._steps, name)
        program = inversion_program(plan.field.degree, plan.inversion)
        inner = self._formula("invert", program, (0, 1), is_hot=False)
        body = ["op_invert(b0, (void *)b1);"]
        if inner.scratch:
            body = [f"limb scratch[{inner.scratch}][LIMBS];", "op_invert(b0, (void *)b1, scratch);"]
        stack = SAVED_REGISTER_BYTES + inner.scratch * plan.element_bytes + inner.stack_bytes
        return inversions.Definition(c_function(inversions.inversion_head(name), body), stack)


def _head(variant: str, parameters: str) -> str:
    return f"static __attribute__((noinline)) void op_{variant}({parameters})"


def _frame_bytes(placement: Placement) -> int:
    """Bound an operation's own frame.

    Beside its flags and its return address, a compiler may keep each block's pointer and each
    address that comes again, in a register that it saves or in a word that it spills.
    """
    uses = Counter(each for step in placement.steps for each in (step.result, *step.operands))
    kept = {each if times > 1 else Location(each.block, 0) for each, times in uses.items()}
    kept |= {Location(each.block, 0) for each in uses}
    words = 8 * ceil_div(len(kept) + _SPARE_WORDS, 2)
    return max(words, SAVED_REGISTER_BYTES) + 8 * placement.flags


def _with_fewest_actions(steps: Schedule) -> Schedule:
    """Make a square a product, a double a sum and a negative a difference, to share their code."""
    zero = -1

    def rewritten() -> Iterator[Step]:
        for step in steps.steps:
            if step.action in (SQUARE, _TWICE):
                action = PRODUCT if step.action == SQUARE else _SUM
                yield Step(step.result, action, 2 * step.operands)
            elif step.action == _NEGATIVE:
                yield Step(step.result, _DIFFERENCE, (zero, *step.operands))
            else:
                yield step

    return replace(steps, constants=(*steps.constants, (zero, 0)), steps=tuple(rewritten()))
