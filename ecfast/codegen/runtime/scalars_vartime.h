/* The native primitives for public scalars: sparse recodings, and indexing by a digit.
 * They branch on their data, and run in one lane. scalars.h gives the conventions. */
#ifndef ECFAST_SCALARS_VARTIME_H
#define ECFAST_SCALARS_VARTIME_H

/* Parameter: the elements of an entry. b0 = entry number b2 of the table b1. */
ECFAST_PRIMITIVE(fetch_vartime)
{
    const size_t size = ECFAST_PARAMETER(0) * ECFAST_ELEMENT_BYTES;
    ecfast_copy(b0, (const char *)b1 + (size_t)*(const uint64_t *)b2 * size, size);
}

/* Lists the digits that are not zero, from the top, and on each position from the first row.
 *
 * A recoding has put each in `digits`, at the place (length - 1 - position) 2^row_bits + row, and
 * set that bit of `marks`. So no time goes to the zeros.
 *
 * The list is: whether there is any term; the terms after the first; the doublings between the
 * first and the next or the end; and those after the last. Then for each term: the doublings before
 * it; 1 if one more is merged with its addition; its entry's index; and its sign. */
ECFAST_HELPER void ecfast_list_terms(
    int64_t *list, const uint64_t *marks, const int16_t *digits,
    size_t length, size_t row_bits, int64_t entries, int64_t can_merge)
{
    int64_t *const first = list + 4, *term = first, previous = 0;
    for (size_t start = 0; start < length << row_bits; start += 64) {
        for (uint64_t word = marks[start >> 6]; word; word &= word - 1, term += 4) {
            const size_t place = start + (size_t)__builtin_ctzll(word);
            const int64_t digit = digits[place], column = (int64_t)(place >> row_bits);
            const int64_t row = (int64_t)(place & (((size_t)1 << row_bits) - 1));
            const int64_t doublings = column - previous;
            /* Merged, a first step of 2P + P would begin with P + P. */
            const int64_t merges = can_merge & (doublings > (term == first + 4));
            term[0] = doublings - merges;
            term[1] = merges;
            term[2] = row * entries + ((digit < 0 ? -digit : digit) >> 1);
            term[3] = digit < 0;
            previous = column;
        }
    }
    list[0] = term > first;
    list[1] = ((term - first) >> 2) - list[0];
    list[3] = list[0] ? (int64_t)length - 1 - previous : 0;
    list[2] = list[1] ? first[4] + first[5] : list[3];
    first[0] = first[1] = 0;
}

/* Clears the marks for so many places at the start of the scratch, and gives the digits' array. */
ECFAST_HELPER int16_t *ecfast_clear_marks(uint64_t *scratch, size_t places)
{
    const size_t words = (places + 63) >> 6;
    ecfast_clear(scratch, 8 * words);
    return (int16_t *)(scratch + words);
}

/* The low bits plus a carry, as a number from -2^(width - 1) to 2^(width - 1). */
ECFAST_HELPER int ecfast_signed_window(unsigned bits, size_t width, int carry)
{
    const int value = (int)(bits & ((1u << width) - 1)) + carry;
    return value - ((value >> (width - 1)) << width);
}

/* b0 = the terms of the NAF of each part of b2, with odd digits up to 2 entries - 1 in size.
 *
 * Parameters: length; the number of parts; the words of each; 1 if a doubling can merge with an
 * addition; entries; and row_bits, with no more than 2^row_bits parts. b1 is scratch.
 *
 * A negative part needs no care: its bits end in ones, which a carry passes over. It must have 24
 * bits beyond the length: up to 11 that are skipped, and a window of up to 12.
 * Where `entries` is no power of two, the window is fractional
 * (Moeller): a digit that would be too large is taken from one bit fewer. */
ECFAST_PRIMITIVE(naf_vartime)
{
    const size_t length = ECFAST_PARAMETER(0), row_bits = ECFAST_PARAMETER(5);
    const int entries = (int)ECFAST_PARAMETER(4);
    uint64_t *marks = (uint64_t *)b1;
    int16_t *digits = ecfast_clear_marks(marks, length << row_bits);
    size_t widest = 2;
    while ((1 << (widest - 2)) < entries)
        widest++;
    for (size_t row = 0; row < ECFAST_PARAMETER(1); row++) {
        const uint64_t *part = (const uint64_t *)b2 + row * ECFAST_PARAMETER(2);
        size_t position = 0;
        int carry = 0;
        while (position < length) {
            /* Zeros, or after a carry ones, are passed over with no branch to mispredict. */
            const unsigned ahead = (unsigned)ecfast_bits(part, 1, position, 24);
            const int skipped = __builtin_ctz((ahead ^ (0u - (unsigned)carry)) | (1u << 12));
            position += (size_t)skipped;
            if (position >= length || skipped == 12)
                continue;
            size_t width = widest;
            int digit = ecfast_signed_window(ahead >> skipped, width, carry);
            if (digit >= 2 * entries || -digit >= 2 * entries)
                digit = ecfast_signed_window(ahead >> skipped, --width, carry);
            const size_t place = ((length - 1 - position) << row_bits) + row;
            digits[place] = (int16_t)digit;
            marks[place >> 6] |= (uint64_t)1 << (place & 63);
            carry = digit < 0;
            position += width;
        }
    }
    ecfast_list_terms((int64_t *)b0, marks, digits, length, row_bits, entries, ECFAST_PARAMETER(3) & 1);
}

