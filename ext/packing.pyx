"""Points in packed buffers: checked on the way in, and written on the way out."""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.string cimport memcmp, memcpy, memset

from ecfast._ext.decoder cimport Decoder
from ecfast._ext.executor cimport Executor


cdef class Packing:
    """A packed point is 04 and then x and y, or all zeros for the identity. A coordinate is its
    coefficients from the highest, each in `size` big-endian bytes."""

    cdef Decoder decoder
    cdef bytes largest, stand_in
    cdef size_t size, coefficients, number, stride
    cdef readonly size_t width

    def __cinit__(self, Decoder decoder not None, bytes stand_in not None):
        """The identity runs as the point `stand_in`."""
        coefficients = decoder.numbering.coefficients
        largest = decoder.numbering.radix_number - 1
        self.decoder = decoder
        self.stand_in = stand_in
        self.coefficients = coefficients
        self.number = decoder.numbering.coordinate_bytes
        self.size = (largest.bit_length() + 7) // 8
        self.stride = self.number // coefficients
        self.largest = largest.to_bytes(self.size)
        self.width = 1 + 2 * coefficients * self.size

    def scalars(
        self, Executor executor not None, const unsigned char[::1] data not None, size_t size
    ):
        """Give the encoded scalars, or the index of one that is too long."""
        cdef size_t count = len(data) // size, i
        cdef bytes out = PyBytes_FromStringAndSize(NULL, count * executor.scalar_bytes)
        cdef char *encoded = PyBytes_AS_STRING(out)
        for i in range(count):
            if executor.decode(encoded + i * executor.scalar_bytes, &data[i * size], size):
                return i
        return out

    def points(self, const unsigned char[::1] data not None):
        """Give the points' words, or the index of one that is not on the curve."""
        cdef size_t count = len(data) // self.width, i = 0
        cdef bytes out = PyBytes_FromStringAndSize(NULL, count * 2 * self.number)
        cdef char *words = PyBytes_AS_STRING(out)
        cdef const char *stand_in = self.stand_in
        cdef const char *largest = self.largest
        buffer = bytearray(2 * self.decoder.element_bytes)
        cdef char *point = buffer
        with nogil:
            while i < count and self.read(words, &data[i * self.width], largest, stand_in, point):
                i += 1
                words += 2 * self.number
        return out if i == count else i

    cdef bint read(
        self, char *words, const unsigned char *packed, const char *largest,
        const char *stand_in, char *point,
    ) noexcept nogil:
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
        return self.decoder.is_on_curve(words, point)

    cdef inline size_t place(self, size_t part) noexcept nogil:
        """Find where a packed coefficient lies among the words."""
        cdef size_t axis = part >= self.coefficients
        return axis * self.number + ((axis + 1) * self.coefficients - 1 - part) * self.stride

    def pack(
        self, unsigned char[::1] out not None, bytes words not None, bytes flags not None,
        const unsigned char[::1] inputs, bytes identity not None,
    ):
        """Write the products. One is the identity if flagged, of those words, or made from it."""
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
