from libc.stdint cimport uint64_t

from ecfast._ext.ladders.base cimport Work


cdef bint odd_multiples(Work *work, char *entries, int count, int dimension) noexcept nogil
cdef void pair(Work *work, char *entries, int count, uint64_t *negate_image) noexcept nogil
cdef void cube(Work *work, char *entries, const uint64_t *negate_images) noexcept nogil
cdef void sign_aligned_windows(Work *work, char *entries, int window) noexcept nogil
