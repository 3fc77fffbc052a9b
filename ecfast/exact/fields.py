"""Fields and their elements in Sage."""

from functools import lru_cache
from typing import Any

from ecfast.errors import InvalidValueError
from ecfast.exact.session import sage
from ecfast.model.binary import BinaryField
from ecfast.model.extension import ExtensionField
from ecfast.model.field import FiniteField, Public, Value
from ecfast.model.forms import make_field


def _coefficients(field: FiniteField, public: Public) -> list[int]:
    return list(map(int, bin(public)[:1:-1])) if field.is_binary else list(public)


def sage_field(field: FiniteField) -> Any:
    sage()
    return _sage_field(field)


@lru_cache(maxsize=64)
def _sage_field(field: FiniteField) -> Any:
    # The modulus has passed Baillie-PSW; a proof takes seconds at 536 bits, and is the audit's.
    prime = sage().GF(field.p, proof=False)
    if not isinstance(field, ExtensionField | BinaryField):
        return prime
    modulus = prime["x"](_coefficients(field, field.modulus))
    return sage().GF((field.p, field.degree), "t", modulus=modulus, proof=False)


def sage_element(field: FiniteField, public: Public) -> Any:
    """From a user's form of an element, which Sage reduces itself."""
    exact = sage_field(field)
    if field.degree == 1:
        return exact(public)
    return exact(exact.modulus().parent()(_coefficients(field, public)) % exact.modulus())


def value_of(field: FiniteField, element: Any) -> Value:
    if field.degree == 1:
        return int(element)
    if field.is_binary:
        return field.element(int(element.to_integer()), "an element")
    return field.element(tuple(map(int, element.polynomial().list())), "an element")


def field_of(ring: Any) -> FiniteField:
    if not (ring.is_field() and ring.is_finite()):
        raise InvalidValueError(f"only finite fields are supported, not {ring}")
    modulus = dict(enumerate(map(int, ring.modulus().list()))) if ring.degree() > 1 else None
    return make_field(int(ring.characteristic()), modulus)
