from libc.stdint cimport uint64_t

from ecfast._ext.coordinates cimport Numbering
from ecfast._ext.lifting cimport Lifting
from ecfast._ext.table cimport Operation, Table


cdef class Decoder:
    cdef Table table
    cdef Numbering numbering
    cdef Operation load, store, enter, on_curve, multiply, invert
    cdef size_t element_bytes

    cdef bint is_on_curve(self, const char *words, char *scratch) noexcept nogil
    cdef object if_on_curve(self, bytes point)
    cdef object completed(self, Lifting lifting, bytes point, size_t axis, int bit)
