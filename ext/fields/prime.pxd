from libc.stdint cimport uint64_t

cdef enum:
    MAX_WORDS = 32


# An element is the least residue of its value times R = 2^(64 words).
cdef struct Modulus:
    int bits, words
    bint euclid
    uint64_t negated_inverse
    uint64_t p[MAX_WORDS]
    uint64_t r_squared[MAX_WORDS]


cdef int set_modulus(Modulus *m, p, bint euclid) except -1

# An output may be any of the inputs.
cdef void add(const Modulus *m, uint64_t *out, const uint64_t *a, const uint64_t *b) noexcept nogil
cdef void sub(const Modulus *m, uint64_t *out, const uint64_t *a, const uint64_t *b) noexcept nogil
cdef void mul(const Modulus *m, uint64_t *out, const uint64_t *a, const uint64_t *b) noexcept nogil
cdef void half(const Modulus *m, uint64_t *out, const uint64_t *a) noexcept nogil
cdef void invert(const Modulus *m, uint64_t *out, const uint64_t *a) noexcept nogil
cdef void load(const Modulus *m, uint64_t *out, const uint64_t *words) noexcept nogil
cdef void store(const Modulus *m, uint64_t *words, const uint64_t *a) noexcept nogil
cdef uint64_t is_zero(const Modulus *m, const uint64_t *a) noexcept nogil
