"""Times the rows of speed.py here and in another checkout, interleaved in one run.

Usage: against.py CHECKOUT [WORD...], after `make install` there. Words select rows by their names.
Each side is a process of its own. Where its code and its stack land in memory moves a time by a
percent or two, and now and then by half, so each pass starts anew and loads the libraries anew.
"""

import os
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median

from rows import show
from timed import products_in

PASSES = 7
ROUNDS = 15
ROUND_SECONDS = 0.004
TARGET = 1.03
COMPILING = "compiling a new curve"
# It runs in either checkout, so it uses only what every release's speed.py has.
WORKER = f"""
import sys, time, speed
work = speed.ours()
print(*dict.fromkeys(name for name, _, _ in speed.ROWS if name in work), sep=";", flush=True)
for line in sys.stdin:
    name, times = line.split(";")
    if name == {COMPILING!r}:
        print(speed.compile_seconds(), flush=True)
        continue
    start = time.perf_counter()
    work[name](int(times))
    seconds = (time.perf_counter() - start) / int(times)
    print(seconds, flush=True)
"""


class Side:
    """One checkout's process."""

    def __init__(self, checkout: Path) -> None:
        for library in checkout.glob("build/cp*/**/*.so"):
            with library.open("rb") as file:
                os.fsync(file.fileno())
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        self._process = subprocess.Popen(
            [checkout / ".venv/bin/python", "-c", WORKER],
            cwd=checkout / "benchmarks",
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.names = self._answer().split(";")

    def _answer(self) -> str:
        assert self._process.stdout is not None
        return str(self._process.stdout.readline()).strip()

    def seconds(self, name: str, times: int) -> float:
        print(f"{name};{times}", file=self._process.stdin, flush=True)
        return float(self._answer())

    def close(self) -> None:
        self._process.communicate()


def one_pass(checkouts: list[Path], words: list[str]) -> dict[str, tuple[float, float]]:
    """Give each row's median ratio, and its best time there. The sides take turns to go first."""
    ours, theirs = sides = [Side(each) for each in checkouts]
    names = [name for name in ours.names if name in theirs.names] + [COMPILING]
    names = [name for name in names if not words or any(word in name for word in words)]
    results = {}
    for name in names:
        once = min(side.seconds(name, 1) for side in sides * 2)
        times = max(round(ROUND_SECONDS / once), 1)
        samples: dict[Side, list[float]] = {ours: [], theirs: []}
        for _ in range(ROUNDS // 3 if name == COMPILING else ROUNDS):
            sides.reverse()
            for side in sides:
                samples[side].append(side.seconds(name, times))
        ratios = (a / b for a, b in zip(samples[ours], samples[theirs], strict=True))
        results[name] = median(ratios), min(samples[theirs]) / products_in(name)
    for side in sides:
        side.close()
    return results


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    checkouts = [Path(__file__).resolve().parent.parent, Path(sys.argv[1]).resolve()]
    pairs = defaultdict(list)
    for _ in range(PASSES):
        for name, pair in one_pass(checkouts, sys.argv[2:]).items():
            pairs[name].append(pair)
    seconds = {}
    for name, measured in pairs.items():
        middle = median(ratio for ratio, _ in measured)
        seconds[f"{name}, there"] = min(theirs for _, theirs in measured)
        seconds[name] = middle * seconds[f"{name}, there"]
    show([(name, f"{name}, there", TARGET) for name in pairs], seconds)
    print(f"A ratio is the median of {PASSES} passes, each the median of {ROUNDS} rounds.")


if __name__ == "__main__":
    main()
