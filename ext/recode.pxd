from libc.stdint cimport int16_t, uint64_t


# The digits of a regular ladder: one word a lane, as `lookup` and `negate_if` take them.
cdef struct Digits:
    uint64_t *index
    uint64_t *negative
    int stride


cdef void regular(Digits out, const uint64_t *part, int window, int windows) noexcept nogil
cdef void sign_aligned(
    Digits out, const uint64_t *first, const uint64_t *second, uint64_t negate,
    int window, int windows, int place,
) noexcept nogil

cdef void binary_vartime(int16_t *out, const uint64_t *part, int length) noexcept nogil
cdef void naf_vartime(int16_t *out, const uint64_t *part, int length, int entries) noexcept nogil
cdef void joint_sparse_vartime(
    int16_t *out_first, int16_t *out_second, const uint64_t *first, const uint64_t *second,
    int length,
) noexcept nogil
