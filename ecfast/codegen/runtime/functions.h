/* The work of an exported kernel's functions, between their bytes and the traced programs.
 * Each that takes a secret has a frame of its own, which its public wrapper wipes. */

#define POINT_LIMBS (2 * LIMBS)
#define ALIGNED __attribute__((aligned(32)))

/* Reads x and y. Returns 0 unless they are a point of the curve. */
static int read_point(limb *point, const uint8_t *bytes)
{
    uint64_t is_on_curve;
    if (!read_coordinate(point, bytes) || !read_coordinate(point + LIMBS, bytes + POINT_BYTES / 2))
        return 0;
    program_on_curve(0, &is_on_curve, 0, point);
    return (int)is_on_curve;
}

static void write_point(uint8_t *bytes, const limb *point)
{
    write_coordinate(bytes, point);
    write_coordinate(bytes + POINT_BYTES / 2, point + LIMBS);
}

/* product = scalar * point. `reduce` brings the scalar into the range that `ladder` takes. */
static uint64_t run_ladder(
    limb *product, const uint8_t *scalar, const limb *point, ecfast_program reduce, ecfast_program ladder)
{
    uint64_t given[SCALAR_WORDS] = {0}, reduced[REDUCED_WORDS], at_infinity;
    read_number(given, scalar, SCALAR_BYTES);
    reduce(0, reduced, given, 0);
    ladder(product, &at_infinity, reduced, point);
    return at_infinity;
}

static ECFAST_NOINLINE int multiply(
    uint8_t *out, const uint8_t *scalar, const uint8_t *bytes, ecfast_program reduce, ecfast_program ladder)
{
    limb point[POINT_LIMBS] ALIGNED, product[POINT_LIMBS] ALIGNED;
    if (!read_point(point, bytes))
        return -1;
    const uint64_t at_infinity = run_ladder(product, scalar, point, reduce, ladder);
    write_point(out, product);
    return (int)at_infinity;
}

/* 1 for the identity, which on an Edwards curve is affine. It does not branch. */
static uint64_t is_identity(const limb *point, uint64_t at_infinity)
{
    uint64_t has_its_coordinates;
    program_is_identity(0, &has_its_coordinates, 0, point);
    return has_its_coordinates & (at_infinity ^ IDENTITY_IS_AFFINE);
}

/* Whether the generator's order takes this public point to the identity. */
static int has_the_order(const limb *point)
{
    limb product[POINT_LIMBS] ALIGNED;
    if (!HAS_COFACTOR)
        return 1;
    const uint64_t at_infinity = run_ladder(product, ORDER, point, REDUCE_ANY, LADDER_ANY);
    return (int)is_identity(product, at_infinity);
}

/* Reads one of SEC 1's field elements. Returns 0 if it is outside the field. */
static int read_sec1_element(limb *element, const uint8_t *bytes)
{
    uint64_t number[SEC1_WORDS] = {0}, is_in_field;
    read_number(number, bytes, SEC1_BYTES);
    program_from_number(element, &is_in_field, number, 0);
    return (int)is_in_field;
}

static void write_sec1_element(uint8_t *bytes, const limb *element)
{
    uint64_t number[SEC1_WORDS];
    program_to_number(0, number, 0, element);
    write_number(bytes, number, SEC1_BYTES);
}

/* SEC 1's full validation of a public key. Returns 0 unless the point passes. */
static int read_sec1_point(limb *point, const uint8_t *encoded, size_t length)
{
    uint64_t holds = 1;
    if (length == 1 + 2 * SEC1_BYTES && encoded[0] == 4) {
        if (!read_sec1_element(point, encoded + 1))
            return 0;
        if (!read_sec1_element(point + LIMBS, encoded + 1 + SEC1_BYTES))
            return 0;
    } else if (length == 1 + SEC1_BYTES && (encoded[0] == 2 || encoded[0] == 3)) {
        const uint64_t bit = encoded[0] & 1;
        if (!read_sec1_element(point, encoded + 1))
            return 0;
        program_find_y(point + LIMBS, &holds, &bit, point);
    } else {
        return 0;
    }
    if (holds)
        program_on_curve(0, &holds, 0, point);
    return holds && !is_identity(point, 0) && has_the_order(point);
}

