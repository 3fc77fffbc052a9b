/* The constant-time recoding in powers of tau, for Koblitz curves, where tau^2 = mu tau - 2.
 * scalars.h gives the conventions, and model/tau_adic.py the digits and the bounds.
 *
 * Let c be the conjugate of tau. As tau c = 2, dividing by tau^n is multiplying by c^n and then
 * shifting right by n. The low bits of an element's two parts decide its low digits. So a recoding
 * takes the digits of one limb in single words, and only then updates the other limbs. */
#ifndef ECFAST_SCALARS_TAU_H
#define ECFAST_SCALARS_TAU_H

/* a + b tau. It is never copied whole, which on a Cortex-M0 would be a call of memcpy. */
typedef struct {
    int64_t a, b;
} ecfast_tau;

/* A constant factor is four words: the parts of itself, and those of its product with tau.
 * For c^n they are below 2^(n/2 + 1) in size. */
ECFAST_HELPER void ecfast_tau_times(ecfast_tau *product, const ecfast_tau *element, const int64_t *factor)
{
    const int64_t a = element->a, b = element->b;
    product->a = ecfast_times(a, factor[0]) + ecfast_times(b, factor[2]);
    product->b = ecfast_times(a, factor[1]) + ecfast_times(b, factor[3]);
}

/* Cuts one lane's two parts, of so many words each, into limbs of so many bits. Only the last
 * limb has a sign. Each part must have a word for every bit of its limbs. */
ECFAST_HELPER void ecfast_tau_limbs(
    ecfast_tau *limbs, const uint64_t *parts, size_t lanes, size_t words, size_t count, size_t bits)
{
    const int64_t half = (int64_t)ecfast_left(1, bits - 1);
    for (size_t i = 0; i < count; i++) {
        limbs[i].a = (int64_t)ecfast_bits(parts, lanes, bits * i, bits);
        limbs[i].b = (int64_t)ecfast_bits(parts + words * lanes, lanes, bits * i, bits);
    }
    limbs[count - 1].a = (limbs[count - 1].a ^ half) - half;
    limbs[count - 1].b = (limbs[count - 1].b ^ half) - half;
}

/* Removes the first limb and `extra` bits of the second, and gives them as one element. The rest
 * is a multiple of tau^(bits + extra). */
ECFAST_HELPER void ecfast_tau_take_low(ecfast_tau *low, ecfast_tau *limbs, size_t bits, size_t extra)
{
    const int64_t mask = (int64_t)ecfast_left(1, extra) - 1;
    low->a = limbs[0].a + (int64_t)ecfast_left(limbs[1].a & mask, bits);
    low->b = limbs[0].b + (int64_t)ecfast_left(limbs[1].b & mask, bits);
    limbs[1].a &= ~mask;
    limbs[1].b &= ~mask;
}

/* Divides that rest by tau^bits, and adds `left`, which is what the digits have left of the low
 * element. `factor` is c^bits. With at most 40 bits, each product is below 2^61 in size. */
ECFAST_HELPER void ecfast_tau_next_limb(
    ecfast_tau *limbs, size_t count, size_t bits, const int64_t *factor, const ecfast_tau *left)
{
    const int64_t mask = (int64_t)ecfast_left(1, bits) - 1;
    int64_t carry_a = left->a, carry_b = left->b;
    for (size_t i = 1; i < count; i++) {
        ecfast_tau product;
        ecfast_tau_times(&product, &limbs[i], factor);
        carry_a += product.a;
        carry_b += product.b;
        limbs[i - 1].a = carry_a & mask;
        limbs[i - 1].b = carry_b & mask;
        carry_a = ecfast_signed_right(carry_a, bits);
        carry_b = ecfast_signed_right(carry_b, bits);
    }
    limbs[count - 1].a = carry_a;
    limbs[count - 1].b = carry_b;
}

/* b0 = an index and a sign for each digit of the odd element b2, in powers of tau^window.
 *
 * Parameters: count; window, from 2 to 8; the words of each part; the limbs, at least two, and
 * their bits, which are a multiple of the window; then the factors c^window and c^bits.
 * b1 is scratch for the limbs.
 *
 * The remainder over tau^window is (x + y tau) / 2^window, where x is odd. The next remainder is
 * that with its first part rounded to the nearest odd integer, and its second to the nearest
 * integer. What x loses by this names the digit. Such rounding is the same after adding an even
 * element, so one extra bit of the other limbs is enough. The last remainder is itself a digit,
 * which x names whole: that flips its sign bit. */
ECFAST_PRIMITIVE(tau_digits)
{
    const size_t lanes = ECFAST_LANES, count = ECFAST_PARAMETER(0), window = ECFAST_PARAMETER(1);
    const size_t words = ECFAST_PARAMETER(2), limb_count = ECFAST_PARAMETER(3), bits = ECFAST_PARAMETER(4);
    const int64_t *factors = (const int64_t *)ECFAST_PARAMETERS + 5;
    const int64_t half = (int64_t)ecfast_left(1, window - 1);
    ecfast_tau *limbs = (ecfast_tau *)b1;
    for (size_t lane = 0; lane < lanes; lane++) {
        uint64_t *out = (uint64_t *)b0 + lane;
        ecfast_tau_limbs(limbs, (const uint64_t *)b2 + lane, lanes, words, limb_count, bits);
        for (size_t left = count; left;) {
            ecfast_tau low, scaled;
            ecfast_tau_take_low(&low, limbs, bits, 1);
            for (size_t done = 0; done < bits && left; done += window, left--, out += 2 * lanes) {
                ecfast_tau_times(&scaled, &low, factors);
                const uint64_t negative = (ecfast_right(scaled.a, window) & 1) ^ (uint64_t)(left > 1);
                out[0] = (((uint64_t)scaled.a >> 1) ^ ecfast_mask(negative)) & (uint64_t)(half - 1);
                out[lanes] = negative;
                low.a = ecfast_signed_right(scaled.a, window) | 1;
                low.b = ecfast_signed_right(scaled.b + half, window);
            }
            ecfast_tau_next_limb(limbs, limb_count, bits, factors + 4, &low);
        }
    }
}

#endif
