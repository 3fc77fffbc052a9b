/* The inversion of safegcd.h for a microcontroller: every variable of a divstep is one register.
 *
 * The includer defines GCD_PRIME_BITS. A number has 30 bits a limb, and its sign in the last. */

#define GCD_LIMBS ((GCD_PRIME_BITS + 2 + 29) / 30)
#define GCD_MASK 0x3fffffff

/* 30 divsteps from the lowest limbs of f and g, with zeta = -(delta + 1/2), which is returned.
 * Afterwards 2^30 (f, g) = (m[0] f0 + m[1] g0, m[2] f0 + m[3] g0). */
ECFAST_SHARED uint32_t gcd_divsteps(int32_t *m, uint32_t zeta, uint32_t f, uint32_t g)
{
    uint32_t u = 1, v = 0, q = 0, r = 1;
    for (int step = 0; step < 30; step++) {
        uint32_t swap = (uint32_t)((int32_t)zeta >> 31), odd = 0 - (g & 1);
        ECFAST_BARRIER(swap);
        ECFAST_BARRIER(odd);
        /* An odd g gains f, or loses it if delta is positive. In that case f becomes the old g. */
        g += ((f ^ swap) - swap) & odd;
        q += ((u ^ swap) - swap) & odd;
        r += ((v ^ swap) - swap) & odd;
        swap &= odd;
        f += g & swap;
        u = (u + (q & swap)) << 1;
        v = (v + (r & swap)) << 1;
        g >>= 1;
        zeta = (zeta ^ swap) - 1;
    }
    m[0] = (int32_t)u;
    m[1] = (int32_t)v;
    m[2] = (int32_t)q;
    m[3] = (int32_t)r;
    return zeta;
}

/* (a, b) = (m (a, b) + (m[4], m[5]) p) / 2^30, which must be exact. */
ECFAST_SHARED void gcd_update(int32_t *a, int32_t *b, const int32_t *m, const int32_t *p)
{
    int64_t first = 0, second = 0;
    for (int i = 0; i < GCD_LIMBS; i++) {
        first += ecfast_signed_product(m[0], a[i]) + ecfast_signed_product(m[1], b[i]);
        second += ecfast_signed_product(m[2], a[i]) + ecfast_signed_product(m[3], b[i]);
        if (p) {
            first += ecfast_signed_product(m[4], p[i]);
            second += ecfast_signed_product(m[5], p[i]);
        }
        if (i) {
            a[i - 1] = (int32_t)(first & GCD_MASK);
            b[i - 1] = (int32_t)(second & GCD_MASK);
        }
        first >>= 30;
        second >>= 30;
    }
    a[GCD_LIMBS - 1] = (int32_t)first;
    b[GCD_LIMBS - 1] = (int32_t)second;
}

ECFAST_HELPER int32_t gcd_sign(const int32_t *number)
{
    int32_t sign = number[GCD_LIMBS - 1] >> 31;
    ECFAST_BARRIER(sign);
    return sign;
}

/* number += p if it is negative, and then it is negated where the mask is set. A limb of the sum
 * is below 2^31, and so is its carry added to it. */
ECFAST_SHARED void gcd_normalise(int32_t *number, int32_t mask, const int32_t *p)
{
    const int32_t is_negative = gcd_sign(number);
    int32_t carry = 0;
    for (int i = 0; i < GCD_LIMBS; i++) {
        carry += ((number[i] + (p[i] & is_negative)) ^ mask) - mask;
        number[i] = i + 1 < GCD_LIMBS ? carry & GCD_MASK : carry;
        carry >>= 30;
    }
}

/* Inverts a number below p in place, or leaves 0. It is in the halves of whole 64-bit words. */
ECFAST_SHARED void safegcd32_invert(ecfast_half *value, const int32_t *p, uint32_t p_inverse)
{
    const unsigned halves = (GCD_PRIME_BITS + 63) / 64 * 2;
    int32_t f[GCD_LIMBS], g[GCD_LIMBS], d[GCD_LIMBS], e[GCD_LIMBS], m[6];
    uint32_t zeta = 0xffffffff;
    ecfast_copy(f, p, sizeof f);
    ecfast_clear(d, sizeof d);
    ecfast_clear(e, sizeof e);
    e[0] = 1;
    for (unsigned i = 0, bit = 0; i < GCD_LIMBS; i++, bit += 30) {
        const unsigned at = bit >> 5;
        const uint32_t low = at < halves ? value[at] : 0, high = at + 1 < halves ? value[at + 1] : 0;
        g[i] = (int32_t)(((low >> (bit & 31)) | ((high << 1) << (31 - (bit & 31)))) & GCD_MASK);
    }
    /* safegcd.h gives the number of steps, and the multiples of p that keep d and e in (-2p, p). */
    for (int done = 0; done < (9437 * GCD_PRIME_BITS + 1 + 4095) / 4096; done += 30) {
        zeta = gcd_divsteps(m, zeta, (uint32_t)f[0], (uint32_t)g[0]);
        for (int row = 0; row < 2; row++) {
            const int32_t left = m[2 * row], right = m[2 * row + 1];
            const int32_t raise = (left & gcd_sign(d)) + (right & gcd_sign(e));
            const uint32_t low = (uint32_t)left * (uint32_t)d[0] + (uint32_t)right * (uint32_t)e[0];
            m[4 + row] = raise - (int32_t)((p_inverse * low + (uint32_t)raise) & GCD_MASK);
        }
        gcd_update(f, g, m, 0);
        gcd_update(d, e, m, p);
    }
    gcd_normalise(d, gcd_sign(f), p);
    gcd_normalise(d, 0, p);
    ecfast_clear(value, 4 * halves);
    for (unsigned i = 0, bit = 0; i < GCD_LIMBS; i++, bit += 30) {
        const unsigned at = bit >> 5;
        if (at < halves)
            value[at] |= (uint32_t)d[i] << (bit & 31);
        if (at + 1 < halves)
            value[at + 1] |= ((uint32_t)d[i] >> 1) >> (31 - (bit & 31));
    }
}
