"""How a field's elements are held: limbs, radix and reduction."""

from dataclasses import dataclass, replace

from ecfast.codegen.choices import WORD_BITS, plan_choices
from ecfast.errors import require_choice
from ecfast.model.extension import ExtensionField
from ecfast.model.field import FiniteField, PrimeField, Value

BACKENDS = tuple(WORD_BITS)

# The widest limb that leaves room for a merged sum in a signed word and in its double.
_WIDEST_RADIX = {"x86_64": 58, "portable": 58, "radix29": 29}
# Unsaturated Montgomery limbs hold a merged sum of values below 2p, or in an extension field a
# whole column of their products.
_HEADROOM, _EXTENSION_HEADROOM = 5, 12
# Past this many limbs, an inlined formula outgrows the processor's cache of decoded
# instructions (x86_64) or takes seconds to compile.
_INLINE_LIMBS = {"x86_64": 7, "portable": 5, "radix29": 0, "generic": 0}
# Past this, the vector code is slower than mulx.
_LANE_LIMBS = 14
_VARIABLE_TIME = {"binary-euclid", "im", "division", "comb", "shift-and-add", "byte-table"}


@dataclass(frozen=True)
class Plan:
    """A coefficient, of which a prime field's element has one, is sum(limb[i] * 2^(radix*i)).

    With "fold", it is any residue that fits the limbs, and what overflows them comes back in
    multiplied by `overflow`. With "montgomery", it is the value times 2^(radix*limbs).
    A binary field's element is its bit vector, in an even number of words.
    """

    field: FiniteField
    backend: str
    radix: int
    limbs: int
    reduction: str
    multiplication: str
    inversion: str
    word_bits: int
    # Whether the code asserts, as it runs, the ranges that the generator proved.
    checking: bool = False
    lanes: int = 1

    @property
    def prime(self) -> PrimeField:
        prime = self.field.prime if isinstance(self.field, ExtensionField) else self.field
        assert isinstance(prime, PrimeField)
        return prime

    @property
    def coefficients(self) -> int:
        return 1 if self.field.is_binary else self.field.degree

    @property
    def element_limbs(self) -> int:
        return self.coefficients * self.limbs

    @property
    def overflow(self) -> int:
        """What 2^(radix*limbs) is congruent to."""
        return self.prime.c << (self.radix * self.limbs - self.prime.bits)

    @property
    def unit(self) -> int:
        """The residue that stands for 1."""
        return (
            pow(2, self.radix * self.limbs, self.field.p) if self.reduction == "montgomery" else 1
        )

    @property
    def element_bytes(self) -> int:
        return self.element_limbs * (self.word_bits // 8 if self.lanes == 1 else 8 * self.lanes)

    @property
    def max_weight(self) -> int:
        """The greatest total of coefficients in a sum that is reduced once."""
        return 1 << 25 if self.reduction == "fold" and self.coefficients == 1 else 12

    @property
    def constant_time(self) -> bool:
        chosen = {self.multiplication, self.reduction, self.inversion}
        return not self.checking and not _VARIABLE_TIME & chosen

    @property
    def inline(self) -> bool:
        most = _INLINE_LIMBS[self.backend] if self.lanes == 1 else 0
        return self.element_limbs <= most and not (
            self.field.is_binary and self.backend != "x86_64"
        )

    def split(self, number: int) -> list[int]:
        """The limbs of a number; the last takes any excess."""
        low = [number >> (self.radix * i) & ((1 << self.radix) - 1) for i in range(self.limbs - 1)]
        return [*low, number >> (self.radix * (self.limbs - 1))]

    def encode_coefficient(self, number: int) -> list[int]:
        return self.split(number * self.unit % self.field.p)

    def encode(self, value: Value) -> list[int]:
        public = self.field.public(value)
        if self.field.is_binary:
            return self.split(public)
        parts = public if isinstance(public, tuple) else [public]
        return [limb for part in parts for limb in self.encode_coefficient(part)]

    @property
    def options(self) -> dict[str, int | str]:
        return {
            "multiplication": self.multiplication,
            "reduction": self.reduction,
            "inversion": self.inversion,
            "word_bits": self.word_bits,
            **({"checking": True} if self.checking else {}),
        }


def make_plan(field: FiniteField, backend: str, **asked: int | str) -> Plan:
    """The fastest plan with the multiplication, reduction, inversion and word_bits asked for."""
    require_choice(backend, BACKENDS, "the back end")
    choices = plan_choices(field, backend, asked)
    has_ranges = backend != "generic" and not field.is_binary
    choices["checking"] = (False, True) if has_ranges else (False,)
    draft = Plan(field, backend, 64, 0, **{name: values[0] for name, values in choices.items()})
    if "fold" in choices["reduction"] and not _can_fold(_laid_out(draft)):
        choices["reduction"] = ("montgomery",)
    for name, value in asked.items():
        require_choice(value, choices[name], f"{name} for this field on the {backend} back end")
    chosen = {
        name: values[values.index(asked.get(name, values[0]))] for name, values in choices.items()
    }
    return _laid_out(replace(draft, **chosen))


def lane_plan(plan: Plan) -> Plan | None:
    """Four elements at once in AVX2, as limbs of up to 29 bits, where the prime folds."""
    if plan.backend != "x86_64" or plan.reduction != "fold" or plan.field.degree > 2:
        return None
    if plan.overflow >> 64:
        return None
    # A column of GF(p^2) holds several products, times the modulus's coefficients.
    limbs = -(-plan.prime.bits // (_WIDEST_RADIX["radix29"] - 2 * (plan.field.degree - 1)))
    multiplication = "karatsuba" if plan.field.degree == 2 else "product-scanning"
    lanes = replace(plan, limbs=limbs, radix=-(-plan.prime.bits // limbs), word_bits=32, lanes=4)
    fits = limbs <= _LANE_LIMBS and _can_fold(lanes)
    return replace(lanes, multiplication=multiplication) if fits else None


def _laid_out(plan: Plan) -> Plan:
    field, backend = plan.field, plan.backend
    if field.is_binary:
        return replace(plan, limbs=field.words + field.words % 2)
    # Assembly gains nothing on the many short coefficients of an optimal extension field.
    if backend == "generic" or (backend == "x86_64" and field.degree <= 2):
        return replace(plan, limbs=plan.prime.words)
    bits = plan.prime.bits
    if plan.reduction == "montgomery":
        bits += _HEADROOM if field.degree == 1 else _EXTENSION_HEADROOM
    limbs = -(-bits // _WIDEST_RADIX[backend])
    return replace(plan, limbs=limbs, radix=29 if backend == "radix29" else -(-bits // limbs))


def _can_fold(plan: Plan) -> bool:
    """Whether a fixed number of folds brings a product back into the limbs."""
    if plan.limbs < 2 or 4 * plan.overflow > plan.field.p:
        return False
    if plan.radix == 64:
        fills_words = plan.field.degree == 1 and plan.prime.bits % 64 == 0
        return plan.overflow < 1 << max(64, (plan.prime.bits // 2 - 8) * fills_words)
    digits = sum(map(bool, plan.split(plan.overflow)))
    return plan.overflow**2 <= 4 << (plan.radix * plan.limbs) and digits <= 4
