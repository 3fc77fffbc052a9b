"""A curve's kernel as C99 that needs no Python, with known answers from Sage."""

import random
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from ecfast.arithmetic import selection
from ecfast.arithmetic.curve import Curve
from ecfast.arithmetic.ladders import Domain, Settings, complete_windows, split_of
from ecfast.arithmetic.samples import edge_scalars
from ecfast.codegen.plan import make_plan
from ecfast.codegen.source import Recipe, operations_of, runtime
from ecfast.errors import InvalidValueError
from ecfast.exact.curves import multiple
from ecfast.model.curve import Description
from ecfast.model.equation import Coordinates
from ecfast.model.field import FiniteField
from ecfast.model.split import Split

_USED = re.compile(
    "(double|add|add_complete|lift|negate|negate_if|select|one|to_affine|on_curve|enter|leave"
    "|table_single|table_last|table_back|chain_start|chain_next|field_is_zero)$"
)
# Wider windows save little, and the table lies on the stack.
_WINDOW = 4


def standalone_c(curve: Curve, backend: str, stem: str | None) -> tuple[str, str]:
    """The source, and the header that it includes as STEM.h; with no stem, that is inlined.

    Nothing but the stem and the curve's numbers reaches the code.
    """
    if stem is not None and not re.fullmatch(r"[A-Za-z0-9_][A-Za-z0-9_.-]*", stem):
        raise InvalidValueError("the C file's name may have only letters, digits, _, . and -")
    prefix = "ecfast" if stem in (None, "kernel") else re.sub(r"\W|^(?=[0-9])", "_", stem or "")
    description, field = curve.description, curve.field.model
    settings = _settings(description)
    recipe = Recipe(make_plan(field, backend), settings.points)
    images = ["map_entry" if "map_entry" in recipe.programs else "endomorphism", "map_entry_second"]
    wanted = images[: settings.method.dimension // 2]
    chosen = {n: each for n, each in recipe.programs.items() if _USED.match(n) or n in wanted}
    code, sizes, _ = operations_of(recipe, chosen)

    limb = recipe.plan.word_bits // 8
    coefficients, size = _layout(field)
    numbers = {
        "WINDOW": _WINDOW,
        "SCALAR_BYTES": curve.scalar_size,
        "POINT_BYTES": 2 * coefficients * size,
        "COEFFICIENTS": coefficients,
        "COEFFICIENT_BYTES": size,
        "COEFFICIENT_WORDS": field.words // coefficients,
        "POINT_LIMBS": sizes["double"][0] // limb,
        "ENTRY_LIMBS": sizes["negate"][0] // limb,
        "LINK_LIMBS": sizes["chain_next"][0] // limb,
        "HAS_ENTER": int("enter" in chosen),
        "HAS_MAP_ENTRY": int("map_entry" in chosen),
    }
    largest = (field.size if field.is_binary else field.p) - 1
    split = replace(split_of(settings), bits=8 * curve.scalar_size)
    header = _header(description, prefix, numbers)
    source = [
        "/* Compile with: cc -O2 */",
        header if stem is None else f'#include "{stem}.h"',
        code,
        *(f"#define {name} {value}" for name, value in numbers.items()),
        f"static const uint8_t largest_coefficient[] = {_braces(largest.to_bytes(size))};",
        _split_constants(split),
        f"#define LOOKUP op_lookup_{sizes['negate'][0] // recipe.plan.element_bytes}",
        runtime("ladder.h"),
        _entry_points(settings, split, prefix),
        "#ifndef ECFAST_NO_MAIN",
        f"#define MUL {prefix}_mul\n#define MUL_SUBGROUP {prefix}_mul_subgroup",
        _answers(description, curve.scalar_size),
        runtime("answers.h"),
        "#endif\n",
    ]
    return "\n".join(source), header


def _settings(curve: Description) -> Settings:
    """Interleaved windows, in as many dimensions as the curve has."""
    method = "glv-window" if curve.endomorphism else "window"
    settings = selection.choose_settings(curve, method, {"window": _WINDOW})
    if (
        "map_entry_second"
        in Recipe(make_plan(curve.equation.field, "generic"), settings.points).programs
    ):
        return replace(settings, method=replace(settings.method, dimension=4))
    return settings


def _layout(field: FiniteField) -> tuple[int, int]:
    """The coefficients of a coordinate, and the bytes of each."""
    if field.is_binary:
        return 1, -(-field.bits // 8)
    return field.degree, -(-field.p.bit_length() // 8)


def _braces(items: Iterable[object]) -> str:
    return (
        "{" + ", ".join(hex(item) if isinstance(item, int) else str(item) for item in items) + "}"
    )


def _words(number: int, count: int) -> str:
    return _braces(number >> 32 * i & 0xFFFFFFFF for i in range(count))


def _split_constants(split: Split) -> str:
    """Parts are in two's complement, with room for the last window's look past their end."""
    scalar, shift = -(-split.bits // 32), split.shift // 32
    part = -(-max(split.bits, split.bound.bit_length()) // 32) + 2
    # An order that is even has no odd split, and never uses these.
    has_parities = any(each.denominator % 2 for each in split.lattice.first_axis[:1])
    even, odd = (split.parities(bit) if has_parities else () for bit in (0, 1))
    numbers = {"PARTS": split.lattice.dimension, "SCALAR_WORDS": scalar, "PART_WORDS": part}
    numbers |= {"SHIFT_WORDS": shift, "PRODUCT_WORDS": shift + part}
    for name, bits in (("EVEN_PARITIES", even), ("ODD_PARITIES", odd)):
        numbers[name] = sum(bit << at for at, bit in enumerate(bits))
    multipliers = (_words(each.multiplier, shift + part) for each in split.quotients)
    vectors = (_braces(_words(-v, part) for v in each.vector) for each in split.quotients)
    return "\n".join(
        [
            *(f"#define {name} {value}" for name, value in numbers.items()),
            f"static const uint32_t multipliers[PARTS][PRODUCT_WORDS] = {_braces(multipliers)};",
            f"static const uint32_t vectors[PARTS][PARTS][PART_WORDS] = {_braces(vectors)};",
        ]
    )


def _entry_points(settings: Settings, split: Split, prefix: str) -> str:
    group, bits = settings.curve.group, split.bound.bit_length()
    general = (1, 0, split.bits, complete_windows(settings, Domain.CURVE, None, split.bits))
    fast = (
        split.lattice.dimension,
        1,
        bits,
        complete_windows(settings, Domain.SUBGROUP, split, bits),
    )
    fast = fast if group.is_odd_prime else general
    plans = {"mul": fast if group.cofactor == 1 else general, "mul_subgroup": fast}
    return "\n".join(
        f"int {prefix}_{name}(uint8_t *out, const uint8_t *scalar, const uint8_t *point)\n{{\n"
        f"    return multiply(out, scalar, point, (ladder_plan){_braces(map(str, plan))});\n}}\n"
        for name, plan in plans.items()
    )


def _header(curve: Description, prefix: str, numbers: dict[str, int]) -> str:
    name = prefix.upper()
    return f"""/* Generated by ecfast: constant-time scalar multiplication on
 * {curve.equation} over GF({curve.equation.field}). */
#ifndef {name}_KERNEL_H
#define {name}_KERNEL_H

#include <stdint.h>

#define {name}_SCALAR_BYTES {numbers["SCALAR_BYTES"]}
#define {name}_POINT_BYTES {numbers["POINT_BYTES"]}

#ifdef __cplusplus
extern "C" {{
#endif

/* out = scalar * point. The scalar is big-endian, and may have any value. A point is x and then y,
 * big-endian, with an extension field's coefficients from the highest.
 *
 * Returns 0; or 1 if the product is at infinity; or -1 if the point is not on the curve. */
int {prefix}_mul(uint8_t *out, const uint8_t *scalar, const uint8_t *point);

/* The same, and quicker on a curve with a cofactor, for a point that the caller knows to be in
 * the generator's subgroup. For any other point its result is wrong. */
int {prefix}_mul_subgroup(uint8_t *out, const uint8_t *scalar, const uint8_t *point);

#ifdef __cplusplus
}}
#endif
#endif
"""


def _encoded(field: FiniteField, point: Coordinates) -> str:
    size, publics = _layout(field)[1], map(field.public, point[:2])
    parts = (
        part for each in publics for part in (each[::-1] if isinstance(each, tuple) else [each])
    )
    return "".join(part.to_bytes(size).hex() for part in parts)


def _answers(curve: Description, size: int) -> str:
    equation, group, source = curve.equation, curve.group, random.Random(0)
    field, model = equation.field, equation.model
    scalars = [k for k in edge_scalars(curve, source) if 0 <= k < 256**size] + [256**size - 1]
    scalars += [source.randrange(group.order) for _ in range(8)]
    bases = [(multiple(model, source.randrange(1, group.order), group.generator), True, scalars)]
    bases.append((group.generator, True, scalars[-4:]))
    for outsider in islice(model.points(), 2 * (group.cofactor > 1)):
        for each in (outsider, multiple(model, group.order, outsider)):
            bases.append((each, False, scalars[:5] + scalars[-4:]))
    bases = [each for each in bases if not equation.from_model(each[0]).at_infinity]
    points = [_encoded(field, equation.from_model(base)) for base, _, _ in bases]

    def rows() -> Iterator[str]:
        for number, (base, is_member, some) in enumerate(bases):
            for k in some:
                product = equation.from_model(multiple(model, k, base))
                texts = f'"{k.to_bytes(size).hex()}", "{_encoded(field, product)}"'
                yield f"    {{{number}, {int(is_member)}, {int(product.at_infinity)}, {texts}}},"
        yield f'    {{{len(bases)}, 1, -1, "{"01" * size}", ""}},'

    x = curve.generator.x
    y = next(y for y in field.elements() if not equation.contains(x, y))
    points.append(_encoded(field, Coordinates(x, y)))
    return "\n".join(
        [
            "/* The answers are Sage's. The last point is not on the curve. */",
            "static const char *const points[] = {",
            *(f'    "{each}",' for each in points),
            "};",
            "static const struct {\n    int point, in_subgroup, status;",
            "    const char *scalar, *product;\n} answers[] = {",
            *rows(),
            "};",
        ]
    )
