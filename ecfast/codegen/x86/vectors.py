"""The C that reaches AVX2 and PCLMULQDQ."""

from ecfast.codegen.binary import WordProducts
from ecfast.codegen.limbs.c_printers import VectorUnit

VECTOR_BYTES = 32
VECTOR_REGISTERS = 16

# With this, `runtime/safegcd.h` takes its divstep in assembly, which uses rorx of BMI2.
ARCHITECTURE_MACRO = "#define ECFAST_X86_64"

FUNCTION_ATTRIBUTE = '__attribute__((target("avx2")))'
# gcc's tree-ter would move each product down to its use, and so keep them all alive, on the stack.
OPENING = """#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#else
#pragma GCC target("avx2")
#pragma GCC optimize("no-tree-ter")
#endif"""
CLOSING = "#ifdef __clang__\n#pragma clang attribute pop\n#endif"

_PCLMUL = r"""#define PRODUCT(a, i, b, j) __extension__({ pair product; \
    __asm__("vpclmulqdq %3, %2, %1, %0" : "=x"(product) : "x"(a), "x"(b), "i"(i + 16 * j)); \
    product; })
/* Left to itself, a compiler may choose an encoding of vmovq that Valgrind 3.19 cannot run. */
#define LOW_WORD(a) __extension__({ pair low; \
    __asm__("vinsertps $12, %1, %1, %0" : "=x"(low) : "x"(a)); \
    low; })
"""
# The multiplier is the bottleneck of a binary field, so shifts are worth some instructions. A
# constant of two bits takes at most four shifts for a pair of words, in place of two products.
PCLMUL_PRODUCTS = WordProducts(_PCLMUL, is_instruction=True, sparse_bits=2)

# The compilers' names for vblendvpd and vpmuldq, by the number of 64-bit lanes in a register.
_BUILTINS = {2: ("blendvpd", "pmuldq128"), 4: ("blendvpd256", "pmuldq256")}


def avx2_unit(lanes: int) -> VectorUnit:
    """Describe AVX2's registers of this many lanes."""
    if lanes not in _BUILTINS:
        raise ValueError(f"AVX2 has no register of {lanes} lanes")
    blend, product = _BUILTINS[lanes]
    size = 8 * lanes
    definitions = f"""\
typedef long long lanes __attribute__((vector_size({size}), aligned(8), may_alias));
typedef unsigned long long ulanes __attribute__((vector_size({size}), aligned(8)));
typedef int halves __attribute__((vector_size({size})));
typedef double doubles __attribute__((vector_size({size})));
#define BLEND(a, b, mask) \\
    ((lanes)__builtin_ia32_{blend}((doubles)(a), (doubles)(b), (doubles)(mask)))
#define ALL(value) ((lanes){{0}} + (value))
#define PRODUCT(a, b) ((lanes)__builtin_ia32_{product}((halves)ALL(a), (halves)ALL(b)))
#define PRODUCT_FROM(a, b) __extension__({{ lanes product; \\
    __asm__("vpmuldq %2, %1, %0" : "=x"(product) : "x"(ALL(a)), "m"(b)); product; }})
"""
    return VectorUnit(lanes, definitions)
