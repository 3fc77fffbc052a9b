"""Runs a design with every core busy and again with none, and times the two winners side by side.

Both runs share a cache that starts empty, so the second would meet any timing that the first kept.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from rows import show

import ecfast
from ecfast.native.stopwatch import Work, best_seconds

DESIGN = "from curvesearch.cli import main; main()"
LOAD = "import ecfast; C = ecfast.curve('secp256k1'); P = C.random_point()\nwhile True: 3**161 * P"


def winner(folder: Path, name: str, busy_cores: int) -> Work:
    """Run the command beside so many busy processes, and give a loop of its winner's exchange."""
    environment = os.environ | {"ECFAST_CACHE": str(folder / "cache")}
    command = [sys.executable, "-c", DESIGN, "design", "--security=128", f"--out={folder / name}"]
    with ExitStack() as stack:
        for _ in range(busy_cores):
            process = stack.enter_context(subprocess.Popen([sys.executable, "-c", LOAD]))
            stack.callback(process.kill)
        start = time.perf_counter()
        summary = subprocess.check_output(
            command, env=environment, stderr=subprocess.DEVNULL, text=True
        )
        print(f"The {name} run took {time.perf_counter() - start:.0f} s.")
    print(*re.findall(r"^(?:Curve|Why|Tie|Time|kernel.c) .*", summary, re.M), sep="\n", end="\n\n")
    curve = ecfast.curve(folder / name / "curve.json")
    k = curve.random_scalar()
    encoded = curve.random_point().to_bytes()
    clears = "cofactor=True" in summary

    def work(times: int) -> None:
        for _ in range(times):
            curve.ecdh(k, encoded, clears)

    return work


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        work = {
            "the busy run's winner": winner(Path(folder), "busy", os.cpu_count() or 1),
            "the quiet run's": winner(Path(folder), "quiet", 0),
        }
    show([("the busy run's winner", "the quiet run's", 1.1)], best_seconds(work, 101))


if __name__ == "__main__":
    main()
