"""Many multiplications in one call without the GIL: in a table's lanes, on one inversion."""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from ecfast._ext.coordinates cimport COORDINATE_WORDS
from ecfast._ext.executor cimport Executor, Instruction, aligned, locate, run, wipe
from ecfast._ext.point cimport PointCore, make_point
from ecfast._ext.table cimport MAX_LANES, Operation, call2, call3
from ecfast._ext.taint cimport declassify


# A batch's inputs and outputs, one after another for each multiplication.
cdef struct Job:
    const char *scalars
    const char *points
    char *out
    char *flags
    size_t count


cdef class Batch:
    """Runs a ladder many times. Each run takes its scalars and its points, and gives one point.

    Scalars are as the executor encodes them, and a point is the words of x and then of y.
    """

    cdef readonly Executor executor
    cdef Operation multiply_elements, invert_element, denominator, given_inverse
    # The bytes of one point, and of all that a run takes. A fixed base takes one, and ignores it.
    cdef size_t point_bytes, points_bytes, slot_bytes
    # The bytes of the inputs of the operation that waits for the shared inversion.
    cdef size_t waiting_bytes[2]

    def __cinit__(self, Executor executor not None):
        self.executor = executor
        self.point_bytes = 2 * executor.number_bytes
        self.points_bytes = max(executor.coordinates, 2) * executor.number_bytes
        if executor.cut_name is None:
            return
        self.multiply_elements = executor.table.find("field_mul")
        self.invert_element = executor.table.find("field_inv")
        self.denominator = executor.table.find(f"{executor.cut_name}_denominator")
        self.given_inverse = executor.table.find(f"{executor.cut_name}_given_inverse")
        cdef Operation last = executor.table.find(executor.cut_name)
        self.waiting_bytes[0] = last.block_bytes[2]
        self.waiting_bytes[1] = last.block_bytes[3]
        # A slot is a group's waiting inputs and their inverse, its denominator and a product.
        self.slot_bytes = self.denominator.block_bytes[1] + 2 * executor.element_bytes

    def multiply(self, list scalars not None, list points not None):
        """Multiply affine points of the ladder's domain by ints."""
        cdef Executor executor = self.executor
        cdef size_t count = len(scalars), size = self.point_bytes, i
        cdef bytes encoded = b"".join([executor.encode(k) for k in scalars])
        cdef bytes words = b"".join([(<PointCore?>point).words for point in points])
        cdef PointCore source
        products, flags = self.run(encoded, words)
        results = []
        for i in range(count):
            source = <PointCore>points[i]
            results.append(
                make_point(
                    type(source), source.curve, products[i * size:(i + 1) * size], flags[i],
                    source.membership or None,
                )
            )
        return results

    def run(self, bytes scalars not None, bytes points not None, *, bint are_secret=False):
        """Give the products' words, and a byte for each that is set if it is at infinity.

        Unless they `are_secret`, as the parts of a sum are, the caller may branch on them.
        """
        cdef Executor executor = self.executor
        cdef size_t count = len(points) // self.points_bytes
        cdef size_t groups = (count + executor.lanes - 1) // executor.lanes
        if <size_t>len(scalars) != count * executor.input_bytes:
            raise ValueError("there must be a scalar for each point")
        cdef bytes out = PyBytes_FromStringAndSize(NULL, count * self.point_bytes)
        cdef bytes flags = PyBytes_FromStringAndSize(NULL, count)
        cdef Job job = Job(scalars, points, PyBytes_AS_STRING(out), PyBytes_AS_STRING(flags), count)
        # The work memory and the slots are each aligned.
        cdef size_t size = executor.work_bytes + groups * self.slot_bytes + 2 * 64
        cdef char *memory = <char *>calloc(size, 1)
        if not memory:
            raise MemoryError
        cdef char *work = aligned(memory)
        with nogil:
            if self.slot_bytes:
                self.on_one_inversion(&job, groups, work, aligned(work + executor.work_bytes))
            else:
                self.one_by_one(&job, groups, work)
            wipe(memory, size)
            free(memory)
        if not are_secret:
            declassify(job.out, count * self.point_bytes)
            declassify(job.flags, count)
        return out, flags

    def blocks(self, bytes points not None):
        """Run a program with no scalar on each point in all lanes, and join its one output."""
        cdef Executor executor = self.executor
        cdef size_t count = len(points) // self.points_bytes, i
        cdef size_t size = executor.outputs[0].size * executor.element_bytes
        cdef bytes out = PyBytes_FromStringAndSize(NULL, count * size)
        buffer = bytearray(executor.work_bytes + 64)
        cdef char *work = aligned(buffer)
        cdef const char *words = points
        for i in range(count):
            executor.load_lanes(work, words, words + i * self.points_bytes, 1)
            run(executor.instructions, executor.instructions + executor.length, work, 0, 1)
            memcpy(PyBytes_AS_STRING(out) + i * size, locate(&executor.result, work, 0), size)
        return out

    cdef void one_by_one(self, const Job *job, size_t groups, char *work) noexcept nogil:
        cdef const Instruction *first = self.executor.instructions
        cdef size_t group
        for group in range(groups):
            self.gather(job, group, work)
            run(first, first + self.executor.length, work, 0, 1)
            self.scatter(job, group, work)

    cdef void on_one_inversion(
        self, const Job *job, size_t groups, char *work, char *slots
    ) noexcept nogil:
        cdef const Instruction *first = self.executor.instructions
        cdef const Instruction *cut = first + self.executor.cut
        cdef char *slot
        cdef size_t group
        for group in range(groups):
            self.gather(job, group, work)
            run(first, cut, work, 0, 1)
            slot = slots + group * self.slot_bytes
            memcpy(slot, locate(&cut.operands[2], work, 0), self.waiting_bytes[0])
            if self.waiting_bytes[1]:
                slot += self.waiting_bytes[0]
                memcpy(slot, locate(&cut.operands[3], work, 0), self.waiting_bytes[1])
        if groups:
            self.invert(slots, groups)
        for group in range(groups):
            call3(
                &self.given_inverse, locate(&cut.operands[0], work, 0),
                locate(&cut.operands[1], work, 0), slots + group * self.slot_bytes,
            )
            run(cut + 1, first + self.executor.length, work, 0, 1)
            self.scatter(job, group, work)

    cdef void invert(self, char *slots, size_t groups) noexcept nogil:
        """Fill each slot's inverse, by Montgomery's trick. No denominator is zero."""
        cdef const Operation *multiply = &self.multiply_elements
        cdef size_t element = self.executor.element_bytes, slot = self.slot_bytes, group
        cdef char *inverse = slots + slot - 3 * element
        cdef char *denominator = inverse + element
        cdef char *product = denominator + element
        call2(&self.denominator, denominator, slots)
        memcpy(product, denominator, element)
        for group in range(1, groups):
            denominator += slot
            product += slot
            call2(&self.denominator, denominator, slots + group * slot)
            call3(multiply, product, product - slot, denominator)
        call2(&self.invert_element, inverse, product)
        for group in range(groups - 1, 0, -1):
            call3(multiply, inverse + group * slot, inverse, product - slot)
            call3(multiply, inverse, inverse, denominator)
            denominator -= slot
            product -= slot

    cdef void gather(self, const Job *job, size_t group, char *work) noexcept nogil:
        cdef size_t at = group * self.executor.lanes
        cdef const char *scalars = job.scalars + at * self.executor.input_bytes
        self.executor.load_lanes(work, scalars, job.points + at * self.points_bytes, job.count - at)

    cdef void scatter(self, const Job *job, size_t group, char *work) noexcept nogil:
        cdef size_t lanes = self.executor.lanes, number = self.executor.number_bytes, lane, at, axis
        cdef uint64_t[2 * COORDINATE_WORDS * MAX_LANES] words
        cdef uint64_t[MAX_LANES] flags
        self.executor.deliver(work, <char *>words, flags)
        for lane in range(min(lanes, job.count - group * lanes)):
            at = group * lanes + lane
            job.flags[at] = flags[lane]
            for axis in range(2):
                memcpy(
                    job.out + (2 * at + axis) * number,
                    <char *>words + (axis * lanes + lane) * number, number,
                )
