/* The native primitives on scalars: arithmetic, the split, and the constant-time recodings.
 * The executor and the exported C both compile this file, after words.h or words_thumb.h. Nothing
 * here branches on, indexes by or divides a value in a block.
 *
 * A primitive is called as an operation is. Its context is an array of words: the number of
 * lanes, the bytes of one field element in all lanes, and then its own parameters.
 * A number is a run of words, least significant first, in two's complement. Word i of a lane
 * lies at [i * lanes + lane], so a number of one word is also a flag or an index. */
#ifndef ECFAST_SCALARS_H
#define ECFAST_SCALARS_H

#ifdef LANES
#define ECFAST_LANES ((size_t)LANES)
#else
#define ECFAST_LANES ((size_t)((const uint64_t *)context)[0])
#endif
#define ECFAST_ELEMENT_BYTES ((size_t)((const uint64_t *)context)[1])
#define ECFAST_PARAMETERS ((const uint64_t *)context + 2)
#define ECFAST_PARAMETER(number) ((size_t)ECFAST_PARAMETERS[number])

/* All ones for the bit 1, and 0 for the bit 0. */
ECFAST_HELPER uint64_t ecfast_mask(uint64_t bit)
{
    uint32_t half = 0 - (uint32_t)bit;
    ECFAST_BARRIER(half);
    return (uint64_t)(int64_t)(int32_t)half;
}

/* The low word of a * b + c + *carry, whose high word replaces *carry.
 * That sum is at most (2^64 - 1)^2 + 2 (2^64 - 1) = 2^128 - 1, so it fits. */
ECFAST_HELPER uint64_t ecfast_multiply_add(uint64_t a, uint64_t b, uint64_t c, uint64_t *carry)
{
#ifdef ECFAST_HAS_DOUBLE_WORDS
    const ecfast_double total = (ecfast_double)a * b + c + *carry;
    *carry = (uint64_t)(total >> 64);
    return (uint64_t)total;
#else
    /* The same bound holds for each product of 32-bit halves with two halves added. */
    const uint32_t a0 = (uint32_t)a, a1 = (uint32_t)(a >> 32);
    const uint32_t b0 = (uint32_t)b, b1 = (uint32_t)(b >> 32);
    const uint64_t low = ecfast_long_product(a0, b0) + (uint32_t)c + (uint32_t)*carry;
    const uint64_t first = ecfast_long_product(a0, b1) + (low >> 32) + (c >> 32);
    const uint64_t second = ecfast_long_product(a1, b0) + (uint32_t)first + (*carry >> 32);
    *carry = ecfast_long_product(a1, b1) + (first >> 32) + (second >> 32);
    return (second << 32) | (uint32_t)low;
#endif
}

/* a + b + *carry, whose carry out replaces *carry. A comparison could become a branch. */
ECFAST_HELPER uint64_t ecfast_add(uint64_t a, uint64_t b, uint64_t *carry)
{
    const uint64_t sum = a + b + *carry;
    *carry = ((a & b) | ((a | b) & ~sum)) >> 63;
    return sum;
}

/* From 1 to 63 bits of one lane's number, all of which must lie within it. */
ECFAST_HELPER uint64_t ecfast_bits(const uint64_t *number, size_t lanes, size_t start, size_t count)
{
    const size_t offset = start & 63;
    const uint64_t *word = number + (start >> 6) * lanes;
    /* If all lie in one word, that is read again, and lands above the bits that are kept. */
    const uint64_t last = word[((offset + count - 1) >> 6) * lanes];
    const uint64_t value = ecfast_right(word[0], offset) | ecfast_left(last << 1, 63 - offset);
    return value & (ecfast_left(1, count) - 1);
}

/* Writes the magnitude of one lane's number to adjacent words, and returns its sign bit.
 * The lowest bit of `force_odd` is set in the number first. */
ECFAST_HELPER uint64_t ecfast_magnitude(
    uint64_t *out, const uint64_t *number, size_t lanes, size_t words, uint64_t force_odd)
{
    const uint64_t negative = number[(words - 1) * lanes] >> 63;
    const uint64_t mask = ecfast_mask(negative);
    uint64_t carry = negative;
    out[0] = ecfast_add((number[0] | force_odd) ^ mask, 0, &carry);
    for (size_t i = 1; i < words; i++)
        out[i] = ecfast_add(number[i * lanes] ^ mask, 0, &carry);
    return negative;
}

