"""Makes pieces of work that run one call over varying inputs."""

import os
import re
from collections.abc import Callable, Sequence
from itertools import cycle, islice
from typing import Any

import ecfast
from ecfast.native.stopwatch import Work

INPUTS = 64
# The points of a batch, and the terms of a long sum.
BATCH = 4096

# Work is made only for the rows that are run, since making it may compile a kernel.
Makers = dict[str, Callable[[], Work]]


def over(inputs: Sequence[Any], call: Callable[[Any], object]) -> Work:
    def work(times: int) -> None:
        for value in islice(cycle(inputs), times):
            call(value)

    return work


def scalars(curve: ecfast.Curve) -> list[int]:
    return [curve.random_scalar() for _ in range(INPUTS)]


def secrets(size: int) -> list[bytes]:
    return [os.urandom(size) for _ in range(INPUTS)]


def terms(curve: ecfast.Curve, count: int = BATCH) -> tuple[list[int], list[ecfast.Point]]:
    """Give scalars and points that all differ."""
    factors = [curve.random_scalar() for _ in range(count)]
    return factors, [curve.random_point() for _ in range(count)]


def products_in(name: str) -> int:
    """Count the multiplications in one call of a piece of work."""
    if terms := re.search(r" of (\d+)", name):
        return int(terms[1])
    return BATCH if "batch" in name else 1
