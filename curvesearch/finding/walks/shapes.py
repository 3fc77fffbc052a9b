"""The shapes of prime that `--primes` names."""

from curvesearch.finding.walks.base import Walk
from curvesearch.finding.walks.progressions import MontgomeryFriendly, NearPower
from curvesearch.finding.walks.solinas import Solinas

DEFAULT_SHAPE = "minus"
SHAPES: dict[str, type[Walk]] = {
    DEFAULT_SHAPE: NearPower,
    "plus": NearPower,
    "montgomery-friendly": MontgomeryFriendly,
    "solinas": Solinas,
}
