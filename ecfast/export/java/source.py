"""A kernel as one Java class: its field code, its programs and its public methods."""

from collections.abc import Iterator
from typing import NamedTuple

from ecfast.codegen.plan import Plan, make_plan
from ecfast.errors import InvalidValueError
from ecfast.export.answers import known_answers
from ecfast.export.contents import Contents
from ecfast.export.java.answers import answers_in_java
from ecfast.export.java.manual import class_comment, public_constants
from ecfast.export.java.members import Members, call
from ecfast.export.java.names import class_name_of
from ecfast.export.java.operations import FieldCode
from ecfast.export.java.programs import STORED_TABLE, define_program
from ecfast.export.java.syntax import braced, constant_array, private_constants, runtime
from ecfast.ladders.integers import words_for
from ecfast.ladders.program import Primitive
from ecfast.methods.base import Settings
from ecfast.model.field import FiniteField
from ecfast.model.limits import ceil_div

__all__ = ["JavaExport", "class_name_of", "export_java", "java_plan", "require_java_plan"]

_BACKEND = "radix29"


class JavaExport(NamedTuple):
    """The file CLASS_NAME.java, and what is in it."""

    source: str
    class_name: str
    contents: Contents
    answers: int


def java_plan(field: FiniteField, **options: int | str) -> Plan:
    """Give the plan of the Java for a field: limbs of 29 bits, with any of `Plan.options`."""
    if field.is_binary:
        raise InvalidValueError(
            "Java is written for prime fields and their extensions, and this field is binary; "
            "export it as C"
        )
    return make_plan(field, _BACKEND, **options)


def require_java_plan(plan: Plan) -> None:
    """Refuse a plan that cannot be printed as Java."""
    if plan.target is not java_plan(plan.field).target:
        raise InvalidValueError(f"Java has only the {_BACKEND} back end, not {plan.backend}")
    if plan.checking:
        raise InvalidValueError("Java has no checking build")


def export_java(settings: Settings, plan: Plan, class_name: str) -> JavaExport:
    """Write the class. Nothing but its name and the curve's numbers reaches the code.

    The known answers need Sage.
    """
    class_name = class_name_of(class_name)
    require_java_plan(plan)
    contents = Contents(settings, plan)
    answers = known_answers(contents)
    members = Members()
    _reserve_arguments(contents, members)
    code = FieldCode(contents.recipe, members)
    for name, trace in contents.traces.items():
        define_program(f"program_{name}", trace.program, code, members)
    ladders = _ladders(contents, members)
    # This reserves the last areas, so it comes before the members are declared.
    field_members = code.declarations()
    parts = [
        public_constants(contents),
        f"private {class_name}() {{}}",
        runtime("functions.java"),
        *([runtime("ecdh_cofactor.java")] if contents.has_ecdh_cofactor else []),
        *_x_function(contents),
        *_chain_function(contents, members),
        *_constants(contents),
        ladders,
        *members.declarations(),
        *field_members,
        *_primitives(contents),
        runtime("text.java"),
        *answers_in_java(answers),
    ]
    body = "\n\n".join(each.rstrip() for each in parts)
    source = f"{class_comment(contents)}\n{braced(f'public final class {class_name}', [body])}\n"
    return JavaExport(source, class_name, contents, len(answers))


def _reserve_arguments(contents: Contents, members: Members) -> None:
    """Reserve what the public methods hand to the programs."""
    limbs = contents.plan.element_limbs
    # A chain may start from two points.
    members.limbs("POINT", 4 * limbs)
    members.limbs("PRODUCT", 2 * limbs)
    members.words("FLAG", 1)
    # An element's words hold SEC 1's number too, since that is below p^m.
    members.words("NUMBER", max(contents.plan.field.words, ceil_div(contents.scalar_bytes, 8)))
    members.words("REDUCED", words_for(0, contents.curve.group.curve_order))


def _ladders(contents: Contents, members: Members) -> str:
    """Define the method that runs a ladder by its number, and give each function's number.

    It multiplies by the scalar at AT_NUMBER, and sets AT_FLAG if the product is at infinity.
    """
    reductions = {"subgroup": "reduce", "any": "reduce_any", "base": "reduce"}
    names = [name for name in reductions if name in contents.traces]
    branches = [
        braced(
            f"if (ladder == {number})",
            [
                call(f"program_{reductions[name]}", 0, "AT_REDUCED", "AT_NUMBER", 0),
                call(f"program_{name}", "product", "AT_FLAG", "AT_REDUCED", "point"),
            ],
        )
        for number, name in enumerate(names)
    ]
    members.define("reduceAndMultiply", ["product", "point", "ladder"], branches)
    # Where a function has no ladder of its own, that of the subgroup serves.
    numbers = {name: names.index(name) if name in names else 0 for name in reductions}
    # A point with the generator's order is a multiple of it, unless other points share that.
    numbers["checked"] = numbers["subgroup" if contents.curve.group.holds_all_torsion else "any"]
    return private_constants({f"LADDER_{name.upper()}": n for name, n in numbers.items()})


def _constants(contents: Contents) -> Iterator[str]:
    curve = contents.curve
    sizes = contents.sizes
    yield private_constants(
        {
            "COEFFICIENTS": sizes.coefficients,
            "COEFFICIENT_BYTES": sizes.coefficient_bytes,
            "HAS_COFACTOR": curve.group.cofactor > 1,
            "IDENTITY_IS_AFFINE": int(not curve.equation.from_model(None).at_infinity),
        }
    )
    largest = (sizes.radix - 1).to_bytes(sizes.coefficient_bytes)
    yield constant_array("byte", "LARGEST_COEFFICIENT", largest)
    yield constant_array("byte", "GENERATOR", sizes.point(curve.generator))
    yield constant_array("byte", "ORDER", curve.group.order.to_bytes(contents.scalar_bytes))
    if contents.base is not None:
        limbs = (limb for each in contents.base_table() for limb in contents.plan.encode(each))
        yield constant_array("int", STORED_TABLE, limbs)


def _x_function(contents: Contents) -> Iterator[str]:
    if not contents.has_mul_x:
        return
    yield runtime("mul_x.java")
    body = ["return readCoordinate(e, w, AT_POINT, x, 0);"]
    if "reduce_x" in contents.traces:
        body = [
            "readNumber(w, AT_NUMBER, x, 0, COORDINATE_BYTES);",
            call("program_reduce_x", "AT_POINT", 0, "AT_NUMBER", 0),
            "return true;",
        ]
    yield braced("private static boolean readX(int[] e, long[] w, byte[] x)", body)


def _chain_function(contents: Contents, members: Members) -> Iterator[str]:
    if contents.chain is None:
        return
    start = contents.chain.resolved_start
    members.words("STEPS", 1 + start.longest)
    order = contents.curve.group.order
    multiples = start.multiples if start.kind == "pair" else ()
    scalars = b"".join((k % order).to_bytes(contents.scalar_bytes) for k in multiples)
    yield runtime("mul_chain.java")
    yield private_constants({"CHAIN_NEEDS_SUBGROUP": start.kind != "doubling"})
    yield constant_array("byte", "CHAIN_MULTIPLES", scalars)


def _primitives(contents: Contents) -> Iterator[str]:
    yield runtime("scalars.java")
    called = (step.operation for each in contents.traces.values() for step in each.program.steps())
    if any(isinstance(each, Primitive) and each.is_variable_time for each in called):
        yield runtime("scalars_vartime.java")
