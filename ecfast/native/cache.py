"""The user's folder of compiled kernels.

A file is named KEY-DIGEST.so, where DIGEST is that of its own bytes, and appears by an atomic
rename. So builders need no lock, and a damaged file is never loaded.
"""

import hashlib
import os
import re
import shutil
import stat
from contextlib import suppress
from pathlib import Path

BUILD_PREFIX, TIMINGS_PREFIX = "building-", "timings-"
_ENTRY = re.compile(r"[0-9a-f]{32}-[0-9a-f]{32}\.so")


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def directory() -> Path:
    import platformdirs

    base = os.environ.get("ECFAST_CACHE") or platformdirs.user_cache_dir("ecfast")
    return Path(base).expanduser().absolute() / "kernels"


def private_directory() -> Path | None:
    """The folder, made if need be, unless another user could put code in it."""
    folder = directory()
    try:
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, exist_ok=True)
        status = folder.stat()
    except OSError:
        return None
    shared = status.st_uid != os.geteuid() or status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
    return None if shared else folder


def find(folder: Path, key: str) -> Path | None:
    for path in folder.glob(f"{key}-*.so"):
        with suppress(OSError):
            if path.stem == f"{key}-{digest(path.read_bytes())}":
                return path
            path.unlink()
    return None


def publish(library: Path, folder: Path, key: str) -> None:
    """The library must lie on the folder's file system."""
    library.chmod(0o700)
    library.replace(folder / f"{key}-{digest(library.read_bytes())}.so")


def entries() -> list[Path]:
    return sorted(path for path in directory().glob("*.so") if _ENTRY.fullmatch(path.name))


def clear() -> int:
    """Remove kernels, timings and what interrupted builds left; returns the number of kernels."""
    kernels = entries()
    for path in [*kernels, *directory().glob(f"{TIMINGS_PREFIX}*.json")]:
        path.unlink(missing_ok=True)
    for path in directory().glob(f"{BUILD_PREFIX}*"):
        shutil.rmtree(path, ignore_errors=True)
    return len(kernels)
