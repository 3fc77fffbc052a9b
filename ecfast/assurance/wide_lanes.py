"""Checks the compiled lanes of AVX-512 for constant time, though Valgrind cannot run them.

A branch or an address can depend only on the general registers and the flags. In the operations,
those hold pointers and counts, and elements stay in vectors and in memory. So the disassembly must
show no instruction that brings anything else into them. The few scalar functions, which convert and
invert elements, have no AVX-512, and Valgrind runs those by themselves.
"""

import re
from collections.abc import Iterator

_FUNCTION = re.compile(r"^([0-9a-f]+) <(.+)>:$", re.MULTILINE)
_OPERATION = re.compile(r"(op_\w+|step_\d+|invert|invert_base)(\..*)?")
_SCALAR_ENTRY = re.compile(r"(pack|unpack|invert)_lanes(\..*)?")
# A comma outside an address's parentheses.
_BETWEEN_OPERANDS = re.compile(r",(?![^(]*\))")
_VECTOR = re.compile(r"%[xyz]mm(\d+)")
_MASK = re.compile(r"%k\d")
# These read no data from memory, or only what this function pushed.
_HARMLESS = re.compile(r"(data16 |cs )*(nop|lea|pop|push|leave|ret|endbr|xchg +%ax,%ax|vzeroupper)")
# These put what they read in the flags or in an address, or leave out some of their accesses.
_LEAKING = re.compile(r"v?(ptest|testp|u?comis|p?gather|p?scatter|p?maskmov)|k(or)?test")
# A look-up reads its number of entries from the fourth block, and the stack protector its canary.
_PUBLIC_MEMORY = ("(%r8)", "%fs:0x28")
# A seventh pointer lies above the frame.
_STACK_ARGUMENT = re.compile(r"0x(10\(%rbp|8\(%rsp)\)")


def functions(listing: str) -> Iterator[tuple[str, int, str]]:
    """Give the name, the address and the code of each function in objdump's listing."""
    _, *pieces = _FUNCTION.split(listing)
    for address, name, code in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        yield name, int(address, 16), code


def scalar_entries(listing: str) -> list[int]:
    """List the addresses of the scalar functions, each of which takes one or two blocks."""
    return [address for name, address, _ in functions(listing) if _SCALAR_ENTRY.fullmatch(name)]


def leaks(listing: str) -> list[str]:
    """Name each instruction of an operation by which an element might reach a branch or address."""
    return [
        f"{instruction} in {name}"
        for name, _, code in functions(listing)
        if _OPERATION.fullmatch(name)
        for instruction in _leaking(code, is_lookup=name.startswith("op_lookup"))
    ]


def _leaking(code: str, *, is_lookup: bool) -> Iterator[str]:
    """Follow the code in order. A place that a general register was last saved to is public."""
    public = {*(_PUBLIC_MEMORY if is_lookup else _PUBLIC_MEMORY[1:]), *_saved_places(code)}
    for line in code.splitlines():
        instruction = " ".join(line.partition("\t")[2].partition("#")[0].split())
        mnemonic, _, listed = instruction.partition(" ")
        if not listed or _HARMLESS.match(instruction):
            continue
        *sources, target = operands = _BETWEEN_OPERANDS.split(listed)
        is_masked_access = "{%k" in listed and "(" in listed
        if _LEAKING.match(mnemonic) or is_masked_access:
            yield instruction
        elif mnemonic.startswith(("v", "k")) and _is_data(target):
            public.discard(_place(target))
            if not any(_is_data(each) and _place(each) not in public for each in sources):
                public.add(_place(target))
        elif mnemonic.startswith("mov") and _is_data(target) and not any(map(_is_data, sources)):
            public.add(target)
        elif _STACK_ARGUMENT.fullmatch(operands[0]) or "(%rip)" in listed:
            continue
        elif any(_is_data(each) and _place(each) not in public for each in operands):
            yield instruction


def _saved_places(code: str) -> list[str]:
    """Name the places below the frame pointer that the prologue pushes registers to."""
    _, _, after = code.partition("%rsp,%rbp")
    prologue = re.split(r",%rsp|\t(?:j\w+|call|ret)", after)[0]
    return [f"-{8 * (at + 1):#x}(%rbp)" for at in range(prologue.count("\tpush"))]


def _is_data(operand: str) -> bool:
    """Tell whether an operand is a vector, a mask or memory."""
    return (
        "(" in operand or "%fs:" in operand or bool(_VECTOR.match(operand) or _MASK.match(operand))
    )


def _place(operand: str) -> str:
    """Name a vector register alike at every width."""
    vector = _VECTOR.match(operand)
    return f"vector {vector[1]}" if vector else operand
