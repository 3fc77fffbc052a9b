"""Inversion through the norm: Bailey and Paar's, and in a binary field Itoh and Tsujii's."""

from ecfast.model.inversion import CHAINS, norm_cofactor
from ecfast.program.instructions import Program
from ecfast.program.tracer import Element, formula


def inversion_program(degree: int, chain: str, is_binary: bool) -> Program:
    @formula(source="Bailey and Paar, J. Cryptology 14", fails="a = 0, which gives 0")
    def invert(a: Element) -> Element:
        cofactor = norm_cofactor(a, CHAINS[chain](degree), Element.frobenius)
        return cofactor if is_binary else cofactor * (cofactor * a).base_inverse()

    return invert.trace()