static int decode(uint8_t *out, const uint8_t *encoded, size_t length)
{
    limb point[POINT_LIMBS] ALIGNED;
    if (!read_sec1_point(point, encoded, length))
        return -1;
    write_point(out, point);
    return 0;
}

static int encode(uint8_t *out, const uint8_t *bytes, int compressed)
{
    limb point[POINT_LIMBS] ALIGNED;
    uint64_t bit;
    if (!read_point(point, bytes))
        return -1;
    if (is_identity(point, 0)) {
        out[0] = 0;
        return 1;
    }
    write_sec1_element(out + 1, point);
    if (compressed) {
        program_y_bit(0, &bit, 0, point);
        out[0] = (uint8_t)(2 + bit);
        return 1 + SEC1_BYTES;
    }
    out[0] = 4;
    write_sec1_element(out + 1 + SEC1_BYTES, point + LIMBS);
    return 1 + 2 * SEC1_BYTES;
}

static ECFAST_NOINLINE int agree(uint8_t *out, const uint8_t *scalar, const uint8_t *encoded, size_t length)
{
    limb point[POINT_LIMBS] ALIGNED, product[POINT_LIMBS] ALIGNED;
    if (!read_sec1_point(point, encoded, length)) {
        memset(out, 0, SEC1_BYTES);
        return -1;
    }
    const uint64_t at_infinity = run_ladder(product, scalar, point, REDUCE_CHECKED, LADDER_CHECKED);
    const uint64_t fails = at_infinity | is_identity(product, at_infinity);
    const uint8_t kept = (uint8_t)~ecfast_mask(fails);
    write_sec1_element(out, product);
    for (size_t i = 0; i < SEC1_BYTES; i++)
        out[i] &= kept;
    return -(int)fails;
}

#ifdef HAS_MUL_X
static ECFAST_NOINLINE int multiply_x(uint8_t *out, const uint8_t *scalar, const uint8_t *x)
{
    limb point[POINT_LIMBS] ALIGNED = {0}, product[POINT_LIMBS] ALIGNED;
    uint64_t k[SCALAR_WORDS] = {0}, at_infinity;
#if COEFFICIENTS == 1
    uint64_t number[COEFFICIENT_WORDS] = {0};
    read_number(number, x, COEFFICIENT_BYTES);
    program_reduce_x(point, 0, number, 0);
#else
    if (!read_coordinate(point, x))
        return -1;
#endif
    read_number(k, scalar, SCALAR_BYTES);
    program_x(product, &at_infinity, k, point);
    write_coordinate(out, product);
    return (int)at_infinity;
}
#endif

#ifdef CHAIN_STEPS
static ECFAST_NOINLINE int follow_chain(uint8_t *out, const uint8_t *chain, const uint8_t *bytes)
{
    limb start[2 * POINT_LIMBS] ALIGNED, product[POINT_LIMBS] ALIGNED;
    uint64_t steps[1 + CHAIN_STEPS], failed;
    if (!read_point(start, bytes) || (CHAIN_NEEDS_SUBGROUP && !has_the_order(start)))
        return -1;
#ifdef CHAIN_MULTIPLES
    memcpy(product, start, sizeof product);
    for (int i = 0; i < 2; i++) {
        if (run_ladder(start + i * POINT_LIMBS, CHAIN_MULTIPLES[i], product, REDUCE_ANY, LADDER_ANY))
            return -1;
    }
#endif
    steps[0] = CHAIN_STEPS;
    for (int i = 0; i < CHAIN_STEPS; i++)
        steps[1 + i] = (uint64_t)(chain[i >> 3] >> (7 - (i & 7))) & 1;
    program_chain(product, &failed, steps, start);
    write_point(out, product);
    return -(int)failed;
}
#endif
