"""The native halves of Point and Curve, which keep `k * P` free of Python frames."""

from cpython.number cimport PyIndex_Check


cdef class CurveCore:
    pass


cdef class PointCore:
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


def member_product(CurveCore curve not None, Ladder ladder, k, point):
    """None unless there is a ladder, a plain int and an affine member of this curve's subgroup."""
    if ladder is not None and type(k) is int and is_member(curve, point):
        return (<PointCore>point)._multiplied(ladder, k)


cdef bint is_member(CurveCore curve, point) noexcept:
    if not isinstance(point, PointCore) or (<PointCore>point).curve is not curve:
        return False
    return not (<PointCore>point)._at_infinity and (<PointCore>point)._membership is True


def are_members(CurveCore curve not None, list scalars not None, list points not None):
    """Whether all are plain ints, and affine points known to be in this curve's subgroup."""
    for k in scalars:
        if type(k) is not int:
            return False
    for point in points:
        if not is_member(curve, point):
            return False
    return True
