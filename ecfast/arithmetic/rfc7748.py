"""The functions X25519 and X448."""

from functools import cache

from ecfast._ext.executor import Executor
from ecfast.arithmetic.loading import curve
from ecfast.errors import InvalidValueError
from ecfast.formats.points import as_bytes


@cache
def _ladder(name: str) -> Executor:
    return curve(name).x_only_executor


def _sized(data: bytes, size: int, what: str) -> bytes:
    if len(data := as_bytes(data, what)) != size:
        raise InvalidValueError(f"{what} must have {size} bytes, not {len(data)}")
    return data


def x25519(k: bytes, u: bytes) -> bytes:
    """RFC 7748's X25519. A u of small order gives all zeros, which a protocol may refuse."""
    shared = _ladder("Curve25519").run_clamped(k, u, 3)
    return x25519(_sized(k, 32, "k"), _sized(u, 32, "u")) if shared is None else shared


def x448(k: bytes, u: bytes) -> bytes:
    """RFC 7748's X448. A u of small order gives all zeros, which a protocol may refuse."""
    shared = _ladder("Curve448").run_clamped(k, u, 2)
    return x448(_sized(k, 56, "k"), _sized(u, 56, "u")) if shared is None else shared
