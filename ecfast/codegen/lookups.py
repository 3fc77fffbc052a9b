"""The look-up of an entry in a table, as C that reads every entry."""

from typing import NamedTuple

from ecfast.codegen.syntax import c_function, operation_head
from ecfast.model.limits import ceil_div

# Blends gained on entries of two vectors, and nothing on longer ones.
_MOST_BLENDED_VECTORS = 2


class Comparison(NamedTuple):
    """The C that declares `number` and `wanted`, and that makes a `mask` of their equality."""

    declaration: str
    mask: str
    barrier: str


# Without vectors, a comparison can become a branch. Both numbers are below 2^31, so one less than
# their exclusive or is negative just when they are equal.
SCALAR_COMPARISON = Comparison(
    "int32_t number = 0, wanted = (int32_t)*(const uint64_t *)b2;",
    "int32_t mask = ((number ^ wanted) - 1) >> 31;",
    "ECFAST_BARRIER(mask);",
)
VECTOR_COMPARISON = Comparison(
    "vector number = zero, wanted = zero + (int32_t)*(const uint64_t *)b2;",
    "vector mask = number == wanted;",
    "ECFAST_VECTOR_BARRIER(mask);",
)


def single_lookup(
    name: str, entry_bytes: int, vector_bytes: int, comparison: Comparison, blend: str | None = None
) -> str:
    """Define a look-up for one lane, in the widest vectors up to that size that an entry fills.

    The last vector may overlap the one before it. `blend` defines BLENDED_BY_SIGN for vectors of
    the full size, with which entries go four at a time.
    """
    width = vector_bytes
    while width > entry_bytes:
        width //= 2
    offsets = [*range(0, entry_bytes - width, width), entry_bytes - width]
    body = [
        f"typedef int32_t vector __attribute__((vector_size({width}), aligned(1), may_alias));",
        "const vector zero = {0};",
        comparison.declaration,
        f"const char *entry = b1, *end = entry + {entry_bytes} * *(const uint64_t *)b3;",
        f"vector {', '.join(f'at{offset} = zero' for offset in offsets)};",
    ]
    if blend is not None and width == vector_bytes and len(offsets) <= _MOST_BLENDED_VECTORS:
        body += [blend, *_four_at_a_time(entry_bytes, offsets)]
    body += [
        f"for (; entry < end; entry += {entry_bytes}, number += 1) {{",
        f"    {comparison.mask}",
        f"    {comparison.barrier}",
        *(f"    at{offset} |= mask & *(const vector *)(entry + {offset});" for offset in offsets),
        "}",
        *(f"*(vector *)((char *)b0 + {offset}) = at{offset};" for offset in offsets),
    ]
    return c_function(operation_head(name), body)


def _four_at_a_time(entry_bytes: int, offsets: list[int]) -> list[str]:
    """Choose one of each four entries by the number's low bits, which are the same for all fours.

    That takes one comparison for the four, and only one blend waits for the four before.
    """
    lines = [
        "const vector odd = -(wanted & 1), upper = -((wanted >> 1) & 1), first = wanted & ~3;",
        f"for (; end - entry >= {4 * entry_bytes}; entry += {4 * entry_bytes}, number += 4) {{",
        "    vector mask = number == first;",
        "    ECFAST_VECTOR_BARRIER(mask);",
    ]
    for offset in offsets:
        a, b, c, d = (f"*(const vector *)(entry + {i * entry_bytes + offset})" for i in range(4))
        pairs = f"BLENDED_BY_SIGN({a}, {b}, odd), BLENDED_BY_SIGN({c}, {d}, odd)"
        chosen = f"BLENDED_BY_SIGN({pairs}, upper)"
        lines.append(f"    at{offset} = BLENDED_BY_SIGN(at{offset}, {chosen}, mask);")
    return [*lines, "}"]


def lane_lookup(name: str, limbs: int, registers: int) -> str:
    """Define a look-up in which each lane takes its own entry, of so many vector limbs.

    The limbs go in even runs that stay in the vector registers. Four registers are left for the
    number, its increment, the wanted number and the mask.
    """
    runs = ceil_div(limbs, registers - 4)
    size = ceil_div(limbs, runs)
    body = ["const lanes wanted = *(const lanes *)b2;"]
    for start in range(0, limbs, size):
        run = range(start, min(start + size, limbs))
        body += [
            f"{{ lanes number = {{0}}, {', '.join(f'at{i} = {{0}}' for i in run)};",
            f"const lanes *entry = b1, *end = entry + {limbs} * *(const uint64_t *)b3;",
            f"for (; entry < end; entry += {limbs}, number += 1) {{",
            "    lanes mask = number == wanted;",
            "    ECFAST_VECTOR_BARRIER(mask);",
            *(f"    at{i} = BLEND(at{i}, entry[{i}], mask);" for i in run),
            "}",
            *(f"((lanes *)b0)[{i}] = at{i};" for i in run),
            "}",
        ]
    return c_function(operation_head(name), body)
