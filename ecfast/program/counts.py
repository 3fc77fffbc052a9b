"""Counts of field operations."""

from dataclasses import asdict, astuple, dataclass


@dataclass(frozen=True)
class Counts:
    """Multiplications, squarings, additions, inversions and products by a small constant.

    A is any addition, subtraction, negation, doubling or halving.
    """

    M: float = 0
    S: float = 0
    A: float = 0
    I: float = 0  # noqa: E741
    C: float = 0

    @property
    def base(self) -> "Counts":
        """The counts in the base field. A prime field is its own."""
        return self

    def to_dict(self) -> dict[str, float]:
        return asdict(self)

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))

    def __mul__(self, times: float) -> "Counts":
        return Counts(*(count * times for count in astuple(self)))

    def __truediv__(self, divisor: float) -> "Counts":
        return Counts(*(count / divisor for count in astuple(self)))

    def __str__(self) -> str:
        parts = [f"{round(count, 2):g}{name}" for name, count in self.to_dict().items() if count]
        return " + ".join(parts) or "0"
