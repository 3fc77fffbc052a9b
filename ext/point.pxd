from ecfast._ext.ladders.base cimport Ladder


cdef class CurveCore:
    # The default kernel's ladder for points in the subgroup, once there is one.
    cdef public Ladder _fast_ladder


cdef class PointCore:
    cdef readonly CurveCore curve
    # x then y, as little-endian words.
    cdef readonly bytes _words
    cdef readonly bint _at_infinity
    # Whether the point is in the subgroup, or None while that is unknown.
    cdef public object _membership

    cpdef _multiplied(self, Ladder ladder, k)


cdef PointCore make_point(type cls, CurveCore curve, bytes words, bint at_infinity, membership)
