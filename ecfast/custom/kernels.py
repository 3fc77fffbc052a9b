"""Compiles a proved formula: by itself, and in place of a kernel's doubling or addition."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ecfast.arithmetic import selection
from ecfast.arithmetic.calibration import Work, steady_seconds
from ecfast.arithmetic.counting import mean_workload
from ecfast.arithmetic.curve import Curve
from ecfast.arithmetic.kernel import Kernel
from ecfast.cost.comparison import workload
from ecfast.custom.formula_kernel import FormulaKernel, compiled
from ecfast.custom.statement import Statement
from ecfast.custom.values import Operand, Rationals
from ecfast.errors import InvalidValueError, require_choice
from ecfast.exact.proofs import Symbolic
from ecfast.formulas import edwards
from ecfast.formulas.blocks import Affine, Jacobian
from ecfast.formulas.schema import Implementation, Operation, Role
from ecfast.formulas.sets.choice import PointFormulas
from ecfast.model.field import Value
from ecfast.native import blocks
from ecfast.native.loader import first_table
from ecfast.program.evaluation import evaluate
from ecfast.program.instructions import Op, Program
from ecfast.program.tracer import Element, Formula
from ecfast.report.table import Table

Convert = Callable[..., Sequence[Any]]
# Methods whose tables are built without the operations that are replaced.
_METHODS = ("glv-window", "window", "glv4-wnaf", "glv-wnaf", "wnaf", "naf", "double-and-add")
# Into a system from the kernel's own coordinates, and back.
_CONVERSIONS: dict[str, tuple[Convert, Convert]] = {
    "shortw/jacobian": (lambda p, a: p, lambda *p: p),
    "binary/lopezdahab": (lambda p, a: p, lambda *p: p),
    "shortw/projective": (
        lambda p, a: (p.x * p.z, p.y, p.z * p.z * p.z),
        lambda x, y, z: (x * z, y * (z * z), z),
    ),
    "shortw/modified": (lambda p, a: (*p, (zz := p.z * p.z) * zz * a), lambda *p: p[:3]),
    "shortw/xyzz": (
        lambda p, a: (p.x, p.y, zz := p.z * p.z, zz * p.z),
        lambda x, y, zz, zzz: (x * (zz * zz), y * (zzz * zzz), zzz),
    ),
    "twisted/projective": (lambda p, a: p[:3], lambda x, y, z: (x * z, y * z, z * z, x, y)),
    "twisted/extended": (lambda p, a: edwards.extended(p), lambda *p: (*p, p[0].constant(1))),
}
_CONVERSIONS["edwards/projective"] = _CONVERSIONS["twisted/projective"]
_BUILT_IN = {"doubling": "double", "addition": "add", "ladder": "ladder_step"}


def _edwards_model(curve: Curve, points: PointFormulas) -> tuple[dict[str, Value], Value, Value]:
    """Give the curve's c and d, and the factors that take the kernel's x and y to that equation."""
    field, own = curve.field.model, dict(points.constants)
    if curve.form == "Edwards":
        return curve.description.equation.parameters, own["x_out"], own["y_out"]
    if not (root := field.sqrt(field.reduce(own["a"]))):
        raise InvalidValueError(
            f"the formula is for Edwards curves, and the a of {curve.name} is not a square"
        )
    return {"c": 1, "d": field.divide(own["d"], own["a"])}, root, 1


def _constants(statement: Statement, curve: Curve, points: PointFormulas) -> dict[str, Operand]:
    """Find those of the curve that the kernel works on, which must meet the assumptions."""
    form = statement.system.form.name
    own_form = {"jacobian": "shortw", "binary": "binary", "edwards": "twisted"}[points.family]
    if form == own_form:
        coefficients = dict(points.constants)
    elif (form, curve.form) == ("montgom", "Montgomery"):
        coefficients = curve.description.equation.parameters
    elif (form, own_form) == ("edwards", "twisted"):
        coefficients = _edwards_model(curve, points)[0]
    else:
        raise InvalidValueError(f"the formula is for {statement.system}, which {curve.name} is not")
    return statement.parameters.on_curve(curve.field.model, coefficients, curve.name)


def _program(statement: Statement, constants: Mapping[str, Operand], curve: Curve) -> Program:
    try:
        return statement.program(constants)
    except ZeroDivisionError:
        raise InvalidValueError(
            f"the formula divides by a constant that is zero on {curve.name}"
        ) from None


def _obstacle(statement: Statement, program: Program) -> str | None:
    if str(statement.system) not in _CONVERSIONS:
        return f"a kernel takes formulas in {', '.join(_CONVERSIONS)}"
    if statement.operation not in ("doubling", "addition"):
        return "a kernel takes a doubling or an addition"
    if not _takes_affine_entry(statement):
        return "a kernel's running point can have any z, and the point that it adds has z = 1"
    if any(each.op is Op.INV for each in program.instructions):
        return "a kernel takes no formula that inverts"
    return None


def _takes_affine_entry(statement: Statement) -> bool:
    """Tell whether all that is assumed of the points follows from a scale of 1 for the second."""
    ones = dict.fromkeys(("Z2", "ZZ2", "ZZZ2"), 1)
    return all(
        each.names <= ones.keys() and each.holds(Rationals(), ones)
        for each in statement.assumes
        if statement.points_in(each)
    )


def _keeps_zero(statement: Statement) -> bool:
    """Whether Z1 = 0 gives Z3 = 0, whatever else goes in."""
    if statement.system.variables != ("X", "Y", "Z") or statement.system.name == "projective":
        return False
    setting = Symbolic(statement.system.form.characteristic)
    program = statement.program_over(setting, statement.parameters.in_setting(setting))
    if setting.other_cases:
        return False
    inputs = [0 if name == "Z1" else setting.symbol() for name in statement.names(0)]
    return setting.is_zero(evaluate(program, setting, [inputs])[0][2])


def _replacements(
    statement: Statement, constants: Mapping[str, Operand], curve: Curve, points: PointFormulas
) -> dict[str, Program | None]:
    into, back = _CONVERSIONS[str(statement.system)]
    is_edwards, own = points.family == "edwards", dict(points.constants)
    kind: Any = edwards.Point if is_edwards else Jacobian
    field, safe = curve.field.model, is_edwards or _keeps_zero(statement)
    factors = [1, 1]
    if statement.system.form.name == "edwards":
        factors = [field.signed(each) for each in _edwards_model(curve, points)[1:]]
    inverses = [field.signed(field.divide(1, each)) for each in factors]

    def scaled(point: Sequence[Element], by: Sequence[Value]) -> list[Element]:
        return [point[0] * by[0], point[1] * by[1], *point[2:]]

    def run(p: Any, *second: Element) -> Any:
        outputs = statement.apply([*scaled(into(p, own["a"]), factors), *second], constants)
        result = kind(*back(*scaled(outputs, inverses)))
        return result if safe else result._replace(z=p.z.is_zero().select(p.z, result.z))

    def add(p: Any, q: Any) -> Any:
        x, y = q[:2]
        if is_edwards and own["a"] == -1:
            x, y = (x - y).half(), (x + y).half()
        x, y = scaled([x, y], factors)
        encoded = statement.system.encode(
            Operand(field, x), Operand(field, y), Operand(field, 1), constants
        )
        return run(p, *(each.element(x) for each in encoded))

    def traced(function: Callable[..., Any], *kinds: type) -> Program:
        return Formula(function, "", "", "", kinds).trace()

    unmerged: dict[str, Program | None] = dict.fromkeys(("double_add", "double_then_add"))
    if statement.operation == "addition":
        program = traced(add, kind, edwards.AffineEntry if is_edwards else Affine)
        return unmerged | {"add": program, "add_complete": program}
    return unmerged | {"double": traced(run, kind), "double_2": None, "double_4": None}


def with_formula(
    statement: Statement, curve: Curve, method: str | None, backend: str | None
) -> FormulaKernel:
    methods = [name for name in _METHODS if name in curve.methods]
    require_choice(method := method or methods[0], methods, "the method for a formula")
    # A shared z moves the points to a curve with another b.
    reads_b = "b" in statement.constant_names or any(
        "b" in each.names for each in statement.defaults
    )
    options = {"precomputation": "affine"} if reads_b or "Edwards" in curve.form else {}
    settings = selection.choose_settings(curve.description, method, options)
    constants = _constants(statement, curve, settings.points)
    if reason := _obstacle(statement, _program(statement, constants, curve)):
        raise InvalidValueError(f"{reason}, not {statement}; bench times it by itself")
    overrides = _replacements(statement, constants, curve, settings.points)
    if "add" not in overrides:
        # The complete addition would read a failed doubling's z = 0 as the identity.
        recipe = selection.recipes_for(curve.field.model, settings.points, "generic", {})[0]
        overrides["add_complete"] = recipe.programs["add"]
    return compiled(curve, method, backend, settings.options, tuple(overrides.items()))


def operation_loop(kernel: Kernel, name: str) -> Work:
    """Repeats one operation of a table, with its result as the next input."""
    table, field = kernel.table, kernel.curve.field.model
    element = blocks.load(table, field.pack(field.at(field.size // 3)))
    inputs = [
        bytes(8) if block.is_flag else element * len(block.values)
        for block in kernel.recipe.programs[name].inputs
    ]
    return lambda times: table.call(name, *inputs, repeat=times)


def with_operation(kernel: Kernel, name: str, program: Program) -> Kernel:
    roles = (Role.OPAQUE,) * len(program.inputs)
    operation = Operation(name, (Role.OPAQUE,), roles, hot=True)
    points = replace(kernel.settings.points, additions=(Implementation(operation, program),))
    recipe, table = first_table([replace(kernel.recipe, points=points)])
    return Kernel(kernel.curve, kernel.settings, recipe, table)


def bench(name: str, statement: Statement, curve: Curve, backend: str | None) -> Table:
    usual = curve.kernel(backend=backend)
    constants = _constants(statement, curve, usual.settings.points)
    program = _program(statement, constants, curve)
    # The result takes the place of the first inputs, so that one call waits for the last.
    size, (inputs,), (outputs,) = len(program.outputs[0].values), program.inputs, program.outputs
    parts = [replace(inputs, values=each) for each in (inputs.values[:size], inputs.values[size:])]
    looped = replace(
        program, inputs=tuple(part for part in parts if part.values), outputs=(outputs,)
    )
    alone = with_operation(usual, "trial", looped)
    rows = [(statement.operation, name, program.counts, operation_loop(alone, "trial"))]
    if (theirs := _BUILT_IN.get(statement.operation, "")) in usual.recipe.programs:
        counts = usual.recipe.programs[theirs].counts
        rows.append((statement.operation, "built-in", counts, operation_loop(usual, theirs)))
    if not _obstacle(statement, program):
        whole = with_formula(statement, curve, None, backend)
        for label, kernel in ((name, whole), ("built-in", curve.kernel(whole.method, backend))):
            counts = mean_workload(kernel.settings).counts
            rows.append((f"k * P by {whole.method}", label, counts, workload(kernel)))
    seconds = steady_seconds({str(number): row[3] for number, row in enumerate(rows)}, 31)
    return Table(
        {"work": "Work", "formula": "Formula", "counts": "Counts", "ns": "Time (ns)"},
        (
            {"work": work, "formula": label, "counts": str(counts), "ns": 1e9 * time}
            for (work, label, counts, _), time in zip(rows, seconds.values(), strict=True)
        ),
    )
