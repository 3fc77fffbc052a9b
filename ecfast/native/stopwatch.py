"""Times pieces of work in interleaved rounds, on a machine that may be busy.

Other processes disturb a timing in two ways. They take the core away, which spoils a few short
slices and leaves the rest exact. And they share its units or its clock, which slows every slice
for as long as they run. The summaries here pass over the first; `YARDSTICK` reveals the second.
"""

import time
from bisect import insort
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from math import inf
from operator import itemgetter
from statistics import median

# It does something so many times.
Work = Callable[[int], object]
# The seconds for one repetition of each piece of work, by name, in one round.
Round = Mapping[str, float]

# Enough that a branch predictor cannot learn a variable-time method's scalars.
TIMED_KEYS = 256
YARDSTICK = "the yardstick"
# A scheduler lets a process run for about a millisecond or more, so most such slices are whole.
_SLICE_SECONDS = 0.00025
_SLICES = 32
_FACTORS = 3**1200, 5**800


def _yardstick(times: int) -> None:
    """Multiply long integers. As field arithmetic does, that keeps the core's units busy."""
    first, second = _FACTORS
    for _ in range(times):
        first * second


def _wall_seconds(work: Work, times: int) -> float:
    start = time.perf_counter()
    work(times)
    return time.perf_counter() - start


def _own_seconds(work: Work, times: int) -> float:
    """Time work that runs on this thread, without its waits for a core."""
    # Other work has had the caches and the branch predictor since this last ran.
    work(times // 4)
    start = time.thread_time()
    wall = _wall_seconds(work, times)
    # Some kernels advance a thread's clock only in ticks, which are longer than a slice.
    return min(wall, (time.thread_time() - start) or wall)


def _rounds(
    work: Mapping[str, Work], seconds: float, timed: Callable[[Work, int], float]
) -> Iterator[Round]:
    """Give rounds without end, in which each piece of work takes at least so many seconds."""
    repetitions = dict.fromkeys(work, 1)
    for name, each in work.items():
        each(1)
        # One pause can make any slice look long enough. With too few repetitions, the time would
        # be that of the call from Python.
        while any(timed(each, repetitions[name]) < seconds for _ in range(3)):
            repetitions[name] *= 2
    while True:
        yield {name: timed(work[name], times) / times for name, times in repetitions.items()}


def best_seconds(
    work: Mapping[str, Work], rounds: int = 15, round_seconds: float = 0.001
) -> dict[str, float]:
    """Give the `minima` by the wall clock, which suits work on several threads too."""
    return minima(list(islice(_rounds(work, round_seconds, _wall_seconds), rounds)))


def steady_seconds(work: Mapping[str, Work], rounds: int) -> dict[str, float]:
    """Give the `steady_medians` of so many rounds of a millisecond."""
    return steady_medians(list(islice(_rounds(work, 0.001, _own_seconds), rounds)))


def quiet_seconds(
    work: Mapping[str, Work], rounds: int = _SLICES, quiet_pace: float = inf, patience: float = 0
) -> dict[str, float]:
    """Give the `quiet_quartiles` of short slices, with the time of `YARDSTICK` among them.

    For `patience` seconds more, it goes on until half of the rounds have the quiet pace.
    """
    endless = _rounds({**work, YARDSTICK: _yardstick}, _SLICE_SECONDS, _own_seconds)
    by_pace = itemgetter(YARDSTICK)
    kept = sorted(islice(endless, rounds), key=by_pace)
    deadline = time.perf_counter() + patience
    while by_pace(kept[rounds // 2]) > quiet_pace and time.perf_counter() < deadline:
        insort(kept, next(endless), key=by_pace)
        kept.pop()
    return quiet_quartiles(kept)


def pace() -> float:
    """Time the yardstick alone, in a few milliseconds. A busy machine gives a greater figure."""
    return quiet_seconds({}, 8)[YARDSTICK]


def minima(rounds: Sequence[Round]) -> dict[str, float]:
    """Give the best round of each piece of work, which is one that nothing interrupted."""
    return {name: min(each[name] for each in rounds) for name in rounds[0]}


def _slowdowns(rounds: Sequence[Round]) -> list[float]:
    """Give the factor by which each round ran slower than usual."""
    usual = {name: median(each[name] for each in rounds) for name in rounds[0]}
    return [median(each[name] / usual[name] for name in usual) for each in rounds]


def steady_medians(rounds: Sequence[Round]) -> dict[str, float]:
    """Give medians, with every round scaled to the speed of the quickest.

    On a shared machine, minima would give a brief quiet spell to some of the work only.
    """
    pairs = list(zip(_slowdowns(rounds), rounds, strict=True))
    least = min(slowdown for slowdown, _ in pairs)
    return {
        name: least * median(each[name] / slowdown for slowdown, each in pairs)
        for name in rounds[0]
    }


def quiet_quartiles(rounds: Sequence[Round]) -> dict[str, float]:
    """Give lower quartiles over the quicker half of the rounds, each scaled to that half's median.

    Load does not slow all work alike, so the busier rounds are left out. The figures are those of
    rounds that took place, and a yardstick among them tells how busy those were.
    """
    pairs = sorted(zip(_slowdowns(rounds), rounds, strict=True), key=lambda pair: pair[0])
    quicker = pairs[: (len(pairs) + 1) // 2]
    usual = median(slowdown for slowdown, _ in quicker)
    return {
        name: usual * sorted(each[name] / slowdown for slowdown, each in quicker)[len(quicker) // 4]
        for name in rounds[0]
    }
