"""A microcontroller's look-up of an entry in a table, which reads every entry."""

from ecfast.codegen.syntax import c_function
from ecfast.model.limits import ceil_div


def lookup(name: str, entry_bytes: int, registers: int, *, accumulates: bool) -> str:
    """Define a look-up that passes over the table once for each run of words that fits registers.

    With `accumulates`, a word is multiplied by 0 or 1 and added, which is one instruction on a
    Cortex-M4. The last run may overlap the one before it.
    """
    words = entry_bytes // 4
    run = ceil_div(words, ceil_div(words, registers))
    # Both numbers are below 2^31, so one less than their exclusive or is negative just when they
    # are equal.
    if accumulates:
        weight = "((number ^ wanted) - 1) >> 31"
        terms = [f"at{i} += weight * entry[{i}];" for i in range(run)]
    else:
        weight = "0 - (((number ^ wanted) - 1) >> 31)"
        terms = [f"at{i} |= weight & entry[{i}];" for i in range(run)]
    body = [
        "const uint32_t wanted = *(const ecfast_half *)b2, count = *(const ecfast_half *)b3;",
        f"for (size_t done = 0; done < {words}; done += {run}) {{",
        # Unrolled, this loop would only be longer.
        "    ECFAST_BARRIER(done);",
        f"    const size_t start = done + {run} > {words} ? {words - run} : done;",
        f"    const ecfast_half *entry = (const ecfast_half *)b1 + start + {words} * count;",
        f"    uint32_t {', '.join(f'at{i} = 0' for i in range(run))};",
        "    for (uint32_t number = count; number--;) {",
        f"        uint32_t weight = {weight};",
        "        ECFAST_BARRIER(weight);",
        f"        entry -= {words};",
        *(f"        {term}" for term in terms),
        "    }",
        *(f"    ((ecfast_half *)b0)[start + {i}] = at{i};" for i in range(run)),
        "}",
    ]
    parameters = "void *b0, const void *b1, const void *b2, const void *b3"
    return c_function(f"static __attribute__((noinline)) void op_{name}({parameters})", body)
