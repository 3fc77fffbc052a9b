"""The constant-time x-only ladder of a Montgomery or binary curve."""

from libc.stdint cimport uint64_t

from ecfast._ext.ladders.base cimport Ladder, Work, begin_loop, conclude, take
from ecfast._ext.table cimport MAX_LANES, Operation, Table, call2, call3, call4, test


cdef class MontgomeryLadder(Ladder):
    """With `x_only`, y is neither read nor recovered, and x may belong to the twist.

    It runs over `bits` bits, or over all of a scalar that has more bytes than those need.
    """

    cdef Operation first, step, order, last
    cdef size_t bits
    cdef bint x_only, fails_at_zero

    def __init__(self, Table table not None, modulus, size_t bits, bint x_only):
        self.bind(table, 1, 0, 0)
        self.take_scalars((bits + 7) // 8, modulus)
        self.bits, self.x_only, self.last_name = bits, x_only, None if x_only else "ladder_recover"
        # The ladder works in the curve's own coordinates.
        self.ops.enter.function = self.ops.leave.function = NULL
        self.first, self.step = table.find("ladder_start"), table.find("ladder_step")
        self.order = table.find("ladder_order")
        self.last = table.find("ladder_finish_x" if x_only else "ladder_recover")
        # Only a Montgomery curve has an x-only result, and a step that fails at x = 0.
        self.fails_at_zero = table.find("ladder_finish_x").function != NULL
        if not self.step.function or not self.last.function:
            raise ValueError("the table has no Montgomery ladder")

    cdef void compute(self, Work *work) noexcept nogil:
        cdef const unsigned char *scalar = <const unsigned char *>work.scalars
        cdef bint is_long = work.scalar_bytes > self.scalar_bytes
        cdef size_t left = 8 * work.scalar_bytes if is_long else self.bits
        cdef char *rungs = take(work, self.step.block_bytes[0])
        cdef uint64_t[MAX_LANES] bits = [0, 0, 0, 0]
        cdef uint64_t[MAX_LANES] swaps
        if self.fails_at_zero and test(&work.ops.field_is_zero, work.points):
            # (0, 0) has order 2, and is the one difference that a step gets wrong.
            # The result starts as zeros, which both it and the identity read as.
            work.at_infinity[0] = ~scalar[0] & 1
            return
        call2(&self.first, rungs, work.points)
        begin_loop(work)
        while left:
            left -= 1
            for lane in range(work.ops.lanes):
                swaps[lane] = bits[lane]
                bits[lane] = scalar[lane * self.scalar_bytes + (left >> 3)] >> (left & 7) & 1
                swaps[lane] ^= bits[lane]
            call4(&self.step, rungs, rungs, work.points, swaps)
        call3(&self.order, rungs, rungs, bits)
        if self.x_only:
            call2(&self.last, work.result, rungs)
        else:
            conclude(work, &self.last, rungs, work.points)
