"""Binds a proved formula to a curve, as programs that a ladder can call.

On valid finite inputs, an output on which `is_degenerate` is clear is the right point. The proof
shows that the map to affine takes the output to the right point on a dense set of inputs. Both
sides are continuous wherever neither the formula nor that map divides by zero, so they agree
there too. `is_degenerate` tests the map's denominators, and the bound program gives degenerate
outputs if one of the formula's own divisors is zero.
"""

from dataclasses import replace
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from ecfast.arithmetic.curve import Curve
from ecfast.custom.bound_systems import SystemTracer
from ecfast.custom.completeness import is_complete_on
from ecfast.custom.models import fit
from ecfast.custom.statement import Scale, Statement
from ecfast.errors import InvalidValueError
from ecfast.formulas.bound import BoundFormula
from ecfast.model.curve import Description
from ecfast.program.instructions import Block, Instruction, Op, Program

if TYPE_CHECKING:
    from ecfast.custom.formulas import Formula

_BOUND: "WeakKeyDictionary[Formula, dict[Description, BoundFormula]]" = WeakKeyDictionary()


def bind(formula: "Formula", curve: Curve) -> BoundFormula:
    """Prove a formula and trace it for a curve, once for each pair.

    It refuses a refuted formula, a curve that the formula does not fit, and a formula whose
    failures could not be detected.
    """
    known = _BOUND.setdefault(formula, {})
    if curve.description not in known:
        known[curve.description] = _bound(formula.name, formula.proved_statement(), curve)
    return known[curve.description]


def _bound(name: str, statement: Statement, curve: Curve) -> BoundFormula:
    fitted = fit(statement, curve)
    scales = statement.scales
    inputs_share_z = len(scales) > 1 and set(scales[1:]) == {Scale.FIRST}
    if Scale.OTHER in scales or (Scale.FIRST in scales and not inputs_share_z):
        raise InvalidValueError(
            f"a ladder cannot meet the assumptions of {statement}: its points have any scale, "
            "a scale of 1, or all the same scale"
        )
    tracer = SystemTracer(fitted)
    system = tracer.bound()
    program = fitted.program()
    program = replace(
        program,
        inputs=_points(program.inputs[0], system.size),
        outputs=_points(program.outputs[0], system.size),
    )
    outputs_share_z = statement.points.outputs_share_z or _has_one_scale(statement, program)
    if any(each.op is Op.INV for each in program.instructions):
        if tracer.failure is None:
            raise InvalidValueError(
                f"the formula divides, and {statement.system} has no way to mark a division by zero"
            )
        program = _marking_failures(program, tracer.failure)
    return BoundFormula(
        name=name,
        system=system,
        inputs=tuple(statement.points.inputs.values()),
        outputs=tuple(statement.points.outputs.values()),
        scale_one=tuple(each is Scale.ONE for each in scales),
        inputs_share_z=inputs_share_z,
        outputs_share_z=outputs_share_z,
        program=program,
        complete=system.identity is not None and is_complete_on(fitted),
    )


def _points(block: Block, size: int) -> tuple[Block, ...]:
    return tuple(Block(block.values[at : at + size]) for at in range(0, len(block.values), size))


def _has_one_scale(statement: Statement, program: Program) -> bool:
    """Tell whether there are several outputs, which return the very same values as their scale."""
    system = statement.system
    places = [system.variables.index(name) for name in system.scale_variables]
    scales = {tuple(block.values[place] for place in places) for block in program.outputs}
    return bool(places) and len(program.outputs) > 1 and len(scales) == 1


def _marking_failures(program: Program, failure: tuple[int, ...]) -> Program:
    """Make every output `failure` if the program inverts a zero."""
    tape = list(program.instructions)

    def append(op: Op, *operands: int, number: int = 0) -> int:
        tape.append(Instruction(op, operands, number))
        return len(tape) - 1

    # This ends as the first divisor that is zero, or else as the last.
    divisor, *others = (each.operands[0] for each in program.instructions if each.op is Op.INV)
    for other in others:
        divisor = append(Op.SELECT, append(Op.IS_ZERO, divisor), divisor, other)
    failed = append(Op.IS_ZERO, divisor)
    marks = [append(Op.CONSTANT, number=each) for each in failure]
    outputs = []
    for block in program.outputs:
        pairs = zip(marks, block.values, strict=True)
        outputs.append(Block(tuple(append(Op.SELECT, failed, *pair) for pair in pairs)))
    return Program(tuple(tape), program.inputs, tuple(outputs))
