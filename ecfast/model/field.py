"""Prime fields."""

from dataclasses import dataclass
from functools import cached_property

from ecfast.errors import InvalidValueError
from ecfast.model import limits
from ecfast.model.primes import is_probable_prime


@dataclass(frozen=True)
class PrimeField:
    """The integers modulo an odd prime."""

    p: int

    def __post_init__(self) -> None:
        if self.bits > limits.FIELD_BITS:
            raise InvalidValueError(
                f"the modulus has {self.bits} bits; the limit is {limits.FIELD_BITS} bits"
            )
        if self.p < 3:
            raise InvalidValueError(f"the modulus must be an odd prime, not {self.p}")
        if not is_probable_prime(self.p):
            raise InvalidValueError(f"the modulus {self} is composite, not prime")

    @cached_property
    def bits(self) -> int:
        return self.p.bit_length()

    @property
    def c(self) -> int:
        """The c of p = 2^bits - c."""
        return (1 << self.bits) - self.p

    @cached_property
    def words(self) -> int:
        """The 64-bit words of an element."""
        return -(-self.bits // 64)

    def signed(self, value: int) -> int:
        """The residue of least magnitude."""
        value %= self.p
        return value - self.p if 2 * value > self.p else value

    def divide(self, numerator: int, denominator: int) -> int:
        return numerator * pow(denominator, -1, self.p) % self.p

    def polynomial(self, *terms: tuple[int, str]) -> str:
        """Show a sum of (coefficient, monomial), with small negative coefficients as such."""
        text = ""
        for coefficient, monomial in terms:
            value = self.signed(coefficient)
            if abs(value) >> 64:
                value, monomial = value % self.p, monomial and f" {monomial}"
            if value:
                size = "" if abs(value) == 1 and monomial else show_number(abs(value))
                text += f" {'-' if value < 0 else '+'} {size}{monomial}"
        return text[3:] if text.startswith(" +") else f"-{text[3:]}"

    def __str__(self) -> str:
        if self.bits > 16 and self.c.bit_length() <= min(64, self.bits // 2):
            return f"2^{self.bits} - {self.c}"
        return show_number(self.p)


def show_number(value: int) -> str:
    return str(value) if abs(value) < 1 << 64 else hex(value)
