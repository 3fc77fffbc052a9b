"""Cheap endomorphisms: a file for each kind, and the maps that they are composed of."""

from ecfast.model.endomorphism.base import Endomorphism
from ecfast.model.endomorphism.detection import (
    count_automorphisms,
    find_endomorphism,
    nominal_endomorphism,
)

__all__ = ["Endomorphism", "count_automorphisms", "find_endomorphism", "nominal_endomorphism"]
