/* The sparse recodings, for public scalars. They branch on their data. */

/* Lists the digits that are not zero, from the top, and on each position from the first row.
 * A recoding has put each at the place (length - 1 - position) 2^rowBits + row.
 *
 * The list is: whether there is any term; the terms after the first; the doublings between the
 * first and the next or the end; and those after the last. Then for each term: the doublings before
 * it; 1 if one more is merged with its addition; its entry's index; and its sign. */
private static void listTerms(long[] w, int list, short[] digits, int rowBits, int entries, int canMerge) {
    int first = list + 4;
    int term = first;
    int previous = 0;
    for (int place = 0; place < digits.length; place++) {
        int digit = digits[place];
        if (digit == 0) {
            continue;
        }
        int column = place >> rowBits;
        int row = place & ((1 << rowBits) - 1);
        int doublings = column - previous;
        /* Merged, a first step of 2P + P would begin with P + P. */
        int merges = doublings > (term == first + 4 ? 1 : 0) ? canMerge : 0;
        int sign = digit >> 31;
        w[term] = doublings - merges;
        w[term + 1] = merges;
        w[term + 2] = row * entries + (((digit ^ sign) - sign) >> 1);
        w[term + 3] = -sign;
        previous = column;
        term += 4;
    }
    int terms = (term - first) / 4;
    w[list] = terms > 0 ? 1 : 0;
    w[list + 1] = terms > 0 ? terms - 1 : 0;
    w[list + 3] = terms > 0 ? (digits.length >> rowBits) - 1 - previous : 0;
    w[list + 2] = terms > 1 ? w[first + 4] + w[first + 5] : w[list + 3];
    w[first] = 0;
    w[first + 1] = 0;
}

/* The low bits plus a carry, as a number from -2^(width - 1) to 2^(width - 1). */
private static int signedWindow(int ahead, int width, int carry) {
    int value = (ahead & ((1 << width) - 1)) + carry;
    return value - ((value >> (width - 1)) << width);
}

/* Lists the terms of the NAF of each part, with odd digits up to 2 entries - 1 in size.
 *
 * A negative part needs no care: its bits end in ones, which a carry passes over. It has 24 bits
 * beyond the length: up to 11 that are skipped, and a window of up to 12. Where `entries` is no
 * power of two, the window is fractional (Moeller): a digit that would be too large is taken from
 * one bit fewer. */
private static void scalarNafVartime(long[] w, int list, int scratch, int first, int length, int parts, int words, int canMerge, int entries, int rowBits) {
    short[] digits = new short[length << rowBits];
    int widest = 2;
    while ((1 << (widest - 2)) < entries) {
        widest++;
    }
    for (int row = 0; row < parts; row++) {
        int position = 0;
        int carry = 0;
        while (position < length) {
            int ahead = (int) bits(w, first + row * words, position, 24);
            int skipped = Integer.numberOfTrailingZeros((ahead ^ -carry) | (1 << 12));
            position += skipped;
            if (position >= length || skipped == 12) {
                continue;
            }
            int width = widest;
            int digit = signedWindow(ahead >> skipped, width, carry);
            if (digit >= 2 * entries || -digit >= 2 * entries) {
                width--;
                digit = signedWindow(ahead >> skipped, width, carry);
            }
            digits[((length - 1 - position) << rowBits) + row] = (short) digit;
            carry = digit >>> 31;
            position += width;
        }
    }
    listTerms(w, list, digits, rowBits, entries, canMerge);
}

/* 1 if a number's next digit in Solinas's joint sparse form is -1, from the low bits of both.
 *
 * An odd number gives 1 or -1, whichever it is modulo 4. It gives the other if it is 3 or 5 modulo
 * 8, and the other number is 2 modulo 4. */
private static int jointlyNegative(int own, int other) {
    return own & ((own >> 1) ^ (((own >> 1) ^ (own >> 2)) & (other >> 1) & ~other)) & 1;
}

/* The digit over the entries P, P + Q, Q and P - Q for a column (a, b), at 3 (a + 1) + (b + 1). */
private static final short[] BY_COLUMN = {-3, -1, -7, -5, 0, 5, 7, 1, 3};

/* Lists the terms of the columns of one or two parts, in joint sparse form or as plain bits. */
private static void scalarColumnsVartime(long[] w, int list, int scratch, int first, int length, int parts, int words, int canMerge, int isSparse) {
    short[] digits = new short[length];
    clear(w, scratch, 2 * words);
    int aSign = 1 - 2 * (int) magnitude(w, scratch, first, words, 0);
    int bSign = 1;
    if (parts == 2) {
        bSign -= 2 * (int) magnitude(w, scratch + words, first + words, words, 0);
    }
    int aCarry = 0;
    int bCarry = 0;
    for (int position = 0; position < length; position++) {
        int aBits = (int) bits(w, scratch, position, 3);
        int bBits = (int) bits(w, scratch + words, position, 3);
        int a = aBits + aCarry;
        int b = bBits + bCarry;
        int aDigit = (a & 1) - 2 * (isSparse & jointlyNegative(a, b));
        int bDigit = (b & 1) - 2 * (isSparse & jointlyNegative(b, a));
        digits[length - 1 - position] = BY_COLUMN[3 * aSign * aDigit + bSign * bDigit + 4];
        aCarry = ((aBits & 1) + aCarry - aDigit) >> 1;
        bCarry = ((bBits & 1) + bCarry - bDigit) >> 1;
    }
    listTerms(w, list, digits, 0, 0, canMerge);
}
