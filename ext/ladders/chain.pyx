"""Multiplication by a Euclidean addition chain."""

from libc.stdint cimport uint64_t

from ecfast._ext.ladders.base cimport Ladder, Work, begin_loop, input_point, take
from ecfast._ext.table cimport Operation, Table, call2, call3


cdef class ChainLadder(Ladder):
    """The scalar has a byte for each step, whose lowest bit is set for a small step.

    The start is "endomorphism" for (P, phi(P)), "doubling" for (P, 2P) or "pair" for two
    points. The result is flagged as at infinity also when a step failed.
    """

    cdef Operation first, step, big_step, last
    cdef bint maps, doubles

    def __init__(self, Table table not None, str method, str start):
        self.maps, self.doubles = start == "endomorphism", start == "doubling"
        self.bind(table, 1 if self.maps or self.doubles else 2, 0, 0)
        self.last_name = None
        self.first = table.find("eac_start_doubling" if self.doubles else "eac_start")
        self.last = table.find("eac_finish_x" if method == "eac-x" else "eac_finish")
        self.step = table.find(
            {"eac": "eac_step", "eac-x": "eac_step_x", "eac-zaddb": "eac_zaddb_small"}[method]
        )
        if method == "eac-zaddb":
            self.big_step = table.find("eac_zaddb_big")
        if not self.step.function or (self.maps and not self.ops.endomorphism.function):
            raise ValueError("the table lacks an operation of this chain method")

    cdef void compute(self, Work *work) noexcept nogil:
        cdef char *pair = take(work, self.first.block_bytes[0])
        cdef uint64_t small
        cdef size_t i
        if self.doubles:
            call2(&self.first, pair, work.points)
        elif self.maps:
            call2(&work.ops.endomorphism, work.result, work.points)
            call3(&self.first, pair, work.points, work.result)
        else:
            call3(&self.first, pair, work.points, input_point(work, 1))
        begin_loop(work)
        # A last small step adds the two points.
        for i in range(work.scalar_bytes + 1):
            small = work.scalars[i] & 1 if i < work.scalar_bytes else 1
            if self.big_step.function:
                # ZADDb picks its registers by the bit, so it is not constant-time.
                call2(&self.step if small else &self.big_step, pair, pair)
            else:
                call3(&self.step, pair, pair, &small)
        call3(&self.last, work.result, work.at_infinity, pair)
