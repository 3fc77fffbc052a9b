"""Square roots over any table's field operations, with no branch on the element."""

from libc.string cimport memcpy

from ecfast._ext.table cimport Operation, Table, call2, call3, call4


def square_root(Table table not None, bytes element not None, bytes unity not None, odd, int twos):
    """A root if there is one (RFC 9380, appendix I.4); the caller squares it to find out.

    p - 1 = 2^twos * odd, and the element `unity` has order 2^twos.
    """
    cdef Operation mul = table.find("field_mul"), sqr = table.find("field_sqr")
    cdef Operation mul_unless_one = table.find("field_mul_unless_one")
    cdef size_t size = mul.block_bytes[0]
    if <size_t>len(element) != size or <size_t>len(unity) != size:
        raise ValueError(f"an element has {size} bytes")
    # Where p = 3 mod 4 the root is one power, and otherwise that power times the element.
    exponent = (odd + 1) // 2 if twos == 1 else (odd - 1) // 2
    cdef bytes nibbles = bytes([int(digit, 16) for digit in f"{exponent:x}"])
    scratch = bytearray(20 * size)
    cdef char *powers = scratch
    cdef char *root = powers + 16 * size
    cdef char *error = root + size
    cdef char *probe = error + size
    cdef char *factor = probe + size
    cdef const char *a = element
    cdef int i
    memcpy(powers + size, a, size)
    memcpy(factor, <char *>unity, size)
    for i in range(2, max(nibbles) + 1):
        call3(&mul, powers + i * size, powers + (i - 1) * size, a)
    i = max(nibbles[0], 1)
    memcpy(root, powers + i * size, size)
    for i in nibbles[1:]:
        for _ in range(4):
            call2(&sqr, root, root)
        if i:
            call3(&mul, root, root, powers + i * size)
    if twos > 1:
        memcpy(error, a, size)
        if exponent:
            call3(&mul, probe, root, a)
            call3(&mul, error, probe, root)
            memcpy(root, probe, size)
    for i in range(twos - 2, -1, -1):
        memcpy(probe, error, size)
        for _ in range(i):
            call2(&sqr, probe, probe)
        call4(&mul_unless_one, root, root, factor, probe)
        call2(&sqr, factor, factor)
        call4(&mul_unless_one, error, error, factor, probe)
    return root[:size]
