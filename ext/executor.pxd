from libc.stdint cimport int64_t, uint64_t

from ecfast._ext.table cimport Operation, Table, ecfast_function


# A block lies at (work & mask) + offset + stride * round. Constants and stored elements have a
# mask of 0, and their whole address as the offset.
cdef struct Operand:
    size_t offset
    size_t mask
    Py_ssize_t stride


# A loop's body follows it, and a branch's two arms follow that.
cdef struct Instruction:
    ecfast_function function
    const void *context
    int kind
    int64_t times
    # The end of a loop's body or of a branch's first arm, and the instruction after it all.
    const Instruction *middle
    const Instruction *following
    Operand operands[4]


cdef inline char *locate(const Operand *operand, char *work, Py_ssize_t at) noexcept nogil:
    return <char *>((<size_t>work & operand.mask) + operand.offset + operand.stride * at)


cdef inline char *aligned(char *memory) noexcept nogil:
    """Give the first multiple of 64 in memory that has 64 bytes to spare."""
    return memory + (64 - (<size_t>memory & 63))


cdef void run(
    const Instruction *first, const Instruction *end, char *work, Py_ssize_t at, Py_ssize_t stop
) noexcept nogil
cdef void wipe(void *memory, size_t size) noexcept nogil


cdef class Executor:
    cdef Table table
    cdef Instruction *instructions
    cdef size_t length
    # The instruction that inverts last, and its name, if a batch can share that inversion.
    cdef size_t cut
    cdef str cut_name
    cdef Operation load, store
    cdef size_t element_bytes, work_bytes, input_bytes, coordinates
    cdef Operand scalars, points, result, flag
    cdef readonly size_t lanes, number_bytes, scalar_bytes
    cdef int scalar_bits
    cdef object modulus, limit
    cdef list outputs, kept
    cdef size_t bases[4]

    cdef const char *keep(self, data) except NULL
    cdef Operand operand(self, address) except *
    cdef int assemble(self, Instruction *instruction, row) except -1
    cpdef bytes encode(self, k)
    cdef uint64_t decode(
        self, char *out, const unsigned char *scalar, size_t size
    ) noexcept nogil
    cdef int check(self, bytes scalars, bytes points, bint is_chain) except -1
    cdef bytes execute(self, bytes scalars, bytes points, bint *at_infinity, bint is_chain=*)
    cdef void load_points(self, char *work, const char *points) noexcept nogil
    cdef void load_lanes(
        self, char *work, const char *scalars, const char *points, size_t count
    ) noexcept nogil
    cdef void deliver(self, char *work, char *out, uint64_t *flags) noexcept nogil
