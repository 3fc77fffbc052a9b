"""How a field's elements are held: limbs, radix and reduction."""

from dataclasses import dataclass

from ecfast.errors import InvalidValueError, require_choice
from ecfast.model.field import PrimeField

WORD_BITS = {"x86_64": 64, "portable": 64, "radix29": 32, "generic": 64}
BACKENDS = tuple(WORD_BITS)

_SCANNINGS = ("product-scanning", "operand-scanning")
_MULTIPLICATIONS = {
    "x86_64": ("operand-scanning",),
    "portable": _SCANNINGS,
    "radix29": _SCANNINGS,
    "generic": ("operand-scanning",),
}
# The widest limb that leaves room for a merged sum in a signed word and in its double.
_WIDEST_RADIX = {"x86_64": 64, "portable": 58, "radix29": 29, "generic": 64}
# Unsaturated Montgomery limbs hold a merged sum of values below 2p.
_MONTGOMERY_HEADROOM = 5
# Past this many limbs, an inlined formula outgrows the processor's cache of decoded
# instructions (x86_64) or takes seconds to compile.
_INLINE_LIMBS = {"x86_64": 6, "portable": 5, "radix29": 0, "generic": 0}


@dataclass(frozen=True)
class Plan:
    """An element is sum(limb[i] * 2^(radix*i)).

    With "fold", it is any residue that fits the limbs, and what overflows them comes back in
    multiplied by `overflow`. With "montgomery", it is the value times 2^(radix*limbs).
    """

    field: PrimeField
    backend: str
    radix: int
    limbs: int
    reduction: str
    multiplication: str
    inversion: str

    @property
    def word_bits(self) -> int:
        return WORD_BITS[self.backend]

    @property
    def overflow(self) -> int:
        """What 2^(radix*limbs) is congruent to."""
        return self.field.c << (self.radix * self.limbs - self.field.bits)

    @property
    def unit(self) -> int:
        """The residue that stands for 1."""
        return 1 if self.reduction == "fold" else pow(2, self.radix * self.limbs, self.field.p)

    @property
    def max_weight(self) -> int:
        """The greatest total of coefficients in a sum that is reduced once."""
        return 1 << 25 if self.reduction == "fold" else 12

    @property
    def constant_time(self) -> bool:
        return self.inversion == "safegcd"

    @property
    def inline(self) -> bool:
        return self.limbs <= _INLINE_LIMBS[self.backend]

    def split(self, number: int) -> list[int]:
        """The limbs of a number; the last takes any excess."""
        low = [number >> (self.radix * i) & ((1 << self.radix) - 1) for i in range(self.limbs - 1)]
        return [*low, number >> (self.radix * (self.limbs - 1))]

    def encode(self, value: int) -> list[int]:
        return self.split(value * self.unit % self.field.p)

    @property
    def options(self) -> dict[str, int | str]:
        return {
            "multiplication": self.multiplication,
            "reduction": self.reduction,
            "inversion": self.inversion,
            "word_bits": self.word_bits,
        }


def make_plan(
    field: PrimeField,
    backend: str,
    *,
    multiplication: str | None = None,
    reduction: str | None = None,
    inversion: str | None = None,
    word_bits: int | None = None,
) -> Plan:
    """The fastest plan that has the options asked for."""
    require_choice(backend, BACKENDS, "the back end")

    def choose(asked: str | None, choices: tuple[str, ...], what: str) -> str:
        if asked is not None:
            require_choice(asked, choices, f"{what} on the {backend} back end")
        return asked or choices[0]

    if word_bits is not None and word_bits != WORD_BITS[backend]:
        raise InvalidValueError(
            f"word_bits on the {backend} back end must be {WORD_BITS[backend]}, not {word_bits!r}"
        )
    multiplication = choose(multiplication, _MULTIPLICATIONS[backend], "multiplication")
    inversions = ("safegcd", "binary-euclid") if backend == "generic" else ("safegcd",)
    inversion = choose(inversion, inversions, "inversion")

    def laid_out(kind: str) -> Plan:
        radix = _WIDEST_RADIX[backend]
        unsaturated = radix < WORD_BITS[backend]
        bits = field.bits + (_MONTGOMERY_HEADROOM if unsaturated and kind == "montgomery" else 0)
        limbs = -(-bits // radix)
        if backend == "portable":
            radix = -(-bits // limbs)
        return Plan(field, backend, radix, limbs, kind, multiplication, inversion)

    reductions = ("fold", "montgomery") if _can_fold(laid_out("fold")) else ("montgomery",)
    return laid_out(choose(reduction, reductions, f"reduction modulo {field}"))


def _can_fold(plan: Plan) -> bool:
    """Whether a fixed number of folds brings a product back into the limbs."""
    if plan.backend == "generic" or plan.limbs < 2 or 4 * plan.overflow > plan.field.p:
        return False
    if plan.backend == "x86_64":
        return plan.overflow < 1 << 64
    digits = sum(map(bool, plan.split(plan.overflow)))
    return plan.overflow**2 <= 4 << (plan.radix * plan.limbs) and digits <= 4
