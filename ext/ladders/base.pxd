from libc.stdint cimport uint64_t

from ecfast._ext.table cimport MAX_LANES, Operation, Table, call2


cdef struct Operations:
    Operation load, store, enter, leave, to_affine
    Operation field_mul, field_inv, field_is_zero, one
    Operation lift, identity, is_degenerate, select
    Operation double_1, double_2, double_4, add, add_complete, double_add, double_then_add
    Operation lookup, negate, negate_if, endomorphism, map_entry, map_entry_second
    Operation table_single, table_pair, chain_start, chain_next, table_last, table_back
    Operation to_entry, times_z, normalise, rescale, begin_loop
    size_t element_bytes, point_bytes, entry_bytes, link_bytes
    int lanes


# One multiplication's memory. It is zero at the start and wiped at the end.
cdef struct Work:
    const Operations *ops
    char *cursor
    const char *scalars
    size_t scalar_bytes
    char *points
    int point_count
    char *scale
    char *result
    uint64_t at_infinity[MAX_LANES]
    # If set, the last operation's inputs go here, to wait for an inversion that a batch shares.
    char *deferred


cdef inline char *take(Work *work, size_t size) noexcept nogil:
    cdef char *start = work.cursor
    work.cursor += (size + 31) & ~(<size_t>31)
    return start


cdef inline char *input_point(Work *work, int number) noexcept nogil:
    return work.points + 2 * number * work.ops.element_bytes


cdef inline void begin_loop(Work *work) noexcept nogil:
    """Tells a tally that the precomputation is over."""
    if work.ops.begin_loop.function:
        call2(&work.ops.begin_loop, NULL, NULL)


cdef void wipe(void *memory, size_t size) noexcept nogil
cdef void double_times(const Operations *ops, void *point, int times) noexcept nogil
cdef void conclude(
    Work *work, const Operation *last, const void *first, const void *second
) noexcept nogil
cdef void finish(Work *work, const void *point) noexcept nogil


cdef class Ladder:
    cdef Table table
    cdef Operations ops
    cdef size_t largest_block, work_bytes
    cdef readonly size_t number_bytes, scalar_bytes
    cdef int point_count, scalar_bits
    # The name of the operation that inverts at the end, if the ladder can defer it.
    cdef str last_name
    cdef object modulus, limit

    cdef int bind(self, Table table, int point_count, size_t blocks, size_t extra_bytes) except -1
    cdef int take_scalars(self, size_t scalar_bytes, modulus) except -1
    cpdef bytes encode(self, k)
    cdef uint64_t decode(
        self, char *out, const unsigned char *scalar, size_t size
    ) noexcept nogil
    cdef bytes execute(self, bytes scalars, bytes points, bint *at_infinity)
    cdef void start(self, Work *work, char *memory, const char *points) noexcept nogil
    cdef void deliver(self, Work *work, char *out) noexcept nogil
    cdef void compute(self, Work *work) noexcept nogil
