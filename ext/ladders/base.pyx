"""What every ladder shares: its operations, its memory, and the way in and out."""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from ecfast._ext.table cimport call2, call3, call4
from ecfast._ext.taint cimport declassify


cdef extern from *:
    """
    #define KEEP_WRITES(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")
    """
    void KEEP_WRITES(void *) nogil

# Inputs, results and the few temporaries that any ladder takes.
cdef size_t FIXED_BLOCKS = 20


cdef void double_times(const Operations *ops, void *point, int times) noexcept nogil:
    """Double in place, in the longest merged runs that the table has."""
    while times >= 4 and ops.double_4.function:
        call2(&ops.double_4, point, point)
        times -= 4
    while times >= 2 and ops.double_2.function:
        call2(&ops.double_2, point, point)
        times -= 2
    for _ in range(times):
        call2(&ops.double_1, point, point)


cdef void wipe(void *memory, size_t size) noexcept nogil:
    memset(memory, 0, size)
    KEEP_WRITES(memory)


cdef void conclude(
    Work *work, const Operation *last, const void *first, const void *second
) noexcept nogil:
    if work.deferred:
        memcpy(work.deferred, first, last.block_bytes[2])
        memcpy(work.deferred + last.block_bytes[2], second, last.block_bytes[3])
    else:
        call4(last, work.result, work.at_infinity, first, second)


cdef void finish(Work *work, const void *point) noexcept nogil:
    conclude(work, &work.ops.to_affine, point, work.scale)


cdef class Ladder:
    """Turns scalars and affine points into one affine point. Safe from several threads."""

    cdef int bind(self, Table table, int point_count, size_t blocks, size_t extra_bytes) except -1:
        """`compute` may take `blocks` of any kind beyond the fixed ones, and `extra_bytes`."""
        if self.table is not None:
            raise RuntimeError("a ladder is initialised once")
        if not 1 <= table.lanes <= MAX_LANES:
            raise ValueError(f"a table has at most {MAX_LANES} lanes")
        self.table, self.point_count, self.last_name = table, point_count, "to_affine"
        bind_operations(&self.ops, table)
        self.number_bytes = self.ops.load.block_bytes[1] // table.lanes
        self.largest_block = (max(self.ops.link_bytes, self.ops.point_bytes) | 31) + 1
        self.work_bytes = (FIXED_BLOCKS + blocks) * self.largest_block + extra_bytes
        return 0

    cdef int take_scalars(self, size_t scalar_bytes, modulus) except -1:
        self.scalar_bytes, self.modulus = scalar_bytes, modulus
        self.scalar_bits, self.limit = modulus.bit_length(), 1 << modulus.bit_length()
        return 0

    cpdef bytes encode(self, k):
        """Python's division is not constant-time, so a scalar that already fits is left alone."""
        if not 0 <= k < self.limit:
            k %= self.modulus
        return k.to_bytes(self.scalar_bytes, "little")

    cdef uint64_t decode(
        self, char *out, const unsigned char *scalar, size_t size
    ) noexcept nogil:
        """From big-endian bytes, in constant time. Bits past the limit are dropped and returned."""
        cdef uint64_t excess = 0, kept
        cdef long room
        memset(out, 0, self.scalar_bytes)
        for i in range(size):
            room = min(max(self.scalar_bits - 8 * <long>i, 0), 8)
            kept = scalar[size - 1 - i] & ((1 << room) - 1)
            excess |= scalar[size - 1 - i] ^ kept
            if room:
                out[i] = kept
        # Whether a scalar is too long is public, and how it is too long is not.
        excess = (0 - excess) >> 63
        declassify(&excess, sizeof(excess))
        return excess

    def encode_bytes(self, scalar):
        """Encode bytes or a bytearray; None if it has more bits than the ladder's modulus."""
        cdef const unsigned char *digits = scalar
        cdef bytes out = PyBytes_FromStringAndSize(NULL, self.scalar_bytes)
        return None if self.decode(PyBytes_AS_STRING(out), digits, len(scalar)) else out

    def run(self, bytes scalars not None, bytes points not None):
        """The result's words, and whether it is at infinity."""
        cdef bint at_infinity = False
        words = self.execute(scalars, points, &at_infinity)
        return words, at_infinity

    cdef bytes execute(self, bytes scalars, bytes points, bint *at_infinity):
        if <size_t>len(points) != 2 * self.point_count * self.number_bytes:
            raise ValueError(f"this ladder takes {self.point_count} points")
        if <size_t>len(scalars) < self.scalar_bytes * max(self.point_count, 1):
            raise ValueError(f"this ladder takes scalars of {self.scalar_bytes} bytes")
        if self.ops.lanes != 1:
            raise ValueError("a ladder in lanes runs batches only")

        cdef bytes words = PyBytes_FromStringAndSize(NULL, 2 * self.number_bytes)
        cdef char *out = PyBytes_AS_STRING(words)
        cdef const char *source = PyBytes_AS_STRING(points)
        cdef char *memory = <char *>calloc(self.work_bytes + 64, 1)
        if not memory:
            raise MemoryError

        cdef Work work
        work.scalars, work.scalar_bytes = PyBytes_AS_STRING(scalars), len(scalars)
        work.deferred = NULL
        with nogil:
            self.start(&work, memory, source)
            self.compute(&work)
            self.deliver(&work, out)
            wipe(memory, work.cursor - memory)
            free(memory)
        at_infinity[0] = work.at_infinity[0]
        return words

    cdef void start(self, Work *work, char *memory, const char *points) noexcept nogil:
        """`memory` is work_bytes + 64 zeros. `points` has each coordinate's lanes together."""
        cdef const Operations *ops = &self.ops
        cdef size_t element = ops.element_bytes
        work.ops, work.point_count = ops, self.point_count
        memset(work.at_infinity, 0, sizeof(work.at_infinity))
        work.cursor = memory + (64 - (<size_t>memory & 63))
        work.points = take(work, 2 * self.point_count * element)
        work.scale, work.result = take(work, element), take(work, 2 * element)
        for i in range(2 * self.point_count):
            call2(&ops.load, work.points + i * element, points + i * ops.load.block_bytes[1])
        for i in range(self.point_count if ops.enter.function else 0):
            call2(&ops.enter, input_point(work, i), input_point(work, i))

    cdef void deliver(self, Work *work, char *out) noexcept nogil:
        """The product is the caller's to branch on."""
        cdef const Operations *ops = &self.ops
        cdef size_t size = ops.load.block_bytes[1]
        if ops.leave.function:
            call3(&ops.leave, work.result, work.result, work.at_infinity)
        for i in range(2):
            call2(&ops.store, out + i * size, work.result + i * ops.element_bytes)
        declassify(out, 2 * size)
        declassify(work.at_infinity, sizeof(work.at_infinity))

    cdef void compute(self, Work *work) noexcept nogil:
        """Fill work.result and work.at_infinity."""


