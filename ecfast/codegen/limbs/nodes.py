"""The expressions and statements of limb code, in no particular language.

An expression stands for an exact integer, never one modulo a word, and carries its range. It is
held in a signed word or, if it is `wide`, in a signed double word. In vector code it is one such
integer in each lane, and a lane is a double word.

Nodes are made by `Builder`, which works out the ranges, and are never changed afterwards.
"""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(eq=False, repr=False)
class Expression:
    """An integer from `least` to `most`."""

    least: int
    most: int
    wide: bool

    @property
    def is_constant(self) -> bool:
        return self.least == self.most

    @property
    def is_zero(self) -> bool:
        return self.least == self.most == 0

    @property
    def magnitude(self) -> int:
        return max(-self.least, self.most)


@dataclass(eq=False, repr=False)
class Constant(Expression):
    """The number `least`, which is also `most`."""


@dataclass(eq=False, repr=False)
class Variable(Expression):
    """The value that a `Let` or a `LetMask` has named."""

    number: int


@dataclass(eq=False, repr=False)
class Load(Expression):
    """A limb of a block."""

    block: int
    index: int


@dataclass(eq=False, repr=False)
class LoadFlag(Expression):
    """The flag that a block holds."""

    block: int


@dataclass(eq=False, repr=False)
class Product(Expression):
    """first * second, in this node's type."""

    first: Expression
    second: Expression


@dataclass(eq=False, repr=False)
class Addition(Expression):
    """The sum of the terms, from the left, in this node's type. No partial sum overflows."""

    terms: Sequence[Expression]


@dataclass(eq=False, repr=False)
class Widening(Expression):
    """A word's value, in a double word."""

    value: Expression


@dataclass(eq=False, repr=False)
class Negation(Expression):
    """-value."""

    value: Expression


@dataclass(eq=False, repr=False)
class ShiftRight(Expression):
    """value / 2^count, rounded down."""

    value: Expression
    count: int


@dataclass(eq=False, repr=False)
class LowBits(Expression):
    """value modulo 2^count."""

    value: Expression
    count: int


@dataclass(eq=False, repr=False)
class Parity(Expression):
    """value modulo 2, for a mask to be made from."""

    value: Expression


@dataclass(eq=False, repr=False)
class LowProduct(Expression):
    """value * factor modulo 2^count. Only the low words matter, so the product may wrap around."""

    value: Expression
    factor: int
    count: int


@dataclass(eq=False, repr=False)
class Masked(Expression):
    """A constant of one word where the mask is -1, and 0 where it is 0."""

    mask: Variable
    constant: int


@dataclass(eq=False, repr=False)
class Selection(Expression):
    """One word where the mask is -1, and another where it is 0."""

    mask: Variable
    if_set: Expression
    if_clear: Expression


@dataclass(eq=False, repr=False)
class BothSet(Expression):
    """1 if two flags are both 1, and otherwise 0."""

    first: Expression
    second: Expression


@dataclass(eq=False, repr=False)
class AllZero(Expression):
    """1 if these words, of which none is negative, are all 0, and otherwise 0."""

    limbs: Sequence[Expression]


# Only vector code has the expressions from here on.


@dataclass(eq=False, repr=False)
class WordProduct(Expression):
    """The product of two lanes that each hold only a word. `second` may be a `Load`."""

    first: Expression
    second: Expression


@dataclass(eq=False, repr=False)
class MultiplyAdd(Expression):
    """The addend plus the low or the high 52 bits of the product of two lanes' low 52 bits."""

    addend: Expression
    first: Expression
    second: Expression
    is_high: bool


@dataclass(eq=False, repr=False)
class Blend(Selection):
    """A selection by the vector unit's own instruction."""


@dataclass(eq=False, repr=False)
class Broadcast(Expression):
    """A limb or a flag of a single-lane block, in every lane."""

    source: Load | LoadFlag


@dataclass(eq=False, repr=False)
class LoadRun(Expression):
    """Consecutive limbs of a single-lane block, one to a lane. Any lanes after them are 0."""

    block: int
    start: int
    count: int


@dataclass(eq=False, repr=False)
class Shuffle(Expression):
    """A vector that takes each lane from a given lane of a given vector."""

    sources: Sequence[tuple[Expression, int]]


@dataclass(eq=False, repr=False)
class Statement:
    """One step of straight-line code."""


@dataclass(eq=False, repr=False)
class Let(Statement):
    """Names a value. The variable's range may be narrower, where its maker has a proof."""

    variable: Variable
    value: Expression


@dataclass(eq=False, repr=False)
class LetMask(Statement):
    """Names a value that is 0 or -1, and hides that from the optimiser, which might branch."""

    variable: Variable
    value: Expression


@dataclass(eq=False, repr=False)
class Check(Statement):
    """Stops a checking build unless the value lies from `least` to `most`."""

    value: Expression
    least: int
    most: int


@dataclass(eq=False, repr=False)
class Store(Statement):
    """Writes a limb of a block."""

    block: int
    index: int
    value: Expression


@dataclass(eq=False, repr=False)
class StoreFlag(Statement):
    """Writes a flag of a block."""

    block: int
    index: int
    value: Expression


@dataclass(eq=False, repr=False)
class StoreRun(Statement):
    """Writes a vector's first lanes as consecutive limbs of a single-lane block."""

    block: int
    start: int
    count: int
    value: Expression


@dataclass(eq=False, repr=False)
class PackWord(Statement):
    """Writes a 64-bit word of block 0, as the union of limbs that are not negative.

    Each limb is shifted left by its offset, or right if that is negative.
    """

    index: int
    parts: Sequence[tuple[Expression, int]]


@dataclass(eq=False, repr=False)
class UnpackLimb(Statement):
    """Writes a limb of block 0, as the low bits of a union of 64-bit words of block 1.

    Each part is a word's index and an offset. The word is shifted right by it, or left if it is
    negative.
    """

    index: int
    parts: Sequence[tuple[int, int]]
    bits: int
