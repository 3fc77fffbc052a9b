"""The one contract that every target and every emitter serves.

A `Target` is a way to run field arithmetic: a kind of processor, with one number of lanes. For a
field that it takes, it lists its algorithms and lays out the limbs, and the result is a `Plan`. A
`CompiledTarget` also gives an `Emitter` for each of its plans, which writes C. Everything else
asks `plan.target`, and never tests a name.

Whatever the target, generated code keeps these promises:

1. An element is `plan.element_bytes` long, and a block is elements one after the other. A flag is
   one uint64_t for each lane, and is 0 or 1. In lanes, a limb holds that limb of every lane.
2. An element need not be the least residue. The emitter chooses the range that stored elements
   keep to. Every step takes all of that range and returns within it, for a sum of any weight up
   to `plan.max_weight`. The range includes the constants of `plan.encode`. If the emitter cannot
   prove all that, it raises OverflowError while it generates, and the next back end is tried.
3. An output block may be an input block. `places.steps_with_writes` says when a write is safe.
4. No branch, address or division depends on an element, a flag or a look-up's index. A mask in C
   passes through a barrier, so that the compiler cannot make it a branch. Only a checking build
   branches, to assert the ranges of 2.
5. The code uses nothing beyond `plan.requirements`, and needs no compiler flag.
6. Equal plans give the same text and have the same repr in every process, since a kernel's
   fingerprint is a hash of that repr.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Protocol, runtime_checkable

from ecfast.model.extension import ExtensionField
from ecfast.model.field import FiniteField, PrimeField, Value
from ecfast.program.merging import Action, Schedule

# The greatest total of coefficients in a sum that is reduced once. A fold in a prime field is
# allowed enough for a curve's small constant, such as Curve25519's 121666, with a margin: 2^25
# fits a signed 32-bit word, and its product by a limb of 30 bits fills only 55 bits of a column.
_FOLD_WEIGHT = 1 << 25
# Elsewhere a multiple costs modular additions, or headroom in every element: `limbs/layout.py`
# derives that headroom from this number.
_SMALL_WEIGHT = 12


def prime_of(field: FiniteField) -> PrimeField:
    """Give the field of the coefficients, for a field of odd characteristic."""
    prime = field.prime if isinstance(field, ExtensionField) else field
    assert isinstance(prime, PrimeField)
    return prime


class Shape(NamedTuple):
    """How a coefficient is cut: it is the sum of limb[i] * 2^(radix * i)."""

    radix: int
    limbs: int

    @property
    def bits(self) -> int:
        return self.radix * self.limbs

    def overflow(self, prime: PrimeField) -> int:
        """Give the C = c 2^(bits - k) to which 2^bits is congruent modulo p = 2^k - c."""
        return prime.c << (self.bits - prime.bits)

    def shrinks_by_folding(self, prime: PrimeField) -> bool:
        """Tell whether the prime meets what every fold assumes.

        With 4C <= p, a fold takes at least two bits off the excess over 2^bits, and one subtraction
        of p finishes a value below 2^k + C. The last correction may be two limbs long.
        """
        return self.limbs >= 2 and 4 * self.overflow(prime) <= prime.p

    def split(self, number: int) -> list[int]:
        """Cut a number into limbs. The last takes any excess, and the sign."""
        mask = (1 << self.radix) - 1
        low = [(number >> (self.radix * i)) & mask for i in range(self.limbs - 1)]
        return [*low, number >> (self.radix * (self.limbs - 1))]


@dataclass(frozen=True)
class Plan:
    """How a target holds one field's elements, and the algorithms that it runs on them.

    An element of a prime field is one coefficient, of `limbs` limbs of `radix` bits. With "fold",
    a coefficient is any residue that fits the limbs, and what overflows them comes back in
    multiplied by `overflow`. With "montgomery", it is the value times 2^(radix * limbs). A binary
    field's element is its bit vector, and a binary tower's is two of them.
    """

    field: FiniteField
    target: "Target"
    radix: int
    limbs: int
    reduction: str
    multiplication: str
    inversion: str
    word_bits: int
    # Whether the code asserts, as it runs, the ranges that the generator proved.
    checking: bool = False
    # Whether an exported kernel gives up speed for less code and stack.
    for_size: bool = False

    @property
    def backend(self) -> str:
        """Give the name that users see. A target of lanes has that of the one it accompanies."""
        return self.target.backend

    @property
    def lanes(self) -> int:
        return self.target.lanes

    @property
    def requirements(self) -> tuple[str, ...]:
        """List, in short phrases, what this plan's C needs from the processor and the compiler.

        They cover a whole kernel, with its look-ups. An interpreted plan has none.
        """
        return self.target.requirements(self)

    @property
    def prime(self) -> PrimeField:
        return prime_of(self.field)

    @property
    def shape(self) -> Shape:
        return Shape(self.radix, self.limbs)

    @property
    def coefficients(self) -> int:
        return self.field.relative_degree

    @property
    def element_limbs(self) -> int:
        return self.coefficients * self.limbs

    @property
    def element_bytes(self) -> int:
        return self.element_limbs * self.target.limb_bytes(self)

    @property
    def overflow(self) -> int:
        """Give what 2^(radix * limbs) is congruent to."""
        return self.shape.overflow(self.prime)

    @property
    def unit(self) -> int:
        """Give the residue that stands for 1."""
        if self.reduction == "montgomery":
            return pow(2, self.shape.bits, self.field.p)
        return 1

    @property
    def max_weight(self) -> int:
        """Give the greatest total of coefficients in a sum that is reduced once."""
        if self.reduction == "fold" and self.coefficients == 1:
            return _FOLD_WEIGHT
        return _SMALL_WEIGHT

    @property
    def constant_time(self) -> bool:
        chosen = {self.multiplication, self.reduction, self.inversion}
        return not self.checking and chosen.isdisjoint(self.target.variable_time)

    @property
    def inline(self) -> bool:
        """Tell whether a hot operation is one piece of code, rather than a call for each step."""
        return not self.for_size and self.element_limbs <= self.target.inline_limbs(self.field)

    @property
    def options(self) -> dict[str, int | str]:
        """Give the keywords that make this plan again."""
        options: dict[str, int | str] = {
            "multiplication": self.multiplication,
            "reduction": self.reduction,
            "inversion": self.inversion,
            "word_bits": self.word_bits,
        }
        if self.checking:
            options["checking"] = True
        return options

    def split(self, number: int) -> list[int]:
        """Cut a number into limbs. The last takes any excess."""
        return self.shape.split(number)

    def encode_coefficient(self, number: int) -> list[int]:
        return self.split(number * self.unit % self.field.p)

    def encode(self, value: Value) -> list[int]:
        """Give the limbs of a constant element."""
        public = self.field.public(value)
        parts = public if isinstance(public, tuple) else [public]
        encode = self.split if self.field.is_binary else self.encode_coefficient
        return [limb for part in parts for limb in encode(part)]


class Algorithms(NamedTuple):
    """The values that each option of a plan may take, the default first."""

    multiplication: tuple[str, ...]
    reduction: tuple[str, ...]
    inversion: tuple[str, ...]
    word_bits: tuple[int, ...]
    checking: tuple[bool, ...] = (False,)


@dataclass(frozen=True, kw_only=True)
class Target(ABC):
    """A way to run field arithmetic. Each is one object, listed in `targets.TARGETS`."""

    # Whether its kernels are generated C. Those of any other target are interpreted.
    is_compiled: ClassVar[bool] = False
    # Whether its code is for another processor, and so is never loaded on this machine.
    is_export_only: ClassVar[bool] = False

    # Unique among targets. The wheel's kernels are the files CURVE-NAME.so.
    name: str
    # The name that users see. Of the targets that share one, just one has a single lane.
    backend: str
    # The size of a factor of the products that it multiplies with.
    word_bits: int
    # The elements that each operation works on at once.
    lanes: int = 1
    # The time of a formula for one lane, as a share of its time on the target that it accompanies.
    # This and the other targets' figures are for secp256k1 on a Zen 5.
    lane_cost: float = 1
    # Whether every hot operation gains from having its independent steps side by side.
    reorders: bool = False
    # Its kind of processor, as Meson names it, or None if any will do.
    cpu_family: str | None = None
    # What the loader must find in this machine's processor before it runs a kernel.
    features: tuple[str, ...] = ()
    # Whether the wheel holds its kernels for the catalogue.
    in_wheel: bool = False
    # Whether it may be chosen unasked, while another back end has the same options.
    is_default: bool = True
    # The command that builds its exported C, before the level of optimisation.
    compiling: str = "cc"
    # The fields that `takes` accepts, in words, for a refusal.
    fields: str = "every field"
    # Those of its algorithms whose time depends on their operands.
    variable_time: tuple[str, ...] = ()

    def takes(self, field: FiniteField) -> bool:
        """Tell whether it has arithmetic for this field."""
        return True

    def accompanies(self, plan: Plan) -> bool:
        """Tell whether it can run this single-lane plan's batches, as a target of lanes."""
        return False

    @abstractmethod
    def algorithms(self, field: FiniteField, asked: Mapping[str, int | str]) -> Algorithms:
        """List what it has for a field that it takes. One option may narrow another's values."""

    @abstractmethod
    def shape(self, field: FiniteField, reduction: str) -> Shape:
        """Lay out a coefficient, for one of the reductions that it listed."""

    def limb_bytes(self, plan: Plan) -> int:
        """Give the size of one limb in memory, with all of its lanes."""
        return plan.word_bits // 8

    def inline_limbs(self, field: FiniteField) -> int:
        """Give the most limbs that an element may have for hot operations to be inlined."""
        return 0

    @abstractmethod
    def requirements(self, plan: Plan) -> tuple[str, ...]:
        """List what a plan's code needs from the processor and the compiler, and nothing more."""


