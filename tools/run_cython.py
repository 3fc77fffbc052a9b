"""Runs Cython with ext/ visible under the name that it is installed as, ecfast._ext."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

with TemporaryDirectory() as root:
    Path(root, "ecfast").mkdir()
    Path(root, "ecfast", "_ext").symlink_to(Path(__file__).resolve().parent.parent / "ext")
    sys.exit(subprocess.call([sys.executable, "-m", "cython", "-I", root, *sys.argv[1:]]))
