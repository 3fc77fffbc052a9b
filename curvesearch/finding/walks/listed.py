"""A user's own primes."""

from itertools import islice
from typing import Any

from curvesearch.finding.walks.base import Walk
from ecfast.errors import InvalidTypeError, InvalidValueError, excerpt
from ecfast.exact.numbers import is_pseudoprime
from ecfast.formats.numbers import parse_number
from ecfast.model import limits

# The list travels with each unit of work, and an endless one is read this far.
MOST_PRIMES = 10_000


def checked_primes(given: Any) -> tuple[int, ...]:
    """Read a finite iterable of primes. One that comes again keeps its first place."""
    try:
        if isinstance(given, bytes | bytearray):
            raise TypeError
        items = iter(given)
    except TypeError:
        raise InvalidTypeError(
            f"primes must name a shape or list some primes, not be {type(given).__name__}"
        ) from None
    listed = list(islice(items, MOST_PRIMES + 1))
    if not listed:
        raise InvalidValueError("the list of primes is empty")
    if len(listed) > MOST_PRIMES:
        raise InvalidValueError(
            f"the list of primes is past the limit of {MOST_PRIMES}, or endless"
        )
    numbers = [parse_number(each, f"prime {at} of the list") for at, each in enumerate(listed, 1)]
    for at, (number, typed) in enumerate(zip(numbers, listed, strict=True), 1):
        if number.bit_length() > limits.FIELD_BITS:
            raise InvalidValueError(
                f"prime {at} of the list is past the limit of {limits.FIELD_BITS} bits"
            )
        if not is_pseudoprime(number):
            raise InvalidValueError(f"number {at} of the list, {excerpt(typed)}, is not prime")
    return tuple(dict.fromkeys(numbers))


class Listed(Walk):
    """In the user's order, whatever their sizes. The search's one size is that of the largest."""

    width = 256

    @property
    def span(self) -> range:
        return range(len(self.query.listed))

    def at(self, place: int) -> int:
        return self.query.listed[place]

    def shown(self, place: int) -> str:
        length = len(self.query.listed)
        return f"prime {min(place + 1, length)} of {length}"
