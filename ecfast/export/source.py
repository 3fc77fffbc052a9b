"""A kernel as C99 that needs no Python: its operations, its programs and its public functions."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ecfast.codegen.plan import Plan
from ecfast.codegen.source import runtime
from ecfast.codegen.syntax import c_function
from ecfast.errors import InvalidValueError
from ecfast.export.answers import answers_in_c, known_answers
from ecfast.export.choice import optimisation_of
from ecfast.export.code import Code, code_of
from ecfast.export.contents import Contents
from ecfast.export.header import header_of
from ecfast.export.memory import memory_of
from ecfast.export.printer import STORED_TABLE
from ecfast.ladders.program import Primitive
from ecfast.methods.base import Settings
from ecfast.model.limits import ceil_div


class Export(NamedTuple):
    """The two files of an exported kernel, and what is in them."""

    source: str
    header: str
    # What every public symbol starts with.
    prefix: str
    contents: Contents
    answers: int


def export_c(settings: Settings, plan: Plan, stem: str | None) -> Export:
    """Write the source, and the header that it includes as STEM.h. With no stem, that is inlined.

    Nothing but the stem and the curve's numbers reaches the code. The known answers need Sage.
    """
    prefix = symbol_prefix(stem)
    if not plan.target.is_compiled:
        raise InvalidValueError(
            f"the {plan.backend} back end interprets its formulas, and has no C; "
            "name another, such as portable"
        )
    contents = Contents(settings, plan)
    header = header_of(contents, prefix)
    answers = known_answers(contents)
    parts = [
        f"/* Compile with: {plan.target.compiling} {optimisation_of(plan)} */",
        header if stem is None else f'#include "{stem}.h"',
        library_source(contents, prefix),
        "#ifndef ECFAST_NO_MAIN",
        answers_in_c(answers, prefix),
        runtime("answers.h"),
        "#endif\n",
    ]
    return Export("\n".join(parts), header, prefix, contents, len(answers))


def library_source(contents: Contents, prefix: str, *, has_base_table: bool = True) -> str:
    """Write the public functions and all that they need, without the header and `main`.

    Without its table, the text is what ECFAST_NO_BASE_TABLE leaves, and is much quicker to make.
    """
    code = code_of(contents)
    parts = [
        *([] if has_base_table else ["#define ECFAST_NO_BASE_TABLE"]),
        '#pragma GCC diagnostic ignored "-Wunused-function"',
        code.operations(),
        *_constants(contents, prefix),
        *_primitives(code),
        runtime(code.runtime),
        *(code.printed(name) for name in code.programs if name != "base"),
        *(_base_program(code) if has_base_table else []),
        runtime("functions.h"),
        *_public_functions(code, prefix),
    ]
    return "\n".join(parts)


def symbol_prefix(stem: str | None) -> str:
    """Give what the symbols of STEM.c start with. It refuses a name that C could misread."""
    if stem is None or stem == "kernel":
        return "ecfast"
    if not re.fullmatch(r"[A-Za-z0-9_][A-Za-z0-9_.-]*", stem):
        raise InvalidValueError("the C file's name may have only letters, digits, _, . and -")
    return re.sub(r"\W|^(?=[0-9])", "_", stem)


def _braces(items: Iterable[object]) -> str:
    return "{" + ", ".join(hex(e) if isinstance(e, int) else str(e) for e in items) + "}"


def _constants(contents: Contents, prefix: str) -> Iterator[str]:
    curve = contents.curve
    sizes = contents.sizes
    group = curve.group
    any_suffix = "" if contents.has_one_ladder else "_any"
    macros: dict[str, object] = {
        "SCALAR_BYTES": contents.scalar_bytes,
        "SCALAR_WORDS": ceil_div(contents.scalar_bytes, 8),
        "STREAMS_DIGITS": int(contents.streams_digits),
        "POINT_BYTES": 2 * sizes.coordinate_bytes,
        "COEFFICIENTS": sizes.coefficients,
        "COEFFICIENT_BYTES": sizes.coefficient_bytes,
        "COEFFICIENT_WORDS": sizes.coefficient_words,
        "SEC1_BYTES": sizes.sec1_bytes,
        "SEC1_WORDS": ceil_div(sizes.sec1_bytes, 8),
        "HAS_COFACTOR": int(group.cofactor > 1),
        "IDENTITY_IS_AFFINE": int(not curve.equation.from_model(None).at_infinity),
        "ORDER": f"{prefix}_order",
        "REDUCE_ANY": f"program_reduce{any_suffix}",
        "LADDER_ANY": "program_any" if any_suffix else "program_subgroup",
        # A point with the generator's order is a multiple of it, unless other points share that.
        "REDUCE_CHECKED": "program_reduce" if group.holds_all_torsion else "REDUCE_ANY",
        "LADDER_CHECKED": "program_subgroup" if group.holds_all_torsion else "LADDER_ANY",
    }
    if "is_double" in contents.traces:
        macros["HAS_TRACE_TEST"] = 1
    if contents.has_ecdh_cofactor:
        macros["HAS_ECDH_COFACTOR"] = 1
    if contents.has_mul_x:
        macros["HAS_MUL_X"] = 1
    if contents.chain is not None:
        start = contents.chain.resolved_start
        macros["CHAIN_STEPS"] = start.longest
        macros["CHAIN_BYTES"] = contents.chain_bytes
        macros["CHAIN_NEEDS_SUBGROUP"] = int(start.kind != "doubling")
        if start.kind == "pair":
            macros["CHAIN_MULTIPLES"] = "chain_multiples"
            scalars = ((k % group.order).to_bytes(contents.scalar_bytes) for k in start.multiples)
            table = _braces(_braces(each) for each in scalars)
            yield f"static const uint8_t chain_multiples[2][{contents.scalar_bytes}] = {table};"
    yield from (f"#define {name} {value}" for name, value in macros.items())
    largest = (sizes.radix - 1).to_bytes(sizes.coefficient_bytes)
    yield f"static const uint8_t largest_coefficient[] = {_braces(largest)};"
    yield f"const uint8_t {prefix}_generator[] = {_braces(sizes.point(curve.generator))};"
    order = group.order.to_bytes(contents.scalar_bytes)
    yield f"const uint8_t {prefix}_order[] = {_braces(order)};\n"


def _primitives(code: Code) -> Iterator[str]:
    """Give the headers of the primitives that the programs call."""
    steps = (step for each in code.programs.values() for step in each.steps())
    called = [each.operation for each in steps if isinstance(each.operation, Primitive)]
    names = {each.name for each in called}
    yield runtime("scalars.h")
    if code.contents.streams_digits:
        yield runtime("scalars_streamed.h")
    if any(each.is_variable_time for each in called):
        yield runtime("scalars_vartime.h")
    if names & {"tau_digits", "tau_naf_vartime"}:
        yield runtime("scalars_tau.h")
    if "tau_naf_vartime" in names:
        yield runtime("scalars_tau_vartime.h")


def _base_program(code: Code) -> Iterator[str]:
    contents = code.contents
    if contents.base is None:
        return
    yield "#ifndef ECFAST_NO_BASE_TABLE"
    if elements := contents.base_table():
        yield f"static const limb {STORED_TABLE}[][LIMBS] ECFAST_ALIGNED = {{"
        yield from (f"    {_braces(contents.plan.encode(each))}," for each in elements)
        yield "};\n"
    yield code.printed("base")
    yield "#endif"


def _public_functions(code: Code, prefix: str) -> Iterator[str]:
    contents = code.contents

    def defined(name: str, parameters: str, call: str) -> str:
        """Define a function. One that takes a secret works in a frame that it then wipes."""
        memory = memory_of(code, name)
        parameters = f"uint8_t *out, {parameters}"
        head = f"int {prefix}_{name}({parameters})"
        body = [
            f"limb e[{memory.elements}][LIMBS] ECFAST_ALIGNED;",
            f"uint64_t w[{memory.words}];",
            f"return {call.replace('(', '(e, w, out, ', 1)};",
        ]
        if name in ("encode", "decode"):
            return c_function(head, body)
        arguments = ", ".join(re.findall(r"(\w+)(?:,|$)", parameters))
        wrapper = [
            f"const int status = unwiped_{name}({arguments});",
            f"wipe_stack(ECFAST_WIPE_BYTES({memory.stack_bytes}));",
            "return status;",
        ]
        inner = c_function(
            f"static __attribute__((noinline)) int unwiped_{name}({parameters})", body
        )
        return f"{inner}\n{c_function(f'ECFAST_CLEARS_REGISTERS {head}', wrapper)}"

    yield "/* Define this to wipe another amount than the bound for an optimised build. */"
    yield "#ifndef ECFAST_WIPE_BYTES\n#define ECFAST_WIPE_BYTES(bound) (bound)\n#endif\n"
    scalar = "const uint8_t *scalar"
    point = "const uint8_t *point"
    encoded = "const uint8_t *encoded, size_t length"
    yield defined("mul", f"{scalar}, {point}", "multiply(scalar, point, REDUCE_ANY, LADDER_ANY)")
    call = "multiply(scalar, point, program_reduce, program_subgroup)"
    yield defined("mul_subgroup", f"{scalar}, {point}", call)

    without_table = c_function(
        f"int {prefix}_mul_base(uint8_t *out, {scalar})",
        [f"return {prefix}_mul_subgroup(out, scalar, {prefix}_generator);"],
    )
    if contents.base is None:
        yield without_table
    else:
        call = f"multiply(scalar, {prefix}_generator, program_reduce, program_base)"
        with_table = defined("mul_base", scalar, call)
        yield f"#ifdef ECFAST_NO_BASE_TABLE\n{without_table}#else\n{with_table}#endif\n"

    yield defined("ecdh", f"{scalar}, {encoded}", "agree(scalar, encoded, length)")
    if contents.has_ecdh_cofactor:
        call = "agree_with_cofactor(scalar, encoded, length)"
        yield defined("ecdh_cofactor", f"{scalar}, {encoded}", call)
    if contents.has_mul_x:
        yield defined("mul_x", f"{scalar}, const uint8_t *x", "multiply_x(scalar, x)")
    if contents.chain is not None:
        yield defined("mul_chain", f"const uint8_t *chain, {point}", "follow_chain(chain, point)")
    yield defined("encode", f"{point}, int compressed", "encode(point, compressed)")
    yield defined("decode", encoded, "decode(encoded, length)")
