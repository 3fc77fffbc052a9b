"""The cache of this machine's calibration.

Each timing is kept with its pace, which is the yardstick's time in the same rounds. It is dropped
as soon as the machine is seen to run clearly quicker than that, since it was then taken under load.
"""

import json
import platform
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import cache as once
from importlib.metadata import PackageNotFoundError, version
from math import inf, sqrt
from pathlib import Path
from typing import NamedTuple

from ecfast.formats.files import write_whole
from ecfast.native import cache, stopwatch

# On a quiet machine the pace varies by a few percent. A core that is shared adds a fifth or more.
BUSY = 1.1


class _Timing(NamedTuple):
    seconds: float
    pace: float


# Where the cache cannot be written, a process still calibrates only once.
_unsaved: dict[str, _Timing] = {}


@once
def _name() -> str:
    """A home folder may be shared between machines."""
    identity = [platform.node(), platform.machine(), platform.python_version()]
    with suppress(PackageNotFoundError):
        identity.append(version("ecfast"))
    with suppress(OSError):
        lines = Path("/proc/cpuinfo").read_text(errors="replace").splitlines()
        identity += sorted({line for line in lines if line.startswith(("model", "cpu family"))})
    return f"{cache.TIMINGS_PREFIX}{cache.digest(repr(identity).encode())}.json"


def _stored() -> dict[str, _Timing]:
    with suppress(OSError, ValueError, TypeError, AttributeError, RecursionError):
        entries = json.loads((cache.directory() / _name()).read_bytes()).items()
        timings = {name: _Timing(*pair) for name, pair in entries}
        if all(0 < number < 1 for each in timings.values() for number in each):
            return timings | _unsaved
    return dict(_unsaved)


def _quickest(timings: Mapping[str, _Timing], pace: float = inf) -> float:
    return min([pace, *(each.pace for each in timings.values())])


def _sound(timings: Mapping[str, _Timing], pace: float) -> dict[str, _Timing]:
    """Give the timings that neither this pace nor any of theirs discredits."""
    limit = BUSY * _quickest(timings, pace)
    return {name: each for name, each in timings.items() if each.pace <= limit}


def quiet_pace() -> float:
    """Give the slowest pace that counts as quiet. It is infinite until something is timed."""
    return BUSY * _quickest(_stored())


def slowdown(pace: float) -> float:
    """Estimate how many times slower field arithmetic runs at this pace than when all is quiet.

    The yardstick is the more sensitive. On a Zen 5 whose core was shared, it took 1.9 times as
    long, and kernels of prime, extension and binary fields 1.4 to 1.5 times.
    """
    return sqrt(pace / _quickest(_stored(), pace))


def recall(names: Collection[str]) -> dict[str, float] | None:
    """Give the seconds of each, or None if one of them must be timed."""
    stored = _stored()
    if not all(name in stored for name in names):
        return None
    sound = _sound(stored, stopwatch.pace())
    if not all(name in sound for name in names):
        return None
    return {name: sound[name].seconds for name in names}


def keep(seconds: Mapping[str, float], pace: float) -> None:
    """Store timings, unless the machine is known to be quicker than it was as they were taken."""
    stored = _stored()
    if pace > BUSY * _quickest(stored):
        return
    fresh = {name: _Timing(each, pace) for name, each in seconds.items()}
    _unsaved.update(fresh)
    if folder := cache.private_directory():
        with suppress(OSError):
            write_whole(folder / _name(), json.dumps(_sound(stored | fresh, pace)).encode())
            _unsaved.clear()