/* Parameters: elements, words. b0 = b1. */
ECFAST_PRIMITIVE(copy)
{
    ecfast_copy(b0, b1, ECFAST_PARAMETER(0) * ECFAST_ELEMENT_BYTES + ECFAST_PARAMETER(1) * 8 * ECFAST_LANES);
}

/* Parameter: elements. Each becomes 0, which is all zero bits in every representation. */
ECFAST_PRIMITIVE(clear)
{
    ecfast_clear(b0, ECFAST_PARAMETER(0) * ECFAST_ELEMENT_BYTES);
}

/* One lane of an operand of the arithmetic below. Past its end, every word is `extension`. */
typedef struct {
    const uint64_t *first;
    size_t lanes, words;
    uint64_t extension;
} ecfast_operand;

/* `shape` is the operand's words, and 1 if it is signed. */
ECFAST_HELPER ecfast_operand ecfast_operand_at(
    const void *block, size_t lanes, size_t lane, const uint64_t *shape)
{
    ecfast_operand operand;
    operand.first = (const uint64_t *)block + lane;
    operand.lanes = lanes;
    operand.words = (size_t)shape[0];
    operand.extension = ecfast_mask((operand.first[(operand.words - 1) * lanes] >> 63) & shape[1]);
    return operand;
}

ECFAST_HELPER uint64_t ecfast_word(const ecfast_operand *operand, size_t i)
{
    return i < operand->words ? operand->first[i * operand->lanes] : operand->extension;
}

/* Parameters: the words of b0, then the shapes of b1 and b2. Each word of b0 is the expression,
 * of the operands' words `a` and `b` and of `carry`. */
#define ECFAST_WORDWISE(name, first_carry, expression) \
    ECFAST_PRIMITIVE(name) \
    { \
        const size_t lanes = ECFAST_LANES, words = ECFAST_PARAMETER(0); \
        for (size_t lane = 0; lane < lanes; lane++) { \
            const ecfast_operand left = ecfast_operand_at(b1, lanes, lane, ECFAST_PARAMETERS + 1); \
            const ecfast_operand right = ecfast_operand_at(b2, lanes, lane, ECFAST_PARAMETERS + 3); \
            ECFAST_UNUSED uint64_t carry = first_carry; \
            for (size_t i = 0; i < words; i++) { \
                const uint64_t a = ecfast_word(&left, i), b = ecfast_word(&right, i); \
                ((uint64_t *)b0)[i * lanes + lane] = expression; \
            } \
        } \
    }

ECFAST_WORDWISE(add, 0, ecfast_add(a, b, &carry))
ECFAST_WORDWISE(subtract, 1, ecfast_add(a, ~b, &carry))
ECFAST_WORDWISE(bitwise_and, 0, a & b)
ECFAST_WORDWISE(bitwise_or, 0, a | b)
ECFAST_WORDWISE(bitwise_xor, 0, a ^ b)

/* The same parameters. b0 = b1 * b2, which modulo 2^(64 words) is right for either sign. */
ECFAST_PRIMITIVE(multiply)
{
    const size_t lanes = ECFAST_LANES, words = ECFAST_PARAMETER(0);
    ecfast_clear(b0, 8 * words * lanes);
    for (size_t lane = 0; lane < lanes; lane++) {
        const ecfast_operand left = ecfast_operand_at(b1, lanes, lane, ECFAST_PARAMETERS + 1);
        const ecfast_operand right = ecfast_operand_at(b2, lanes, lane, ECFAST_PARAMETERS + 3);
        for (size_t row = 0; row < words; row++) {
            const uint64_t factor = ecfast_word(&right, row);
            uint64_t carry = 0;
            for (size_t i = 0; row + i < words; i++) {
                uint64_t *total = (uint64_t *)b0 + (row + i) * lanes + lane;
                *total = ecfast_multiply_add(ecfast_word(&left, i), factor, *total, &carry);
            }
        }
    }
}

