"""The native halves of Point and Curve, which keep `k * P` free of Python frames."""

from cpython.number cimport PyIndex_Check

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

    @classmethod
    def _make(cls, CurveCore curve not None, bytes words not None, bint at_infinity, membership):
        return make_point(cls, curve, words, at_infinity, membership)

    def __mul__(self, k):
        if (
            type(k) is int
            and self._membership is True
            and not self._at_infinity
            and self.curve._fast_ladder is not None
        ):
            return self._multiplied(self.curve._fast_ladder, k)
        return self._times(k) if PyIndex_Check(k) else NotImplemented

    def __rmul__(self, k):
        return PointCore.__mul__(self, k)

    cpdef _multiplied(self, Ladder ladder, k):
        """k times this affine point. A multiple of an outsider may be in the subgroup or not."""
        cdef bint at_infinity = False
        cdef bytes words = ladder.execute(ladder.encode(k), self._words, &at_infinity)
        return make_point(type(self), self.curve, words, at_infinity, self._membership or None)


cdef PointCore make_point(type cls, CurveCore curve, bytes words, bint at_infinity, membership):
    cdef PointCore point = PointCore.__new__(cls)
    point.curve, point._words = curve, words
    point._at_infinity, point._membership = at_infinity, membership
    return point
