/* The primitives on scalars: arithmetic, the split, and the constant-time recodings. Nothing here
 * branches on, indexes by or divides a word of w.
 *
 * A number is a run of words, least significant first, in two's complement. An operand has a count
 * of words, and a 1 if it is signed. */

/* The carry out of sum = a + b + (0 or 1). A comparison could become a branch. */
private static long carryOf(long a, long b, long sum) {
    return ((a & b) | ((a | b) & ~sum)) >>> 63;
}

/* Adds a * b + carry to a word, and returns the high word of that unsigned total.
 * A product of 32-bit halves with two halves added is at most 2^64 - 1, so each step fits. */
private static long multiplyAdd(long[] w, int total, long a, long b, long carry) {
    final long half = 0xffffffffL;
    long low = (a & half) * (b & half) + (w[total] & half) + (carry & half);
    long first = (a & half) * (b >>> 32) + (low >>> 32) + (w[total] >>> 32);
    long second = (a >>> 32) * (b & half) + (first & half) + (carry >>> 32);
    w[total] = (second << 32) | (low & half);
    return (a >>> 32) * (b >>> 32) + (first >>> 32) + (second >>> 32);
}

/* Adds a + carry to a word, for a carry of 0 or 1, and returns the next carry. */
private static long addTo(long[] w, int total, long a, long carry) {
    long before = w[total];
    w[total] = before + a + carry;
    return carryOf(before, a, w[total]);
}

/* From 1 to 63 bits of a number, all of which must lie within it. */
private static long bits(long[] w, int number, int start, int count) {
    int shift = start & 63;
    int word = number + (start >> 6);
    /* If all lie in one word, that is read again, and lands above the bits that are kept. */
    long last = w[word + ((shift + count - 1) >> 6)];
    return ((w[word] >>> shift) | ((last << 1) << (63 - shift))) & ((1L << count) - 1);
}

/* Writes the magnitude of (number | forceOdd), and returns the number's sign bit. */
private static long magnitude(long[] w, int out, int number, int words, long forceOdd) {
    long negative = w[number + words - 1] >>> 63;
    long carry = negative;
    for (int i = 0; i < words; i++) {
        w[out + i] = (w[number + i] | (i == 0 ? forceOdd : 0)) ^ -negative;
        carry = addTo(w, out + i, 0, carry);
    }
    return negative;
}

/* Word i of an operand, which goes on past its end with its sign. */
private static long wordOf(long[] w, int number, int words, int signed, int i) {
    return i < words ? w[number + i] : (w[number + words - 1] >> 63) & -signed;
}

private static void scalarAdd(long[] w, int out, int a, int b, int words, int aWords, int aSigned, int bWords, int bSigned) {
    long carry = 0;
    for (int i = 0; i < words; i++) {
        w[out + i] = wordOf(w, a, aWords, aSigned, i);
        carry = addTo(w, out + i, wordOf(w, b, bWords, bSigned, i), carry);
    }
}

private static void scalarSubtract(long[] w, int out, int a, int b, int words, int aWords, int aSigned, int bWords, int bSigned) {
    long carry = 1;
    for (int i = 0; i < words; i++) {
        w[out + i] = wordOf(w, a, aWords, aSigned, i);
        carry = addTo(w, out + i, ~wordOf(w, b, bWords, bSigned, i), carry);
    }
}

private static void scalarAnd(long[] w, int out, int a, int b, int words, int aWords, int aSigned, int bWords, int bSigned) {
    for (int i = 0; i < words; i++) {
        w[out + i] = wordOf(w, a, aWords, aSigned, i) & wordOf(w, b, bWords, bSigned, i);
    }
}

private static void scalarOr(long[] w, int out, int a, int b, int words, int aWords, int aSigned, int bWords, int bSigned) {
    for (int i = 0; i < words; i++) {
        w[out + i] = wordOf(w, a, aWords, aSigned, i) | wordOf(w, b, bWords, bSigned, i);
    }
}

