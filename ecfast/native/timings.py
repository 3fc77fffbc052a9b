"""The cache of this machine's calibration: seconds, by name."""

import json
import platform
from contextlib import suppress
from functools import cache as once
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from ecfast.formats.files import write_whole
from ecfast.native import cache

# Where the cache cannot be written, a process still calibrates only once.
_unsaved: dict[str, float] = {}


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


def read() -> dict[str, float]:
    with suppress(OSError, ValueError, AttributeError, RecursionError):
        stored = json.loads((cache.directory() / _name()).read_bytes()).items()
        return {n: time for n, time in stored if type(time) is float and 0 < time < 1} | _unsaved
    return dict(_unsaved)


def update(seconds: dict[str, float]) -> None:
    _unsaved.update(seconds)
    if folder := cache.private_directory():
        with suppress(OSError):
            write_whole(folder / _name(), json.dumps(read()).encode())
            _unsaved.clear()
