/* The native primitives for public scalars: sparse recodings, and indexing by a digit.
 * They branch on their data, and run in one lane. scalars.h gives the conventions. */
#ifndef ECFAST_SCALARS_VARTIME_H
#define ECFAST_SCALARS_VARTIME_H

/* Parameter: the elements of an entry. b0 = entry number b2 of the table b1. */
ECFAST_PRIMITIVE(fetch_vartime)
{
    const size_t size = ECFAST_PARAMETER(0) * ECFAST_ELEMENT_BYTES;
    memcpy(b0, (const char *)b1 + (size_t)*(const uint64_t *)b2 * size, size);
}

/* So many bits plus a carry, as a number from -2^(width - 1) to 2^(width - 1). */
ECFAST_HELPER int ecfast_signed_window(const uint64_t *part, size_t start, size_t width, int carry)
{
    const int value = (int)ecfast_bits(part, 1, start, width) + carry;
    return value - ((value >> (width - 1)) << width);
}

/* Parameters: length, entries. b0 = the NAF of b1, with odd digits up to 2 entries - 1 in size.
 *
 * A negative b1 needs no care: its bits end in ones, which a carry passes over. It must have 12
 * bits beyond the length. Where `entries` is no power of two, the window is fractional
 * (Moeller): a digit that would be too large is taken from one bit fewer. */
ECFAST_PRIMITIVE(naf_vartime)
{
    const size_t length = ECFAST_PARAMETER(0);
    const int entries = (int)ECFAST_PARAMETER(1);
    const uint64_t *part = (const uint64_t *)b1;
    size_t position = 0, widest = 2;
    int carry = 0;
    while ((1 << (widest - 2)) < entries)
        widest++;
    memset(b0, 0, 8 * length);
    while (position < length) {
        /* Zeros, or after a carry ones, are passed over with no branch to mispredict. */
        const unsigned ahead = (unsigned)ecfast_bits(part, 1, position, 12) ^ (0u - (unsigned)carry);
        position += (size_t)__builtin_ctz(ahead | (1u << 12));
        if (position >= length || (int)ecfast_bits(part, 1, position, 1) == carry)
            continue;
        size_t width = widest;
        int digit = ecfast_signed_window(part, position, width, carry);
        if (digit >= 2 * entries || -digit >= 2 * entries)
            digit = ecfast_signed_window(part, position, --width, carry);
        ((int64_t *)b0)[position] = digit;
        carry = digit < 0;
        position += width;
    }
}

/* A digit of Solinas's joint sparse form, from the low three bits of both numbers. */
ECFAST_HELPER int ecfast_joint_digit(int own, int other)
{
    if ((own & 1) == 0)
        return 0;
    if (((own & 7) == 3 || (own & 7) == 5) && (other & 3) == 2)
        return (own & 3) - 2;
    return 2 - (own & 3);
}

/* Parameters: length, the number of parts (1 or 2), the words of each, and 1 for the joint
 * sparse form or 0 for plain bits. b0 = one odd digit or 0 for each column of the parts b2,
 * over the entries P, P + Q, Q and P - Q. b1 is scratch for two parts. */
ECFAST_PRIMITIVE(columns_vartime)
{
    static const signed char by_column[3][3] = {{-3, -1, -7}, {-5, 0, 5}, {7, 1, 3}};
    const size_t length = ECFAST_PARAMETER(0), parts = ECFAST_PARAMETER(1);
    const size_t words = ECFAST_PARAMETER(2), is_sparse = ECFAST_PARAMETER(3);
    uint64_t *first = (uint64_t *)b1, *second = first + words;
    int signs[2] = {1, 1}, first_carry = 0, second_carry = 0;
    memset(second, 0, 8 * words);
    for (size_t j = 0; j < parts; j++) {
        if (ecfast_magnitude(first + j * words, (const uint64_t *)b2 + j * words, 1, words, 0))
            signs[j] = -1;
    }
    for (size_t i = 0; i < length; i++) {
        const int first_low = (int)ecfast_bits(first, 1, i, 3) + first_carry;
        const int second_low = (int)ecfast_bits(second, 1, i, 3) + second_carry;
        int top = first_low & 1, bottom = second_low & 1;
        if (is_sparse) {
            top = ecfast_joint_digit(first_low, second_low);
            bottom = ecfast_joint_digit(second_low, first_low);
            first_carry ^= (2 * first_carry == 1 + top);
            second_carry ^= (2 * second_carry == 1 + bottom);
        }
        ((int64_t *)b0)[i] = by_column[signs[0] * top + 1][signs[1] * bottom + 1];
    }
}

/* Lists the digits of b1 that are not zero, from the top.
 *
 * Parameters: length, rows, the entries of a row, and 1 if a doubling can merge with an addition.
 * b0 = whether there is any term; the terms after the first; the doublings between the first and
 * the next or the end; and those after the last.
 * Then for each term: the doublings before it; 1 if one more is merged with its addition; its entry's
 * index; its sign. There must be room for one term more than there can be. */
ECFAST_PRIMITIVE(terms_vartime)
{
    const size_t length = ECFAST_PARAMETER(0), rows = ECFAST_PARAMETER(1);
    const int64_t entries = (int64_t)ECFAST_PARAMETER(2), can_merge = (int64_t)ECFAST_PARAMETER(3);
    int64_t *header = (int64_t *)b0, *first = header + 4, *end = first, previous = 0;

    /* Every digit is written and only some are kept, so that no branch is mispredicted. */
    for (size_t position = length; position--;) {
        for (size_t row = 0; row < rows; row++) {
            const int64_t digit = ((const int64_t *)b1)[row * length + position];
            end[0] = (int64_t)position;
            end[1] = (int64_t)row;
            end[2] = digit;
            end += 4 * (digit != 0);
        }
    }
    header[0] = end > first;
    header[1] = ((end - first) >> 2) - header[0];
    header[2] = header[0] ? first[0] - (header[1] ? first[4] : 0) : 0;
    for (int64_t *term = first; term < end; term += 4) {
        const int64_t position = term[0], row = term[1], digit = term[2];
        const int64_t doublings = term == first ? 0 : previous - position;
        /* Merged, a first step of 2P + P would begin with P + P. */
        const int64_t merges = can_merge & (doublings > (term == first + 4));
        term[0] = doublings - merges;
        term[1] = merges;
        term[2] = row * entries + ((digit < 0 ? -digit : digit) >> 1);
        term[3] = digit < 0;
        previous = position;
    }
    header[3] = previous;
}

#endif
