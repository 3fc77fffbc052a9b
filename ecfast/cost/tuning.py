"""Chooses every open option of a kernel, formulas included, for one set of weights."""

from typing import NamedTuple

from ecfast.cost.counting import Weights, mean_workload
from ecfast.cost.selection import RANKING_SAMPLES, choose_settings
from ecfast.methods.base import Method, Options, Settings
from ecfast.model.curve import Description


class _Trial(NamedTuple):
    cost: float
    settings: Settings
    chosen: Options


def tuned_settings(
    curve: Description, method: str | Method | None, options: Options, weights: Weights
) -> Settings:
    """Change one option at a time, while that lowers the cost."""

    def tried(chosen: Options) -> _Trial:
        settings = choose_settings(curve, method, {**chosen, **options}, weights)
        return _Trial(weights.cost(mean_workload(settings, RANKING_SAMPLES)), settings, chosen)

    best = tried({})
    while True:
        changes = best.settings.method.formula_choices(best.settings)
        open_changes = [each for each in changes if not each.keys() & options.keys()]
        trials = [tried({**best.chosen, **change}) for change in open_changes]
        better = [each for each in trials if each.cost < best.cost]
        if not better:
            return best.settings
        best = min(better, key=lambda each: each.cost)
