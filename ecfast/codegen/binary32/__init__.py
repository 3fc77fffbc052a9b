"""Binary fields and their towers on 32-bit processors, in plain C that calls no library.

A coefficient is its least residue, in 32-bit words. Products, squares and the reduction are each
one shared function, and a step only calls them. `emitter.py` writes the C.
"""

from ecfast.codegen.contract import Algorithms, Shape
from ecfast.model.field import FiniteField
from ecfast.model.limits import ceil_div
from ecfast.model.tower import base_of

WORD_BITS = 32
ALGORITHMS = Algorithms(("carryless",), ("barrett",), ("itoh-tsujii",), word_bits=(WORD_BITS,))


def shape(field: FiniteField) -> Shape:
    """Lay out a coefficient in as few words as hold it."""
    return Shape(WORD_BITS, ceil_div(base_of(field).degree, WORD_BITS))
