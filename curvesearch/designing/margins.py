"""How far a prediction or a measurement can be trusted."""

from curvesearch.designing.workloads import Estimate
from ecfast.cost import Platform
from ecfast.devices import jvm

# Measurements this close are a tie. The places of code and data alone move a timing as much.
TIE = 0.03
# Predicted over measured cost, as benchmarks/predictions.py finds it on the catalogue's curves.
_LEAST_RATIO = 0.85
_GREATEST_RATIO = 1.15
# The JVM adds checks of bounds and calls that the probes do not have.
_LEAST_RATIO_ON_JVM = 0.7
# A binary field's probes wait for each product, where its formulas overlap several.
_GREATEST_RATIO_IF_BINARY = 1.5
# A design predicts only field operations. The split, the recoding and Python's part take 1 to 3 us
# more on a Zen 5, so at small sizes they can reorder the families by this many nanoseconds.
_UNCOUNTED_ON_HOST = 2000


def could_beat(rival: Estimate, leader: Estimate, platform: Platform) -> bool:
    """Tell whether the rival's least true cost is at most the leader's greatest."""
    greatest = _GREATEST_RATIO
    if platform.is_host and rival.contents.plan.field.is_binary:
        greatest = _GREATEST_RATIO_IF_BINARY
    least = _LEAST_RATIO_ON_JVM if platform.device is jvm.DEVICE else _LEAST_RATIO
    uncounted = _UNCOUNTED_ON_HOST if platform.is_host else 0
    return rival.cost / greatest <= leader.cost / least + uncounted


def is_tied(cost: float, best: float) -> bool:
    return cost <= (1 + TIE) * best
