"""What the user asks of a design, checked before any work starts."""

from collections.abc import Set
from dataclasses import dataclass
from typing import NamedTuple

from curvesearch.designing.workloads import FixedBaseProduct, Task
from curvesearch.finding.families import BINARY_FAMILIES, FAMILIES, FAMILY_NAMES
from curvesearch.finding.families.base import Family
from curvesearch.security import Level
from ecfast.cost import Platform
from ecfast.devices.cortex_m import CortexM
from ecfast.errors import InvalidValueError, require_choice

# A cycle is a pair of curves, each of which the family j0 has too.
DESIGNED_FAMILIES = tuple(name for name in FAMILY_NAMES if name != "cycle")


class Limits(NamedTuple):
    """The most bytes that one multiplication may take."""

    stack: int | None = None
    flash: int | None = None
    # Whether they hold for the workload's own function too, as they do once it is named.
    cover_workload: bool = False

    @property
    def are_set(self) -> bool:
        return self.stack is not None or self.flash is not None


NO_LIMITS = Limits()


def family_named(name: str) -> Family:
    return FAMILIES["j0" if name == "eac" else name]


@dataclass(frozen=True, kw_only=True)
class Brief:
    """The options of a design. It refuses those that do not go together."""

    level: Level
    platform: Platform
    task: Task
    # With none, every family competes.
    families: tuple[str, ...]
    twist_secure: bool
    variable_time: bool
    allow_warnings: bool
    catalogue: bool
    max_c: int | None
    limits: Limits
    # For all the searches, and for each factorisation of an audit.
    search_seconds: float
    factor_seconds: float

    def __post_init__(self) -> None:
        for name in self.families:
            require_choice(name, DESIGNED_FAMILIES, "the family of a design")
        if self.max_c is not None and self.max_c < 1:
            raise InvalidValueError("max-c must be at least 1")
        if self.max_c is not None and self.families and set(self.families) <= BINARY_FAMILIES:
            raise InvalidValueError(f"max-c does not apply to the family {self.families[0]}")
        if self.limits.are_set and not isinstance(self.platform.device, CortexM):
            raise InvalidValueError(
                "--max-stack and --max-flash apply only to the platforms cortex-m4 and cortex-m0; "
                f"{self.platform.name} has neither measured"
            )
        if self.variable_time and isinstance(self.task, FixedBaseProduct):
            raise InvalidValueError(
                "variable-time does not apply to the workload fixed-base, which has one method"
            )

    @property
    def can_measure(self) -> bool:
        """Whether kernels can run on the platform, which is otherwise only a table of costs."""
        return self.platform.is_host or self.platform.device is not None

    def asks_for(self, family: str) -> bool:
        return not self.families or family in self.families

    def tolerates(self, family: str, warnings: Set[str]) -> bool:
        """Tell whether to accept warnings. Naming a family accepts those that every member gets."""
        if self.allow_warnings or not warnings:
            return True
        return family in self.families and warnings <= family_named(family).warnings
