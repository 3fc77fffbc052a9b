"""The sizes that ecfast takes, and the rounding that sizes need."""

FIELD_BITS = 2048
DEGREE = 32
NUMBER_BITS = 8192
FILE_BYTES = 16 << 20
NESTING = 32


def ceil_div(numerator: int, denominator: int) -> int:
    """Divide by a positive number, and round up."""
    return (numerator + denominator - 1) // denominator