/* Parameters: the words of b0, and the shape of b1. b0 = b1 >> b2, where b2 is a constant. */
ECFAST_PRIMITIVE(shift_right)
{
    const size_t lanes = ECFAST_LANES, words = ECFAST_PARAMETER(0);
    const size_t amount = (size_t)*(const uint64_t *)b2;
    for (size_t lane = 0; lane < lanes; lane++) {
        const ecfast_operand number = ecfast_operand_at(b1, lanes, lane, ECFAST_PARAMETERS + 1);
        for (size_t i = 0; i < words; i++) {
            const uint64_t low = ecfast_word(&number, (amount >> 6) + i);
            const uint64_t high = ecfast_word(&number, (amount >> 6) + i + 1);
            /* Two shifts, since one by 64 is undefined. */
            ((uint64_t *)b0)[i * lanes + lane] =
                ecfast_right(low, amount & 63) | ecfast_left(high << 1, 63 - (amount & 63));
        }
    }
}

/* Babai's rounding: b0 = the parts of the scalar b2, one after another. b1 is scratch.
 *
 * Parameters: the dimension; the words of the scalar, of a part, of a multiplier, of the scratch
 * and of the fraction; a bit for each quotient whose parity is fixed; those parities, for an even
 * scalar and for an odd one. Then for each quotient: its offset, its multiplier, and its vector
 * negated. The quotient is (scalar * multiplier + offset) without the fraction's words. */
ECFAST_PRIMITIVE(split)
{
    const size_t lanes = ECFAST_LANES, dimension = ECFAST_PARAMETER(0);
    const size_t scalar_words = ECFAST_PARAMETER(1), part_words = ECFAST_PARAMETER(2);
    const size_t multiplier_words = ECFAST_PARAMETER(3), scratch_words = ECFAST_PARAMETER(4);
    const size_t fixed = ECFAST_PARAMETER(6), if_even = ECFAST_PARAMETER(7), if_odd = ECFAST_PARAMETER(8);
    uint64_t *scratch = (uint64_t *)b1, *quotient = scratch + ECFAST_PARAMETER(5);

    ecfast_clear(b0, 8 * dimension * part_words * lanes);
    ecfast_copy(b0, b2, 8 * (scalar_words < part_words ? scalar_words : part_words) * lanes);
    for (size_t lane = 0; lane < lanes; lane++) {
        const uint64_t *scalar = (const uint64_t *)b2 + lane;
        const uint64_t *constant = ECFAST_PARAMETERS + 9;
        const size_t parities = if_even ^ ((if_even ^ if_odd) & (size_t)ecfast_mask(scalar[0] & 1));
        for (size_t j = 0; j < dimension; j++) {
            const uint64_t *multiplier = constant + scratch_words;
            uint64_t pending = 0;
            ecfast_copy(scratch, constant, 8 * scratch_words);
            for (size_t row = 0; row + multiplier_words < scratch_words; row++) {
                uint64_t *total = scratch + row, carry = 0;
                for (size_t i = 0; i < multiplier_words && row < scalar_words; i++)
                    total[i] = ecfast_multiply_add(multiplier[i], scalar[row * lanes], total[i], &carry);
                total[multiplier_words] = ecfast_add(total[multiplier_words], carry, &pending);
            }
            pending = (quotient[0] ^ (parities >> j)) & (fixed >> j) & 1;
            for (size_t i = 0; i < part_words; i++)
                quotient[i] = ecfast_add(quotient[i], 0, &pending);

            /* The parts are short, so everything may be taken modulo 2^(64 part_words). */
            constant = multiplier + multiplier_words;
            for (size_t part = 0; part < dimension; part++, constant += part_words) {
                for (size_t row = 0; row < part_words; row++) {
                    uint64_t *total = (uint64_t *)b0 + (part * part_words + row) * lanes + lane;
                    uint64_t carry = 0;
                    for (size_t i = 0; row + i < part_words; i++, total += lanes)
                        *total = ecfast_multiply_add(constant[i], quotient[row], *total, &carry);
                }
            }
        }
    }
}

