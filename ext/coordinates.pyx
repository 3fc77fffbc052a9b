"""A coordinate as words, as users see it, and as the one number that an encoding holds.

Its words are each coefficient's least residue, low degree first. Its number is the sum of
a[i] radix^i, where the radix is p, or in a binary tower the size of the base field.
"""

from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset

from ecfast._ext.words cimport add_masked, add_scaled, subtract

cdef object from_bytes = int.from_bytes


cdef class Numbering:
    def __cinit__(self, size_t coefficients, size_t words, radix, size_t size, bint is_binary):
        """A coefficient has so many words, and SEC 1 writes a number in `size` bytes."""
        if not 0 < coefficients * words <= COORDINATE_WORDS:
            raise ValueError(f"a coordinate has at most {COORDINATE_WORDS} words")
        self.coefficients = coefficients
        self.words = words
        self.coordinate_bytes = 8 * coefficients * words
        self.size = size
        self.is_binary = is_binary
        self.radix_number = radix
        cdef bytes data = radix.to_bytes(8 * (words + 1), "little")
        memcpy(self.radix, <const char *>data, len(data))
        cdef size_t length = coefficients * words + 1
        data = ((1 << 64 * <object>length) // radix).to_bytes(8 * length, "little")
        memcpy(self.reciprocal, <const char *>data, len(data))

    cdef object public(self, const uint64_t *coordinate):
        cdef const char *start = <const char *>coordinate
        cdef size_t size = 8 * self.words, i
        if self.coefficients == 1:
            return from_bytes(start[:size], "little")
        return tuple([
            from_bytes(start[i * size:(i + 1) * size], "little") for i in range(self.coefficients)
        ])

    cdef bint take_public(self, uint64_t *coordinate, value) except -1:
        """Write the words of an int or a full tuple of ints. Give False for anything else."""
        cdef size_t size = 8 * self.words, i
        cdef bytes data
        parts = (value,) if self.coefficients == 1 else value
        if type(parts) is not tuple or <size_t>len(parts) != self.coefficients:
            return False
        for i in range(self.coefficients):
            part = parts[i]
            if type(part) is not int or not 0 <= part < self.radix_number:
                return False
            data = part.to_bytes(size, "little")
            memcpy(coordinate + i * self.words, <const char *>data, size)
        return True

    cdef void write(
        self, unsigned char *out, size_t size, const uint64_t *coordinate, bint is_big_endian
    ) noexcept nogil:
        """Write the number, by Horner's rule. Nothing branches on it, as it may be a shared key."""
        cdef uint64_t[COORDINATE_WORDS + 1] number, total
        cdef size_t length = self.coefficients * self.words, at = length - self.words, i
        memset(number, 0, sizeof(number))
        memcpy(number, coordinate + at, 8 * self.words)
        while at:
            at -= self.words
            memset(total, 0, sizeof(total))
            memcpy(total, coordinate + at, 8 * self.words)
            for i in range(self.words + 1):
                add_scaled(total + i, number, self.radix[i], length - i)
            memcpy(number, total, sizeof(number))
        if not is_big_endian:
            memcpy(out, number, size)
            return
        for i in range(size):
            out[i] = (<unsigned char *>number)[size - 1 - i]

    cdef bint read(
        self, uint64_t *coordinate, const unsigned char *data, size_t size, bint is_big_endian
    ) except -1:
        """Read a public number, and tell whether it is in the field's range."""
        # RFC 8032's number may have a byte more than the words.
        cdef uint64_t[COORDINATE_WORDS + 1] number
        cdef size_t length = self.coefficients * self.words + 1, i
        memset(number, 0, sizeof(number))
        for i in range(size):
            (<unsigned char *>number)[i] = data[size - 1 - i if is_big_endian else i]
        for i in range(self.coefficients - 1):
            self.divide(number, coordinate + i * self.words)
        memcpy(coordinate + length - 1 - self.words, number, 8 * self.words)
        for i in range(self.words, length):
            if number[i]:
                return False
        return self.is_reduced(number)

    cdef void divide(self, uint64_t *number, uint64_t *remainder) noexcept nogil:
        """Replace a public number by its quotient by the radix, by Barrett's method.

        The number n is below B = 2^(64 length), and the reciprocal r is above B / radix - 1. So
        n r / B is above n / radix - 1, and its floor is the quotient or one less.
        """
        cdef uint64_t[2 * COORDINATE_WORDS + 2] product
        cdef uint64_t[COORDINATE_WORDS + 1] multiple, rest, less
        cdef size_t length = self.coefficients * self.words + 1, i
        # What is left is below twice the radix, so these words hold it.
        cdef size_t width = self.words + 1
        cdef uint64_t *quotient = product + length
        memset(product, 0, 8 * length)
        for i in range(length):
            product[length + i] = add_scaled(product + i, self.reciprocal, number[i], length)
        memset(multiple, 0, 8 * width)
        for i in range(width):
            add_scaled(multiple + i, self.radix, quotient[i], width - i)
        subtract(rest, number, multiple, width)
        if not subtract(less, rest, self.radix, width):
            memcpy(rest, less, 8 * width)
            for i in range(length):
                quotient[i] += 1
                if quotient[i]:
                    break
        memcpy(remainder, rest, 8 * self.words)
        memcpy(number, quotient, 8 * length)

    cdef bint is_reduced(self, const uint64_t *coefficient) noexcept nogil:
        cdef uint64_t[COORDINATE_WORDS] difference
        return self.radix[self.words] or subtract(difference, coefficient, self.radix, self.words)

    cdef void negate(self, uint64_t *coordinate, const uint64_t *x) noexcept nogil:
        """Replace it by its negative. In a binary field that is a point's other y, so add its x."""
        cdef uint64_t[COORDINATE_WORDS] zero
        cdef uint64_t *part
        cdef uint64_t borrow
        cdef size_t i
        if self.is_binary:
            for i in range(self.coefficients * self.words):
                coordinate[i] ^= x[i]
            return
        memset(zero, 0, 8 * self.words)
        for i in range(self.coefficients):
            part = coordinate + i * self.words
            borrow = subtract(part, zero, part, self.words)
            add_masked(part, part, self.radix, 0 - borrow, self.words)

    cdef bint parity(self, const uint64_t *coordinate) noexcept nogil:
        """Give the low bit of the first coefficient that is not 0; in a tower, of the first."""
        cdef size_t word
        for _ in range(self.coefficients):
            for word in range(self.words):
                if coordinate[word] or self.is_binary:
                    return coordinate[0] & 1
            coordinate += self.words
        return False

    cdef bint is_less(self, const uint64_t *first, const uint64_t *second) noexcept nogil:
        """Compare two numbers, which are in the order of their coefficients from the highest."""
        cdef uint64_t[COORDINATE_WORDS] difference
        return subtract(difference, first, second, self.coefficients * self.words)