private static void scalarXor(long[] w, int out, int a, int b, int words, int aWords, int aSigned, int bWords, int bSigned) {
    for (int i = 0; i < words; i++) {
        w[out + i] = wordOf(w, a, aWords, aSigned, i) ^ wordOf(w, b, bWords, bSigned, i);
    }
}

/* Modulo 2^(64 words), the product is right for either sign. */
private static void scalarMultiply(long[] w, int out, int a, int b, int words, int aWords, int aSigned, int bWords, int bSigned) {
    clear(w, out, words);
    for (int row = 0; row < words; row++) {
        long factor = wordOf(w, b, bWords, bSigned, row);
        long carry = 0;
        for (int i = 0; row + i < words; i++) {
            carry = multiplyAdd(w, out + row + i, wordOf(w, a, aWords, aSigned, i), factor, carry);
        }
    }
}

/* The word at `amount` is a constant. */
private static void scalarShiftRight(long[] w, int out, int a, int amount, int words, int aWords, int aSigned) {
    int skipped = (int) (w[amount] >> 6);
    int shift = (int) (w[amount] & 63);
    for (int i = 0; i < words; i++) {
        long low = wordOf(w, a, aWords, aSigned, skipped + i);
        long high = wordOf(w, a, aWords, aSigned, skipped + i + 1);
        /* Two shifts, since one by 64 is one by 0. */
        w[out + i] = (low >>> shift) | ((high << 1) << (63 - shift));
    }
}

/* Babai's rounding: writes the parts of a scalar, one after another.
 *
 * The constants are: the dimension; the words of the scalar, of a part, of a multiplier, of the
 * scratch and of the fraction; a bit for each quotient whose parity is fixed; those parities, for
 * an even scalar and for an odd one. Then for each quotient: its offset, its multiplier, and its
 * vector negated. The quotient is (scalar * multiplier + offset) without the fraction's words. */
private static void scalarSplit(long[] w, int out, int scratch, int scalar, long[] constants) {
    int dimension = (int) constants[0];
    int scalarWords = (int) constants[1];
    int partWords = (int) constants[2];
    int multiplierWords = (int) constants[3];
    int scratchWords = (int) constants[4];
    int quotient = scratch + (int) constants[5];
    long fixed = constants[6];
    long parities = constants[7] ^ ((constants[7] ^ constants[8]) & -(w[scalar] & 1));

    clear(w, out, dimension * partWords);
    System.arraycopy(w, scalar, w, out, scalarWords < partWords ? scalarWords : partWords);
    int at = 9;
    for (int j = 0; j < dimension; j++) {
        System.arraycopy(constants, at, w, scratch, scratchWords);
        at += scratchWords;
        long pending = 0;
        for (int row = 0; row + multiplierWords < scratchWords; row++) {
            long carry = 0;
            for (int i = 0; i < multiplierWords && row < scalarWords; i++) {
                carry = multiplyAdd(w, scratch + row + i, constants[at + i], w[scalar + row], carry);
            }
            pending = addTo(w, scratch + row + multiplierWords, carry, pending);
        }
        at += multiplierWords;
        pending = (w[quotient] ^ (parities >>> j)) & (fixed >>> j) & 1;
        for (int i = 0; i < partWords; i++) {
            pending = addTo(w, quotient + i, 0, pending);
        }

        /* The parts are short, so everything may be taken modulo 2^(64 partWords). */
        for (int part = 0; part < dimension; part++, at += partWords) {
            for (int row = 0; row < partWords; row++) {
                int total = out + part * partWords + row;
                long carry = 0;
                for (int i = 0; row + i < partWords; i++) {
                    carry = multiplyAdd(w, total + i, constants[at + i], w[quotient + row], carry);
                }
            }
        }
    }
}

/* Word i of the output is the i-th group of so many bits. */
private static void scalarDigits(long[] w, int out, int number, int count, int width) {
    for (int i = 0; i < count; i++) {
        w[out + i] = bits(w, number, i * width, width);
    }
}

