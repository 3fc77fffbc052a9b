/* What words.h gives, for a microcontroller. Nothing here calls a library: on a Cortex-M0,
 * libgcc's product of 64-bit words branches on a carry. */

#define ECFAST_HELPER static ECFAST_UNUSED
/* A primitive keeps a frame of its own, so that it does not deepen those of the ladder. */
#define ECFAST_PRIMITIVE(name) \
    static ECFAST_UNUSED __attribute__((noinline)) void scalar_##name(ECFAST_BLOCKS)
#define ECFAST_SHARED static ECFAST_UNUSED __attribute__((noinline))

/* Half of a 64-bit word, or a limb. The low half comes first. */
typedef uint32_t ecfast_half __attribute__((may_alias));

/* Both take whole halves. The barriers keep a compiler from calling memcpy or memset instead. */
ECFAST_SHARED void ecfast_copy(void *to, const void *from, size_t size)
{
    for (size_t i = 0; i < size / 4; i++) {
        uint32_t half = ((const ecfast_half *)from)[i];
        ECFAST_BARRIER(half);
        ((ecfast_half *)to)[i] = half;
    }
}

ECFAST_SHARED void ecfast_clear(void *block, size_t size)
{
    uint32_t zero = 0;
    ECFAST_BARRIER(zero);
    for (size_t i = 0; i < size / 4; i++)
        ((ecfast_half *)block)[i] = zero;
}

#if ECFAST_HAS_LONG_PRODUCT
#define ecfast_long_product(a, b) ((uint64_t)(a) * (b))
#define ecfast_signed_product(a, b) ((int64_t)(a) * (b))
#define ecfast_times(a, b) ((int64_t)(a) * (b))
#else
/* From the products of 16-bit parts. Each sum is at most (2^16 - 1)^2 + (2^16 - 1) < 2^32. */
ECFAST_SHARED uint64_t ecfast_long_product(uint32_t a, uint32_t b)
{
    const uint32_t a0 = a & 0xffff, a1 = a >> 16, b0 = b & 0xffff, b1 = b >> 16;
    const uint32_t first = a1 * b0 + ((a0 * b0) >> 16);
    const uint32_t second = a0 * b1 + (first & 0xffff);
    return ((uint64_t)(a1 * b1 + (first >> 16) + (second >> 16)) << 32) | (a * b);
}

/* The same with signed high parts. Each sum is at most 2^15 (2^16 - 1) + 2^16 - 1 < 2^31 upwards,
 * and at least -2^15 (2^16 - 1). */
ECFAST_SHARED int64_t ecfast_signed_product(int32_t a, int32_t b)
{
    const int32_t a0 = a & 0xffff, a1 = a >> 16, b0 = b & 0xffff, b1 = b >> 16;
    const int32_t first = a1 * b0 + (int32_t)(((uint32_t)a0 * (uint32_t)b0) >> 16);
    const int32_t second = a0 * b1 + (first & 0xffff);
    const uint32_t high = (uint32_t)(a1 * b1 + (first >> 16) + (second >> 16));
    return (int64_t)(((uint64_t)high << 32) | ((uint32_t)a * (uint32_t)b));
}

ECFAST_SHARED int64_t ecfast_times(int64_t a, int64_t b)
{
    const uint32_t cross = (uint32_t)a * (uint32_t)(b >> 32) + (uint32_t)(a >> 32) * (uint32_t)b;
    return (int64_t)(ecfast_long_product((uint32_t)a, (uint32_t)b) + ((uint64_t)cross << 32));
}
#endif

/* The shifts branch on their amount, which is public. Two steps avoid a shift by 32. */
ECFAST_SHARED uint64_t ecfast_left(uint64_t word, size_t amount)
{
    const uint32_t low = (uint32_t)word, high = (uint32_t)(word >> 32);
    if (amount >= 32)
        return (uint64_t)(low << (amount - 32)) << 32;
    return ((uint64_t)((high << amount) | ((low >> 1) >> (31 - amount))) << 32) | (low << amount);
}

ECFAST_SHARED uint64_t ecfast_right(uint64_t word, size_t amount)
{
    const uint32_t low = (uint32_t)word, high = (uint32_t)(word >> 32);
    if (amount >= 32)
        return high >> (amount - 32);
    return ((uint64_t)(high >> amount) << 32) | (low >> amount) | ((high << 1) << (31 - amount));
}

/* A negative word is shifted with its bits flipped. */
ECFAST_SHARED int64_t ecfast_signed_right(int64_t word, size_t amount)
{
    const uint64_t sign = (uint64_t)(word >> 63);
    return (int64_t)(ecfast_right((uint64_t)word ^ sign, amount) ^ sign);
}
