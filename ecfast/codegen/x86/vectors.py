"""The C that reaches AVX2, PCLMULQDQ and VPCLMULQDQ."""

from ecfast.codegen.binary.units import Unit
from ecfast.codegen.limbs.c_printers import VectorUnit

VECTOR_BYTES = 32
VECTOR_REGISTERS = 16

# With this, `runtime/safegcd.h` takes its divstep in assembly, which uses rorx of BMI2.
ARCHITECTURE_MACRO = "#define ECFAST_X86_64"

FUNCTION_ATTRIBUTE = '__attribute__((target("avx2")))'
# b where the mask is negative, and otherwise a. As assembly, it cannot become a masked load.
BLEND = r"""#define BLENDED_BY_SIGN(a, b, mask) __extension__({ vector blended; \
    __asm__("vblendvps %3, %2, %1, %0" : "=x"(blended) : "x"(a), "x"(b), "x"(mask)); blended; })"""
# gcc's tree-ter would move each product down to its use, and so keep them all alive, on the stack.
OPENING = """#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#else
#pragma GCC target("avx2")
#pragma GCC optimize("no-tree-ter")
#endif"""
CLOSING = "#ifdef __clang__\n#pragma clang attribute pop\n#endif"

# Shuffles are in assembly, since gcc and clang have no builtin for them in common. Left to itself,
# a compiler may also choose an encoding of vmovq that Valgrind 3.19 cannot run.
_CARRYLESS = r"""typedef uint64_t quad __attribute__((vector_size(32), aligned(8), may_alias));
typedef int64_t signed_quad __attribute__((vector_size(32)));
typedef int quad_of_ints __attribute__((vector_size(32)));
typedef int pair_of_ints __attribute__((vector_size(16)));
typedef char quad_of_bytes __attribute__((vector_size(32)));
#define UNARY(name, a, control) __extension__({ __typeof__((a) ^ (a)) result; \
    __asm__(name " %2, %1, %0" : "=x"(result) : "x"(a), "i"(control)); result; })
#define BINARY(name, a, b, control) __extension__({ __typeof__((a) ^ (a)) result; \
    __asm__(name " %3, %2, %1, %0" : "=x"(result) : "x"(a), "x"(b), "i"(control)); result; })
#define PRODUCT(a, i, b, j) BINARY("vpclmulqdq", a, b, i + 16 * j)
#define WORDS(a, i, b, j) BINARY("vshufpd", a, b, (i + 2 * j) * (sizeof(a) == 16 ? 1 : 5))
#define BLENDED(a, b) BINARY("vpblendd", a, b, sizeof(a) == 16 ? 0x0c : 0xcc)
#define LOW_WORD(a) BLENDED(a, (a) ^ (a))
#define DOUBLED(a) __extension__({ __typeof__((a) ^ (a)) result; \
    __asm__("vpaddq %1, %1, %0" : "=x"(result) : "x"(a)); result; })
#define RAISED(a) UNARY("vpslldq", a, 8)
#define LOWERED(a) UNARY("vpsrldq", a, 8)
#define LANE(a, i) ((pair)__builtin_ia32_vextractf128_si256((quad_of_ints)(a), i))
#define JOINED(a, b) __extension__({ quad result; \
    __asm__("vinserti128 $1, %2, %t1, %0" : "=x"(result) : "x"(a), "x"(b)); result; })
#define LANES_OF(a, i, j) BINARY("vperm2i128", a, a, (i == 2 ? 8 : i) + 16 * (j == 2 ? 8 : j))
#define TWICE(a) __extension__({ quad result; \
    __asm__("vbroadcasti128 %1, %0" : "=x"(result) : "m"(a)); result; })
#define WIDENED(a) __extension__({ quad result; \
    __asm__("vmovdqu %1, %x0" : "=x"(result) : "m"(a)); result; })
#define ONLY_LANE(a, i) BINARY("vpblendd", a, (a) ^ (a), i ? 0x0f : 0xf0)
#define TOP_BIT_MASK(a) ((quad)((signed_quad)(a) < 0))

/* Squares the four bits at the bottom of each byte, by a table in a register. */
static inline __attribute__((always_inline, unused)) quad nibble_squares(quad a)
{
    const uint64_t low = 0x1514111005040100, high = 0x5554515045444140;
    const quad table = {low, high, low, high}, nibbles = a & 0x0f0f0f0f0f0f0f0f;
    return (quad)__builtin_ia32_pshufb256((quad_of_bytes)table, (quad_of_bytes)nibbles);
}
#define INTERLEAVE_0 "vpunpcklbw"
#define INTERLEAVE_1 "vpunpckhbw"
#define SQUARE(a, i) __extension__({ quad result; __asm__(INTERLEAVE_##i " %2, %1, %0" \
    : "=x"(result) : "x"(nibble_squares(a)), "x"(nibble_squares((a) >> 4))); result; })
"""
# The multiplier is the bottleneck of a binary field, so shifts are worth some instructions. A
# constant of two bits takes at most four shifts for a pair of words, in place of two products.
PCLMUL = Unit(_CARRYLESS, lanes=2, product_lanes=1, sparse_bits=2)
VPCLMUL = PCLMUL._replace(product_lanes=2)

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
