"""Calls a user's formulas, and watches an incomplete one for the inputs that it gets wrong."""

from collections.abc import Sequence

from ecfast.errors import InvalidValueError
from ecfast.formulas.bound import BoundFormula
from ecfast.ladders import conversions
from ecfast.ladders.recorder import Recorder
from ecfast.ladders.tape import Span
from ecfast.ladders.values import UNKNOWN, Z_IS_ONE, Form, Known, Value

_DOUBLING = (((1,),), ((2,),))
_ADDITION = (((1, 0), (0, 1)), ((1, 1),))


def doubling(recorder: Recorder) -> BoundFormula | None:
    """Find the user's doubling for a point of any scale, a complete one first."""
    found = [each for each in _of_kind(recorder, _DOUBLING) if not each.scale_one[0]]
    return min(found, key=lambda each: not each.complete, default=None)


def addition(recorder: Recorder, *, is_mixed: bool) -> BoundFormula | None:
    """Find the user's addition: a complete one first, and then one that suits the second point."""
    found = [each for each in _of_kind(recorder, _ADDITION) if not each.scale_one[0]]
    found = [each for each in found if not each.inputs_share_z]
    return min(
        found, key=lambda each: (not each.complete, each.scale_one[1] != is_mixed), default=None
    )


def _of_kind(recorder: Recorder, kind: object) -> list[BoundFormula]:
    if recorder.tape.is_offline:
        # A failure could not be told to the online phase.
        return [f for f in recorder.formulas if (f.inputs, f.outputs) == kind and f.complete]
    return [each for each in recorder.formulas if (each.inputs, each.outputs) == kind]


def apply(
    recorder: Recorder, formula: BoundFormula, values: Sequence[Value], *, is_checked: bool
) -> list[Value]:
    """Call a formula. With `is_checked`, an incomplete one sets `recorder.failed` if it fails."""
    require_inputs(formula, values)
    operands = [
        _operand(recorder, formula, value, at_scale_one)
        for value, at_scale_one in zip(values, formula.scale_one, strict=True)
    ]
    tags = {each.z_tag for each in operands}
    if formula.inputs_share_z and (None in tags or len(tags) > 1):
        raise InvalidValueError(
            f"the formula {formula.name} takes points that share their z, and these may not: "
            "take them from one co-Z formula, or from group.co_z"
        )
    size = formula.system.size
    result = recorder.call(operation_of(recorder, formula), *(each.span for each in operands))
    spans = [result.part(start, size) for start in range(0, result.size, size)]
    if is_checked and not formula.complete:
        _watch(recorder, formula, [each.span for each in operands] + spans)
    form = recorder.form_of(formula.system)
    z_tag = object() if formula.outputs_share_z else None
    return [
        Value(form, span, _known(recorder, formula, values, terms), z_tag=z_tag)
        for span, terms in zip(spans, formula.outputs, strict=True)
    ]


def require_inputs(formula: BoundFormula, values: Sequence[object]) -> None:
    if len(values) != len(formula.inputs):
        raise InvalidValueError(
            f"the formula {formula.name} takes {len(formula.inputs)} points, not {len(values)}"
        )


def operation_of(recorder: Recorder, formula: BoundFormula) -> str:
    """Add a formula to the table, with its outputs in one block, and give its name there."""
    return recorder.name_of("formula", formula.program)


def places_of_bases(formula: BoundFormula) -> list[int]:
    """Give the places of the inputs that are P and Q themselves."""
    axes = range(len(formula.inputs[0]))
    return [formula.inputs.index(tuple(int(other == axis) for other in axes)) for axis in axes]


def _operand(recorder: Recorder, formula: BoundFormula, value: Value, at_scale_one: bool) -> Value:
    form = recorder.form_of(formula.system)
    value = conversions.unscaled(recorder, value)
    if not at_scale_one or (value.form == form and value.z_tag is Z_IS_ONE):
        return conversions.to_form(recorder, value, form)
    lifted = conversions.lifted_affine(recorder, value, formula.system)
    if conversions.may_be_infinite(recorder, lifted):
        raise InvalidValueError(
            f"the formula {formula.name} takes an affine point where this one may be the identity"
        )
    return Value(form, lifted.span, value.known, z_tag=Z_IS_ONE)


def _watch(recorder: Recorder, formula: BoundFormula, spans: Sequence[Span]) -> None:
    """On valid finite inputs, a proved formula is right wherever its outputs are valid too."""
    if recorder.tape.scope is not recorder.tape.main:
        raise InvalidValueError(
            f"the formula {formula.name} is not complete, so it cannot be checked inside a loop, "
            "a branch or the offline phase; there, take a method whose name ends in _unsafe"
        )
    name = recorder.name_of("is_degenerate", formula.system.is_degenerate)
    for span in spans:
        if span not in recorder.watched:
            recorder.watched.add(span)
            failed = recorder.test(name, span)
            recorder.failed = failed if recorder.failed is None else recorder.failed | failed


def _known(
    recorder: Recorder, formula: BoundFormula, values: Sequence[Value], terms: tuple[int, ...]
) -> Known:
    """Give an output's multiple, from those of the inputs that are P and Q themselves."""
    multiple = 0
    for place, factor in zip(places_of_bases(formula), terms, strict=True):
        base = values[place].known
        if base.multiple is None:
            return UNKNOWN
        multiple += factor * base.multiple
    return Known.of_multiple(multiple, recorder.order)


def require_own_coordinates(recorder: Recorder, what: str) -> None:
    """Refuse a built-in formula among a user's coordinates, as each call would invert twice."""
    form = conversions.running_form(recorder)
    if form is not Form.POINT and not recorder.tape.is_offline:
        raise InvalidValueError(
            f"the ladder's formulas are in {getattr(form, 'name', form)} and include no {what}; "
            "give it one in those coordinates"
        )
