"""Finds one coordinate of a public point from the other, over any table's field operations.

The time depends on the point. That lets a square root take tables, so that it costs little more
than one power however often 2 divides the number of units.
"""

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcmp, memcpy, memset

from ecfast._ext.coordinates cimport COORDINATE_WORDS
from ecfast._ext.fields.powers cimport raise_to
from ecfast._ext.table cimport call2, call3

from array import array

cdef enum:
    # A logarithm is found a byte at a time.
    DIGIT_BITS = 8
    DIGITS = 1 << DIGIT_BITS
    LOGARITHM_BYTES = 8 * COORDINATE_WORDS


cdef class Lifting:
    def __init__(self, Table table not None, Numbering numbering not None):
        self.table = table
        self.numbering = numbering
        self.load = table.find("load")
        self.store = table.find("store")
        self.add = table.find("field_add")
        self.multiply = table.find("field_mul")
        self.square = table.find("field_sqr")
        self.element_bytes = self.load.block_bytes[0]
        self.kept = []

    cdef const char *keep(self, bytes data) except NULL:
        """Give the address of bytes that then live as long as this object."""
        self.kept.append(data)
        return data

    cdef int solve(self, uint64_t *out, const uint64_t *given, char *scratch) noexcept nogil:
        """Write the words of a solution, and give the bit that an encoding has for it.

        If there is none, it gives NO_ROOT or words that are off the curve.
        """
        return NO_ROOT


cdef bint is_zero(const uint64_t *words, size_t size) noexcept nogil:
    cdef size_t i
    for i in range(size >> 3):
        if words[i]:
            return False
    return True


cdef class SquareRoots(Lifting):
    """Solves r^2 = u/v in odd characteristic, for two polynomials in the given coordinate.

    The field has 2^s t units for an odd t, and g has order 2^s. With w = (uv)^((t - 1)/2), the
    square of uw is u/v times the error e = uv w^2. That is a power of g, so e g^n = 1 for some n.
    If n is even, uw g^(n/2) is a root, with no inversion. If it is odd, there is none.
    """

    cdef const char *numerator
    cdef const char *denominator
    cdef size_t numerator_bytes, denominator_bytes
    cdef int[::1] links
    cdef size_t link_count, twos, rows, digit_bits
    # Row i has g^(d 2^(8 i)) for each digit d. Then the words of h^-d, for h = g^(2^(s - 8)).
    cdef bytearray unity_rows, logarithms
    cdef char *powers_of_unity
    cdef char *inverse_roots

    def __init__(
        self, Table table, Numbering numbering, bytes numerator not None,
        bytes denominator not None, chain, size_t twos, bytes unity not None,
    ):
        """A polynomial is its elements from the highest, and an empty denominator is 1."""
        super().__init__(table, numbering)
        self.numerator = self.keep(numerator)
        self.numerator_bytes = len(numerator)
        self.denominator = self.keep(denominator)
        self.denominator_bytes = len(denominator)
        self.links = array("i", [number for link in chain for number in link] + [0])
        self.link_count = len(chain)
        self.twos = twos
        self.digit_bits = min(twos, DIGIT_BITS)
        self.rows = (twos + DIGIT_BITS - 1) // DIGIT_BITS
        self.scratch_bytes = (4 + self.link_count + self.rows) * self.element_bytes
        self.make_tables(unity)

    cdef int make_tables(self, bytes unity) except -1:
        cdef size_t size = self.element_bytes, count = 1 << self.digit_bits, row, digit
        cdef size_t number = self.numbering.coordinate_bytes
        self.unity_rows = bytearray(self.rows * count * size)
        self.logarithms = bytearray(count * number)
        self.powers_of_unity = self.unity_rows
        self.inverse_roots = self.logarithms
        buffer = bytearray(unity + unity)
        cdef char *base = buffer
        cdef char *power = base + size
        cdef char *entry
        for row in range(self.rows):
            for digit in range(1, count):
                entry = self.powers_of_unity + (row * count + digit) * size
                memcpy(entry, power, size)
                call3(&self.multiply, power, power, base)
            memcpy(base, power, size)

        memcpy(base, <const char *>unity, size)
        for _ in range(self.twos - self.digit_bits):
            call2(&self.square, base, base)
        memcpy(power, base, size)
        for digit in reversed(range(count)):
            call2(&self.store, self.inverse_roots + digit * number, power)
            call3(&self.multiply, power, power, base)
        return 0

    cdef void evaluate(
        self, char *out, const char *coefficient, size_t length, const char *at
    ) noexcept nogil:
        """Evaluate a polynomial of so many bytes, by Horner's rule."""
        cdef const char *end = coefficient + length
        memcpy(out, coefficient, self.element_bytes)
        coefficient += self.element_bytes
        while coefficient < end:
            call3(&self.multiply, out, out, at)
            call3(&self.add, out, out, coefficient)
            coefficient += self.element_bytes

    cdef int solve(self, uint64_t *out, const uint64_t *given, char *scratch) noexcept nogil:
        cdef size_t size = self.element_bytes
        cdef char *root = scratch
        cdef char *variable = root + size
        cdef char *errors = variable + size
        cdef char *powers = errors + (self.rows + 1) * size
        call2(&self.load, variable, given)
        self.evaluate(root, self.numerator, self.numerator_bytes, variable)
        call2(&self.store, out, root)
        if is_zero(out, self.numbering.coordinate_bytes):
            return 0
        if self.denominator_bytes:
            self.evaluate(powers, self.denominator, self.denominator_bytes, variable)
            call3(&self.multiply, powers, powers, root)
        else:
            memcpy(powers, root, size)
        cdef const char *power = raise_to(
            &self.multiply, &self.square, powers, &self.links[0], self.link_count
        )
        call3(&self.multiply, root, root, power)
        if self.twos > 1:
            call2(&self.square, errors, power)
            call3(&self.multiply, errors, errors, powers)
            if not self.correct(root, errors):
                return NO_ROOT
        call2(&self.store, out, root)
        return self.numbering.parity(out)

    cdef bint correct(self, char *root, char *errors) noexcept nogil:
        """Find n from its lowest digit up, and multiply the root by g^(n/2) if n is even.

        With the digits below j known, e g^n has order 2^(s - 8j). Its power 2^(s - 8j - 8) is then
        h^-d for digit j. A last digit that is short stands at the top of such a d.
        """
        cdef uint8_t[LOGARITHM_BYTES + 2] logarithm
        cdef size_t size = self.element_bytes, last = self.rows - 1, j, shift = 0, width
        cdef char *probe
        cdef int digit
        # Element i becomes the power of e for digit (last - i).
        for j in range(last):
            probe = errors + (j + 1) * size
            call2(&self.square, probe, probe - size)
            shift += 1
            while shift < self.twos - DIGIT_BITS * (last - j):
                call2(&self.square, probe, probe)
                shift += 1
        memset(logarithm, 0, self.rows + 2)
        for j in range(self.rows):
            width = min(self.twos - DIGIT_BITS * j, DIGIT_BITS)
            probe = errors + (last - j) * size
            self.times_unity(probe, logarithm, self.twos - DIGIT_BITS * j - width)
            digit = self.digit_of(probe)
            if digit == NO_ROOT:
                return False
            logarithm[1 + j] = digit >> (self.digit_bits - width)
            if logarithm[1] & 1:
                return False
        self.times_unity(root, logarithm, -1)
        return True

    cdef void times_unity(self, char *element, const uint8_t *logarithm, long shift) noexcept nogil:
        """Multiply by g^(n 2^shift). The bytes of n have a byte of zeros on either side."""
        cdef size_t row, start, digit
        for row in range(max(shift, 0) >> 3, self.rows):
            start = DIGIT_BITS * (row + 1) - shift
            digit = logarithm[start >> 3] | (logarithm[(start >> 3) + 1] << 8)
            digit = (digit >> (start & 7)) & (DIGITS - 1)
            if digit:
                digit += row << self.digit_bits
                call3(
                    &self.multiply, element, element,
                    self.powers_of_unity + digit * self.element_bytes,
                )

    cdef int digit_of(self, const char *element) noexcept nogil:
        cdef uint64_t[COORDINATE_WORDS] words
        cdef size_t size = self.numbering.coordinate_bytes
        cdef const char *known = self.inverse_roots
        cdef int digit
        call2(&self.store, words, element)
        for digit in range(1 << self.digit_bits):
            if (<const uint64_t *>known)[0] == words[0] and not memcmp(known, words, size):
                return digit
            known += size
        return NO_ROOT


