"""The lists of algorithms that several targets have in common."""

from ecfast.codegen.contract import Algorithms
from ecfast.model.field import FiniteField

# Inversions in GF(p^m) by the norm, after Bailey and Paar. They differ in their addition chains.
NORM_INVERSIONS = ("bp", "bp-original", "bp-shortest")


def extension_products(field: FiniteField) -> tuple[str, ...]:
    """List the products that `Coefficients` has for an extension field, fewest products first."""
    return ("karatsuba", "column-major") if field.degree == 2 else ("column-major",)


def generated(
    field: FiniteField, multiplication: tuple[str, ...], word_bits: int, *, can_fold: bool
) -> Algorithms:
    """List what generated code has for a field of odd characteristic, given its products."""
    return Algorithms(
        multiplication,
        reduction=("fold", "montgomery") if can_fold else ("montgomery",),
        inversion=("safegcd",) if field.degree == 1 else NORM_INVERSIONS,
        word_bits=(word_bits,),
        checking=(False, True),
    )
