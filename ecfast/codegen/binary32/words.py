"""Carry-less products and squares of single words, from integer products.

A factor is cut into classes: every d-th bit, with holes between. The integer product of two classes
has digits of d bits, and each digit counts the terms of one coefficient. While no count reaches
2^d, no digit carries into the next, and its lowest bit is the coefficient over GF(2).
"""

from enum import Enum, auto

from ecfast.codegen.binary32 import WORD_BITS
from ecfast.codegen.binary32.code import Code, Function, Index


class Products(Enum):
    """The constant-time multiplier of 32-bit words that a processor has."""

    # All 64 bits of the product, as on a Cortex-M4.
    WIDE = auto()
    # Only the low 32 bits, as on a Cortex-M0.
    NARROW = auto()


def _class_mask(spacing: int, first: int, bits: int) -> str:
    return f"{sum(1 << at for at in range(first, bits, spacing)):#x}u"


def _classes(name: str, spacing: int, bits: int) -> str:
    parts = (f"{name}{i} = {name} & {_class_mask(spacing, i, bits)}" for i in range(spacing))
    return f"const limb {', '.join(parts)};"


def word_product(products: Products) -> Function:
    """Define the product of two words, which it returns as a uint64_t."""
    code = _by_whole_words() if products is Products.WIDE else _by_half_words()
    return code.function("word_product", "limb a, limb b", "a b, in GF(2)[x]", "uint64_t")


def _by_whole_words() -> Code:
    """Multiply with 16 products of every fourth bit.

    A class has 8 bits, so a product's counts rise to 8 in one digit and are at most 7 elsewhere.
    Classes i and j have that peak one digit higher if i + j >= 4. Two products with different peaks
    count at most 15 together, so they may be added, which a multiply-accumulate does for nothing.
    """
    code = Code()
    code.write(_classes("a", 4, WORD_BITS), _classes("b", 4, WORD_BITS), "uint64_t product = 0;")
    for place in range(4):
        terms = [f"(uint64_t)a{i} * b{(place - i) % 4}" for i in range(4)]
        early, late = terms[: place + 1], terms[place + 1 :]
        pairs = min(len(early), len(late))
        sums = [f"({early[i]} + {late[i]})" for i in range(pairs)]
        sums += [f"({term})" for term in early[pairs:] + late[pairs:]]
        code.write(f"product |= ({' ^ '.join(sums)}) & {_class_mask(4, place, 2 * WORD_BITS)};")
    code.write("return product;")
    # The eight classes, and two words for each of the product and of four terms.
    code.spill(18)
    return code


def _by_half_words() -> Code:
    """Multiply as Karatsuba does, with three products of 16 bits."""
    half = _half_product()
    code = Code()
    code.write(
        f"const limb low = {code.result(half, 'a', 'b')};",
        f"const limb high = {code.result(half, 'a >> 16', 'b >> 16')};",
        f"const limb middle = {code.result(half, 'a ^ (a >> 16)', 'b ^ (b >> 16)')} ^ low ^ high;",
        "return ((uint64_t)(high ^ (middle >> 16)) << 32) | (low ^ (middle << 16));",
    )
    return code


def _half_product() -> Function:
    """Define the product of two low halves. Every third bit of 16 is at most 6, and 6 < 2^3."""
    code = Code()
    code.write(_classes("a", 3, 16), _classes("b", 3, 16), "limb product = 0;")
    for place in range(3):
        terms = " ^ ".join(f"(a{i} * b{(place - i) % 3})" for i in range(3))
        code.write(f"product |= ({terms}) & {_class_mask(3, place, WORD_BITS)};")
    code.write("return product;")
    return code.function("half_product", "limb a, limb b", "a b, for the low 16 bits", "limb")


def word_square(products: Products, index: Index) -> list[str]:
    """Give the statements that put a zero after each bit of one word of `a`, in two of `wide`."""
    at = f"2 * {index.plus()}" if index.in_loop else str(2 * index.number)
    lines = [f"const limb word = a[{index.plus()}];"]
    if products is Products.WIDE:
        # The terms off the diagonal come in pairs, so they leave the digits' lowest bits alone.
        # Classes i and i + 2 have different peaks, as in `_by_whole_words`.
        lines += [_classes("word", 4, WORD_BITS), "uint64_t square = 0;"]
        for i in range(2):
            terms = " + ".join(f"(uint64_t)word{j} * word{j}" for j in (i, i + 2))
            lines.append(f"square |= ({terms}) & {_class_mask(4, 2 * i, 2 * WORD_BITS)};")
        return [*lines, f"wide[{at}] = (limb)square;", f"wide[{at} + 1] = (limb)(square >> 32);"]
    lines.append("limb low = word & 0xffffu, high = word >> 16;")
    for shift, mask in ((8, 0x00FF00FF), (4, 0x0F0F0F0F), (2, 0x33333333), (1, 0x55555555)):
        for half in ("low", "high"):
            lines.append(f"{half} = ({half} | ({half} << {shift})) & {mask:#x}u;")
    return [*lines, f"wide[{at}] = low;", f"wide[{at} + 1] = high;"]
