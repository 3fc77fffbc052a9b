"""Constant-time ladders: no branch and no address depends on the scalar."""

from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free

cimport ecfast._ext.recode as recode
cimport ecfast._ext.ladders.tables as tables
from ecfast._ext.ladders.base cimport (
    Ladder, Operations, Work, begin_loop, double_times, finish, take,
)
from ecfast._ext.recode cimport Digits
from ecfast._ext.split cimport Splitter
from ecfast._ext.table cimport MAX_LANES, Table, call2, call3, call4, mask_of
from ecfast._ext.words cimport negate_masked


# Rows of entries, with a digit for each row in each window.
cdef struct Rows:
    char *entries
    uint64_t count
    int rows, window, windows
    Digits digits


cdef void pick(
    const Operations *ops, char *out, const Rows *rows, int row, int digit
) noexcept nogil:
    cdef const char *entries = rows.entries + row * rows.count * ops.entry_bytes
    call4(&ops.lookup, out, entries, rows.digits.index + digit * ops.lanes, &rows.count)
    call3(&ops.negate_if, out, out, rows.digits.negative + digit * ops.lanes)


cdef char *add_windows(Work *work, const Rows *rows, int complete_windows) noexcept nogil:
    """From the top: double a window's worth, then add one entry of each row."""
    cdef const Operations *ops = work.ops
    cdef char *total = take(work, ops.point_bytes)
    cdef char *picked = take(work, rows.rows * ops.entry_bytes)
    cdef int i, row, added
    begin_loop(work)
    for i in range(rows.windows - 1, -1, -1):
        for row in range(rows.rows):
            pick(ops, picked + row * ops.entry_bytes, rows, row, i * rows.rows + row)
        added = 1
        if i == rows.windows - 1:
            call2(&ops.lift, total, picked)
        elif ops.double_add.function and rows.window > 1 and i >= complete_windows:
            double_times(ops, total, rows.window - 1)
            call3(&ops.double_add, total, total, picked)
        elif ops.double_then_add.function and rows.window == 1 and i >= complete_windows:
            call3(&ops.double_then_add, total, total, picked)
        else:
            double_times(ops, total, rows.window)
            added = 0
        for row in range(added, rows.rows):
            call3(
                &ops.add_complete if i < complete_windows else &ops.add,
                total, total, picked + row * ops.entry_bytes,
            )
    return total


cdef void subtract_if(Work *work, char *total, const char *entry, uint64_t *flags) noexcept nogil:
    cdef const Operations *ops = work.ops
    cdef char *negated = take(work, ops.entry_bytes)
    cdef char *less = take(work, ops.point_bytes)
    call2(&ops.negate, negated, entry)
    call3(&ops.add_complete, less, total, negated)
    call4(&ops.select, total, flags, less, total)


cdef inline Digits digits_from(const Rows *rows, int offset) noexcept nogil:
    return Digits(rows.digits.index + offset, rows.digits.negative + offset, rows.digits.stride)


cdef class RegularLadder(Ladder):
    """Digits are odd, so a part is taken as (part | 1). Unless the split makes the parts odd,
    `corrects` takes the excess off at the end."""

    cdef Splitter splitter
    cdef int window, windows, complete_windows
    cdef bint corrects

    cdef int prepare(
        self, Table table, Splitter splitter, modulus, int points, size_t blocks
    ) except -1:
        cdef size_t parts = splitter.dimension * splitter.part_words * table.lanes
        cdef size_t words = splitter.scratch_words() + parts
        cdef size_t digits = 2 * splitter.dimension * (splitter.bits + 16) * table.lanes
        self.bind(table, points, blocks, 8 * (words + digits) + 160)
        self.splitter = splitter
        return self.take_scalars(8 * splitter.input_words, modulus)

    cdef uint64_t *split(self, Work *work) noexcept nogil:
        """The parts of each lane in turn."""
        cdef size_t words = self.splitter.dimension * self.splitter.part_words
        cdef uint64_t *scratch = <uint64_t *>take(work, 8 * self.splitter.scratch_words())
        cdef uint64_t *parts = <uint64_t *>take(work, 8 * words * work.ops.lanes)
        for lane in range(work.ops.lanes):
            self.splitter.split(
                parts + lane * words,
                <const uint64_t *>(work.scalars + lane * self.scalar_bytes),
                scratch,
            )
        return parts

    cdef void take_digits(self, Work *work, Rows *rows) noexcept nogil:
        rows.digits.stride = rows.rows * work.ops.lanes
        rows.digits.index = <uint64_t *>take(work, 16 * rows.windows * rows.digits.stride)
        rows.digits.negative = rows.digits.index + rows.windows * rows.digits.stride


cdef class Window(RegularLadder):
    """Signed windows, interleaved over the parts."""

    def __init__(
        self, Table table not None, Splitter splitter not None, modulus,
        int window, int complete_windows, bint corrects,
    ):
        self.prepare(table, splitter, modulus, 1, (splitter.dimension + 1) << (window - 1))
        self.window, self.windows = window, (splitter.bits + window - 1) // window
        self.complete_windows, self.corrects = complete_windows, corrects

    cdef void compute(self, Work *work) noexcept nogil:
        cdef const Operations *ops = work.ops
        cdef int words = self.splitter.part_words, complete_windows = self.complete_windows
        cdef uint64_t *parts = self.split(work)
        cdef uint64_t[MAX_LANES] were_even
        cdef Rows rows
        rows.rows, rows.window, rows.windows = self.splitter.dimension, self.window, self.windows
        rows.count = 1 << (self.window - 1)
        rows.entries = take(work, rows.rows * rows.count * ops.entry_bytes)
        if not tables.odd_multiples(work, rows.entries, rows.count, rows.rows):
            rows.count = rows.window = 1
            rows.windows = complete_windows = self.splitter.bits
            tables.odd_multiples(work, rows.entries, 1, rows.rows)
        self.take_digits(work, &rows)
        for lane in range(ops.lanes):
            for row in range(rows.rows):
                recode.regular(
                    digits_from(&rows, row * ops.lanes + lane),
                    parts + (lane * rows.rows + row) * words, rows.window, rows.windows,
                )
        cdef char *total = add_windows(work, &rows, complete_windows)
        for row in range(rows.rows if self.corrects else 0):
            for lane in range(ops.lanes):
                were_even[lane] = ~parts[(lane * rows.rows + row) * words] & 1
            subtract_if(work, total, rows.entries + row * rows.count * ops.entry_bytes, were_even)
        finish(work, total)


