"""Recodings of a scalar's parts into digits, least significant first."""

from ecfast._ext.table cimport mask_of
from ecfast._ext.words cimport bits_at, wide


cdef extern from * nogil:
    int trailing_zeros "__builtin_ctz"(unsigned)


cdef void regular(Digits out, const uint64_t *part, int window, int windows) noexcept nogil:
    """Odd digits below 2^window in size for (part | 1), which may be negative.

    With m = (part >> 1) + 2^(window*windows - 1), the digits are 2*m[i] - (2^window - 1).
    The digit's size is 2*index + 1.
    """
    cdef uint64_t value, negative, half = <uint64_t>1 << (window - 1)
    for i in range(windows):
        value = bits_at(part, 1 + window * i, window)
        negative = (value >> (window - 1)) ^ (i + 1 < windows)
        out.negative[i * out.stride] = negative
        out.index[i * out.stride] = (value ^ mask_of(negative)) & (half - 1)


cdef void sign_aligned(
    Digits out, const uint64_t *first, const uint64_t *second, uint64_t negate,
    int window, int windows, int place,
) noexcept nogil:
    """GLV-SAC (Faz-Hernandez, Longa and Sanchez) for an odd `first` and any `second`.

    Both are non-negative and a bit shorter than the columns. A column is +-(1, 0) or +-(1, 1).
    From a window's top column down, the index takes one bit for the second row of each column
    and, before that, one for whether its sign is the top column's. These bits are added in at
    `place`, so that each further row of single columns can have its own.
    """
    cdef uint64_t carry = 0, total, negative = 0, index, signs
    cdef int column = 0, last = window * windows - 1
    if window == 1:
        single_columns(out, first, second, negate, windows, place)
        return
    for i in range(windows):
        index = signs = 0
        for j in range(window):
            negative = bits_at(first, column + 1, 1) ^ 1 if column < last else 0
            total = bits_at(second, column, 1) + carry
            carry = (total >> 1) | (total & negative)
            index |= (total & 1) << (2 * j)
            signs |= negative << (2 * j + 1)
            column += 1
        index |= ~(signs ^ mask_of(negative)) & <uint64_t>0xaaaaaaaa
        out.index[i * out.stride] |= (index & ((<uint64_t>1 << (2 * window - 1)) - 1)) << place
        out.negative[i * out.stride] = negative ^ negate


cdef inline void single_columns(
    Digits out, const uint64_t *first, const uint64_t *second, uint64_t negate,
    int columns, int place,
) noexcept nogil:
    """A word at a time: with N the columns of sign -1, the row is (second + N) xor N."""
    cdef wide total = 0
    cdef uint64_t negatives, row
    cdef int start = 0, at
    while start < columns:
        negatives = ~(first[start >> 6] >> 1)
        if start + 64 < columns:
            negatives ^= first[(start >> 6) + 1] << 63
        else:
            negatives &= (<uint64_t>1 << (columns - 1 - start)) - 1
        total = (total >> 64) + second[start >> 6] + negatives
        row = <uint64_t>total ^ negatives
        for at in range(start, min(start + 64, columns)):
            out.index[at * out.stride] |= (row & 1) << place
            out.negative[at * out.stride] = (negatives & 1) ^ negate
            row, negatives = row >> 1, negatives >> 1
        start += 64


cdef void binary_vartime(int16_t *out, const uint64_t *part, int length) noexcept nogil:
    for i in range(length):
        out[i] = bits_at(part, i, 1)


cdef void naf_vartime(int16_t *out, const uint64_t *part, int length, int entries) noexcept nogil:
    """The NAF with odd digits up to 2*entries - 1; `out` starts as zeros.

    Where `entries` is no power of two, the window is fractional (Moeller): a digit that would
    be too large is taken from one bit fewer.
    """
    cdef int position = 0, carry = 0, widest = 2, width, digit
    while (1 << (widest - 2)) < entries:
        widest += 1
    while position < length:
        # Zeros, or after a carry ones, are passed over with no branch to mispredict.
        position += trailing_zeros((<unsigned>bits_at(part, position, 12) ^ -carry) | 1 << 12)
        if position >= length or <int>bits_at(part, position, 1) == carry:
            continue
        width = widest
        digit = signed_window(part, position, width, carry)
        if max(digit, -digit) >= 2 * entries:
            width -= 1
            digit = signed_window(part, position, width, carry)
        out[position] = digit
        carry = digit < 0
        position += width


cdef inline int signed_window(const uint64_t *part, int start, int width, int carry) noexcept nogil:
    cdef int value = <int>bits_at(part, start, width) + carry
    return value - ((value >> (width - 1)) << width)


cdef void joint_sparse_vartime(
    int16_t *out_first, int16_t *out_second, const uint64_t *first, const uint64_t *second,
    int length,
) noexcept nogil:
    """Solinas's joint sparse form: half of the columns are zero, on average."""
    cdef int carry_first = 0, carry_second = 0, low_first, low_second
    for i in range(length):
        low_first = <int>bits_at(first, i, 3) + carry_first
        low_second = <int>bits_at(second, i, 3) + carry_second
        out_first[i] = joint_digit(low_first, low_second)
        out_second[i] = joint_digit(low_second, low_first)
        carry_first ^= 2 * carry_first == 1 + out_first[i]
        carry_second ^= 2 * carry_second == 1 + out_second[i]


cdef inline int joint_digit(int own, int other) noexcept nogil:
    if own & 1 == 0:
        return 0
    if (own & 7 == 3 or own & 7 == 5) and other & 3 == 2:
        return (own & 3) - 2
    return 2 - (own & 3)