cdef class BinarySlopes(Lifting):
    """Solves y^2 + xy = x^3 + ax^2 + b as y = xz, where z^2 + z = x + a + b/x^2.

    The map from z to z^2 + z is linear on the bits of the words, so elimination inverts it.
    """

    cdef Operation invert
    cdef const char *a
    cdef const char *b
    cdef const char *root_of_b
    cdef const char *pivots

    def __init__(
        self, Table table, Numbering numbering, bytes a not None, bytes b not None,
        bytes root_of_b not None, bytes pivots not None,
    ):
        """a and b are elements, and the root of b is words.

        For each bit of the words, the pivots have the words of a z^2 + z whose top bit that is,
        and then those of z. Where there is none, they have zeros.
        """
        super().__init__(table, numbering)
        if <size_t>len(pivots) != 16 * numbering.coordinate_bytes**2:
            raise ValueError("there must be a pivot for each bit")
        self.invert = table.find("field_inv")
        self.a = self.keep(a)
        self.b = self.keep(b)
        self.root_of_b = self.keep(root_of_b)
        self.pivots = self.keep(pivots)
        self.scratch_bytes = 2 * self.element_bytes

    cdef int solve(self, uint64_t *out, const uint64_t *given, char *scratch) noexcept nogil:
        cdef size_t size = self.numbering.coordinate_bytes, words = size >> 3, bit, i
        cdef char *x = scratch
        cdef char *value = x + self.element_bytes
        cdef uint64_t[2 * COORDINATE_WORDS] row
        cdef const uint64_t *pivot
        cdef uint64_t mask
        if is_zero(given, size):
            memcpy(out, self.root_of_b, size)
            return 0
        call2(&self.load, x, given)
        call2(&self.square, value, x)
        call2(&self.invert, value, value)
        call3(&self.multiply, value, value, self.b)
        call3(&self.add, value, value, self.a)
        call3(&self.add, value, value, x)
        call2(&self.store, row, value)
        memset(row + words, 0, size)
        for bit in reversed(range(64 * words)):
            pivot = <const uint64_t *>self.pivots + 2 * words * bit
            mask = 0 - ((row[bit >> 6] >> (bit & 63)) & 1)
            for i in range(2 * words):
                row[i] ^= pivot[i] & mask
        call2(&self.load, value, row + words)
        call3(&self.multiply, value, value, x)
        call2(&self.store, out, value)
        return row[words] & 1
