"""Binary fields, with the word-level algorithms of Han et al. and their counters.

The counted algorithms hold a polynomial in words of 8 to 64 bits, and shift one bit at a time.
The default, carryless products with Barrett's reduction, is constant-time, as are the other
reductions; the other multiplications are not.
"""

from libc.stdint cimport uint16_t, uint64_t
from libc.string cimport memcpy, memset

from ecfast._ext.fields.arithmetic cimport (
    ADDITIONS, MAX_WORDS, REDUCTION_ADDITIONS, REDUCTION_SHIFTS, SHIFTS,
    Arithmetic, Counter, In, Out, copy_number,
)
from ecfast._ext.words cimport wide


cdef extern from * nogil:
    """
    #include "carryless.h"
    """
    wide carryless_product(uint64_t a, uint64_t b)

cdef enum:
    # A product, as bytes.
    MAX_PIECES = 2 * 8 * MAX_WORDS + 2

cdef enum Multiplication:
    CARRYLESS, COMB, SHIFT_AND_ADD, BYTE_TABLE

cdef enum Reduction:
    BARRETT, HALF_AT_A_TIME, SCHROEPPEL

MULTIPLICATION_NAMES = {
    "carryless": CARRYLESS, "comb": COMB, "shift-and-add": SHIFT_AND_ADD, "byte-table": BYTE_TABLE
}
REDUCTION_NAMES = {"barrett": BARRETT, "half-at-a-time": HALF_AT_A_TIME, "schroeppel": SCHROEPPEL}

cdef uint16_t[256][256] BYTE_PRODUCTS


cdef void add_product(Out total, In a, In b, int words) noexcept nogil:
    cdef wide product
    for i in range(words):
        for j in range(words):
            product = carryless_product(a[i], b[j])
            total[i + j] ^= <uint64_t>product
            total[i + j + 1] ^= <uint64_t>(product >> 64)


