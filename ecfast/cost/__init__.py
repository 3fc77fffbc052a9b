"""Operation counts, and the costs that they predict on a platform."""

from ecfast.cost.charts import plot_chain_sizes, plot_inversions, plot_security
from ecfast.cost.comparison import compare
from ecfast.cost.inversions import InversionCost, inversion
from ecfast.cost.loops import ClosedForm, closed_form
from ecfast.cost.means import choose, expected
from ecfast.cost.platforms import Platform
from ecfast.cost.presets import platform, platform_names
from ecfast.cost.profiles import Memory, Profile, profile
from ecfast.cost.results import Comparison
from ecfast.cost.thresholds import affine_break_even, bp_break_even, eac_break_even
from ecfast.cost.winners import plot_winner
from ecfast.program.counts import Counts

__all__ = [
    "ClosedForm",
    "Comparison",
    "Counts",
    "InversionCost",
    "Memory",
    "Platform",
    "Profile",
    "affine_break_even",
    "bp_break_even",
    "choose",
    "closed_form",
    "compare",
    "eac_break_even",
    "expected",
    "inversion",
    "platform",
    "platform_names",
    "plot_chain_sizes",
    "plot_inversions",
    "plot_security",
    "plot_winner",
    "profile",
]
