"""How many words a prime takes, and whether it folds in them."""

from ecfast.codegen.contract import Shape
from ecfast.model.field import PrimeField
from ecfast.model.limits import ceil_div

# Let R - c be a multiple of p, with c < sqrt(R) / 2^8. A sum of s products is below s R^2, one fold
# leaves less than R + s R c, and a second less than R + c + s c^2 <= R + c + s R / 2^16. So for any
# s below 2^15, two folds leave a single carry. `WideFold` tracks the bound, and folds again if it
# must.
_WIDE_MARGIN_BITS = 8
# `RangedFold` serves GF(p^2) for a p of up to this size, where sums and folds are half of the work.
RANGED_BITS = 128


def shape(prime: PrimeField, word_bits: int) -> Shape:
    """Give the fewest words that hold p."""
    return Shape(word_bits, ceil_div(prime.bits, word_bits))


def can_fold(
    prime: PrimeField, word_bits: int, *, in_extension: bool, must_fill_words: bool = True
) -> bool:
    """Tell whether `Fold` or `WideFold` serves this prime.

    Without `must_fill_words`, a wide fold is also taken where p leaves spare bits in its words.
    """
    words = shape(prime, word_bits)
    if not words.shrinks_by_folding(prime):
        return False
    if words.overflow(prime) < (1 << word_bits):
        return True
    # `WideFold` does not share a product between sums, which the coefficients of an extension
    # field rely on for their speed.
    if in_extension or (must_fill_words and prime.bits % word_bits):
        return False
    return words.overflow(prime).bit_length() <= words.bits // 2 - _WIDE_MARGIN_BITS


def has_exact_sums(prime: PrimeField, word_bits: int) -> bool:
    """Tell whether any two stored coefficients of GF(p^2) add up within their words, under a fold.

    Karatsuba's product then reduces neither of its sums. It takes two spare bits, or one for a
    Mersenne prime, since any other prime's coefficients may pass 2^k by a little.
    """
    if prime.bits > RANGED_BITS or not can_fold(prime, word_bits, in_extension=True):
        return False
    spare_bits = shape(prime, word_bits).bits - prime.bits
    return spare_bits >= (1 if prime.c == 1 else 2)
