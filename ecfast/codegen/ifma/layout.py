"""How many limbs of 52 bits a prime takes, and whether it folds in them."""

from ecfast.codegen.contract import Shape
from ecfast.model.field import PrimeField
from ecfast.model.limits import ceil_div

RADIX = 52
# R = 2^(52 n) exceeds p by at least these bits.
#
# - A fold brings a value to little more than R/4, which it can do only if p is below that.
# - Montgomery's operands are below 2p. With R > 16p, up to three products reduce to below 2p.
HEADROOM = {"fold": 2, "montgomery": 4}


def shape(prime: PrimeField, reduction: str) -> Shape:
    return Shape(RADIX, ceil_div(prime.bits + HEADROOM[reduction], RADIX))


def can_fold(prime: PrimeField) -> bool:
    """Tell whether folding ends soon, and takes fewer products than Montgomery's n rows.

    A fold multiplies the excess over R by C, so with C^3 <= R^2 three folds reduce a product. Each
    takes a row for every limb of C that is not 0, and the rows of the later ones are short.
    """
    limbs = shape(prime, "fold")
    overflow = limbs.overflow(prime)
    rows = sum(1 for limb in limbs.split(overflow) if limb)
    is_short = overflow**3 <= 1 << (2 * limbs.bits) and 2 * rows <= limbs.limbs + 1
    return limbs.shrinks_by_folding(prime) and is_short
