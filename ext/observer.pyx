"""Hooks for the Unicorn emulator that count and digest what a program does, at native speed."""

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t, uintptr_t


cdef struct Record:
    uint64_t instructions
    uint64_t path
    uint64_t addresses
    # The instructions that lay outside the addresses from `start` up to `end`, and the first.
    uint64_t start
    uint64_t end
    uint64_t strays
    uint64_t first_stray
    # The code, from `start` on, and the divisions among those that ran.
    const uint8_t *code
    uint64_t divisions


cdef inline uint64_t mixed(uint64_t digest, uint64_t word) noexcept nogil:
    """Each step is one-to-one in both, so one changed word always changes the digest."""
    digest = (digest ^ word) * 0x9E3779B97F4A7C15ULL
    return digest ^ (digest >> 32)


cdef inline bint is_division(const uint8_t *code) noexcept nogil:
    """Thumb-2's sdiv begins with the halfword FB9n, and udiv with FBBn."""
    return code[1] == 0xFB and (code[0] & 0xD0) == 0x90


cdef void on_instruction(
    void *engine, uint64_t address, uint32_t size, Record *record
) noexcept nogil:
    record.instructions += 1
    record.path = mixed(record.path, address)
    if address < record.start or address >= record.end:
        if not record.strays:
            record.first_stray = address
        record.strays += 1
    elif size == 4:
        record.divisions += is_division(record.code + (address - record.start))


cdef void on_access(
    void *engine, int kind, uint64_t address, int size, int64_t value, Record *record
) noexcept nogil:
    record.addresses = mixed(record.addresses, (address << 8) | <uint64_t>size)


INSTRUCTION_HOOK = <uintptr_t>&on_instruction
ACCESS_HOOK = <uintptr_t>&on_access


cdef class Observer:
    """What the hooks have seen. Both take `address` as their user data."""

    cdef Record record
    cdef bytes code

    def __init__(self, uint64_t start, bytes code):
        self.code = code
        self.record.code = <const uint8_t *>code
        self.record.start = start
        self.record.end = start + len(code)

    @property
    def address(self):
        return <uintptr_t>&self.record

    def take(self):
        """Give the count, both digests, the divisions and the first stray address or None.

        It then begins again.
        """
        cdef Record seen = self.record
        self.record = Record(0, 0, 0, seen.start, seen.end, 0, 0, seen.code, 0)
        stray = seen.first_stray if seen.strays else None
        return seen.instructions, seen.path, seen.addresses, seen.divisions, stray
