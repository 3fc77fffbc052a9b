/* The work of an exported kernel's functions, between their bytes and the traced programs.
 *
 * All of it happens in the caller's elements e and words w. A program finds its inputs at their
 * start, leaves its outputs there, and may overwrite the rest. So a point that is still needed
 * stays at e, and a program gets a copy at e + 2. export/memory.py gives the sizes. */

typedef void (*ecfast_program)(limb (*)[LIMBS], uint64_t *);

#define WORKSPACE limb (*e)[LIMBS], uint64_t *w
/* These add no frame of their own to the depth of the stack. */
#define INLINED static inline __attribute__((always_inline, unused))
/* These add one, and keep what they spill out of their caller's. */
#define FRAMED static __attribute__((noinline))

/* Reads big-endian bytes into so many words. */
FRAMED void read_number(uint64_t *words, size_t count, const uint8_t *bytes, size_t size)
{
    while (count--) {
        uint64_t word = 0;
        for (; size > 8 * count; size--)
            word = (word << 8) | *bytes++;
        words[count] = word;
    }
}

FRAMED void write_number(uint8_t *bytes, const uint64_t *words, size_t size)
{
    uint64_t word = 0;
    for (size_t i = 0; i < size; i++, word >>= 8) {
        if (!(i & 7))
            word = words[i >> 3];
        bytes[size - 1 - i] = (uint8_t)word;
    }
}

/* Reads a public coordinate, whose coefficients come from the highest. Returns 0 if one is too
 * large. */
FRAMED int read_coordinate(WORKSPACE, const uint8_t *bytes)
{
    for (size_t c = COEFFICIENTS; c--; bytes += COEFFICIENT_BYTES) {
        size_t i = 0;
        while (i + 1 < COEFFICIENT_BYTES && bytes[i] == largest_coefficient[i])
            i++;
        if (bytes[i] > largest_coefficient[i])
            return 0;
        read_number(w + c * COEFFICIENT_WORDS, COEFFICIENT_WORDS, bytes, COEFFICIENT_BYTES);
    }
    LOAD(e[0], w);
    return 1;
}

/* Writes the first so many elements. */
FRAMED void write_coordinates(WORKSPACE, uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        STORE(w, e[i], e[2]);
        for (size_t c = COEFFICIENTS; c--; bytes += COEFFICIENT_BYTES)
            write_number(bytes, w + c * COEFFICIENT_WORDS, COEFFICIENT_BYTES);
    }
}

/* Runs a program on a copy of the point, and gives its flag. */
INLINED int test_point(WORKSPACE, ecfast_program program)
{
    ecfast_copy(e + 2, e, 2 * ELEMENT_BYTES);
    program(e + 2, w);
    return (int)w[0];
}

/* Reads x and y. Returns 0 unless they are a point of the curve. */
INLINED int read_point(WORKSPACE, const uint8_t *bytes)
{
    return read_coordinate(e, w, bytes) && read_coordinate(e + 1, w, bytes + POINT_BYTES / 2)
        && test_point(e, w, program_on_curve);
}

/* Multiplies the point, and returns 1 at infinity. `reduce` brings the scalar into the range that
 * `ladder` takes. */
INLINED int run_ladder(WORKSPACE, const uint8_t *scalar, ecfast_program reduce, ecfast_program ladder)
{
    read_number(w, SCALAR_WORDS, scalar, SCALAR_BYTES);
    reduce(e + 2, w);
    ladder(e, w);
    return (int)w[0];
}

INLINED int multiply(
    WORKSPACE, uint8_t *out, const uint8_t *scalar, const uint8_t *bytes, ecfast_program reduce,
    ecfast_program ladder)
{
    if (!read_point(e, w, bytes))
        return -1;
    const int at_infinity = run_ladder(e, w, scalar, reduce, ladder);
    write_coordinates(e, w, out, 2);
    return at_infinity;
}

/* 1 for the identity, which on an Edwards curve is affine. It does not branch. */
INLINED int is_identity(WORKSPACE, int at_infinity)
{
    return test_point(e, w, program_is_identity) & (at_infinity ^ IDENTITY_IS_AFFINE);
}

/* Whether the generator's order takes this public point to the identity. */
INLINED int has_the_order(WORKSPACE)
{
#ifdef HAS_TRACE_TEST
    return test_point(e, w, program_is_double);
#else
    if (!HAS_COFACTOR)
        return 1;
    ecfast_copy(e + 2, e, 2 * ELEMENT_BYTES);
    return is_identity(e + 2, w, run_ladder(e + 2, w, ORDER, REDUCE_ANY, LADDER_ANY));
#endif
}

/* Reads one of SEC 1's field elements. Returns 0 if it is outside the field. */
INLINED int read_sec1_element(WORKSPACE, const uint8_t *bytes)
{
    read_number(w, SEC1_WORDS, bytes, SEC1_BYTES);
    program_from_number(e, w);
    return (int)w[0];
}

INLINED void write_sec1_element(WORKSPACE, uint8_t *bytes, size_t which)
{
    ecfast_copy(e + 2, e + which, ELEMENT_BYTES);
    program_to_number(e + 2, w);
    write_number(bytes, w, SEC1_BYTES);
}

/* SEC 1's partial validation of a public key. Returns 0 unless it is a point of the curve, other
 * than the identity. */
