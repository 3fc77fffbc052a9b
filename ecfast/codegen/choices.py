"""The word-level algorithms that each back end has for each kind of field, the default first."""

from collections.abc import Mapping
from typing import Any

from ecfast.errors import InvalidValueError
from ecfast.model.binary import BinaryField
from ecfast.model.extension import ExtensionField
from ecfast.model.field import FiniteField

WORD_BITS = {"x86_64": 64, "portable": 64, "radix29": 32, "generic": 64}

Choices = dict[str, tuple[Any, ...]]

_BAILEY_PAAR = ("bp", "bp-original", "bp-shortest")


def takes(backend: str, field: FiniteField) -> bool:
    return field.degree == 1 or backend != "radix29"


def plan_choices(field: FiniteField, backend: str, asked: Mapping[str, int | str]) -> Choices:
    if not takes(backend, field):
        raise InvalidValueError("the radix29 back end takes prime fields only")
    generic = backend == "generic"
    choices: Choices = {
        "reduction": ("montgomery",) if generic else ("fold", "montgomery"),
        "word_bits": (WORD_BITS[backend],),
    }
    if isinstance(field, BinaryField):
        return _binary(field, generic, asked.get("word_bits", 64))
    if isinstance(field, ExtensionField):
        return choices | _extension(field, backend)
    scannings = ("product-scanning",) * (backend in ("portable", "radix29")) + ("operand-scanning",)
    inversions = ("safegcd", "binary-euclid") if generic else ("safegcd",)
    return choices | {"multiplication": scannings, "inversion": inversions}


def _extension(field: ExtensionField, backend: str) -> Choices:
    quadratic = ("karatsuba",) * (field.degree == 2)
    if backend == "x86_64" and field.prime.words <= 2:
        # On two words, a fourth product takes fewer instructions than Karatsuba's sums.
        return {"multiplication": ("column-major", *quadratic), "inversion": _BAILEY_PAAR}
    if backend != "generic":
        return {"multiplication": (*quadratic, "column-major"), "inversion": _BAILEY_PAAR}
    if not field.is_optimal:
        return {"multiplication": quadratic, "inversion": _BAILEY_PAAR}
    prime = field.prime
    return {
        "multiplication": tuple(
            dict.fromkeys((*quadratic, "column-major", "row-major", "karatsuba"))
        ),
        "reduction": ("barrett", "division") + ("shift-add",) * (prime.c**2 < prime.p),
        "inversion": (*_BAILEY_PAAR, "im"),
    }


def _binary(field: BinaryField, generic: bool, word_bits: int | str) -> Choices:
    choices: Choices = {
        "multiplication": ("carryless",),
        "reduction": ("barrett",),
        "inversion": ("itoh-tsujii",),
        "word_bits": (64, 32, 16, 8) if generic else (64,),
    }
    if not generic:
        return choices
    width = word_bits if word_bits in choices["word_bits"] else 64
    words, gap = -(-field.degree // int(width)), field.degree - field.tail[-1]
    # What a reduction folds down must land below the words that it is folding.
    reductions = ("schroeppel",) * (gap >= int(width))
    if len(field.tail) == 2 and gap >= -(-words // 2) * int(width):
        reductions = ("half-at-a-time", *reductions)
    multiplications = ("comb", "shift-and-add", "byte-table")
    if width == 64:
        return choices | {
            "multiplication": ("carryless", *multiplications),
            "reduction": ("barrett", *reductions),
        }
    return choices | {"multiplication": multiplications, "reduction": (*reductions, "barrett")}
