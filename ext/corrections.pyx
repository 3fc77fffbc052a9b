"""The modular corrections that Longa's slides time: complete or not, branching or not.

An element has four words, modulo 2^256 - c.
"""

from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from ecfast._ext.table cimport mask_of
from ecfast._ext.words cimport add_masked, shift_right, subtract

cdef extern from *:
    """
    #define KEEP_BRANCH() __asm__ volatile("")
    """
    void KEEP_BRANCH() nogil

cdef enum Operation:
    SUBTRACT, ADD, DOUBLE, HALVE

OPERATIONS = {"sub": SUBTRACT, "add": ADD, "double": DOUBLE, "half": HALVE}


cdef inline uint64_t add_if(
    uint64_t *a, const uint64_t *b, uint64_t flag, bint branching
) noexcept nogil:
    if not branching:
        return add_masked(a, a, b, mask_of(flag), 4)
    if not flag:
        return 0
    KEEP_BRANCH()
    return add_masked(a, a, b, <uint64_t>-1, 4)


cdef inline void step(
    Operation operation, uint64_t *a, const uint64_t *b, const uint64_t *p, const uint64_t *c,
    bint complete, bint branching,
) noexcept nogil:
    cdef uint64_t carry = 0
    if operation == SUBTRACT:
        add_if(a, p, subtract(a, a, b, 4), branching)
        return
    if operation == HALVE:
        shift_right(a, add_if(a, p, a[0] & 1, branching), 1, 4)
    else:
        carry = add_masked(a, a, b if operation == ADD else a, <uint64_t>-1, 4)
    if complete:
        add_if(a, p, subtract(a, a, p, 4) ^ carry, branching)
    elif operation != HALVE:
        add_if(a, c, carry, branching)


def run(str name, uint64_t c, bytes operands not None, long times, bint complete, bint branching):
    """Apply it so often to the first operand, with the others in turn; returns the result."""
    cdef Operation operation = OPERATIONS[name]
    cdef const uint64_t *others = <const uint64_t *><const char *>operands
    cdef long count = len(operands) // 32, at = 0
    cdef uint64_t[4] a
    cdef uint64_t[4] gap = [c, 0, 0, 0]
    cdef uint64_t[4] p = [0 - c, <uint64_t>-1, <uint64_t>-1, <uint64_t>-1]
    if not count:
        raise ValueError("an operand has 32 bytes")
    memcpy(a, others, 32)
    for _ in range(times):
        at = at + 1 if at + 1 < count else 0
        step(operation, a, others + 4 * at, p, gap, complete, branching)
    return int.from_bytes((<char *>a)[:32], "little")