/* Turns the bits of two numbers into Solinas's joint sparse form, in place. Each then has a bit
 * for every digit that is not zero, and its `negatives` have one for every digit -1.
 *
 * With its carry, an odd number gives 1 or -1, whichever it is modulo 4. It gives the other if it
 * is 3 or 5 modulo 8, and the other number is 2 modulo 4. */
ECFAST_HELPER void ecfast_joint_sparse(
    uint64_t *first, uint64_t *second, uint64_t *first_negatives, uint64_t *second_negatives, size_t length)
{
    uint64_t first_carry = 0, second_carry = 0;
    for (size_t start = 0; start < length; start += 32) {
        const size_t count = length - start < 32 ? length - start : 32, word = start >> 6;
        uint64_t a = ecfast_bits(first, 1, start, count + 2) + first_carry;
        uint64_t b = ecfast_bits(second, 1, start, count + 2) + second_carry;
        uint64_t a_digits = 0, b_digits = 0, a_negatives = 0, b_negatives = 0;
        const uint64_t a_above = ecfast_bits(first, 1, start + count, 2);
        const uint64_t b_above = ecfast_bits(second, 1, start + count, 2);
        for (size_t i = start & 63; i < (start & 63) + count; i++) {
            const uint64_t a_is_negative = a & ((a >> 1) ^ (((a >> 1) ^ (a >> 2)) & (b >> 1) & ~b)) & 1;
            const uint64_t b_is_negative = b & ((b >> 1) ^ (((b >> 1) ^ (b >> 2)) & (a >> 1) & ~a)) & 1;
            a_digits |= (a & 1) << i;
            b_digits |= (b & 1) << i;
            a_negatives |= a_is_negative << i;
            b_negatives |= b_is_negative << i;
            a = (a >> 1) + a_is_negative;
            b = (b >> 1) + b_is_negative;
        }
        first_carry = a - a_above;
        second_carry = b - b_above;
        const uint64_t done = (((uint64_t)1 << count) - 1) << (start & 63);
        first[word] = (first[word] & ~done) | a_digits;
        second[word] = (second[word] & ~done) | b_digits;
        first_negatives[word] |= a_negatives;
        second_negatives[word] |= b_negatives;
    }
}

/* b0 = the terms of the columns of the parts b2, over the entries P, P + Q, Q and P - Q.
 *
 * Parameters: length; the number of parts (1 or 2); the words of each; 1 if a doubling can merge
 * with an addition; and 1 for the joint sparse form or 0 for plain bits. b1 is scratch, which
 * begins with room for four parts. */
ECFAST_PRIMITIVE(columns_vartime)
{
    /* By the two parts' digits, each as a bit for its size and a higher one for its sign. */
    static const signed char by_column[4][4] = {{0, 5, 0, -5}, {1, 3, 1, 7}, {0, 5, 0, -5}, {-1, -7, -1, -3}};
    const size_t length = ECFAST_PARAMETER(0), words = ECFAST_PARAMETER(2);
    uint64_t *first = (uint64_t *)b1, *second = first + words, *negatives = second + words;
    uint64_t *marks = negatives + 2 * words, signs[2] = {0, 0};
    int16_t *digits = ecfast_clear_marks(marks, length);
    ecfast_clear(second, 3 * 8 * words);
    for (size_t j = 0; j < ECFAST_PARAMETER(1); j++)
        signs[j] = 0 - ecfast_magnitude(first + j * words, (const uint64_t *)b2 + j * words, 1, words, 0);
    if (ECFAST_PARAMETER(4))
        ecfast_joint_sparse(first, second, negatives, negatives + words, length);
    for (size_t word = 0; word < words; word++) {
        const uint64_t a = first[word], a_negatives = negatives[word] ^ signs[0];
        const uint64_t b = second[word], b_negatives = negatives[words + word] ^ signs[1];
        for (uint64_t columns = a | b; columns; columns &= columns - 1) {
            const int i = __builtin_ctzll(columns);
            const size_t place = length - 1 - (64 * word + (size_t)i);
            const uint64_t top = ((a >> i) & 1) | (((a_negatives >> i) & 1) << 1);
            const uint64_t bottom = ((b >> i) & 1) | (((b_negatives >> i) & 1) << 1);
            digits[place] = by_column[top][bottom];
            marks[place >> 6] |= (uint64_t)1 << (place & 63);
        }
    }
    ecfast_list_terms((int64_t *)b0, marks, digits, length, 0, 0, ECFAST_PARAMETER(3) & 1);
}

#endif
