"""Many multiplications in one call without the GIL: in a table's lanes, on one inversion."""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcmp, memcpy, memset

from ecfast._ext.ladders.base cimport Ladder, Work, wipe
from ecfast._ext.point cimport PointCore, make_point
from ecfast._ext.table cimport MAX_LANES, Operation, Table, call2, call3

cdef enum:
    # Two coordinates of the largest field, in each lane.
    MAX_POINT_WORDS = 2 * 32 * MAX_LANES


cdef class Batch:
    """Scalars are as the ladder encodes them, and a point is the words of x and then of y."""

    cdef Ladder ladder
    cdef Operation denominator, given_inverse
    cdef size_t point_bytes

    def __cinit__(self, Ladder ladder not None, bint defers):
        """With `defers`, every multiplication must reach the ladder's last operation."""
        if ladder.point_count != 1:
            raise ValueError("a batch takes a ladder of one point")
        self.ladder, self.point_bytes = ladder, 2 * ladder.number_bytes
        if defers and ladder.last_name:
            self.denominator = ladder.table.find(f"{ladder.last_name}_denominator")
            self.given_inverse = ladder.table.find(f"{ladder.last_name}_given_inverse")

    def multiply(self, list scalars not None, list points not None):
        """For ints, and affine points of the ladder's domain."""
        cdef Ladder ladder = self.ladder
        cdef size_t count = len(scalars), size = self.point_bytes, i
        cdef bytes encoded = b"".join([ladder.encode(k) for k in scalars])
        cdef bytes words = b"".join([(<PointCore?>point)._words for point in points])
        cdef PointCore source
        products, flags = self.run(encoded, words)
        results = []
        for i in range(count):
            source = <PointCore>points[i]
            results.append(
                make_point(
                    type(source), source.curve, products[i * size:(i + 1) * size], flags[i],
                    source._membership or None,
                )
            )
        return results

    def run(self, bytes scalars not None, bytes points not None):
        """The products' words, and a byte for each that is set if it is at infinity."""
        cdef Ladder ladder = self.ladder
        cdef size_t count = len(points) // self.point_bytes
        cdef size_t groups = (count + ladder.ops.lanes - 1) // ladder.ops.lanes
        if <size_t>len(scalars) != count * ladder.scalar_bytes:
            raise ValueError("there must be a scalar for each point")
        cdef bytes out = PyBytes_FromStringAndSize(NULL, count * self.point_bytes)
        cdef bytes flags = PyBytes_FromStringAndSize(NULL, count)
        cdef size_t slot = self.denominator.block_bytes[1] + 2 * ladder.ops.element_bytes
        cdef size_t size = ladder.work_bytes + 136 + MAX_LANES * ladder.scalar_bytes + groups * slot
        cdef char *memory = <char *>calloc(size, 1)
        if not memory:
            raise MemoryError
        cdef const char *scalar_data = scalars
        cdef const char *point_data = points
        cdef char *out_data = PyBytes_AS_STRING(out)
        cdef char *flag_data = PyBytes_AS_STRING(flags)
        with nogil:
            self.compute(scalar_data, point_data, out_data, flag_data, count, groups, slot, memory)
            wipe(memory, size)
            free(memory)
        return out, flags

    cdef void compute(
        self, const char *scalars, const char *points, char *out, char *flags,
        size_t count, size_t groups, size_t slot, char *memory,
    ) noexcept nogil:
        """A slot is a group's waiting inputs and their inverse, its denominator and a product."""
        cdef size_t lanes = self.ladder.ops.lanes, number = self.ladder.number_bytes
        cdef size_t size = self.ladder.scalar_bytes, group, lane, at
        cdef char *slots = memory + self.ladder.work_bytes + 64
        slots += 64 - (<size_t>slots & 63)
        cdef char *gathered = slots + (groups * slot | 7) + 1
        cdef uint64_t[MAX_POINT_WORDS] words
        cdef Work work
        for group in range(groups):
            for lane in range(lanes):
                # The last group repeats its last entry.
                at = min(group * lanes + lane, count - 1)
                memcpy(gathered + lane * size, scalars + at * size, size)
                for axis in range(2):
                    memcpy(
                        <char *>words + (axis * lanes + lane) * number,
                        points + (2 * at + axis) * number, number,
                    )
            work.scalars, work.scalar_bytes = gathered, size
            work.deferred = slots + group * slot if self.denominator.function else NULL
            self.ladder.start(&work, memory, <char *>words)
            self.ladder.compute(&work)
            if not work.deferred:
                self.scatter(&work, out, flags, group, count)
            memset(memory, 0, work.cursor - memory)
        if groups and self.denominator.function:
            self.invert(slots, slot, groups)
            for group in range(groups):
                call3(&self.given_inverse, work.result, work.at_infinity, slots + group * slot)
                self.scatter(&work, out, flags, group, count)

    cdef void invert(self, char *slots, size_t slot, size_t groups) noexcept nogil:
        """Montgomery's trick. No denominator is zero."""
        cdef const Operation *multiply = &self.ladder.ops.field_mul
        cdef size_t element = self.ladder.ops.element_bytes, group
        cdef char *inverse = slots + slot - 3 * element
        cdef char *denominator = inverse + element
        cdef char *product = denominator + element
        call2(&self.denominator, denominator, slots)
        memcpy(product, denominator, element)
        for group in range(1, groups):
            denominator, product = denominator + slot, product + slot
            call2(&self.denominator, denominator, slots + group * slot)
            call3(multiply, product, product - slot, denominator)
        call2(&self.ladder.ops.field_inv, inverse, product)
        for group in range(groups - 1, 0, -1):
            call3(multiply, inverse + group * slot, inverse, product - slot)
            call3(multiply, inverse, inverse, denominator)
            denominator, product = denominator - slot, product - slot

    cdef void scatter(
        self, Work *work, char *out, char *flags, size_t group, size_t count
    ) noexcept nogil:
        cdef size_t lanes = self.ladder.ops.lanes, number = self.ladder.number_bytes, lane, at
        cdef uint64_t[MAX_POINT_WORDS] words
        self.ladder.deliver(work, <char *>words)
        for lane in range(min(lanes, count - group * lanes)):
            at = group * lanes + lane
            flags[at] = work.at_infinity[lane]
            for axis in range(2):
                memcpy(
                    out + (2 * at + axis) * number,
                    <char *>words + (axis * lanes + lane) * number, number,
                )


