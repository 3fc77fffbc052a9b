# Multi-word integers, least significant word first. Nothing here branches on a word's value.

from libc.stdint cimport uint64_t


cdef extern from *:
    ctypedef unsigned long long wide "unsigned __int128"


cdef inline uint64_t add_scaled(
    uint64_t *total, const uint64_t *number, uint64_t factor, int count
) noexcept nogil:
    """total += factor * number; returns the word carried out."""
    cdef wide carry = 0
    for i in range(count):
        carry = <wide>number[i] * factor + total[i] + <uint64_t>(carry >> 64)
        total[i] = <uint64_t>carry
    return <uint64_t>(carry >> 64)


cdef inline uint64_t add_masked(
    uint64_t *out, const uint64_t *a, const uint64_t *b, uint64_t mask, int count
) noexcept nogil:
    """out = a + (b & mask); returns the carry."""
    cdef wide carry = 0
    for i in range(count):
        carry = <wide>a[i] + (b[i] & mask) + <uint64_t>(carry >> 64)
        out[i] = <uint64_t>carry
    return <uint64_t>(carry >> 64)


cdef inline uint64_t subtract(
    uint64_t *out, const uint64_t *a, const uint64_t *b, int count
) noexcept nogil:
    """out = a - b; returns the borrow."""
    cdef wide difference
    cdef uint64_t borrow = 0
    for i in range(count):
        difference = <wide>a[i] - b[i] - borrow
        out[i] = <uint64_t>difference
        borrow = <uint64_t>(difference >> 64) & 1
    return borrow


cdef inline void shift_right(uint64_t *number, uint64_t top, int shift, int count) noexcept nogil:
    """Shift by 1 to 63 bits, with `top` as the word above the last."""
    for i in range(count):
        number[i] = number[i] >> shift | (number[i + 1] if i + 1 < count else top) << (64 - shift)
