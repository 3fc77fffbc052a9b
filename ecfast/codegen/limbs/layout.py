"""How many limbs a prime takes, and whether it folds in them."""

from ecfast.codegen.contract import Shape, prime_of
from ecfast.model.field import FiniteField, PrimeField
from ecfast.model.limits import ceil_div

# The widest limb, by the size of a word. A stored limb is below 9/8 of 2^radix.
#
# - In 64 bits, 58 leave a factor of 32 below the sign. That holds a limb times a coefficient of
#   12, doubled for a square: 27. A column then holds over 1600 products of two limbs.
# - In 32 bits, 29 leave a factor of 4, which holds a doubled limb, and a column holds 25 products.
#   With 30 a doubled limb would not fit.
#
# Where a sum needs more, `Columns` sees that from the ranges, and carries early.
WIDEST_RADIX = {64: 58, 32: 29}

# Montgomery's R = 2^(radix * limbs) exceeds p by these bits, and operands lie in [-p, 2p).
#
# - In a prime field, a sum of weight 12 is below 24p if it is linear, so R > 32p holds it. Its
#   products total at most 48 p^2, which the reduction divides by R to below 1.5p.
# - In an extension of degree m <= 32, a coefficient of a product has one product of coefficients,
#   and m - 1 more times a constant of at most 4. At weight 12, that is 12 * 125 * 4 p^2 = 6000 p^2,
#   which R > 4096p again brings below 1.5p.
_HEADROOM = 5
_EXTENSION_HEADROOM = 12

# A fold takes a row of products for each nonzero limb of C, and then a short second one. Past this
# many rows, Montgomery's reduction is preferred: it takes one row for each nonzero limb of p.
_MOST_OVERFLOW_LIMBS = 4


def even_shape(field: FiniteField, reduction: str, widest_radix: int) -> Shape:
    """Give the fewest limbs that hold a coefficient, each as narrow as that allows."""
    bits = prime_of(field).bits
    if reduction == "montgomery":
        bits += _HEADROOM if field.degree == 1 else _EXTENSION_HEADROOM
    limbs = ceil_div(bits, widest_radix)
    return Shape(ceil_div(bits, limbs), limbs)


def can_fold(prime: PrimeField, shape: Shape) -> bool:
    """Tell whether two folds and a carry bring a product back into the limbs.

    With R = 2^(radix * limbs), a product is about R^2. One fold leaves about R C, and a second
    R + C^2. If C^2 <= 4R, that is about 5R, so only a small carry is left to fold.
    """
    if not shape.shrinks_by_folding(prime):
        return False
    overflow = shape.overflow(prime)
    nonzero_limbs = sum(1 for limb in shape.split(overflow) if limb)
    return overflow**2 <= (4 << shape.bits) and nonzero_limbs <= _MOST_OVERFLOW_LIMBS
