"""Chooses every open option of a kernel, formulas included, for one set of weights."""

from collections.abc import Iterator, Mapping
from typing import Any

from ecfast.arithmetic.counting import Weights, mean_workload
from ecfast.arithmetic.ladders import Settings
from ecfast.arithmetic.selection import RANKING_SAMPLES, choose_settings
from ecfast.formulas.coordinates import SYSTEMS
from ecfast.formulas.sets.choice import MIXED_PRECOMPUTATIONS, formula_options
from ecfast.model.curve import Description

Options = Mapping[str, Any]


def tuned_settings(
    curve: Description, method: str | None, options: Options, weights: Weights
) -> Settings:
    """Change one option at a time, while that lowers the cost."""

    def costed(chosen: Options) -> tuple[float, Settings, Options]:
        settings = choose_settings(curve, method, {**chosen, **options}, weights)
        return weights.cost(mean_workload(settings, RANKING_SAMPLES)), settings, chosen

    cost, settings, chosen = costed({})
    while True:
        changes = [each for each in _neighbours(settings) if not each.keys() & options.keys()]
        tried = [costed({**chosen, **change}) for change in changes]
        if not (better := [each for each in tried if each[0] < cost]):
            return settings
        cost, settings, chosen = min(better, key=lambda each: each[0])


def _neighbours(settings: Settings) -> Iterator[Options]:
    mixture = settings.points.mixture
    if not mixture or settings.method.recoding != "mixed":
        for name, values in formula_options(settings.curve).items():
            yield from ({name: value} for value in values)
        return
    yield from ({"precomputation": table} for table in MIXED_PRECOMPUTATIONS)
    for system in SYSTEMS:
        # The three systems are coupled, so a change of all at once is tried too.
        yield {"coordinates": (system,) * 3}
        for at in range(3):
            yield {
                "coordinates": (*mixture.coordinates[:at], system, *mixture.coordinates[at + 1 :])
            }
