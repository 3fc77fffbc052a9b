"""The signed window method over any triple of coordinate systems. Variable-time."""

from libc.stdint cimport int16_t, uint64_t
from libc.string cimport memcpy

cimport ecfast._ext.recode as recode
from ecfast._ext.ladders.base cimport Ladder, Operations, Work, begin_loop, take
from ecfast._ext.table cimport Operation, Table, call2, call3, call4


cdef class MixedWindow(Ladder):
    """Digits are odd and below 2^window. A result at infinity may also mean that an addition
    failed, so the caller then uses another method."""

    cdef Operation mark, multiple, entry, negate, lift, start_add
    cdef Operation double_1, double_last, add, last
    cdef Operation step, first, following, gap, twice_y, add_with, double_with
    cdef int window, bits

    def __init__(self, Table table not None, modulus, int window):
        self.window, self.bits = window, modulus.bit_length()
        self.bind(table, 1, 4 << window, 2 * self.bits + 64)
        self.take_scalars(8 * ((self.bits + 24) // 64 + 1), modulus)
        self.last_name = None
        self.mark, self.multiple = table.find("mixed_mark"), table.find("mixed_multiple")
        self.entry, self.negate = table.find("mixed_entry"), table.find("mixed_negate")
        self.lift, self.start_add = table.find("mixed_start"), table.find("mixed_start_add")
        self.double_1 = table.find("mixed_double")
        self.double_last = table.find("mixed_double_last")
        self.add, self.last = table.find("mixed_add"), table.find("mixed_finish")
        self.step, self.first = table.find("mixed_step"), table.find("mixed_first")
        self.following = table.find("mixed_next")
        self.gap, self.twice_y = table.find("mixed_run"), table.find("mixed_twice_y")
        self.add_with = table.find("mixed_add_with")
        self.double_with = table.find("mixed_double_with")
        if not self.add.function:
            raise ValueError("the table has no mixed coordinates")

    cdef void in_sequence(self, Work *work, char *row, const char *base, int count) noexcept nogil:
        cdef size_t size = self.largest_block
        cdef char *twice = take(work, size)
        if count > 1:
            call2(&self.step, twice, base)
            call3(&self.first, row + size, twice, base)
        for i in range(2, count):
            call3(&self.following, row + i * size, row + (i - 1) * size, twice)

    cdef void in_batches(self, Work *work, char *row, const char *base, int count) noexcept nogil:
        """Each round adds D = 2^i P to every multiple so far and doubles D, on one inversion."""
        cdef const Operations *ops = work.ops
        cdef size_t size = self.largest_block, element = ops.element_bytes
        cdef char *step = take(work, size)
        cdef char *values = take(work, (count + 1) * element)
        cdef char *products = take(work, (count + 1) * element)
        cdef int known = 0, doubles
        call2(&self.multiple, step, base)
        while count > 1 and known < count:
            doubles = 2 * known < count
            for i in range(known):
                call3(&self.gap, values + i * element, row + i * size, step)
            call2(&self.twice_y, values + known * element, step)
            invert_all(ops, values, products, known + doubles)
            for i in range(known):
                call4(
                    &self.add_with, row + (known + i) * size, row + i * size, step,
                    values + i * element,
                )
            if doubles:
                call3(&self.double_with, step, step, values + known * element)
            known = max(2 * known, 1)

    cdef const char *pick(self, const char *row, int digit, char *spare) noexcept nogil:
        cdef const char *entry = row + max(digit, -digit) // 2 * self.largest_block
        if digit > 0:
            return entry
        call2(&self.negate, spare, entry)
        return spare

    cdef void compute(self, Work *work) noexcept nogil:
        cdef size_t size = self.largest_block
        cdef int count = 1 << (self.window - 1), largest = 2 * count - 1
        cdef int position = self.bits, below, saved = 1
        cdef int16_t *digits = <int16_t *>take(work, 2 * self.bits + 2)
        cdef char *row = take(work, count * size)
        cdef char *total = take(work, size)
        cdef char *before = take(work, size)
        cdef char *spare = take(work, size)
        recode.naf_vartime(digits, <const uint64_t *>work.scalars, self.bits + 1, count)
        while position >= 0 and not digits[position]:
            position -= 1
        if position < 0:
            work.at_infinity[0] = True
            return
        call2(&self.mark, spare, work.points)
        call2(&self.multiple, row, spare)
        if self.step.function:
            self.in_sequence(work, row, spare, count)
        else:
            self.in_batches(work, row, spare, count)
        for i in range(count):
            call2(&self.entry, row + i * size, row + i * size)

        begin_loop(work)
        # A short first digit d reaches 2^saved d by one addition of two entries (Cohen et al.).
        while digits[position] << saved <= largest:
            saved += 1
        below = position - 1
        while below >= 0 and not digits[below]:
            below -= 1
        if 1 < saved < position - below:
            call3(
                &self.start_add, total, self.pick(row, largest, spare),
                self.pick(row, (digits[position] << saved) - largest, spare),
            )
            position -= saved
        else:
            call2(&self.lift, total, self.pick(row, digits[position], spare))
        for i in range(position - 1, -1, -1):
            if digits[i]:
                call2(&self.double_last, before, total)
                call3(&self.add, total, before, self.pick(row, digits[i], spare))
            else:
                call2(&self.double_1, total, total)
        call3(&self.last, work.result, work.at_infinity, total)


cdef void invert_all(const Operations *ops, char *values, char *products, int count) noexcept nogil:
    """Montgomery's trick: I + 3(count - 1)M. One zero makes them all zero."""
    cdef size_t size = ops.element_bytes
    cdef char *inverse = products + (count - 1) * size
    for i in range(1, count):
        call3(
            &ops.field_mul, products + i * size,
            products + (i - 1) * size if i > 1 else values, values + i * size,
        )
    call2(&ops.field_inv, inverse if count > 1 else values, inverse if count > 1 else values)
    for i in range(count - 1, 0, -1):
        call3(&ops.field_mul, products, inverse, products + (i - 1) * size if i > 1 else values)
        call3(&ops.field_mul, inverse if i > 1 else values, inverse, values + i * size)
        memcpy(values + i * size, products, size)
