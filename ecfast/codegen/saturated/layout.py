"""How many words a prime takes, and whether it folds in them."""

from ecfast.codegen.contract import Shape
from ecfast.model.field import PrimeField
from ecfast.model.limits import ceil_div

# Let c < 2^(k/2 - 8) for a p of k bits. A sum of s products is below s R^2, one fold leaves less
# than R + s R c, and a second less than R + c + s c^2 <= R + c + s R / 2^16. So for any s below
# 2^15, two folds leave a single carry. `WideFold` tracks the bound, and folds again if it must.
_WIDE_MARGIN_BITS = 8


def shape(prime: PrimeField, word_bits: int) -> Shape:
    """Give the fewest words that hold p."""
    return Shape(word_bits, ceil_div(prime.bits, word_bits))


def can_fold(prime: PrimeField, word_bits: int, *, in_extension: bool) -> bool:
    """Tell whether `Fold` or `WideFold` serves this prime."""
    words = shape(prime, word_bits)
    if not words.shrinks_by_folding(prime):
        return False
    if words.overflow(prime) < (1 << word_bits):
        return True
    # `WideFold` takes any n words to be below 2p, so p must fill them. It does not share a
    # product between sums, which the coefficients of an extension field rely on for their speed.
    if prime.bits % word_bits or in_extension:
        return False
    return prime.c.bit_length() <= prime.bits // 2 - _WIDE_MARGIN_BITS