/* Two adjacent words, at any word's address. */
typedef uint64_t ecfast_two_words __attribute__((vector_size(16), aligned(8), may_alias));

/* Parameters: count, width. Word i of b0 is the i-th group of so many bits of b1. */
ECFAST_PRIMITIVE(digits)
{
    const size_t lanes = ECFAST_LANES, count = ECFAST_PARAMETER(0), width = ECFAST_PARAMETER(1);
    const uint64_t *number = (const uint64_t *)b1;
    uint64_t *out = (uint64_t *)b0;
    size_t done = 0;
    /* A ladder waits for all its bits before it starts, so they are written four at a time. */
    while (width == 1 && lanes == 1 && done + 4 <= count) {
        ecfast_two_words bits = {number[done >> 6], number[done >> 6] >> 1};
        const size_t end = done + 64 < count ? done + 64 : count;
        for (; done + 4 <= end; done += 4, bits >>= 4) {
            *(ecfast_two_words *)(out + done) = bits & 1;
            *(ecfast_two_words *)(out + done + 2) = (bits >> 2) & 1;
        }
    }
    for (; done < count; done++) {
        for (size_t lane = 0; lane < lanes; lane++)
            out[done * lanes + lane] = ecfast_bits(number + lane, lanes, done * width, width);
    }
}

/* Parameter: count. Word i of b0 is the exclusive or of words i and i + 1 of b1. */
ECFAST_PRIMITIVE(changes)
{
    const size_t lanes = ECFAST_LANES, words = ECFAST_PARAMETER(0) * lanes;
    const uint64_t *bits = (const uint64_t *)b1, *next = bits + lanes;
    uint64_t *out = (uint64_t *)b0;
    size_t i = 0;
    for (; i + 2 <= words; i += 2) {
        *(ecfast_two_words *)(out + i) =
            *(const ecfast_two_words *)(bits + i) ^ *(const ecfast_two_words *)(next + i);
    }
    if (i < words)
        out[i] = bits[i] ^ next[i];
}

/* Writes the index and the sign of digit i of (k | 1), which has so many signed odd digits.
 *
 * Before: |k| < 2^(window * count), and k has a bit beyond those. After: each digit is
 * +-(2 index + 1), below 2^window in size, and (k | 1) is the sum of digit[i] 2^(window i).
 * With m = (k >> 1) + 2^(window * count - 1), which is not negative, and m[i] its windows, the
 * digits 2 m[i] - (2^window - 1) add up to 2 m - (2^(window * count) - 1) = 2 (k >> 1) + 1.
 * So there is no carry from digit to digit, and the addition only flips m's top bit. */
ECFAST_HELPER void ecfast_signed_digit(
    uint64_t *out, const uint64_t *k, size_t lanes, size_t count, size_t window, size_t i)
{
    const size_t bits = (size_t)ecfast_bits(k, lanes, 1 + window * i, window);
    const size_t negative = (bits >> (window - 1)) ^ (size_t)(i + 1 < count);
    out[0] = (bits ^ (size_t)ecfast_mask(negative)) & (((size_t)1 << (window - 1)) - 1);
    out[lanes] = negative;
}

/* Parameters: count, window. b0 = an index and a sign for each signed odd digit of (b1 | 1). */
ECFAST_PRIMITIVE(signed_digits)
{
    const size_t lanes = ECFAST_LANES, count = ECFAST_PARAMETER(0), window = ECFAST_PARAMETER(1);
    for (size_t lane = 0; lane < lanes; lane++) {
        uint64_t *out = (uint64_t *)b0 + lane;
        for (size_t i = 0; i < count; i++, out += 2 * lanes)
            ecfast_signed_digit(out, (const uint64_t *)b1 + lane, lanes, count, window, i);
    }
}

/* Writes the rows of one lane's sign-aligned recoding, and for each later part a flag that is set
 * if its sign is not the first's. It returns the first's. `sign_aligned` gives the parameters.
 *
 * The first part's magnitude has a digit 1 or -1 in every column: -1 where its next bit is 0,
 * except in the last. Let N mark those columns. Another magnitude m has the digits
 * R = (m + N) xor N with the same signs, since their sum is (R & ~N) - (R & N) = (R xor N) - N.
 * The rows are N, and then each R. */
