from ecfast._ext.executor cimport Executor


cdef class CurveCore:
    # The default kernel's executor for points in the subgroup, once there is one.
    cdef public Executor fast_executor


cdef class PointCore:
    cdef readonly CurveCore curve
    # x then y, as little-endian words.
    cdef readonly bytes words
    cdef readonly bint at_infinity
    # Whether the point is in the subgroup, or None while that is unknown.
    cdef readonly object membership

    cpdef multiplied(self, Executor executor, k)


cdef class KernelCore:
    cdef readonly CurveCore curve
    # The kernel's executor for points in the subgroup, once there is one.
    cdef public Executor fast_executor


cdef PointCore make_point(type cls, CurveCore curve, bytes words, bint at_infinity, membership)