INLINED int read_any_sec1_point(WORKSPACE, const uint8_t *encoded, size_t length)
{
    const int has_y = length == 1 + 2 * SEC1_BYTES && encoded[0] == 4;
    const int is_compressed = length == 1 + SEC1_BYTES && (encoded[0] == 2 || encoded[0] == 3);
    if (!(has_y || is_compressed) || !read_sec1_element(e, w, encoded + 1))
        return 0;
    if (has_y && !read_sec1_element(e + 1, w, encoded + 1 + SEC1_BYTES))
        return 0;
    if (is_compressed) {
        ecfast_copy(e + 1, e, ELEMENT_BYTES);
        w[0] = encoded[0] & 1;
        program_find_y(e + 1, w);
        if (!w[0])
            return 0;
    }
    return test_point(e, w, program_on_curve) && !is_identity(e, w, 0);
}

/* SEC 1's full validation. Returns 0 unless the point passes. */
FRAMED int read_sec1_point(WORKSPACE, const uint8_t *encoded, size_t length)
{
    return read_any_sec1_point(e, w, encoded, length) && has_the_order(e, w);
}

INLINED int decode(WORKSPACE, uint8_t *out, const uint8_t *encoded, size_t length)
{
    if (!read_sec1_point(e, w, encoded, length))
        return -1;
    write_coordinates(e, w, out, 2);
    return 0;
}

INLINED int encode(WORKSPACE, uint8_t *out, const uint8_t *bytes, int compressed)
{
    if (!read_point(e, w, bytes))
        return -1;
    if (is_identity(e, w, 0)) {
        out[0] = 0;
        return 1;
    }
    write_sec1_element(e, w, out + 1, 0);
    if (compressed) {
        out[0] = (uint8_t)(2 + test_point(e, w, program_y_bit));
        return 1 + SEC1_BYTES;
    }
    out[0] = 4;
    write_sec1_element(e, w, out + 1 + SEC1_BYTES, 1);
    return 1 + 2 * SEC1_BYTES;
}

/* Multiplies the peer's point if it is valid, and writes the product's x or else zeros. */
INLINED int write_secret(WORKSPACE, uint8_t *out, const uint8_t *scalar, int is_valid)
{
    if (!is_valid) {
        ecfast_clear(w, 8 * SEC1_WORDS);
        write_number(out, w, SEC1_BYTES);
        return -1;
    }
    const int at_infinity = run_ladder(e, w, scalar, REDUCE_CHECKED, LADDER_CHECKED);
    const int fails = at_infinity | is_identity(e, w, at_infinity);
    const uint8_t kept = (uint8_t)~ecfast_mask((uint64_t)fails);
    write_sec1_element(e, w, out, 0);
    for (size_t i = 0; i < SEC1_BYTES; i++)
        out[i] &= kept;
    return -fails;
}

INLINED int agree(WORKSPACE, uint8_t *out, const uint8_t *scalar, const uint8_t *encoded, size_t length)
{
    return write_secret(e, w, out, scalar, read_sec1_point(e, w, encoded, length));
}

#ifdef HAS_ECDH_COFACTOR
/* Reads any point, and multiplies it by the cofactor. Returns 0 if that leaves the identity. The
 * generator's order is odd and kills the product, so that is no other point at infinity. */
FRAMED int read_cleared_point(WORKSPACE, const uint8_t *encoded, size_t length)
{
    if (!read_any_sec1_point(e, w, encoded, length))
        return 0;
    program_clear(e, w);
    return !w[0] && !is_identity(e, w, 0);
}

INLINED int agree_with_cofactor(
    WORKSPACE, uint8_t *out, const uint8_t *scalar, const uint8_t *encoded, size_t length)
{
    return write_secret(e, w, out, scalar, read_cleared_point(e, w, encoded, length));
}
#endif

#ifdef HAS_MUL_X
INLINED int multiply_x(WORKSPACE, uint8_t *out, const uint8_t *scalar, const uint8_t *x)
{
#if COEFFICIENTS == 1
    read_number(w, COEFFICIENT_WORDS, x, COEFFICIENT_BYTES);
    program_reduce_x(e, w);
#else
    if (!read_coordinate(e, w, x))
        return -1;
#endif
    ecfast_clear(e + 1, ELEMENT_BYTES);
    read_number(w, SCALAR_WORDS, scalar, SCALAR_BYTES);
    program_x(e, w);
    const int at_infinity = (int)w[0];
    write_coordinates(e, w, out, 1);
    return at_infinity;
}
#endif

#ifdef CHAIN_STEPS
INLINED int follow_chain(WORKSPACE, uint8_t *out, const uint8_t *chain, const uint8_t *bytes)
{
    if (!read_point(e, w, bytes) || (CHAIN_NEEDS_SUBGROUP && !has_the_order(e, w)))
        return -1;
#ifdef CHAIN_MULTIPLES
    /* The first multiple is made beyond both places, and then the second in its own. */
    ecfast_copy(e + 2, e, 2 * ELEMENT_BYTES);
    ecfast_copy(e + 4, e, 2 * ELEMENT_BYTES);
    if (run_ladder(e + 4, w, CHAIN_MULTIPLES[0], REDUCE_ANY, LADDER_ANY))
        return -1;
    ecfast_copy(e, e + 4, 2 * ELEMENT_BYTES);
    if (run_ladder(e + 2, w, CHAIN_MULTIPLES[1], REDUCE_ANY, LADDER_ANY))
        return -1;
#endif
#if STREAMS_DIGITS
    read_number(w, (CHAIN_BYTES + 7) / 8, chain, CHAIN_BYTES);
#else
    w[0] = CHAIN_STEPS;
    for (int i = 0; i < CHAIN_STEPS; i++)
        w[1 + i] = (uint64_t)(chain[i >> 3] >> (7 - (i & 7))) & 1;
#endif
    program_chain(e, w);
    const int failed = (int)w[0];
    write_coordinates(e, w, out, 2);
    return -failed;
}
#endif
