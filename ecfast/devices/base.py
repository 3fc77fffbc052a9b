"""What the cost model and the commands ask of a platform that can run exported code."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from ecfast.codegen.contract import Plan
from ecfast.cost.counting import Weights
from ecfast.export.contents import Contents
from ecfast.model.field import FiniteField


class Measurement(NamedTuple):
    """One exported kernel on a device. It has given every one of Sage's answers."""

    # The public function that was measured, such as "mul".
    function: str
    # The mean of one call, in the device's unit.
    cost: float
    answers: int
    # In bytes: the code and constants that the function needs, and the deepest stack of a call.
    flash: int | None = None
    stack: int | None = None


class Device(ABC):
    """A platform whose costs are measured from the code that is generated for it.

    Whatever needs a tool that is missing raises UnavailableError, and says how to get it.
    """

    name: str
    description: str
    # "instructions" or "ns".
    unit: str
    # The bits of a field element that one word holds.
    word_bits: int

    @abstractmethod
    def require_tools(self) -> None:
        """Refuse to go on unless everything that building and running needs is installed."""

    @abstractmethod
    def plan(self, field: FiniteField) -> Plan:
        """Give the plan of its code for a field, or refuse a kind of field that it lacks."""

    @abstractmethod
    def calibrate(self, plans: Sequence[Plan]) -> None:
        """Measure several plans' field operations together, so that their weights compare."""

    @abstractmethod
    def weights(self, plan: Plan) -> Weights:
        """Measure a plan's field operations, or recall them from the cache."""

    @abstractmethod
    def measure(
        self, kernels: Sequence[Contents], functions: Sequence[str] | None = None
    ) -> list[Measurement]:
        """Export and build each kernel, check it against Sage, and measure one of its functions.

        By default that is its own method's. It raises VerificationError for a wrong answer.
        """