class Emitter(Protocol):
    """Writes C for one plan."""

    # `unpack` takes any coefficient below 2^input_bits.
    input_bits: int

    def prelude(self) -> str:
        """Define the type `limb` and two functions, each on one coefficient of every lane.

        `pack` writes the least residue of the stored number as 64-bit words, low word first.
        `unpack` reads such words. Neither enters or leaves Montgomery form.
        """

    def body(self, schedule: Schedule) -> str:
        """Give statements that run the steps on the blocks b0, b1, ..., outputs first.

        No step is an inversion. Unless the plan is `inline`, there is one step and no constant.
        """


@runtime_checkable
class InvertingEmitter(Emitter, Protocol):
    """An emitter with an inversion of its own, as that of every binary field is."""

    def inversion(self) -> str:
        """Define `invert(b0, b1)`, which takes 0 to 0, and any function that only it calls."""


class EmbeddedEmitter(Emitter, Protocol):
    """An emitter for a microcontroller, whose stack is too small to wipe by a loose bound."""

    def stack_bytes(self, action: Action) -> int:
        """Bound the stack of a step's function and of all that it calls, in an optimised build."""


class Framing(NamedTuple):
    """The lines that a target puts around its emitter's code."""

    # These come before every include.
    pragmas: Sequence[str] = ()
    # These come before the headers of `runtime/`, which may test them.
    macros: Sequence[str] = ()
    # These enclose the generated functions.
    opening: Sequence[str] = ()
    closing: Sequence[str] = ()


class CompiledTarget(Target):
    """A target whose kernels are generated as C."""

    is_compiled = True

    @abstractmethod
    def emitter(self, plan: Plan) -> Emitter:
        """Give the emitter for one of its plans."""

    @abstractmethod
    def lookup(self, name: str, entry_bytes: int) -> str:
        """Define the operation that copies entry number *b2, of the *b3 at b1, to b0.

        It reads every entry. Each lane has its own number, and both numbers are below 2^31.
        """

    def framing(self, plan: Plan) -> Framing:
        """Give what must surround a plan's code."""
        return Framing()


class EmbeddedTarget(Target):
    """A microcontroller. Its code is for export only, with the operations of `embedded/`."""

    is_compiled = True
    is_export_only = True

    @abstractmethod
    def emitter(self, plan: Plan) -> EmbeddedEmitter:
        """Give the emitter for one of its plans."""

    @abstractmethod
    def lookup(self, plan: Plan, name: str, entry_bytes: int) -> str:
        """Define a look-up as `CompiledTarget.lookup` does, as a function of just its blocks."""

    @abstractmethod
    def framing(self, plan: Plan) -> Framing:
        """Give what must come before a plan's code."""