cdef class BinaryArithmetic(Arithmetic):
    cdef Multiplication multiplication
    cdef Reduction reduction
    # The degree n, the word size w, the words s of an element, and the modulus's other terms.
    cdef int n, w, s, log_w, term_count
    cdef int terms[64 * MAX_WORDS]
    cdef uint64_t word_mask
    # The modulus, and x^(2n) divided by it, each without its term x^n.
    cdef uint64_t tail[MAX_WORDS]
    cdef uint64_t reciprocal[MAX_WORDS]

    def __cinit__(self, modulus, reciprocal, str multiplication, str reduction, int w, chain):
        n = modulus.bit_length() - 1
        if not 2 <= n <= 64 * MAX_WORDS or w not in (8, 16, 32, 64):
            raise ValueError("the degree or the word size is out of range")
        self.n, self.w, self.s, self.word_mask = n, w, (n + w - 1) // w, (1 << <object>w) - 1
        self.words, self.input_bits, self.log_w = (n + 63) // 64, n, (<object>w).bit_length() - 1
        self.multiplication = MULTIPLICATION_NAMES[multiplication]
        self.reduction = REDUCTION_NAMES[reduction]
        copy_number(self.tail, modulus ^ 1 << n, self.words)
        copy_number(self.reciprocal, reciprocal ^ 1 << n, self.words)
        for power in range(self.n):
            if modulus >> power & 1:
                self.terms[self.term_count] = power
                self.term_count += 1
        self.set_chain(chain)
        for a in range(256 if self.multiplication == BYTE_TABLE else 0):
            for b in range(256):
                BYTE_PRODUCTS[a][b] = <uint16_t>carryless_product(a, b)

    cdef void add(self, Out out, In a, In b) noexcept nogil:
        for i in range(self.words):
            out[i] = a[i] ^ b[i]

    cdef void sub(self, Out out, In a, In b) noexcept nogil:
        self.add(out, a, b)

    cdef void load(self, Out out, In words) noexcept nogil:
        self.store(out, words)

    cdef void invert(self, Out out, In a) noexcept nogil:
        self.norm_cofactor(out, a)

    cdef void frobenius(self, Out out, In a, int power) noexcept nogil:
        self.store(out, a)
        for _ in range(power):
            self.sqr(out, out)

    cdef void mul(self, Out out, In a, In b) noexcept nogil:
        cdef uint64_t product[2 * MAX_WORDS + 1]
        cdef uint64_t[3][MAX_PIECES] pieces
        memset(product, 0, 16 * self.words + 8)
        if self.multiplication == CARRYLESS:
            add_product(product, a, b, self.words)
        else:
            self.cut(pieces[0], a, self.s)
            self.cut(pieces[1], b, self.s)
            memset(pieces[2], 0, 16 * self.s)
            if self.multiplication == COMB:
                self.comb_vartime(pieces[2], pieces[0], pieces[1])
            elif self.multiplication == SHIFT_AND_ADD:
                self.shift_and_add_vartime(pieces[2], pieces[0], pieces[1])
            else:
                self.byte_table_vartime(pieces[2], pieces[0], pieces[1])
            self.join(product, pieces[2], 2 * self.s)
        if self.reduction == BARRETT:
            self.barrett(out, product)
            return
        self.cut(pieces[2], product, 2 * self.s)
        if self.reduction == HALF_AT_A_TIME:
            self.half_at_a_time(pieces[2])
        else:
            self.schroeppel(pieces[2])
        memset(out, 0, 8 * self.words)
        self.join(out, pieces[2], self.s)

    cdef void cut(self, Out pieces, In number, int count) noexcept nogil:
        for i in range(count):
            pieces[i] = number[i * self.w >> 6] >> (i * self.w & 63) & self.word_mask

    cdef void join(self, Out number, In pieces, int count) noexcept nogil:
        for i in range(count):
            number[i * self.w >> 6] |= pieces[i] << (i * self.w & 63)

    cdef void add_words(self, Out target, In source, int count, Counter counter) noexcept nogil:
        self.count(counter, count)
        for i in range(count):
            target[i] ^= source[i]

    cdef void shift_left(self, Out pieces, int count, int times, Counter counter) noexcept nogil:
        cdef uint64_t carry
        for _ in range(times):
            self.count(counter, count)
            for i in range(count - 1, -1, -1):
                carry = pieces[i - 1] >> (self.w - 1) if i else 0
                pieces[i] = pieces[i] << 1 & self.word_mask | carry

    cdef void shift_right(self, Out pieces, int count, int times) noexcept nogil:
        cdef uint64_t carry
        for _ in range(times):
            self.count(REDUCTION_SHIFTS, count)
            for i in range(count):
                carry = pieces[i + 1] & 1 if i + 1 < count else 0
                pieces[i] = pieces[i] >> 1 | carry << (self.w - 1)

    cdef void comb_vartime(self, Out product, In a, Out b) noexcept nogil:
        """The paper's: one bit of every word of b between shifts, so only w - 1 shifts."""
        for bit in range(self.w):
            if bit:
                self.shift_left(product, 2 * self.s, 1, SHIFTS)
                self.shift_left(b, self.s, 1, SHIFTS)
            for k in range(self.s):
                if b[k] >> (self.w - 1):
                    self.add_words(product + k, a, self.s, ADDITIONS)

    cdef void shift_and_add_vartime(self, Out product, In a, Out b) noexcept nogil:
        for k in range(self.s - 1, -1, -1):
            for bit in range(self.w - 1, -1, -1):
                if k * self.w + bit < self.n - 1:
                    self.shift_left(product, 2 * self.s, 1, SHIFTS)
                if b[k] >> (self.w - 1):
                    self.add_words(product, a, self.s, ADDITIONS)
                self.shift_left(b + k, 1, bit > 0, SHIFTS)

    cdef void byte_table_vartime(self, Out product, In a, In b) noexcept nogil:
        """Bytes move into place whole, which is no shift by a bit."""
        cdef int per_word = self.w // 8, place
        cdef uint64_t entry
        for i in range((self.n + 7) // 8):
            for j in range((self.n + 7) // 8):
                entry = BYTE_PRODUCTS[a[i // per_word] >> 8 * (i % per_word) & 255][
                    b[j // per_word] >> 8 * (j % per_word) & 255
                ]
                self.count(ADDITIONS, 2)
                for place in range(i + j, i + j + 2):
                    product[place // per_word] ^= (entry & 255) << 8 * (place % per_word)
                    entry >>= 8

    cdef void above_n(self, Out out, In number) noexcept nogil:
        cdef int start = self.n >> 6, shift = self.n & 63
        for i in range(self.words):
            out[i] = number[start + i] >> shift | number[start + i + 1] << 1 << (63 - shift)

    cdef void barrett(self, Out out, Out product) noexcept nogil:
        cdef uint64_t quotient[MAX_WORDS]
        cdef uint64_t estimate[2 * MAX_WORDS + 1]
        memcpy(estimate, product, 16 * self.words + 8)
        self.above_n(quotient, product)
        add_product(estimate, quotient, self.reciprocal, self.words)
        self.above_n(quotient, estimate)
        add_product(product, quotient, self.tail, self.words)
        self.store(out, product)
        out[self.words - 1] &= <uint64_t>-1 >> (-self.n & 63)

    cdef uint64_t take_top(self, Out pieces) noexcept nogil:
        """Clear and return the bits of the last word from x^n up."""
        cdef uint64_t top = pieces[self.s - 1] & ~(self.word_mask >> (self.s * self.w - self.n))
        pieces[self.s - 1] ^= top
        return top

    cdef void schroeppel(self, Out pieces) noexcept nogil:
        """One word at a time, shifted both ways for each term of the modulus."""
        cdef uint64_t word, down, up
        cdef int words, bits
        for i in range(2 * self.s - 1, self.s - 2, -1):
            word = pieces[i] if i >= self.s else self.take_top(pieces)
            for term in range(self.term_count):
                words = (self.n - self.terms[term]) >> self.log_w
                bits = (self.n - self.terms[term]) & (self.w - 1)
                down = up = word
                self.shift_right(&down, 1, bits)
                if i >= words:
                    self.add_words(pieces + i - words, &down, 1, REDUCTION_ADDITIONS)
                if bits and i > words:
                    self.shift_left(&up, 1, self.w - bits, REDUCTION_SHIFTS)
                    self.add_words(pieces + i - words - 1, &up, 1, REDUCTION_ADDITIONS)

    cdef void half_at_a_time(self, Out pieces) noexcept nogil:
        """The paper's, for a trinomial: each half of the high words, then the bits left over."""
        cdef int lower = self.s // 2
        cdef uint64_t top
        self.fold(pieces, pieces + self.s + lower, self.s + lower, self.s - lower, 0)
        self.fold(pieces, pieces + self.s, self.s, lower, 0)
        top = self.take_top(pieces)
        self.fold(pieces, &top, self.s - 1, 1, self.n & (self.w - 1))

    cdef void fold(self, Out pieces, In block, int start, int count, int zeros) noexcept nogil:
        """Add a block in at both terms, shifting it once to the nearer and on to the farther.

        A word below the block catches what is shifted out, once its `zeros` low bits are past.
        """
        cdef uint64_t moving[MAX_PIECES]
        cdef int done = 0, distance, bits, clear, target, skip
        cdef int within = self.w - 1
        cdef int first = ((self.n - self.terms[1]) & within) < (self.n & within)
        moving[0] = 0
        memcpy(moving + 1, block, 8 * count)
        for i in range(2):
            distance = self.n - self.terms[first ^ i]
            bits, target = distance & within, start - (distance >> self.log_w) - 1
            clear = max(min(bits, zeros) - done, 0)
            self.shift_right(moving + 1, count, clear)
            self.shift_right(moving, count + 1, bits - done - clear)
            done, skip = bits, 0
            if target < 0 or (zeros and bits <= zeros):
                skip = max(-target, 1)
            self.add_words(
                pieces + target + skip, moving + skip, count + 1 - skip, REDUCTION_ADDITIONS
            )