cdef class Packing:
    """A packed point is 04 and then x and y, or all zeros for the identity. A coordinate is its
    coefficients from the highest, each in `size` big-endian bytes."""

    cdef Table table
    cdef Operation load, enter, on_curve
    cdef bytes largest, stand_in
    cdef size_t size, coefficients, number, stride
    cdef readonly size_t width

    def __cinit__(self, Table table not None, int coefficients, largest, bytes stand_in not None):
        """`largest` is the greatest coefficient. The identity runs as the point `stand_in`."""
        self.table, self.stand_in, self.coefficients = table, stand_in, coefficients
        self.load, self.enter = table.find("load"), table.find("enter")
        self.on_curve, self.number = table.find("on_curve"), self.load.block_bytes[1]
        self.size, self.stride = (largest.bit_length() + 7) // 8, self.number // coefficients
        self.largest, self.width = largest.to_bytes(self.size), 1 + 2 * coefficients * self.size

    def scalars(self, Ladder ladder not None, const unsigned char[::1] data not None, size_t size):
        """The encoded scalars, or the index of one that is too long."""
        cdef size_t count = len(data) // size, i
        cdef bytes out = PyBytes_FromStringAndSize(NULL, count * ladder.scalar_bytes)
        cdef char *encoded = PyBytes_AS_STRING(out)
        for i in range(count):
            if ladder.decode(encoded + i * ladder.scalar_bytes, &data[i * size], size):
                return i
        return out

    def points(self, const unsigned char[::1] data not None):
        """The points' words, or the index of one that is not on the curve."""
        cdef size_t count = len(data) // self.width, i = 0
        cdef bytes out = PyBytes_FromStringAndSize(NULL, count * 2 * self.number)
        cdef char *words = PyBytes_AS_STRING(out)
        cdef const char *stand_in = self.stand_in
        cdef const char *largest = self.largest
        space = bytearray(2 * self.load.block_bytes[0])
        cdef char *point = space
        with nogil:
            while i < count and self.read(words, &data[i * self.width], largest, stand_in, point):
                i, words = i + 1, words + 2 * self.number
        return out if i == count else i

    cdef bint read(
        self, char *words, const unsigned char *packed, const char *largest,
        const char *stand_in, char *point,
    ) noexcept nogil:
        cdef uint64_t holds = 0
        cdef size_t part, i
        if packed[0] != 4:
            memcpy(words, stand_in, 2 * self.number)
            return packed[0] == 0 and memcmp(packed, packed + 1, self.width - 1) == 0
        memset(words, 0, 2 * self.number)
        for part in range(2 * self.coefficients):
            if memcmp(packed + 1 + part * self.size, largest, self.size) > 0:
                return False
            for i in range(self.size):
                words[self.place(part) + i] = packed[(part + 1) * self.size - i]
        for i in range(2):
            call2(&self.load, point + i * self.load.block_bytes[0], words + i * self.number)
        if self.enter.function:
            call2(&self.enter, point, point)
        call2(&self.on_curve, &holds, point)
        return holds

    cdef inline size_t place(self, size_t part) noexcept nogil:
        """Where a packed coefficient lies among the words."""
        cdef size_t axis = part >= self.coefficients
        return axis * self.number + ((axis + 1) * self.coefficients - 1 - part) * self.stride

    def pack(
        self, unsigned char[::1] out not None, bytes words not None, bytes flags not None,
        const unsigned char[::1] inputs, bytes identity not None,
    ):
        """A product is the identity if it is flagged, has those words, or came from one."""
        cdef size_t count = len(flags), at, part, i
        cdef const char *source = words
        cdef unsigned char *packed
        if <size_t>len(out) != count * self.width or <size_t>len(words) != 2 * count * self.number:
            raise ValueError("the buffers differ in length")
        for at in range(count):
            packed = &out[at * self.width]
            memset(packed, 0, self.width)
            if not (
                flags[at]
                or (inputs is not None and not inputs[at * self.width])
                or (len(identity) and memcmp(source, <char *>identity, 2 * self.number) == 0)
            ):
                packed[0] = 4
                for part in range(2 * self.coefficients):
                    for i in range(self.size):
                        packed[(part + 1) * self.size - i] = source[self.place(part) + i]
            source += 2 * self.number
