"""Starts Sage, and bounds the time that it takes."""

import threading
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from ecfast.errors import UnavailableError

Result = TypeVar("Result")


def sage() -> Any:
    """Sage's namespace: upstream SageMath's, or that of the passagemath extra."""
    if threading.current_thread() is not threading.main_thread():
        raise UnavailableError("Sage runs in a process's main thread only: PARI crashes elsewhere")
    return _namespace()


@cache
def _namespace() -> Any:
    try:
        import sage.all as namespace
    except ImportError:
        try:
            import sage.all__sagemath_schemes as namespace
        except ImportError:
            raise UnavailableError(
                "this needs Sage: run pip install '.[passagemath]' in ecfast's source folder, "
                "or install ecfast into an environment that has SageMath"
            ) from None
    return namespace


@cache
def gmp() -> Any:
    sage()
    import gmpy2

    return gmpy2


def hear_interrupts() -> None:
    """Jupyter and test runners replace the signal handlers that interrupt PARI."""
    sage()
    from cysignals import init_cysignals

    init_cysignals()


def within(seconds: float, work: Callable[[], Result]) -> Result | None:
    """What a call into Sage returns, or None if it runs out of time."""
    hear_interrupts()
    from cysignals.alarm import AlarmInterrupt, alarm, cancel_alarm

    if seconds <= 0:
        return None
    try:
        try:
            alarm(max(seconds, 1e-3))
            return work()
        finally:
            cancel_alarm()
    except AlarmInterrupt:
        return None