cdef class Adder(Ladder):
    """The sum of two points."""

    def __init__(self, Table table not None):
        self.bind(table, 2, 0, 0)

    cdef void compute(self, Work *work) noexcept nogil:
        cdef const Operations *ops = work.ops
        cdef char *entry = take(work, ops.entry_bytes)
        cdef char *total = take(work, ops.point_bytes)
        call2(&ops.table_single, entry, input_point(work, 0))
        call2(&ops.lift, total, entry)
        call2(&ops.table_single, entry, input_point(work, 1))
        call3(&ops.add_complete, total, total, entry)
        call2(&ops.one, work.scale, work.scale)
        finish(work, total)


cdef int bind_operations(Operations *ops, Table table) except -1:
    ops.load = table.find("load")
    ops.store = table.find("store")
    ops.enter = table.find("enter")
    ops.leave = table.find("leave")
    ops.to_affine = table.find("to_affine")
    ops.field_mul = table.find("field_mul")
    ops.field_inv = table.find("field_inv")
    ops.field_is_zero = table.find("field_is_zero")
    ops.one = table.find("one")
    ops.lift = table.find("lift")
    ops.identity = table.find("identity")
    ops.is_degenerate = table.find("is_degenerate")
    ops.select = table.find("select")
    ops.double_1 = table.find("double")
    ops.double_2 = table.find("double_2")
    ops.double_4 = table.find("double_4")
    ops.add = table.find("add")
    ops.add_complete = table.find("add_complete")
    ops.double_add = table.find("double_add")
    ops.double_then_add = table.find("double_then_add")
    entry = table.find("negate").block_bytes[0] // ops.load.block_bytes[0]
    ops.lookup = table.find(f"lookup_{entry}")
    ops.negate = table.find("negate")
    ops.negate_if = table.find("negate_if")
    ops.endomorphism = table.find("endomorphism")
    ops.map_entry = table.find("map_entry")
    ops.map_entry_second = table.find("map_entry_second")
    ops.table_single = table.find("table_single")
    ops.table_pair = table.find("table_pair")
    ops.chain_start = table.find("chain_start")
    ops.chain_next = table.find("chain_next")
    ops.table_last = table.find("table_last")
    ops.table_back = table.find("table_back")
    ops.to_entry = table.find("to_entry")
    ops.times_z = table.find("times_z")
    ops.normalise = table.find("normalise")
    ops.rescale = table.find("rescale")
    ops.begin_loop = table.find("begin_loop")
    if not ops.double_1.function:
        raise ValueError("the table has no point operations")
    ops.element_bytes = ops.load.block_bytes[0]
    ops.point_bytes = ops.double_1.block_bytes[0]
    ops.entry_bytes = ops.negate.block_bytes[0]
    ops.link_bytes = ops.chain_next.block_bytes[0]
    ops.lanes = table.lanes
    return 0
