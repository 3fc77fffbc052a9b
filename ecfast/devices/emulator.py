"""Calls the functions of a Cortex-M image under Unicorn, and watches what they do."""

import ctypes
import io
from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any, NamedTuple

from ecfast._ext.observer import ACCESS_HOOK, INSTRUCTION_HOOK, Observer
from ecfast.errors import UnavailableError, VerificationError
from ecfast.model.limits import ceil_div

_PAGE = 0x1000
# A function returns to here, below the image, which ends the emulation.
_RETURN = 0x100
# Each buffer of a call has a place of its own. The stack lies below them.
_BUFFERS = 0x2010_0000
_BUFFER_BYTES = 0x1_0000
_STACK_BYTES = 0x10_0000
_ARGUMENT_REGISTERS = 4
_PAINT = b"\xa5"


class Run(NamedTuple):
    """One call. Only an emulator that observes has the counts, the digests and `library_call`."""

    status: int
    # The first buffer, afterwards.
    output: bytes
    # The stack as the call left it, from the deepest byte that it wrote.
    stack: bytes
    # The registers that a call may change, apart from the result.
    registers: tuple[int, ...]
    instructions: int
    # Digests of the address of every instruction, and of every load and store.
    path: int
    addresses: int
    divisions: int
    # The first function that ran and is not the kernel's own.
    library_call: str | None


def require_emulator() -> None:
    if not (find_spec("unicorn") and find_spec("elftools")):
        raise UnavailableError(
            "running Cortex-M code needs the packages unicorn and pyelftools; "
            'install them, or the extra: pip install ".[devices]" in a clone of ecfast'
        )


class Image:
    """A linked ELF file, which has code and constants and no variable."""

    def __init__(self, elf: bytes) -> None:
        require_emulator()
        from elftools.elf.elffile import ELFFile

        file = ELFFile(io.BytesIO(elf))
        text = file.get_section_by_name(".text")
        self.start: int = text["sh_addr"]
        self.flash: bytes = text.data()
        symbols = file.get_section_by_name(".symtab").iter_symbols()
        self.symbols: dict[str, int] = {
            each.name: each["st_value"] for each in symbols if not each.name.startswith("$")
        }

    def function_at(self, address: int) -> str:
        # The address of a Thumb function has its lowest bit set.
        before = [name for name, at in self.symbols.items() if at & 1 and at - 1 <= address]
        return max(before, key=self.symbols.__getitem__)


class Emulator:
    """A processor with an image in its flash. Observing makes it several times slower."""

    def __init__(
        self, image: Image, processor: str, *, counts: bool, digests: bool = False
    ) -> None:
        import unicorn
        from unicorn import arm_const
        from unicorn.unicorn_py3.unicorn import uclib

        self._image = image
        read, write = (
            ctypes.cast(each, ctypes.c_void_p).value or 0
            for each in (uclib.uc_reg_read, uclib.uc_reg_write)
        )
        kernel_end = image.symbols["kernel_end"]
        self._observer = Observer(
            image.flash, image.start, kernel_end, read, write, arm_const.UC_ARM_REG_CPSR
        )
        self._engine = engine = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB)
        engine.ctl_set_cpu_model(
            getattr(arm_const, f"UC_CPU_ARM_{processor.upper().replace('-', '_')}")
        )
        flash_bytes = _PAGE * ceil_div(image.start + len(image.flash), _PAGE)
        engine.mem_map(0, flash_bytes, unicorn.UC_PROT_READ | unicorn.UC_PROT_EXEC)
        engine.mem_write(image.start, image.flash)
        memory_bytes = _STACK_BYTES + _ARGUMENT_REGISTERS * _BUFFER_BYTES
        engine.mem_map(
            _BUFFERS - _STACK_BYTES, memory_bytes, unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE
        )
        engine.mem_write(_BUFFERS - _STACK_BYTES, _PAINT * _STACK_BYTES)
        if counts or digests:
            self._hook(unicorn.UC_HOOK_CODE, INSTRUCTION_HOOK)
        if digests:
            self._hook(unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE, ACCESS_HOOK)

    def _hook(self, kind: int, function: int) -> None:
        """Add a C function as a hook. Unicorn's Python interface takes only Python's, which would
        be a hundred times slower, so this goes to the C interface beneath it."""
        from unicorn.unicorn_py3.unicorn import uclib

        handle = ctypes.c_size_t()
        data = ctypes.c_void_p(self._observer.address)
        # A range that ends before it begins is every address.
        everywhere = ctypes.c_uint64(1), ctypes.c_uint64(0)
        engine: Any = self._engine._uch  # noqa: SLF001
        if uclib.uc_hook_add(
            engine, ctypes.byref(handle), kind, ctypes.c_void_p(function), data, *everywhere
        ):
            raise UnavailableError("this version of Unicorn refused a hook")

    def call(self, function: str, arguments: Sequence[bytes | int]) -> Run:
        """Call a function on a painted stack. Bytes are passed as a pointer to them."""
        import unicorn
        from unicorn import arm_const

        engine = self._engine
        registers = [getattr(arm_const, f"UC_ARM_REG_R{number}") for number in range(13)]
        for register in registers:
            engine.reg_write(register, 0)
        for number, argument in enumerate(arguments):
            if isinstance(argument, bytes):
                engine.mem_write(_BUFFERS + number * _BUFFER_BYTES, argument)
                argument = _BUFFERS + number * _BUFFER_BYTES
            engine.reg_write(registers[number], argument)
        engine.reg_write(arm_const.UC_ARM_REG_SP, _BUFFERS)
        engine.reg_write(arm_const.UC_ARM_REG_LR, _RETURN | 1)
        try:
            engine.emu_start(self._image.symbols[function], _RETURN)
        except unicorn.UcError as error:
            place = self._image.function_at(engine.reg_read(arm_const.UC_ARM_REG_PC))
            raise VerificationError(f"{function} stopped in {place}: {error}") from None
        instructions, path, addresses, divisions, stray = self._observer.take()
        first = arguments[0]
        return Run(
            status=ctypes.c_int32(engine.reg_read(registers[0])).value,
            output=bytes(engine.mem_read(_BUFFERS, len(first)))
            if isinstance(first, bytes)
            else b"",
            stack=self._used_stack(),
            registers=tuple(engine.reg_read(registers[number]) for number in (1, 2, 3, 12)),
            instructions=instructions,
            path=path,
            addresses=addresses,
            divisions=divisions,
            library_call=None if stray is None else self._image.function_at(stray),
        )

    def _used_stack(self) -> bytes:
        """Give the stack from the deepest word that has lost its paint, and paint it again."""
        stack = self._engine.mem_read(_BUFFERS - _STACK_BYTES, _STACK_BYTES)
        clean = _PAINT * _PAGE
        start = 0
        while stack.startswith(clean, start):
            start += _PAGE
        depth = 4 * ceil_div(len(stack[start:].lstrip(_PAINT)), 4)
        self._engine.mem_write(_BUFFERS - depth, _PAINT * depth)
        return bytes(stack[_STACK_BYTES - depth :])
