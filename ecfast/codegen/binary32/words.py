"""Carry-less products and squares of single words, from integer products.

A factor is cut into classes: every d-th bit, with holes between. The integer product of two classes
has digits of d bits, and each digit counts the terms of one coefficient. While no count reaches
2^d, no digit carries into the next, and its lowest bit is the coefficient over GF(2).

The barriers here only steer the compilers. Each shortens the Thumb code of gcc 12 or clang 14,
which otherwise spill registers, or narrow the masks to constants that no instruction holds.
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
    return f"limb {', '.join(parts)};"


def _hidden_classes(name: str) -> list[str]:
    """Declare the four classes of a word, and hide which of their bits are zero."""
    barriers = " ".join(f"ECFAST_BARRIER({name}{i});" for i in range(4))
    return [_classes(name, 4, WORD_BITS), barriers]


def word_product(products: Products) -> Function:
    """Define the product of two words, which it returns as a uint64_t."""
    code = _by_whole_words() if products is Products.WIDE else _by_half_words()
    return code.function("word_product", "limb a, limb b", "a b, in GF(2)[x]", "uint64_t")


def _by_whole_words() -> Code:
    """Multiply with 16 products of every fourth bit.

    A class has 8 bits, so a product's counts rise to 8 in one digit and are at most 7 elsewhere.
    Classes i and j have that peak one digit higher if i + j >= 4. Two products with different peaks
    count at most 15 together, so they may be added, which a multiply-accumulate does for nothing.
    Any other is added once the counts are cut back to their lowest bits, and 1 + 8 < 16.
    """
    code = Code()
    code.write(*_hidden_classes("a"), *_hidden_classes("b"), "uint64_t product = 0, sum;")
    # Of the 24 orders, this one gave the fewest instructions on a Cortex-M4: 56 with gcc 12.
    for place in (2, 0, 1, 3):
        mask = _class_mask(4, place, 2 * WORD_BITS)
        terms = [f"(uint64_t)a{i} * b{(place - i) % 4}" for i in range(4)]
        early, late = terms[: place + 1], terms[place + 1 :]
        pairs = [f"({low} + {high})" for low, high in zip(early, late, strict=False)]
        singles = early[len(pairs) :] + late[len(pairs) :]
        code.write(f"sum = {' ^ '.join(pairs or [singles.pop()])};")
        code.write(*(f"sum = (sum & {mask}) + {term};" for term in singles))
        code.write(f"product |= sum & {mask};")
    code.write("return product;")
    return code


def _by_half_words() -> Code:
    """Multiply as Karatsuba does, with three products of 16 bits."""
    half = _half_product()
    code = Code()
    code.write(
        f"const limb low = {code.result(half, 'a', 'b')};",
        f"limb middle = {code.result(half, 'a ^ (a >> 16)', 'b ^ (b >> 16)')};",
        "ECFAST_BARRIER(a); ECFAST_BARRIER(b);",
        f"const limb high = {code.result(half, 'a >> 16', 'b >> 16')};",
        "middle ^= low ^ high;",
        "return ((uint64_t)(high ^ (middle >> 16)) << 32) | (low ^ (middle << 16));",
    )
    return code


def _half_product() -> Function:
    """Define the product of two low halves. Every third bit of 16 is at most 6, and 6 < 2^3."""
    code = Code()
    code.write(_classes("a", 3, 16), _classes("b", 3, 16), "limb product = 0, sum;")
    for place in range(3):
        for i in range(3):
            code.write(f"sum {'^=' if i else '='} a{i} * b{(place - i) % 3}; ECFAST_BARRIER(sum);")
        code.write(f"product |= sum & {_class_mask(3, place, WORD_BITS)};")
    code.write("return product;")
    return code.function("half_product", "limb a, limb b", "a b, for the low 16 bits", "limb")


def word_square(products: Products, index: Index) -> list[str]:
    """Give the statements that put a zero after each bit of one word of `a`, in two of `wide`."""
    low, high = (f"wide[{index.twice(half)}]" for half in range(2))
    word = f"a[{index.plus()}]"
    if products is Products.NARROW:
        return ["limb half;", *_spread(low, f"{word} & 0xffffu"), *_spread(high, f"{word} >> 16")]
    # The terms off the diagonal come in pairs, so they leave the digits' lowest bits alone.
    # Classes i and i + 2 have different peaks, as in `_by_whole_words`.
    lines = [f"const limb word = {word};", *_hidden_classes("word"), "uint64_t square = 0;"]
    for i in range(2):
        terms = " + ".join(f"(uint64_t)word{j} * word{j}" for j in (i, i + 2))
        lines.append(f"square |= ({terms}) & {_class_mask(4, 2 * i, 2 * WORD_BITS)};")
    return [*lines, f"{low} = (limb)square;", f"{high} = (limb)(square >> 32);"]


def _spread(result: str, half: str) -> list[str]:
    """Square 16 bits by moving apart their bytes, then their nibbles, and so on."""
    lines = [f"half = {half};"]
    for shift, mask in ((8, 0x00FF00FF), (4, 0x0F0F0F0F), (2, 0x33333333), (1, 0x55555555)):
        lines.append(f"half = (half | (half << {shift})) & {mask:#x}u;")
    return [*lines, "ECFAST_BARRIER(half);", f"{result} = half;"]
