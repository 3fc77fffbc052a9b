"""Fast elliptic-curve arithmetic: generated kernels, costed and checked against Sage."""

from ecfast import cost, eac
from ecfast.arithmetic.curve import Curve
from ecfast.arithmetic.field import Field, FieldKernel
from ecfast.arithmetic.kernel import Kernel
from ecfast.arithmetic.loading import curve, curves, field
from ecfast.arithmetic.point import Point
from ecfast.arithmetic.rfc7748 import x448, x25519
from ecfast.errors import EcfastError, InvalidValueError, UnavailableError, VerificationError
from ecfast.program.counts import Counts

__version__ = "0.1.0"

__all__ = [
    "Counts",
    "Curve",
    "EcfastError",
    "Field",
    "FieldKernel",
    "InvalidValueError",
    "Kernel",
    "Point",
    "UnavailableError",
    "VerificationError",
    "cost",
    "curve",
    "curves",
    "eac",
    "field",
    "x448",
    "x25519",
]
