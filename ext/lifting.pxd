from libc.stdint cimport uint64_t

from ecfast._ext.coordinates cimport Numbering
from ecfast._ext.table cimport Operation, Table

cdef enum:
    NO_ROOT = -1


cdef class Lifting:
    cdef Table table
    cdef list kept
    cdef Numbering numbering
    cdef Operation load, store, add, multiply, square
    cdef size_t element_bytes, scratch_bytes

    cdef const char *keep(self, bytes data) except NULL
    cdef int solve(self, uint64_t *out, const uint64_t *given, char *scratch) noexcept nogil
