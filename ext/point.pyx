"""The native halves of Point, Curve and Kernel, which keep `k * P` free of Python frames."""

from cpython.number cimport PyIndex_Check


cdef class CurveCore:
    pass


cdef class PointCore:
    @classmethod
    def from_words(
        cls, CurveCore curve not None, bytes words not None, bint at_infinity, membership
    ):
        """Make a point of what an executor gave. Nothing is checked."""
        return make_point(cls, curve, words, at_infinity, membership)

    def _remember_membership(self, bint is_member):
        self.membership = is_member

    def __mul__(self, k):
        if (
            type(k) is int
            and self.membership is True
            and not self.at_infinity
            and self.curve.fast_executor is not None
        ):
            return self.multiplied(self.curve.fast_executor, k)
        return self._times(k) if PyIndex_Check(k) else NotImplemented

    def __rmul__(self, k):
        return PointCore.__mul__(self, k)

    cpdef multiplied(self, Executor executor, k):
        """Give k times this affine point. An outsider's multiple may be in the subgroup or not."""
        cdef bint at_infinity = False
        cdef bytes words = executor.execute(executor.encode(k), self.words, &at_infinity)
        return make_point(type(self), self.curve, words, at_infinity, self.membership or None)


cdef class KernelCore:
    def __init__(self, CurveCore curve not None):
        self.curve = curve

    def mul(self, k, point):
        """Give k times the point.

        k is an integer, or `curve.scalar_size` big-endian bytes, which no Python code reads.
        """
        if self.fast_executor is not None and type(k) is int and is_member(self.curve, point):
            return (<PointCore>point).multiplied(self.fast_executor, k)
        return self._mul_any(k, point)


cdef PointCore make_point(type cls, CurveCore curve, bytes words, bint at_infinity, membership):
    cdef PointCore point = PointCore.__new__(cls)
    point.curve = curve
    point.words = words
    point.at_infinity = at_infinity
    point.membership = membership
    return point


cdef bint is_member(CurveCore curve, point) noexcept:
    if not isinstance(point, PointCore) or (<PointCore>point).curve is not curve:
        return False
    return not (<PointCore>point).at_infinity and (<PointCore>point).membership is True


def are_members(CurveCore curve not None, list scalars not None, list points not None):
    """Tell whether all are plain ints, and affine points known to be in this curve's subgroup."""
    for k in scalars:
        if type(k) is not int:
            return False
    for point in points:
        if not is_member(curve, point):
            return False
    return True
