"""Operation counts, and the times that they predict on this machine."""

from ecfast.cost.comparison import Comparison, compare
from ecfast.cost.inversions import InversionCost, inversion
from ecfast.cost.means import expected
from ecfast.program.counts import Counts

__all__ = ["Comparison", "Counts", "InversionCost", "compare", "expected", "inversion"]
