/* What the functions of an exported kernel share: bytes, calls and the wiping of the stack.
 * It needs no integer wider than 64 bits, so it also runs on 32-bit processors. */

#define ECFAST_NOINLINE __attribute__((noinline))

/* A traced program. It reads numbers and field elements, and writes some of each. */
#define ECFAST_PROGRAM(name) \
    static ECFAST_NOINLINE void name( \
        ECFAST_UNUSED limb *elements_out, ECFAST_UNUSED uint64_t *words_out, \
        ECFAST_UNUSED const uint64_t *words_in, ECFAST_UNUSED const limb *elements_in)
typedef void (*ecfast_program)(limb *, uint64_t *, const uint64_t *, const limb *);

/* The compiler must not see through a call. Each operation then stays the code that was timed and
 * checked, and nothing that it could learn of a flag can turn a mask into a branch. */
static inline ecfast_function ecfast_opaque(ecfast_function function)
{
    ECFAST_BARRIER(function);
    return function;
}
#define CALL(function, context, a, b, c, d) \
    ecfast_opaque(function)(context, (void *)(a), (void *)(b), (void *)(c), (void *)(d))

/* Adds big-endian bytes into words that start as zeros. */
static void read_number(uint64_t *words, const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        words[i >> 3] |= (uint64_t)bytes[size - 1 - i] << (8 * (i & 7));
}

static void write_number(uint8_t *bytes, const uint64_t *words, size_t size)
{
    for (size_t i = 0; i < size; i++)
        bytes[size - 1 - i] = (uint8_t)(words[i >> 3] >> (8 * (i & 7)));
}

/* Reads a coordinate, whose coefficients come from the highest. Returns 0 if one is too large. */
static int read_coordinate(limb *element, const uint8_t *bytes)
{
    uint64_t words[COEFFICIENTS * COEFFICIENT_WORDS] = {0};
    for (size_t c = COEFFICIENTS; c--; bytes += COEFFICIENT_BYTES) {
        if (memcmp(bytes, largest_coefficient, COEFFICIENT_BYTES) > 0)
            return 0;
        read_number(words + c * COEFFICIENT_WORDS, bytes, COEFFICIENT_BYTES);
    }
    CALL(op_load, 0, element, words, 0, 0);
    return 1;
}

static void write_coordinate(uint8_t *bytes, const limb *element)
{
    uint64_t words[COEFFICIENTS * COEFFICIENT_WORDS];
    CALL(op_store, 0, words, element, 0, 0);
    for (size_t c = COEFFICIENTS; c--; bytes += COEFFICIENT_BYTES)
        write_number(bytes, words + c * COEFFICIENT_WORDS, COEFFICIENT_BYTES);
}

/* Overwrites the stack that a call has just left. It calls nothing, since the first call of a
 * library function would have the dynamic linker save every register, deeper down. */
static ECFAST_NOINLINE void wipe_stack(size_t size)
{
    typedef uint32_t chunk __attribute__((vector_size(16)));
    const size_t count = 4 * (size / (4 * sizeof(chunk)) + 1);
    const chunk zero = {0};
    volatile chunk area[count];
    for (size_t i = 0; i < count; i += 4) {
        area[i] = zero;
        area[i + 1] = zero;
        area[i + 2] = zero;
        area[i + 3] = zero;
    }
    (void)area;
}

/* Where the compiler can, a public function also clears the registers that it may clobber. */
#if defined(__has_attribute) && (defined(__x86_64__) || defined(__aarch64__))
#if __has_attribute(zero_call_used_regs)
#define ECFAST_CLEARS_REGISTERS __attribute__((zero_call_used_regs("all")))
#endif
#endif
#ifndef ECFAST_CLEARS_REGISTERS
#define ECFAST_CLEARS_REGISTERS
#endif
