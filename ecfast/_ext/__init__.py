"""The Cython modules of ext/ are installed here, beside their stubs."""

from importlib.util import find_spec

if not find_spec(f"{__name__}.table"):
    raise ImportError(
        "Python found ecfast's source folder, which has no compiled code. Start Python in another "
        "folder, or with -P, to get the installed ecfast; or run `make install` and use .venv."
    )
