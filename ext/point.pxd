from ecfast._ext.coordinates cimport Numbering
from ecfast._ext.executor cimport Executor


cdef class PointCore


cdef class CurveCore:
    cdef readonly Numbering numbering
    # On an Edwards curve a point's negative has the other x, and RFC 8032's encoding this size.
    cdef readonly bint is_edwards
    cdef readonly size_t rfc8032_size
    # The words of the identity, which is at infinity unless the curve is an Edwards curve.
    cdef bytes identity_words
    cdef public PointCore _generator
    # Once they exist: the executors of k P and of k1 P + k2 Q in the subgroup, and that of P + Q.
    cdef public Executor fast_executor, fast_sum_executor, adder


cdef class PointCore:
    cdef readonly CurveCore curve
    # x then y, as little-endian words.
    cdef readonly bytes words
    cdef readonly bint at_infinity
    # Whether the point is in the subgroup, or None while that is unknown.
    cdef readonly object membership
    # Its table of multiples, if it has one, and the executor that reads that.
    cdef readonly object table
    cdef Executor table_executor
    # The multiplications after which it makes a table unasked, or 0 if it never does.
    cdef public long uses_until_table

    cpdef multiplied(self, Executor executor, k)
    cpdef note_uses(self, long count)
    cdef bint is_the_identity(self) noexcept
    cdef object coordinate(self, size_t axis)


cdef class KernelCore:
    cdef readonly CurveCore curve
    # The kernel's executor for points in the subgroup, once there is one.
    cdef public Executor fast_executor


cdef PointCore make_point(type cls, CurveCore curve, bytes words, bint at_infinity, membership)
