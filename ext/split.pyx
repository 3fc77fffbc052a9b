"""Splits a scalar into short signed parts, in constant time, in any dimension."""

from cpython.bytes cimport PyBytes_AS_STRING
from libc.string cimport memcpy, memset

from ecfast._ext.table cimport mask_of
from ecfast._ext.words cimport add_masked, add_scaled

# Recodings read a window or two past a part's last bit.
cdef int SPARE_BITS = 24


cdef bytes as_words(number, int words):
    return (number % (1 << <object>(64 * words))).to_bytes(8 * words, "little")


cdef class Splitter:
    """Parts are two's-complement numbers of `part_words` words, below 2^bits in magnitude.

    With no quotients, the input is the parts themselves.
    """

    def __cinit__(
        self, int dimension, int bits, quotients=(), int scalar_bits=0, int shift=0, parities=()
    ):
        """`quotients` are (multiplier, offset, vector) at `shift` fractional bits.

        `parities`, for an even and an odd scalar, are those that the quotients are raised to.
        """
        self.dimension, self.bits = dimension, bits
        self.part_words = (bits + SPARE_BITS) // 64 + 1
        self.rounds, self.fixes_parity = bool(quotients), bool(parities)
        self.input_words = (scalar_bits + 63) // 64 if quotients else dimension * self.part_words
        self.shift_words = shift // 64
        self.multiplier_words = max([1] + [(q[0].bit_length() + 63) // 64 for q in quotients])
        for number, choice in enumerate(parities):
            self.parities[<int>number] = sum([bit << j for j, bit in enumerate(choice)])
        self.constants = b"".join(
            [
                as_words(offset, self.scratch_words())
                + as_words(multiplier, self.multiplier_words)
                + b"".join([as_words(-part, self.part_words) for part in vector])
                for multiplier, offset, vector in quotients
            ]
        )
        self.first_constant = <const uint64_t *>PyBytes_AS_STRING(self.constants)

    cdef int scratch_words(self) noexcept nogil:
        return max(self.input_words + self.multiplier_words, self.shift_words + self.part_words) + 1

    cdef void split(
        self, uint64_t *parts, const uint64_t *scalar, uint64_t *scratch
    ) noexcept nogil:
        cdef int words = self.part_words, size = self.scratch_words(), i, j, row
        cdef const uint64_t *constant = self.first_constant
        cdef uint64_t *quotient = scratch + self.shift_words
        cdef uint64_t carry, pending, wanted
        if not self.rounds:
            memcpy(parts, scalar, 8 * self.input_words)
            return
        memset(parts, 0, 8 * words * self.dimension)
        memcpy(parts, scalar, 8 * min(words, self.input_words))
        wanted = self.parities[0] ^ (self.parities[0] ^ self.parities[1]) & mask_of(scalar[0] & 1)
        for j in range(self.dimension):
            memcpy(scratch, constant, 8 * size)
            constant += size
            pending = 0
            for row in range(size - self.multiplier_words):
                carry = 0
                if row < self.input_words:
                    carry = add_scaled(scratch + row, constant, scalar[row], self.multiplier_words)
                pending = add_word(scratch + row + self.multiplier_words, carry, pending)
            constant += self.multiplier_words
            if self.fixes_parity:
                pending = (quotient[0] ^ wanted >> j) & 1
                for row in range(words):
                    pending = add_word(quotient + row, pending, 0)
            # The parts are short, so everything may be taken modulo 2^(64 words).
            for i in range(self.dimension):
                for row in range(words):
                    add_scaled(parts + i * words + row, constant, quotient[row], words - row)
                constant += words

    @property
    def word_products(self):
        """Those of one split."""
        truncated = self.dimension * self.part_words * (self.part_words + 1) // 2
        return self.rounds * self.dimension * (self.input_words * self.multiplier_words + truncated)

    def parts(self, bytes scalar not None):
        """The parts of a little-endian scalar, as ints."""
        cdef int size = 8 * self.part_words
        out, scratch = bytearray(size * self.dimension), bytearray(8 * self.scratch_words())
        if len(scalar) != 8 * self.input_words:
            raise ValueError(f"a scalar has {8 * self.input_words} bytes")
        self.split(
            <uint64_t *><char *>out,
            <uint64_t *>PyBytes_AS_STRING(scalar),
            <uint64_t *><char *>scratch,
        )
        return tuple(
            [
                int.from_bytes(out[start : start + size], "little", signed=True)
                for start in range(0, len(out), size)
            ]
        )


cdef inline uint64_t add_word(uint64_t *word, uint64_t first, uint64_t second) noexcept nogil:
    cdef uint64_t carry = add_masked(word, word, &first, <uint64_t>-1, 1)
    return carry + add_masked(word, word, &second, <uint64_t>-1, 1)
