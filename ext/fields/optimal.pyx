"""Optimal extension fields GF(p^m) with x^m = alpha and p within a word, with counters.

The algorithms are those of "Fast Implementation of Elliptic Curve Defined over GF(p^m)".
All is constant-time, except reduction by division and the IM inversion.
"""

from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset

from ecfast._ext.fields.arithmetic cimport (
    FROBENIUS_POWERS, MAX_WORDS, MULTIPLICATIONS, REDUCTIONS, SHORT_CUTS, Arithmetic, In, Out,
)
from ecfast._ext.fields.prime cimport PrimeArithmetic
from ecfast._ext.table cimport mask_of
from ecfast._ext.words cimport wide

cdef enum Multiplication:
    COLUMN_MAJOR, ROW_MAJOR, KARATSUBA

cdef enum Reduction:
    BARRETT, DIVISION, SHIFT_ADD

MULTIPLICATION_NAMES = {
    "column-major": COLUMN_MAJOR, "row-major": ROW_MAJOR, "karatsuba": KARATSUBA
}
REDUCTION_NAMES = {"barrett": BARRETT, "division": DIVISION, "shift-add": SHIFT_ADD}


cdef extern from * nogil:
    """
    static __attribute__((noinline)) uint64_t remainder_vartime(unsigned __int128 a, uint64_t p)
    {
        return a % p;
    }
    """
    # Kept out of line, so that no constant-time function holds a division.
    uint64_t remainder_vartime(wide value, uint64_t p)


cdef inline wide high_product(wide a, wide b) noexcept nogil:
    """The top 128 bits of a*b."""
    cdef wide a0 = <uint64_t>a, a1 = a >> 64, b0 = <uint64_t>b, b1 = b >> 64
    cdef wide middle = a0 * b1 + (a0 * b0 >> 64)
    cdef wide other = a1 * b0 + <uint64_t>middle
    return a1 * b1 + (middle >> 64) + (other >> 64)