/* Word i of the output is the exclusive or of words i and i + 1. */
private static void scalarChanges(long[] w, int out, int digits, int count) {
    for (int i = 0; i < count; i++) {
        w[out + i] = w[digits + i] ^ w[digits + i + 1];
    }
}

/* Writes an index and a sign for each signed odd digit of (k | 1).
 *
 * Before: |k| < 2^(window * count), and k has a bit beyond those. After: each digit is
 * +-(2 index + 1), below 2^window in size, and (k | 1) is the sum of digit[i] 2^(window i).
 * With m = (k >> 1) + 2^(window * count - 1), which is not negative, and m[i] its windows, the
 * digits 2 m[i] - (2^window - 1) add up to 2 m - (2^(window * count) - 1) = 2 (k >> 1) + 1.
 * So there is no carry from digit to digit, and the addition only flips m's top bit. */
private static void scalarSignedDigits(long[] w, int out, int k, int count, int window) {
    long indexMask = (1L << (window - 1)) - 1;
    for (int i = 0; i < count; i++) {
        long group = bits(w, k, 1 + window * i, window);
        long negative = (group >>> (window - 1)) ^ (i + 1 < count ? 1 : 0);
        w[out + 2 * i] = (group ^ -negative) & indexMask;
        w[out + 2 * i + 1] = negative;
    }
}

/* The sign-aligned recoding (GLV-SAC) of Faz-Hernandez, Longa and Sanchez.
 *
 * The parts are below 2^(window * count - 1) in size, and the first is made odd. A window above 1
 * takes two parts. It writes an index and a sign for each window, and then for each later part a
 * flag that is set if its sign is not the first's. `signs` is scratch for as many parts.
 *
 * The first part's magnitude has a digit 1 or -1 in every column: -1 where its next bit is 0,
 * except in the last. Let N mark those columns. Another magnitude m has the digits
 * R = (m + N) xor N with the same signs, since their sum is (R & ~N) - (R & N) = (R xor N) - N. */
private static void scalarSignAligned(long[] w, int out, int signs, int first, int count, int window, int parts, int words) {
    int last = window * count - 1;
    long isNegative = magnitude(w, signs, first, words, 1);
    for (int i = 0; i < words; i++) {
        long above = i + 1 < words ? w[signs + i + 1] : 0;
        w[signs + i] = ~((w[signs + i] >>> 1) | (above << 63));
        if (i >= (last >> 6)) {
            w[signs + i] &= i > (last >> 6) ? 0 : (1L << (last & 63)) - 1;
        }
    }
    for (int j = 1; j < parts; j++) {
        int row = signs + j * words;
        w[out + 2 * count + j - 1] = magnitude(w, row, first + j * words, words, 0) ^ isNegative;
        long carry = 0;
        for (int i = 0; i < words; i++) {
            carry = addTo(w, row + i, w[signs + i], carry);
            w[row + i] ^= w[signs + i];
        }
    }
    for (int i = 0; i < count; i++) {
        long negatives = bits(w, signs, window * i, window);
        long top = negatives >>> (window - 1);
        long index = 0;
        if (window == 1) {
            /* A single column's index has a bit from each later part. */
            for (int j = parts - 1; j > 0; j--) {
                index = 2 * index + bits(w, signs + j * words, i, 1);
            }
        } else {
            /* A window's index has, from its top column down, the second part's bit and, before
             * that of each lower column, a bit that is set if the column has the top one's sign. */
            long second = bits(w, signs + words, window * i, window);
            long agree = ~(negatives ^ -top);
            index = second >>> (window - 1);
            for (int j = window - 2; j >= 0; j--) {
                index = 4 * index + 2 * ((agree >>> j) & 1) + ((second >>> j) & 1);
            }
        }
        w[out + 2 * i] = index;
        w[out + 2 * i + 1] = top ^ isNegative;
    }
}
