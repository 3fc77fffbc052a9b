"""Montgomery arithmetic modulo any odd prime, given at run time.

All of it is constant-time, except the binary Euclidean inversion.
"""

from libc.string cimport memcpy, memset

from ecfast._ext.table cimport mask_of
from ecfast._ext.words cimport add_masked, add_scaled, shift_right, subtract, wide


cdef extern from * nogil:
    """
    #include "table.h"
    #define GCD_WORD_BITS 64
    #define GCD_MAX_BITS 2048
    #include "safegcd.h"
    """
    void safegcd_invert(uint64_t *value, const uint64_t *modulus, int bits)
    int trailing_zeros "__builtin_ctzll" (uint64_t)

cdef uint64_t ALL = <uint64_t>-1


cdef int set_modulus(Modulus *m, p, bint euclid) except -1:
    if not (p & 1 and 2 <= p.bit_length() <= 64 * MAX_WORDS):
        raise ValueError(f"the modulus must be odd, and of at most {64 * MAX_WORDS} bits")
    m.bits, m.words, m.euclid = p.bit_length(), (p.bit_length() + 63) // 64, euclid
    m.negated_inverse = pow(-p, -1, 1 << <object>64)
    cdef bytes words = p.to_bytes(8 * m.words, "little")
    memcpy(m.p, <char *>words, 8 * m.words)
    words = pow(2, <object>(128 * m.words), p).to_bytes(8 * m.words, "little")
    memcpy(m.r_squared, <char *>words, 8 * m.words)
    return 0


cdef inline void reduce_once(
    const Modulus *m, uint64_t *out, const uint64_t *a, uint64_t top
) noexcept nogil:
    """The least residue of a number below 2p, whose bit above the words is `top`."""
    cdef uint64_t too_small = subtract(out, a, m.p, m.words) ^ top
    add_masked(out, out, m.p, mask_of(too_small), m.words)


cdef void add(const Modulus *m, uint64_t *out, const uint64_t *a, const uint64_t *b) noexcept nogil:
    reduce_once(m, out, out, add_masked(out, a, b, ALL, m.words))


cdef void sub(const Modulus *m, uint64_t *out, const uint64_t *a, const uint64_t *b) noexcept nogil:
    add_masked(out, out, m.p, mask_of(subtract(out, a, b, m.words)), m.words)


cdef void half(const Modulus *m, uint64_t *out, const uint64_t *a) noexcept nogil:
    shift_right(out, add_masked(out, a, m.p, mask_of(a[0] & 1), m.words), 1, m.words)


cdef void mul(const Modulus *m, uint64_t *out, const uint64_t *a, const uint64_t *b) noexcept nogil:
    """ab/R, by operand scanning with a reduction after each row. Needs ab < pR."""
    cdef uint64_t total[2 * MAX_WORDS]
    cdef int n = m.words
    cdef wide top = 0
    memset(total, 0, 8 * n)
    for i in range(n):
        top += add_scaled(total + i, b, a[i], n)
        top += add_scaled(total + i, m.p, total[i] * m.negated_inverse, n)
        total[i + n] = <uint64_t>top
        top >>= 64
    reduce_once(m, out, total + n, <uint64_t>top)


cdef void load(const Modulus *m, uint64_t *out, const uint64_t *words) noexcept nogil:
    mul(m, out, words, m.r_squared)


cdef void store(const Modulus *m, uint64_t *words, const uint64_t *a) noexcept nogil:
    cdef uint64_t one[MAX_WORDS]
    memset(one, 0, 8 * m.words)
    one[0] = 1
    mul(m, words, one, a)


cdef uint64_t is_zero(const Modulus *m, const uint64_t *a) noexcept nogil:
    cdef uint64_t any_bits = 0
    for i in range(m.words):
        any_bits |= a[i]
    return ((any_bits | (0 - any_bits)) >> 63) ^ 1


cdef void invert(const Modulus *m, uint64_t *out, const uint64_t *a) noexcept nogil:
    store(m, out, a)
    if m.euclid:
        euclid_vartime(m, out)
    else:
        safegcd_invert(out, m.p, m.bits)
    load(m, out, out)


cdef void euclid_vartime(const Modulus *m, uint64_t *value) noexcept nogil:
    """The binary Euclidean algorithm, shifting out all trailing zeros at once.

    u = x*value and v = y*value modulo p throughout, and v is odd. At the end u = 0 and v = 1.
    """
    cdef uint64_t[4][MAX_WORDS] space
    cdef uint64_t difference[MAX_WORDS]
    cdef uint64_t *u = space[0]
    cdef uint64_t *v = space[1]
    cdef uint64_t *x = space[2]
    cdef uint64_t *y = space[3]
    cdef uint64_t multiple
    cdef int n = m.words, shift
    memset(space, 0, sizeof(space))
    memcpy(u, value, 8 * n)
    memcpy(v, m.p, 8 * n)
    x[0] = 1
    while not is_zero(m, u):
        while not u[0] & 1:
            shift = trailing_zeros(u[0] | <uint64_t>1 << 63)
            shift_right(u, 0, shift, n)
            multiple = x[0] * m.negated_inverse & ((<uint64_t>1 << shift) - 1)
            shift_right(x, add_scaled(x, m.p, multiple, n), shift, n)
        if subtract(difference, u, v, n):
            u, v, x, y = v, u, y, x
        subtract(u, u, v, n)
        sub(m, x, x, y)
    memcpy(value, y, 8 * n)
