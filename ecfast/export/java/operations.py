"""The field code of a class: a method for each kind of step, and the operations that call them."""

from collections.abc import Iterator

from ecfast.codegen.contract import Plan
from ecfast.codegen.limbs.arithmetic import scalar_arithmetic
from ecfast.codegen.limbs.java_printer import JavaPrinter, offset
from ecfast.codegen.limbs.routines import pack_statements, schedule_statements, unpack_statements
from ecfast.codegen.places import input_places, steps_with_writes
from ecfast.codegen.source import Recipe
from ecfast.codegen.steps import describe, gives_flag, lone_step
from ecfast.export.java.members import Members, call
from ecfast.export.java.syntax import braced, constant_array, private_constants, runtime
from ecfast.formulas.inversion import inversion_program
from ecfast.formulas.operations import operation_named
from ecfast.formulas.schema import lookup_name
from ecfast.model.field import Value
from ecfast.model.limits import ceil_div
from ecfast.program.instructions import Op, Program
from ecfast.program.merging import Action, Scale, Schedule, schedule

# Each merged sum has its own copy of its products. Past this many limbs, a sum of two products
# outgrows one method.
_MERGE_LIMBS = 20
# A look-up gathers so many limbs in one pass over the entries. x86-64 has 13 registers that HotSpot
# may use, and the table, the index, the counter and the mask take the rest.
_SCANNED_LIMBS = 9
# The bits of a limb in runtime/safegcd.java.
_GCD_BITS = 30


def copy_limbs(source: str, target: str, limbs: int, table: str = "e") -> str:
    return f"System.arraycopy({table}, {source}, e, {target}, {limbs});"


def _blocks(count: int) -> list[str]:
    return [f"b{number}" for number in range(count)]


