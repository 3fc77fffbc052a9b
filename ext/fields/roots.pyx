"""Square roots over any table's field operations, with no branch on the element."""

from libc.string cimport memcpy

from ecfast._ext.fields.powers cimport raise_to
from ecfast._ext.table cimport Operation, Table, call2, call3, call4

from array import array


def square_root(
    Table table not None, bytes element not None, bytes unity not None, chain, int twos
):
    """A root if there is one (RFC 9380, appendix I.4); the caller squares it to find out.

    q - 1 = 2^twos * odd, and the element `unity` has order 2^twos. The chain is that of the power
    (odd - 1)/2, or of one that is the same on every unit.
    """
    cdef Operation mul = table.find("field_mul"), sqr = table.find("field_sqr")
    cdef Operation mul_unless_one = table.find("field_mul_unless_one")
    cdef size_t size = mul.block_bytes[0]
    if <size_t>len(element) != size or <size_t>len(unity) != size:
        raise ValueError(f"an element has {size} bytes")
    cdef const int[::1] links = array("i", [number for link in chain for number in link] + [0])
    cdef size_t count = len(chain)
    scratch = bytearray((5 + count) * size)
    cdef char *root = scratch
    cdef char *error = root + size
    cdef char *probe = error + size
    cdef char *factor = probe + size
    cdef char *powers = factor + size
    cdef int i
    memcpy(powers, <const char *>element, size)
    memcpy(factor, <const char *>unity, size)
    cdef const char *power = raise_to(&mul, &sqr, powers, &links[0], count)
    call3(&mul, root, power, powers)
    call3(&mul, error, root, power)
    for i in range(twos - 2, -1, -1):
        memcpy(probe, error, size)
        for _ in range(i):
            call2(&sqr, probe, probe)
        call4(&mul_unless_one, root, root, factor, probe)
        call2(&sqr, factor, factor)
        call4(&mul_unless_one, error, error, factor, probe)
    return root[:size]
