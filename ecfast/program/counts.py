"""Counts of field operations."""

from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class WordCounts:
    """What the generic back end did inside an optimal extension field or a binary field."""

    multiplications: int = 0
    reductions: int = 0
    frobenius: int = 0
    # Products by 1 or -1 that a Frobenius power left out. The paper's accounting charges each
    # a multiplication and a reduction.
    short_cuts: int = 0
    # Of one word by one bit, and of one word to another, in a product and in its reduction.
    shifts: int = 0
    additions: int = 0
    reduction_shifts: int = 0
    reduction_additions: int = 0


@dataclass(frozen=True)
class Counts:
    """Multiplications, squarings, additions, inversions and products by a small constant.

    A is any addition, subtraction, negation, doubling, halving or conjugation.
    """

    M: float = 0
    S: float = 0
    A: float = 0
    I: float = 0  # noqa: E741
    C: float = 0
    words: WordCounts | None = field(default=None, compare=False, repr=False)
    _base: "Counts | None" = field(default=None, compare=False, repr=False)

    @property
    def base(self) -> "Counts":
        """The counts in the prime field beneath an extension; in any other field, these."""
        return self._base or self

    def over(self, base: "Counts") -> "Counts":
        """Give these counts, with what they come to in the prime field beneath an extension."""
        return replace(self, _base=base)

    def to_dict(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in "MSAIC"}

    def __add__(self, other: "Counts") -> "Counts":
        base = None
        if self.base is not self or other.base is not other:
            base = self.base + other.base
        sums = (getattr(self, name) + getattr(other, name) for name in "MSAIC")
        return Counts(*sums, _base=base)  # type: ignore[misc]

    def __mul__(self, times: float) -> "Counts":
        products = (getattr(self, name) * times for name in "MSAIC")
        return Counts(*products, _base=self._base and self._base * times)  # type: ignore[misc]

    def __truediv__(self, divisor: float) -> "Counts":
        return self * (1 / divisor)

    def __str__(self) -> str:
        parts = [f"{round(count, 2):g}{name}" for name, count in self.to_dict().items() if count]
        return " + ".join(parts) or "0"