ECFAST_HELPER uint64_t ecfast_align(
    uint64_t *rows, uint64_t *flags, const uint64_t *part, size_t lanes, const uint64_t *parameters)
{
    const size_t last = (size_t)parameters[0] * (size_t)parameters[1] - 1;
    const size_t parts = (size_t)parameters[2], words = (size_t)parameters[3];
    const uint64_t is_negative = ecfast_magnitude(rows, part, lanes, words, 1);
    for (size_t i = 0; i < words; i++) {
        const uint64_t above = i + 1 < words ? rows[i + 1] : 0;
        rows[i] = ~((rows[i] >> 1) | (above << 63));
        if (i >= (last >> 6))
            rows[i] &= i > (last >> 6) ? 0 : ecfast_left(1, last & 63) - 1;
    }
    for (size_t j = 1; j < parts; j++) {
        uint64_t *row = rows + j * words, carry = 0;
        const uint64_t sign = ecfast_magnitude(row, part + j * words * lanes, lanes, words, 0);
        flags[(j - 1) * lanes] = sign ^ is_negative;
        for (size_t i = 0; i < words; i++)
            row[i] = ecfast_add(row[i], rows[i], &carry) ^ rows[i];
    }
    return is_negative;
}

/* Writes the index of column i, which has a bit from each later part, and returns its sign. */
ECFAST_HELPER uint64_t ecfast_column(
    uint64_t *index, const uint64_t *rows, size_t parts, size_t words, size_t i)
{
    const uint64_t *word = rows + (i >> 6);
    size_t bits = 0;
    for (size_t j = parts - 1; j; j--)
        bits = 2 * bits + ((size_t)ecfast_right(word[j * words], i & 63) & 1);
    *index = bits;
    return ecfast_right(word[0], i & 63) & 1;
}

/* The same for window i of two parts. Its index has, from its top column down, the second part's
 * bit and, before that of each lower column, a bit that is set if that has the top one's sign. */
ECFAST_HELPER uint64_t ecfast_columns(
    uint64_t *index, const uint64_t *rows, size_t window, size_t words, size_t i)
{
    const size_t negatives = (size_t)ecfast_bits(rows, 1, window * i, window);
    const size_t second = (size_t)ecfast_bits(rows + words, 1, window * i, window);
    const size_t top = negatives >> (window - 1);
    const size_t agree = ~(negatives ^ (size_t)ecfast_mask(top));
    size_t bits = second >> (window - 1);
    for (size_t j = window - 1; j--;)
        bits = 4 * bits + 2 * ((agree >> j) & 1) + ((second >> j) & 1);
    *index = bits;
    return top;
}

/* The sign-aligned recoding (GLV-SAC) of Faz-Hernandez, Longa and Sanchez.
 *
 * Parameters: count, window, the number of parts, the words of each. A window above 1 takes two
 * parts. b2 holds the parts, below 2^(window * count - 1) in size, and the first is made odd.
 * b0 = an index and a sign for each window, and then the flags of the later parts. b1 is scratch
 * for one lane's rows. */
ECFAST_PRIMITIVE(sign_aligned)
{
    const size_t lanes = ECFAST_LANES, count = ECFAST_PARAMETER(0), window = ECFAST_PARAMETER(1);
    const size_t parts = ECFAST_PARAMETER(2), words = ECFAST_PARAMETER(3);
    uint64_t *rows = (uint64_t *)b1;
    for (size_t lane = 0; lane < lanes; lane++) {
        uint64_t *out = (uint64_t *)b0 + lane;
        const uint64_t is_negative = ecfast_align(
            rows, out + 2 * count * lanes, (const uint64_t *)b2 + lane, lanes, ECFAST_PARAMETERS);
        for (size_t i = 0; i < count && window == 1; i++, out += 2 * lanes)
            out[lanes] = ecfast_column(out, rows, parts, words, i) ^ is_negative;
        for (size_t i = 0; i < count && window > 1; i++, out += 2 * lanes)
            out[lanes] = ecfast_columns(out, rows, window, words, i) ^ is_negative;
    }
}

#endif
