/* The product of two words as polynomials over GF(2), in constant time. */
#ifndef ECFAST_CARRYLESS_H
#define ECFAST_CARRYLESS_H

__extension__ typedef unsigned __int128 carryless_wide;

/* Integer products of every fifth bit: at most 13 terms meet in one place, so their carries stay
 * within the gap of four bits, and the lowest bit of each sum is the one wanted. */
static inline __attribute__((unused)) carryless_wide carryless_product(uint64_t a, uint64_t b)
{
    const uint64_t fifths = 0x1084210842108421u;
    const carryless_wide wide_fifths = ((carryless_wide)(fifths << 1) << 64) | fifths;
    carryless_wide product = 0;
#pragma GCC unroll 5
    for (int place = 0; place < 5; place++) {
        carryless_wide sum = 0;
#pragma GCC unroll 5
        for (int i = 0; i < 5; i++)
            sum ^= (carryless_wide)(a & (fifths << i)) * (b & (fifths << ((place + 5 - i) % 5)));
        product |= sum & (wide_fifths << place);
    }
    return product;
}

#endif
