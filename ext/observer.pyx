"""Hooks for the Unicorn emulator that count and digest what a program does, at native speed."""

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t, uintptr_t


ctypedef int (*RegisterAccess)(void *engine, int register, uint32_t *value) noexcept nogil

# The bits of the status register that hold the state of an IT block.
cdef uint32_t IT_STATE = 0x0600FC00


cdef struct Record:
    # The image's flash, which lies from `start` up to `end`. Any library begins at `kernel_end`.
    const uint8_t *flash
    uint64_t start
    uint64_t kernel_end
    uint64_t end
    # Unicorn's functions that read and write a register, and its number for the status register.
    RegisterAccess read
    RegisterAccess write
    int status_register
    # The instructions that the latest IT made conditional lie between these, until it is left.
    uint64_t block_start
    uint64_t block_end
    uint64_t instructions
    uint64_t path
    uint64_t addresses
    uint64_t divisions
    # The first instruction that was not the kernel's own, or 0.
    uint64_t first_stray


cdef inline uint64_t mixed(uint64_t digest, uint64_t word) noexcept nogil:
    """Each step is one-to-one in both, so one changed word always changes the digest."""
    digest = (digest ^ word) * 0x9E3779B97F4A7C15ULL
    return digest ^ (digest >> 32)


cdef inline bint is_division(const uint8_t *code) noexcept nogil:
    """Thumb-2's sdiv begins with the halfword FB9n, and udiv with FBBn."""
    return code[1] == 0xFB and (code[0] & 0xD0) == 0x90


cdef inline void enter_block(Record *record, uint64_t address, uint8_t mask) noexcept nogil:
    """Count an IT block at once, as Unicorn hides an instruction whose condition fails.

    The lowest set bit of the mask ends the block. A halfword from E800 up begins a long
    instruction.
    """
    record.block_start = record.block_end = address + 2
    while mask & 0xF and record.block_end < record.end:
        record.block_end += 4 if record.flash[record.block_end - record.start + 1] >= 0xE8 else 2
        record.instructions += 1
        mask <<= 1


cdef void on_instruction(
    void *engine, uint64_t address, uint32_t size, Record *record
) noexcept nogil:
    record.path = mixed(record.path, address)
    if not record.block_start <= address < record.block_end:
        record.block_end = 0
        record.instructions += 1
    if not record.start <= address < record.kernel_end and not record.first_stray:
        record.first_stray = address
    if not record.start <= address < record.end:
        return
    cdef const uint8_t *code = record.flash + (address - record.start)
    if size == 4:
        record.divisions += is_division(code)
    elif code[1] == 0xBF and code[0] & 0xF:
        enter_block(record, address, code[0])


cdef void on_access(
    void *engine, int kind, uint64_t address, int size, int64_t value, Record *record
) noexcept nogil:
    cdef uint32_t status = 0
    record.addresses = mixed(record.addresses, (address << 8) | <uint64_t>size)
    if record.block_end:
        # To call this hook, Unicorn 2.1 stores the block's state, and then never clears it. The
        # next jump would land in a block that does not exist.
        record.read(engine, record.status_register, &status)
        status &= ~IT_STATE
        record.write(engine, record.status_register, &status)


INSTRUCTION_HOOK = <uintptr_t>&on_instruction
ACCESS_HOOK = <uintptr_t>&on_access


cdef class Observer:
    """What the hooks have seen. Both take `address` as their user data."""

    cdef Record record
    cdef bytes flash

    def __init__(
        self,
        bytes flash,
        uint64_t start,
        uint64_t kernel_end,
        uintptr_t read,
        uintptr_t write,
        int status_register,
    ):
        self.flash = flash
        self.record.flash = <const uint8_t *>flash
        self.record.start = start
        self.record.kernel_end = kernel_end
        self.record.end = start + len(flash)
        self.record.read = <RegisterAccess>read
        self.record.write = <RegisterAccess>write
        self.record.status_register = status_register

    @property
    def address(self):
        return <uintptr_t>&self.record

    def take(self):
        """Give the count, both digests, the divisions and the first stray address or None.

        It then begins again.
        """
        cdef Record seen = self.record
        self.record.instructions = self.record.path = self.record.addresses = 0
        self.record.divisions = self.record.first_stray = self.record.block_end = 0
        stray = seen.first_stray if seen.first_stray else None
        return seen.instructions, seen.path, seen.addresses, seen.divisions, stray
