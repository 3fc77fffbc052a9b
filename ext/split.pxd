from libc.stdint cimport uint64_t


cdef class Splitter:
    cdef readonly int dimension, bits, part_words, input_words
    cdef int multiplier_words, shift_words
    cdef bint rounds, fixes_parity
    cdef uint64_t parities[2]
    cdef bytes constants
    cdef const uint64_t *first_constant

    cdef void split(self, uint64_t *parts, const uint64_t *scalar, uint64_t *scratch) noexcept nogil
    cdef int scratch_words(self) noexcept nogil
