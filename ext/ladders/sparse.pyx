"""Variable-time ladders, which skip zero digits. For public scalars only."""

from libc.stdint cimport int16_t, uint64_t

cimport ecfast._ext.recode as recode
cimport ecfast._ext.ladders.tables as tables
from ecfast._ext.ladders.base cimport (
    Ladder, Operations, Work, begin_loop, double_times, finish, take,
)
from ecfast._ext.split cimport Splitter
from ecfast._ext.table cimport Table, call2, call3, mask_of, test
from ecfast._ext.words cimport negate_masked

cdef enum Recoding:
    BINARY, NAF, JOINT_SPARSE

# The digit for the column (first, second), over the entries P, P + Q, Q and P - Q.
cdef int16_t[3][3] PAIR_DIGITS = [[-3, -1, -7], [-5, 0, 5], [7, 1, 3]]


cdef char *add_digits_vartime(
    Work *work, const char *entries, int count, const int16_t *digits, int rows, int length
) noexcept nogil:
    """The digit d of a row stands for its entry number |d|/2. A fast addition that fails leaves
    a degenerate point, and is then done again by the complete one."""
    cdef const Operations *ops = work.ops
    cdef char *total = take(work, ops.point_bytes)
    cdef char *attempt = take(work, ops.point_bytes)
    cdef char *negated = take(work, ops.entry_bytes)
    cdef const char *entry
    cdef int owed = 0, position, row, digit
    cdef bint started = False, is_first = True, merged
    begin_loop(work)
    for position in range(length - 1, -1, -1):
        owed += started
        for row in range(rows):
            digit = digits[row * length + position]
            if not digit:
                continue
            entry = entries + (row * count + max(digit, -digit) // 2) * ops.entry_bytes
            if digit < 0:
                call2(&ops.negate, negated, entry)
                entry = negated
            if not started:
                call2(&ops.lift, total, entry)
                started = True
                continue
            # Merged, a first step of 2P + P would begin with P + P.
            merged = owed > is_first and ops.double_add.function != NULL
            is_first = False
            double_times(ops, total, owed - merged)
            owed = 0
            call3(&ops.double_add if merged else &ops.add, attempt, total, entry)
            if test(&ops.is_degenerate, attempt):
                double_times(ops, total, merged)
                call3(&ops.add_complete, attempt, total, entry)
            total, attempt = attempt, total
    if not started:
        call2(&ops.identity, total, work.scale)
    double_times(ops, total, owed)
    return total


cdef class Sparse(Ladder):
    """The sum of k*P over the points, with every part of every scalar on the same doublings.

    "naf" gives each part a row of `entries` odd multiples. On two halves, "binary" and "jsf"
    add one of P, Q, P + Q and P - Q for each column.
    """

    cdef Splitter splitter
    cdef Recoding recoding
    cdef int entries

    def __init__(
        self, Table table not None, Splitter splitter not None, modulus,
        str recoding, int entries, int points=1,
    ):
        cdef int rows = points * splitter.dimension
        cdef size_t words = splitter.scratch_words() + rows * splitter.part_words
        cdef size_t digits = rows * (splitter.bits + 1)
        self.bind(table, points, 8 + (rows + 1) * entries, 8 * words + 2 * digits + 128)
        self.take_scalars(8 * splitter.input_words, modulus)
        if rows > 4:
            raise ValueError("there are at most four parts in all")
        self.splitter, self.entries = splitter, entries
        self.recoding = {"binary": BINARY, "naf": NAF, "jsf": JOINT_SPARSE}[recoding]

    cdef void compute(self, Work *work) noexcept nogil:
        cdef int dimension = self.splitter.dimension, words = self.splitter.part_words
        cdef int rows = work.point_count * dimension, length = self.splitter.bits + 1
        cdef bint joint = dimension == 2 and self.recoding != NAF
        cdef int count = 4 if joint else self.entries, i, row
        cdef char *entries = take(work, rows * count * work.ops.entry_bytes)
        cdef int16_t *digits = <int16_t *>take(work, 2 * rows * length)
        cdef uint64_t *parts = <uint64_t *>take(
            work, 8 * (rows * words + self.splitter.scratch_words())
        )
        cdef uint64_t negative[4]
        if joint:
            tables.pair(work, entries, 4, NULL)
        elif not tables.odd_multiples(work, entries, count, dimension):
            count = 1
            tables.odd_multiples(work, entries, 1, dimension)
        for i in range(work.point_count):
            self.splitter.split(
                parts + i * dimension * words,
                <const uint64_t *>(work.scalars + i * self.scalar_bytes),
                parts + rows * words,
            )
        for row in range(rows):
            negative[row] = parts[(row + 1) * words - 1] >> 63
            negate_masked(parts + row * words, mask_of(negative[row]), words)
            if self.recoding == BINARY:
                recode.binary_vartime(digits + row * length, parts + row * words, length)
            elif self.recoding == NAF:
                recode.naf_vartime(digits + row * length, parts + row * words, length, count)
        if self.recoding == JOINT_SPARSE:
            recode.joint_sparse_vartime(digits, digits + length, parts, parts + words, length)
        for row in range(rows):
            for i in range(length if negative[row] else 0):
                digits[row * length + i] *= -1
        if joint:
            rows = 1
            for i in range(length):
                digits[i] = PAIR_DIGITS[digits[i] + 1][digits[length + i] + 1]
        finish(work, add_digits_vartime(work, entries, count, digits, rows, length))
