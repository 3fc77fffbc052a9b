"""Writes a class that repeats single operations of the generated field code, for timing."""

import random
from collections.abc import Iterable

from ecfast.codegen.source import Recipe
from ecfast.devices.java_timing import work_class
from ecfast.export.java.members import Members, call
from ecfast.export.java.operations import FieldCode
from ecfast.export.java.source import require_java_plan
from ecfast.export.java.syntax import braced, constant_array

# The work that looks up an affine point, and the elements that one such look-up reads.
LOOKUP = "lookup"
_ENTRY_ELEMENTS = 2
_ENTRIES = 16
SCANNED_ELEMENTS = _ENTRY_ELEMENTS * _ENTRIES


def probe_class(recipe: Recipe, operations: Iterable[str], class_name: str) -> str:
    """Write a class with the work `LOOKUP`, and a piece of work for each of a recipe's operations.

    Each has its operation's name, with "op_" before it. The operands are random elements. Where
    it can, a result replaces the first operand, so that no call repeats the one before it.
    """
    plan = recipe.plan
    require_java_plan(plan)
    limbs = plan.element_limbs
    members = Members()
    code = FieldCode(recipe, members)
    elements = SCANNED_ELEMENTS + _ENTRY_ELEMENTS
    out = f"AT_OPERANDS + {SCANNED_ELEMENTS * limbs}"
    index = members.words("INDEX", 1)
    count = members.words("COUNT", 1)
    look_up = call(code.lookup(_ENTRY_ELEMENTS), out, "AT_OPERANDS", index, count)
    work = [_work(LOOKUP, f"w[{index}] = i % {_ENTRIES};\nw[{count}] = {_ENTRIES};\n{look_up}")]
    for name in operations:
        program = recipe.programs[name]
        places = []
        used = 0
        for number, block in enumerate(program.blocks):
            if block.is_flag:
                places.append(f"{members.words('FLAGS', number + 1)} + {number}")
            else:
                places.append(f"AT_OPERANDS + {used * limbs}")
                used += len(block.values)
        result, operand = program.outputs[0], program.inputs[0]
        if (result.is_flag, len(result.values)) == (operand.is_flag, len(operand.values)):
            places[0] = places[len(program.outputs)]
        elements = max(elements, used)
        work.append(_work(f"op_{name}", call(code.operation(name), *places)))
    members.limbs("OPERANDS", elements * limbs)
    source = random.Random(0)
    values = (plan.field.at(source.randrange(1, plan.field.size)) for _ in range(elements))
    operands = constant_array("int", "OPERANDS", (n for each in values for n in plan.encode(each)))
    field_members = code.declarations()
    return work_class(class_name, [*work, operands, *members.declarations(), *field_members])


def _work(name: str, statement: str) -> str:
    body = [
        "int[] e = newLimbs();",
        "long[] w = new long[WORD_COUNT];",
        "System.arraycopy(OPERANDS, 0, e, AT_OPERANDS, OPERANDS.length);",
        braced("for (int i = 0; i < times; i++)", [statement]),
        "return e[AT_OPERANDS + times % OPERANDS.length] + w[times % WORD_COUNT];",
    ]
    return braced(f"static long {name}(int times)", body)