cdef class OptimalArithmetic(Arithmetic):
    """A coefficient is its least residue, in one word."""

    cdef PrimeArithmetic base
    cdef Multiplication multiplication
    cdef Reduction reduction
    cdef uint64_t p, c, alpha
    cdef wide reciprocal
    cdef int bits, folds
    # Whether a 128-bit accumulator holds a column of products; one times alpha as well (the
    # paper's special case); and Karatsuba's unreduced sums.
    cdef bint holds_column, holds_alpha, holds_sums, uses_im
    # The p^k-th power takes coefficient i to targets[k][i], times factors[k][i].
    cdef unsigned char[MAX_WORDS][MAX_WORDS] targets
    cdef uint64_t[MAX_WORDS][MAX_WORDS] factors

    def __cinit__(self, p, int degree, alpha, str multiplication, str reduction, chain):
        """With no chain, the inversion is IM."""
        if not 2 <= degree <= MAX_WORDS:
            raise ValueError(f"the degree must be from 2 to {MAX_WORDS}")
        self.base, self.words, self.input_bits = PrimeArithmetic(p), degree, 64
        self.p, self.alpha, self.bits = p, alpha % p, p.bit_length()
        self.c = c = (1 << p.bit_length()) - p
        self.multiplication = MULTIPLICATION_NAMES[multiplication]
        self.reduction = REDUCTION_NAMES[reduction]
        limit = 1 << <object>128
        high, low = divmod(limit // p, 1 << <object>64)
        self.reciprocal = <wide><uint64_t>high << 64 | <uint64_t>low
        # IM adds up three products, whatever the degree.
        column = max(degree, 3) * p * p
        self.holds_column = column < limit
        self.holds_alpha = column * (alpha % p) < limit
        self.holds_sums = self.holds_column and 2 * degree * p < 1 << <object>64
        bound = min(limit, max(column * (alpha % p + 3), 1 << <object>64))
        while self.reduction == SHIFT_ADD and bound >= 2 * p and self.folds < 256:
            bound, self.folds = (bound >> p.bit_length()) * c + p + c - 1, self.folds + 1
        self.uses_im = chain is None
        self.set_chain(chain or ())
        for k in range(degree):
            for i in range(degree):
                turns, self.targets[k][i] = divmod(i * p ** <object>k, degree)
                self.factors[k][i] = pow(alpha, turns, p)

    cdef inline uint64_t below_p(self, wide value) noexcept nogil:
        """For a value below 2p."""
        cdef wide less = value - self.p
        return <uint64_t>less + (self.p & mask_of(<uint64_t>(less >> 127)))

    cdef inline wide times(self, uint64_t a, uint64_t b) noexcept nogil:
        self.count(MULTIPLICATIONS, 1)
        return <wide>a * b

    cdef uint64_t reduce(self, wide value) noexcept nogil:
        cdef wide high
        self.count(REDUCTIONS, 1)
        if self.reduction == BARRETT:
            return self.below_p(value - high_product(value, self.reciprocal) * self.p)
        if self.reduction == DIVISION:
            return remainder_vartime(value, self.p)
        for _ in range(self.folds):
            high = value >> self.bits
            value -= high << self.bits
            for shift in range(self.bits // 2 + 1):
                if self.c >> shift & 1:
                    value += high << shift
        return self.below_p(value)

    cdef inline wide product(self, uint64_t a, uint64_t b) noexcept nogil:
        """A product that a column can take: reduced only if the accumulator needs that."""
        return self.times(a, b) if self.holds_column else self.reduce(self.times(a, b))

    cdef uint64_t coefficient(self, wide low, wide high, bint wraps) noexcept nogil:
        """low + alpha*high."""
        if wraps:
            self.count(MULTIPLICATIONS, 1)
            low += (high if self.holds_alpha else <wide>self.reduce(high)) * self.alpha
        return self.reduce(low)

    cdef uint64_t column(self, In a, In b, int k, bint square) noexcept nogil:
        """Coefficient k of a product, with x^m = alpha applied on the way (Algorithm 1)."""
        cdef wide sums[2]
        cdef int m = self.words, j
        sums[0] = sums[1] = 0
        for i in range(m):
            j = k - i + m * (i > k)
            if not square or i <= j:
                sums[i > k] += self.product(a[i], b[j]) << (square and i < j)
        return self.coefficient(sums[0], sums[1], k < m - 1)

    cdef void by_columns(self, Out out, In a, In b, bint square) noexcept nogil:
        cdef uint64_t result[MAX_WORDS]
        for k in range(self.words):
            result[k] = self.column(a, b, k, square)
        memcpy(out, result, 8 * self.words)

    cdef void karatsuba(self, wide *out, In a, In b, int count) noexcept nogil:
        """2*count - 1 coefficients: exact where the sums fit, and otherwise reduced."""
        cdef uint64_t[2][MAX_WORDS] sums
        cdef wide middle[MAX_WORDS]
        cdef int half = (count + 1) // 2, rest = count - half
        if count == 1:
            out[0] = self.times(a[0], b[0])
            if not self.holds_sums:
                out[0] = self.reduce(out[0])
            return
        for i in range(half):
            sums[0][i] = <uint64_t>self.plus(a[i], a[half + i] if i < rest else 0)
            sums[1][i] = <uint64_t>self.plus(b[i], b[half + i] if i < rest else 0)
        self.karatsuba(middle, sums[0], sums[1], half)
        self.karatsuba(out, a, b, half)
        self.karatsuba(out + 2 * half, a + half, b + half, rest)
        out[2 * half - 1] = 0
        for i in range(2 * half - 1):
            middle[i] = self.minus(middle[i], out[i])
            if i < 2 * rest - 1:
                middle[i] = self.minus(middle[i], out[2 * half + i])
        for i in range(2 * half - 1):
            out[half + i] = self.plus(out[half + i], middle[i])

    cdef inline wide plus(self, wide a, wide b) noexcept nogil:
        return a + b if self.holds_sums else self.below_p(a + b)

    cdef inline wide minus(self, wide a, wide b) noexcept nogil:
        return a - b if self.holds_sums else self.below_p(a + self.p - b)

    cdef void mul(self, Out out, In a, In b) noexcept nogil:
        cdef wide total[2 * MAX_WORDS]
        cdef int m = self.words
        if self.multiplication == COLUMN_MAJOR:
            self.by_columns(out, a, b, False)
            return
        memset(total, 0, 32 * m)
        if self.multiplication == KARATSUBA:
            self.karatsuba(total, a, b, m)
        else:
            for i in range(m):
                for j in range(m):
                    total[i + j] += self.product(a[i], b[j])
        for k in range(m):
            out[k] = self.coefficient(total[k], total[m + k], k < m - 1)

    cdef void sqr(self, Out out, In a) noexcept nogil:
        self.by_columns(out, a, a, True)

    cdef void add(self, Out out, In a, In b) noexcept nogil:
        for i in range(self.words):
            out[i] = self.below_p(<wide>a[i] + b[i])

    cdef void sub(self, Out out, In a, In b) noexcept nogil:
        for i in range(self.words):
            out[i] = self.below_p(<wide>a[i] + self.p - b[i])

    cdef void half(self, Out out, In a) noexcept nogil:
        for i in range(self.words):
            self.base.half(out + i, a + i)

    cdef void load(self, Out out, In words) noexcept nogil:
        """By Barrett's method whatever the option, so that loading is never counted."""
        for i in range(self.words):
            out[i] = self.below_p(words[i] - high_product(words[i], self.reciprocal) * self.p)

    cdef void frobenius(self, Out out, In a, int power) noexcept nogil:
        cdef uint64_t result[MAX_WORDS]
        cdef uint64_t factor, value
        self.count(FROBENIUS_POWERS, 1)
        for i in range(self.words):
            factor = self.factors[power][i]
            if factor == 1 or factor == self.p - 1:
                self.count(SHORT_CUTS, i > 0)
                value = a[i] if factor == 1 else self.below_p(self.p - a[i])
            else:
                value = self.reduce(self.times(a[i], factor))
            result[self.targets[power][i]] = value
        memcpy(out, result, 8 * self.words)

    cdef void invert(self, Out out, In a) noexcept nogil:
        """Either way, a multiple of the inverse and one inversion in the prime field."""
        cdef uint64_t multiple[MAX_WORDS]
        cdef uint64_t factor
        if self.uses_im:
            factor = self.euclid_vartime(multiple, a)
        else:
            self.norm_cofactor(multiple, a)
            factor = self.column(multiple, a, 0, False)
        self.base.invert_plain(&factor)
        for i in range(self.words):
            out[i] = self.reduce(self.times(multiple[i], factor))

    cdef uint64_t euclid_vartime(self, Out multiple, In a) noexcept nogil:
        """IM (Algorithm 2, looping to its step 1): the constant that multiple*a equals.

        b*a = f and c*a = g throughout. A step cancels the top two terms of f, or one where the
        degrees are equal.
        """
        cdef uint64_t[4][MAX_WORDS + 1] scratch
        cdef Out f = scratch[0], g = scratch[1], b = scratch[2], c = scratch[3]
        cdef int m = self.words, f_degree = m, g_degree, gap, top
        cdef uint64_t scale, high, low
        memset(scratch, 0, sizeof(scratch))
        memcpy(g, a, 8 * m)
        f[0], f[m], c[0] = self.p - self.alpha, 1, 1
        g_degree = degree_of(g, m - 1)
        while g_degree > 0:
            gap, scale, high, low = f_degree - g_degree, g[g_degree], f[f_degree], 0
            if gap:
                low = self.reduce(
                    self.product(scale, f[f_degree - 1])
                    + self.product(self.p - high, g[g_degree - 1])
                )
                high = self.reduce(self.times(high, scale))
                scale = self.reduce(self.times(scale, scale))
            top = f_degree - 1 - (gap > 0)
            self.cancel(f, g, g_degree, top, gap, scale, high, low)
            self.cancel(b, c, degree_of(c, m - 1), m - g_degree, gap, scale, high, low)
            f[top + 1] = f[f_degree] = 0
            f_degree = degree_of(f, top)
            if f_degree < g_degree:
                f, g, b, c, f_degree, g_degree = g, f, c, b, g_degree, f_degree
        memcpy(multiple, c, 8 * m)
        return g[0]

    cdef void cancel(
        self, Out f, In g, int g_degree, int top, int gap,
        uint64_t scale, uint64_t high, uint64_t low,
    ) noexcept nogil:
        """f = scale*f - (high x^gap + low x^(gap - 1)) g, up to the term of degree `top`."""
        cdef wide total
        for i in range(top + 1):
            total = self.product(scale, f[i]) if f[i] else 0
            if 0 <= i - gap <= g_degree:
                total += self.product(self.p - high, g[i - gap])
            if gap and 0 <= i - gap + 1 <= g_degree:
                total += self.product(self.p - low, g[i - gap + 1])
            f[i] = self.reduce(total) if total else 0


cdef int degree_of(In polynomial, int most) noexcept nogil:
    """0 for the zero polynomial too."""
    while most and not polynomial[most]:
        most -= 1
    return most
