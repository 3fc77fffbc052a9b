"""Which back ends a field may choose from."""

from ecfast.codegen.targets import target_named
from ecfast.model.field import FiniteField


def takes(backend: str, field: FiniteField) -> bool:
    """Tell whether a back end has arithmetic for this field."""
    return target_named(backend).takes(field)
