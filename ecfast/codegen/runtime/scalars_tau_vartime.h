/* The tau-adic NAF of public scalars. It builds on scalars_vartime.h and scalars_tau.h. */
#ifndef ECFAST_SCALARS_TAU_VARTIME_H
#define ECFAST_SCALARS_TAU_VARTIME_H

/* The bits of a limb, and the most places that one step passes over. With w below 8, a limb's
 * element is below 2^45 in size, and its product with c^w and c^16 is below 2^57. */
#define ECFAST_TAU_NAF_BITS 36
#define ECFAST_TAU_NAF_STRIDE 16

/* b0 = the terms of the NAF of each element of b2, whose digits are w + 1 places apart or more.
 *
 * Parameters: length; the number of elements; the words of each part; w; row_bits, with no more
 * than 2^row_bits elements; the limbs, at least two; 1 if mu is 1, or else 0; the integer that tau
 * is modulo tau^64. Then the factors tau^w, c^BITS, and c^n for each n up to STRIDE.
 * b1 is scratch: the limbs, and then the marks and the digits.
 *
 * Within a limb the remainder is kept times c^w. A digit times c^w is then the low w + 1 bits of
 * its first part and the low w bits of its second, both with a sign. */
ECFAST_PRIMITIVE(tau_naf_vartime)
{
    const size_t length = ECFAST_PARAMETER(0), words = ECFAST_PARAMETER(2), w = ECFAST_PARAMETER(3);
    const size_t row_bits = ECFAST_PARAMETER(4), limb_count = ECFAST_PARAMETER(5);
    const uint64_t mu_is_one = ECFAST_PARAMETERS[6], tau = ECFAST_PARAMETERS[7];
    const int64_t *factors = (const int64_t *)ECFAST_PARAMETERS + 8, *powers = factors + 8;
    const int64_t unit = (int64_t)1 << w, half = unit >> 1;
    ecfast_tau *limbs = (ecfast_tau *)b1;
    uint64_t *marks = (uint64_t *)(limbs + limb_count);
    int16_t *digits = ecfast_clear_marks(marks, length << row_bits);
    for (size_t row = 0; row < ECFAST_PARAMETER(1); row++) {
        const uint64_t *parts = (const uint64_t *)b2 + 2 * row * words;
        ecfast_tau_limbs(limbs, parts, 1, words, limb_count, ECFAST_TAU_NAF_BITS);
        for (size_t position = 0; position < length;) {
            const size_t end = position + ECFAST_TAU_NAF_BITS;
            ecfast_tau low;
            ecfast_tau_take_low(&low, limbs, ECFAST_TAU_NAF_BITS, w + 1);
            ecfast_tau_times(&low, &low, powers + 4 * w);
            while (position < end) {
                if (low.a & 1) {
                    const int64_t rounded = (low.a + unit) & (-2 * unit), digit = low.a - rounded;
                    const size_t place = ((length - 1 - position) << row_bits) + row;
                    digits[place] = (int16_t)digit;
                    marks[place >> 6] |= (uint64_t)1 << (place & 63);
                    /* The second part is odd, so it is a tie only for w = 1. That goes the way
                     * that makes the digit 1 or -1. */
                    low.b = (low.b + half - (int64_t)((((uint64_t)low.a >> 1) ^ mu_is_one ^ 1) & 1)) & -unit;
                    low.a = rounded;
                }
                /* tau divides an element as often as 2 divides the integer that it stands for. */
                const size_t most = end - position < ECFAST_TAU_NAF_STRIDE ? end - position : ECFAST_TAU_NAF_STRIDE;
                const int zeros = __builtin_ctz((unsigned)((uint64_t)low.a + (uint64_t)low.b * tau) | (1u << most));
                ecfast_tau_times(&low, &low, powers + 4 * zeros);
                low.a >>= zeros;
                low.b >>= zeros;
                position += (size_t)zeros;
            }
            ecfast_tau_times(&low, &low, factors);
            low.a >>= w;
            low.b >>= w;
            ecfast_tau_next_limb(limbs, limb_count, ECFAST_TAU_NAF_BITS, factors + 4, &low);
        }
    }
    ecfast_list_terms((int64_t *)b0, marks, digits, length, row_bits, half, 0);
}

#endif