cdef class SignAligned(RegularLadder):
    """GLV-SAC: one addition a window, for all parts at once. Four parts need a window of 1."""

    def __init__(
        self, Table table not None, Splitter splitter not None, modulus,
        int window, int complete_windows, bint corrects,
    ):
        self.prepare(table, splitter, modulus, 1, 32 + (3 << (2 * window - 1)))
        self.window, self.windows = window, (splitter.bits + window) // window
        self.complete_windows, self.corrects = complete_windows, corrects

    cdef void compute(self, Work *work) noexcept nogil:
        cdef int words = self.splitter.part_words, others = self.splitter.dimension - 1
        cdef uint64_t *parts = self.split(work)
        cdef uint64_t[MAX_LANES] was_even
        cdef uint64_t[3 * MAX_LANES] signs_differ
        cdef uint64_t negative
        cdef Rows rows
        rows.rows, rows.window, rows.windows = 1, self.window, self.windows
        rows.count = 1 << (2 * self.window - 2 + others)
        rows.entries = take(work, max(rows.count, 4) * work.ops.entry_bytes)
        self.take_digits(work, &rows)
        for lane in range(work.ops.lanes):
            first = parts + lane * (others + 1) * words
            was_even[lane], negative = ~first[0] & 1, first[words - 1] >> 63
            first[0] |= 1
            negate_masked(first, mask_of(negative), words)
            for i in range(others):
                other = first + (i + 1) * words
                signs_differ[i * MAX_LANES + lane] = negative ^ other[words - 1] >> 63
                negate_masked(other, mask_of(other[words - 1] >> 63), words)
                recode.sign_aligned(
                    digits_from(&rows, lane), first, other, negative, self.window, self.windows, i
                )
        if others == 3:
            tables.cube(work, rows.entries, signs_differ)
        else:
            tables.pair(work, rows.entries, 2, signs_differ)
        if self.window > 1:
            tables.sign_aligned_windows(work, rows.entries, self.window)
        cdef char *total = add_windows(work, &rows, self.complete_windows)
        if self.corrects:
            subtract_if(work, total, rows.entries, was_even)
        finish(work, total)


cdef class FixedBase(RegularLadder):
    """One stored row for each window, so no doublings. The order is a prime above 2^window."""

    cdef char *entries
    cdef bint filling

    def __init__(
        self, Table table not None, Splitter splitter not None, modulus,
        int window, int complete_windows, bytes base not None,
    ):
        self.prepare(table, splitter, modulus, 1, 0)
        self.window, self.windows = window, (splitter.bits + window - 1) // window
        self.complete_windows = complete_windows
        self.entries = <char *>calloc(self.windows << (window - 1), self.ops.entry_bytes)
        if not self.entries:
            raise MemoryError
        self.filling = True
        self.run(self.encode(0), base)
        self.filling, self.point_count = False, 0

    def __dealloc__(self):
        free(self.entries)

    cdef void fill(self, Work *work) noexcept nogil:
        cdef const Operations *ops = work.ops
        cdef char *total = take(work, ops.point_bytes)
        cdef char *step = take(work, ops.entry_bytes)
        cdef char *entry = self.entries
        cdef char *base
        call2(&ops.table_single, step, work.points)
        call2(&ops.lift, total, step)
        for _ in range(self.windows):
            base = entry
            as_entry(work, base, total)
            call2(&ops.double_1, total, total)
            as_entry(work, step, total)
            call2(&ops.lift, total, base)
            for _ in range((1 << (self.window - 1)) - 1):
                entry += ops.entry_bytes
                call3(&ops.add_complete, total, total, step)
                as_entry(work, entry, total)
            entry += ops.entry_bytes
            call3(&ops.add_complete, total, total, base)

    cdef void compute(self, Work *work) noexcept nogil:
        cdef const Operations *ops = work.ops
        call2(&ops.one, work.scale, work.scale)
        if self.filling:
            self.fill(work)
            return
        cdef char *total = take(work, ops.point_bytes)
        cdef char *picked = take(work, 2 * ops.entry_bytes)
        cdef Rows rows
        rows.entries, rows.count = self.entries, 1 << (self.window - 1)
        rows.rows, rows.windows = 1, self.windows
        self.take_digits(work, &rows)
        recode.regular(rows.digits, self.split(work), self.window, self.windows)
        pick(ops, picked, &rows, 0, 0)
        for i in range(self.windows):
            # The next look-up overlaps with this addition.
            if i + 1 < self.windows:
                pick(ops, picked + (~i & 1) * ops.entry_bytes, &rows, i + 1, i + 1)
            if i == 0:
                call2(&ops.lift, total, picked)
            else:
                call3(
                    &ops.add if i < self.windows - self.complete_windows else &ops.add_complete,
                    total, total, picked + (i & 1) * ops.entry_bytes,
                )
        finish(work, total)


cdef void as_entry(Work *work, char *entry, const char *point) noexcept nogil:
    finish(work, point)
    call2(&work.ops.table_single, entry, work.result)