class FieldCode:
    """Defines a recipe's operations in a class, each when it is first named."""

    def __init__(self, recipe: Recipe, members: Members) -> None:
        self.recipe = recipe
        self.plan: Plan = recipe.plan
        self._members = members
        self._printer = JavaPrinter()
        self._steps: dict[Action, str] = {Op.INV: "invert", Op.INV_BASE: "invertBase"}
        self._constants: dict[Value, int] = {}
        self._defined = {"op_load", "op_store"}
        self._define_conversions()
        self._define_inversions()

    def operation(self, name: str) -> str:
        """Name the method of an operation. It takes `e`, `w`, and the index of each block."""
        method = f"op_{name}"
        if method not in self._defined:
            self._defined.add(method)
            is_hot = operation_named(name, self.recipe.points).hot
            self._define(method, self.recipe.programs[name], "VALUES", is_hot=is_hot)
        return method

    def lookup(self, elements: int, table: str = "e") -> str:
        """Name the method that copies entry number w[b2], of the w[b3] at b1 in an array, to b0.

        It reads every entry.
        """
        method = f"{lookup_name(elements)}_in_{table.lower()}"
        if method not in self._defined:
            self._defined.add(method)
            scans = list(_scans(table, elements * self.plan.element_limbs))
            self._members.define(method, _blocks(4), scans)
        return method

    def declarations(self) -> list[str]:
        """Give the members that the field code needs, after every operation has been named."""
        plan = self.plan
        limbs = [limb for value in self._constants for limb in plan.encode(value)]
        self._members.limbs("CONSTANTS", len(limbs))
        # A number from -2p to p has a sign and one more bit than p.
        gcd_limbs = ceil_div(plan.prime.bits + 2, _GCD_BITS)
        self._members.words("GCD", 4 * gcd_limbs)
        modulus = [(plan.field.p >> (_GCD_BITS * i)) % (1 << _GCD_BITS) for i in range(gcd_limbs)]
        numbers = {
            "LIMBS": plan.element_limbs,
            "PRIME_BITS": plan.prime.bits,
            "PRIME_WORDS": plan.prime.words,
            "GCD_LIMBS": gcd_limbs,
            "GCD_INVERSE": pow(plan.field.p, -1, 1 << _GCD_BITS),
        }
        return [
            private_constants(numbers),
            constant_array("int", "GCD_MODULUS", modulus),
            constant_array("int", "FIELD_CONSTANTS", limbs),
            runtime("arrays.java"),
            runtime("safegcd.java"),
        ]

    def _define(self, method: str, program: Program, area: str, *, is_hot: bool) -> None:
        plan = self.plan
        merge = is_hot and not plan.for_size and plan.element_limbs <= _MERGE_LIMBS
        calls = list(self._calls(schedule(program, plan.max_weight, merge=merge), area))
        self._members.define(method, _blocks(len(program.blocks)), calls, str(program.counts))

    def _calls(self, steps: Schedule, area: str) -> Iterator[str]:
        """Call a method for each step. A value that is no output has a place in the area."""
        limbs = self.plan.element_limbs
        places = {value: self._constant(number) for value, number in steps.constants}
        for value, block, slot in input_places(steps):
            places[value] = offset(f"b{block}", slot * limbs)
        elements = 0
        flags = 0
        for step, writes in steps_with_writes(steps):
            direct = next((place for place in writes if place.value == step.result), None)
            if direct:
                places[step.result] = offset(f"b{direct.block}", direct.slot * limbs)
            elif gives_flag(step.action):
                places[step.result] = offset(self._members.words(f"{area}_FLAGS", flags + 1), flags)
                flags += 1
            else:
                start = self._members.limbs(area, (elements + 1) * limbs)
                places[step.result] = offset(start, elements * limbs)
                elements += 1
            arguments = (places[value] for value in (step.result, *step.operands))
            yield call(self._step(step.action, len(step.operands)), *arguments)
            for value, block, slot in (place for place in writes if place is not direct):
                if steps.outputs[block].is_flag:
                    yield f"w[b{block}] = w[{places[value]}];"
                else:
                    yield copy_limbs(places[value], offset(f"b{block}", slot * limbs), limbs)

    def _constant(self, value: Value) -> str:
        """Give a constant's index. Every new `e` starts with a copy of the constants."""
        number = self._constants.setdefault(value, len(self._constants))
        return offset("AT_CONSTANTS", number * self.plan.element_limbs)

    def _step(self, action: Action, arity: int) -> str:
        if action not in self._steps:
            self._steps[action] = name = f"step_{len(self._steps)}"
            statements = schedule_statements(scalar_arithmetic(self.plan), lone_step(action, arity))
            lines = self._printer.lines(statements)
            self._members.define(name, _blocks(1 + arity), lines, describe(action))
        return self._steps[action]

    def _define_conversions(self) -> None:
        """Define `load` and `store`, between words and elements."""
        plan = self.plan
        define = self._members.define
        define("pack", _blocks(2), self._printer.lines(pack_statements(plan)))
        define("unpack", _blocks(2), self._printer.lines(unpack_statements(plan)))
        load: list[str] = []
        store: list[str] = []
        source = "b1"
        if plan.reduction == "montgomery":
            source = self._members.limbs("PLAIN", plan.element_limbs)
            leave = Scale(pow(plan.unit, -1, plan.field.p), small=False)
            store.append(call(self._step(leave, 1), source, "b1"))
        for i in range(plan.coefficients):
            limb = i * plan.limbs
            word = i * plan.prime.words
            load.append(call("unpack", offset("b0", limb), offset("b1", word)))
            store.append(call("pack", offset("b0", word), offset(source, limb)))
        if plan.reduction == "montgomery":
            load.append(call(self._step(Scale(plan.unit, small=False), 1), "b0", "b0"))
        define("op_load", _blocks(2), load)
        define("op_store", _blocks(2), store)

    def _define_inversions(self) -> None:
        field = self.plan.field
        words = self._members.words("INVERTED", field.words)
        body = [call("op_store", words, "b1"), f"safegcdInvert(w, {words});"]
        body.append(call("op_load", "b0", words))
        self._members.define("invert" if field.degree == 1 else "invertBase", _blocks(2), body)
        if field.degree > 1:
            # It runs within another operation, so its values need an area of their own.
            program = inversion_program(field.degree, self.plan.inversion)
            self._define("invert", program, "NORM", is_hot=False)


def _scans(table: str, limbs: int) -> Iterator[str]:
    """Give the passes of a look-up over entries of so many limbs. Each gathers a run of them.

    With a constant stride, the JIT checks the table's bounds once, before the loop. The top bit of
    (left - 1) & ~left is set just when `left` is 0.
    """
    size = ceil_div(limbs, ceil_div(limbs, _SCANNED_LIMBS))
    for start in range(0, limbs, size):
        run = range(start, min(start + size, limbs))
        loop = f"for (int at = b1, left = (int) w[b2]; at < end; at += {limbs}, left--)"
        gathering = [f"kept{i} |= mask & {table}[{offset('at', i)}];" for i in run]
        statements = [
            f"int end = b1 + {limbs} * (int) w[b3];",
            f"int {', '.join(f'kept{i} = 0' for i in run)};",
            braced(loop, ["int mask = ((left - 1) & ~left) >> 31;", *gathering]),
            *(f"e[{offset('b0', i)}] = kept{i};" for i in run),
        ]
        yield braced("", statements).lstrip()
