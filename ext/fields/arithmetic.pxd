from libc.stdint cimport int32_t, uint64_t

cdef enum:
    MAX_WORDS = 32
    # Enough for the chain of the largest binary field.
    MAX_LINKS = 48

cdef enum Counter:
    MULTIPLICATIONS, REDUCTIONS, FROBENIUS_POWERS, SHORT_CUTS,
    SHIFTS, ADDITIONS, REDUCTION_SHIFTS, REDUCTION_ADDITIONS, COUNTERS

ctypedef uint64_t *Out
ctypedef const uint64_t *In


# An element has one form only, and zero is all zeros. An output may be any of the inputs.
cdef class Arithmetic:
    cdef readonly int words, input_bits
    cdef public bint counting
    cdef uint64_t counters[<int>COUNTERS]
    cdef int32_t links[MAX_LINKS][3]
    cdef int link_count

    cdef int set_chain(self, chain) except -1
    cdef void count(self, Counter counter, uint64_t more) noexcept nogil
    cdef void norm_cofactor(self, Out out, In a) noexcept nogil
    cdef void add(self, Out out, In a, In b) noexcept nogil
    cdef void sub(self, Out out, In a, In b) noexcept nogil
    cdef void mul(self, Out out, In a, In b) noexcept nogil
    cdef void sqr(self, Out out, In a) noexcept nogil
    cdef void half(self, Out out, In a) noexcept nogil
    cdef void frobenius(self, Out out, In a, int power) noexcept nogil
    cdef void invert(self, Out out, In a) noexcept nogil
    cdef void load(self, Out out, In words) noexcept nogil
    cdef void store(self, Out words, In a) noexcept nogil


cdef int copy_number(uint64_t *out, number, int words) except -1


cdef inline uint64_t is_zero(In a, int words) noexcept nogil:
    cdef uint64_t any_bits = 0
    for i in range(words):
        any_bits |= a[i]
    return ((any_bits | (0 - any_bits)) >> 63) ^ 1
