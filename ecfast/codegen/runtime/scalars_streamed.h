/* The constant-time recodings of scalars.h, one digit at a time, for a kernel with little memory.
 * They run in one lane. b2 is no address, but the public position of the digit. */

#define ECFAST_POSITION ((size_t)b2)

/* Parameter: width. b0 = so many bits of b1. */
ECFAST_PRIMITIVE(digit_at)
{
    *(uint64_t *)b0 = ecfast_bits((const uint64_t *)b1, 1, ECFAST_POSITION, ECFAST_PARAMETER(0));
}

/* b0 = the exclusive or of a bit of b1 and the next. */
ECFAST_PRIMITIVE(change_at)
{
    const uint64_t bits = ecfast_bits((const uint64_t *)b1, 1, ECFAST_POSITION, 2);
    *(uint64_t *)b0 = (bits ^ (bits >> 1)) & 1;
}

/* b0 = one index and sign of `signed_digits`, with its parameters. */
ECFAST_PRIMITIVE(signed_digit_at)
{
    const size_t count = ECFAST_PARAMETER(0), window = ECFAST_PARAMETER(1);
    ecfast_signed_digit((uint64_t *)b0, (const uint64_t *)b1, 1, count, window, ECFAST_POSITION);
}

/* The first half of `sign_aligned`, with its parameters. b0 = the rows of the parts b1, then the
 * first part's sign, and then the flags of the later parts. */
ECFAST_PRIMITIVE(align_signs)
{
    uint64_t *signs = (uint64_t *)b0 + ECFAST_PARAMETER(2) * ECFAST_PARAMETER(3);
    signs[0] = ecfast_align((uint64_t *)b0, signs + 1, (const uint64_t *)b1, 1, ECFAST_PARAMETERS);
}

/* The second half. b0 = one index and sign, from the rows b1. */
ECFAST_PRIMITIVE(aligned_digit_at)
{
    const size_t window = ECFAST_PARAMETER(1), parts = ECFAST_PARAMETER(2), words = ECFAST_PARAMETER(3);
    const uint64_t *rows = (const uint64_t *)b1;
    uint64_t *out = (uint64_t *)b0;
    if (window == 1)
        out[1] = ecfast_column(out, rows, parts, words, ECFAST_POSITION);
    else
        out[1] = ecfast_columns(out, rows, window, words, ECFAST_POSITION);
    out[1] ^= rows[parts * words];
}
