from libc.stdint cimport uint64_t

from ecfast._ext.fields.arithmetic cimport MAX_WORDS, Arithmetic, In, Out


cdef class PrimeArithmetic(Arithmetic):
    cdef int bits
    cdef bint euclid
    cdef uint64_t negated_inverse
    cdef uint64_t p[MAX_WORDS]
    cdef uint64_t r_squared[MAX_WORDS]

    cdef void reduce_once(self, Out out, In a, uint64_t top) noexcept nogil
    cdef void invert_plain(self, Out value) noexcept nogil
    cdef void euclid_vartime(self, Out value) noexcept nogil
