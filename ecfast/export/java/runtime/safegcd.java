/* Inversion by a fixed number of divsteps (Bernstein and Yang), starting from delta = 1/2.
 * A number is signed: 30 bits a word, with the sign and any excess in the last of GCD_LIMBS. */
private static final int GCD_BITS = 30;
private static final long GCD_MASK = (1L << GCD_BITS) - 1;
/* The bound that s2n-bignum proves in HOL Light: 590 steps for 256 bits. */
private static final int GCD_STEPS = (9437 * PRIME_BITS + 1 + 4095) / 4096;
private static final int GCD_F = AT_GCD;
private static final int GCD_G = AT_GCD + GCD_LIMBS;
private static final int GCD_D = AT_GCD + 2 * GCD_LIMBS;
private static final int GCD_E = AT_GCD + 3 * GCD_LIMBS;

/* Replaces the number at `value`, which is below p, by its inverse modulo p. 0 stays 0. */
private static void safegcdInvert(long[] w, int value) {
    clear(w, AT_GCD, 4 * GCD_LIMBS);
    w[GCD_E] = 1;
    for (int i = 0; i < GCD_LIMBS; i++) {
        int word = (i * GCD_BITS) >> 6;
        int shift = (i * GCD_BITS) & 63;
        long low = word < PRIME_WORDS ? w[value + word] : 0;
        long high = word + 1 < PRIME_WORDS ? w[value + word + 1] : 0;
        w[GCD_F + i] = GCD_MODULUS[i];
        w[GCD_G + i] = ((low >>> shift) | ((high << 1) << (63 - shift))) & GCD_MASK;
    }
    /* f = d value and g = e value modulo p throughout. At the end f is 1 or -1. */
    long zeta = -1;
    for (int done = 0; done < GCD_STEPS; done += GCD_BITS) {
        zeta = gcdBatch(w, zeta);
    }
    gcdRaise(w, gcdSign(w, GCD_F));
    gcdRaise(w, 0);
    clear(w, value, PRIME_WORDS);
    for (int i = 0; i < GCD_LIMBS; i++) {
        int word = (i * GCD_BITS) >> 6;
        int shift = (i * GCD_BITS) & 63;
        if (word < PRIME_WORDS) {
            w[value + word] |= w[GCD_D + i] << shift;
        }
        if (word + 1 < PRIME_WORDS) {
            w[value + word + 1] |= (w[GCD_D + i] >>> 1) >>> (63 - shift);
        }
    }
}

/* Makes 30 divsteps, and returns zeta = -(delta + 1/2).
 *
 * After s steps, 2^s (f, g) = (u f0 + v g0, q f0 + r g0), with |u| + |v| and |q| + |r| at most 2^s.
 * So a row of that matrix fits one word, as u + 2^32 v. */
private static long gcdBatch(long[] w, long zeta) {
    long f = w[GCD_F];
    long g = w[GCD_G];
    long rowF = 1;
    long rowG = 1L << 32;
    for (int step = 0; step < GCD_BITS; step++) {
        long positive = zeta >> 63;
        long odd = -(g & 1);
        long swap = positive & odd;
        /* An odd g gains f, or loses it if delta is positive. Then f becomes the old g. */
        g += ((f ^ positive) - positive) & odd;
        rowG += ((rowF ^ positive) - positive) & odd;
        f += g & swap;
        rowF += rowG & swap;
        zeta = (zeta ^ swap) - 1;
        g >>= 1;
        rowF <<= 1;
    }
    long u = (int) rowF;
    long v = (rowF - u) >> 32;
    long q = (int) rowG;
    long r = (rowG - q) >> 32;
    gcdApply(w, GCD_F, u, v, q, r, 0, 0);
    gcdApply(w, GCD_D, u, v, q, r, gcdMultiple(w, u, v), gcdMultiple(w, q, r));
    return zeta;
}

/* (a, b) = (u a + v b + timesA p, q a + r b + timesB p) / 2^30, which must be exact. b follows a.
 * A limb is at most 2^30 in size and a multiple at most 2^31, so a column is below 2^62. */
private static void gcdApply(long[] w, int a, long u, long v, long q, long r, long timesA, long timesB) {
    int b = a + GCD_LIMBS;
    long carryA = (u * w[a] + v * w[b] + timesA * GCD_MODULUS[0]) >> GCD_BITS;
    long carryB = (q * w[a] + r * w[b] + timesB * GCD_MODULUS[0]) >> GCD_BITS;
    for (int i = 1; i < GCD_LIMBS; i++) {
        carryA += u * w[a + i] + v * w[b + i] + timesA * GCD_MODULUS[i];
        carryB += q * w[a + i] + r * w[b + i] + timesB * GCD_MODULUS[i];
        w[a + i - 1] = carryA & GCD_MASK;
        w[b + i - 1] = carryB & GCD_MASK;
        carryA >>= GCD_BITS;
        carryB >>= GCD_BITS;
    }
    w[a + GCD_LIMBS - 1] = carryA;
    w[b + GCD_LIMBS - 1] = carryB;
}

private static long gcdSign(long[] w, int number) {
    return w[number + GCD_LIMBS - 1] >> 63;
}

/* The multiple of p that makes u d + v e divisible by 2^30 and keeps the quotient in (-2p, p): a
 * negative d or e counts as raised by p, and less than 2^30 p is taken off. */
private static long gcdMultiple(long[] w, long u, long v) {
    long raise = (u & gcdSign(w, GCD_D)) + (v & gcdSign(w, GCD_E));
    long low = u * w[GCD_D] + v * w[GCD_E];
    return raise - ((GCD_INVERSE * low + raise) & GCD_MASK);
}

/* d = d + p if d is negative, and then -d if `negate` is all ones. */
private static void gcdRaise(long[] w, long negate) {
    long negative = gcdSign(w, GCD_D);
    long carry = 0;
    for (int i = 0; i < GCD_LIMBS; i++) {
        carry += ((w[GCD_D + i] + (GCD_MODULUS[i] & negative)) ^ negate) - negate;
        w[GCD_D + i] = i + 1 < GCD_LIMBS ? carry & GCD_MASK : carry;
        carry >>= GCD_BITS;
    }
}
