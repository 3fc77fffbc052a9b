"""Chains for A^(p + p^2 + ... + p^(m - 1)), the cofactor of A in its norm.

That power over the norm is 1/A (Bailey and Paar), and where p = 2 it is 1/A itself (Itoh and
Tsujii). Below, a run of k is A^(1 + p + ... + p^(k - 1)).
"""

from collections.abc import Callable
from functools import cache
from itertools import count, pairwise
from typing import NamedTuple, TypeVar

from ecfast.model.primes import split_twos

Element = TypeVar("Element")


class Link(NamedTuple):
    """Value 0 is A, and each link makes the next: a product, or a p^power-th power."""

    first: int
    second: int = 0
    power: int = 0


Chain = tuple[Link, ...]


class _Builder:
    def __init__(self) -> None:
        self.links: list[Link] = []
        self.runs = {1: 0}

    def append(self, link: Link) -> int:
        if link not in self.links:
            self.links.append(link)
        return self.links.index(link) + 1

    def shifted(self, length: int, power: int) -> int:
        return self.append(Link(self.runs[length], power=power))

    def join(self, low: int, high: int) -> int:
        self.runs[low + high] = self.append(Link(self.shifted(high, low), self.runs[low]))
        return low + high

    def repeat(self, unit: int, times: int) -> int:
        """The run of unit*times, by the binary method."""
        length = unit
        for bit in bin(times)[3:]:
            length = self.join(length, length)
            if bit == "1":
                length = self.join(unit, length)
        return length


@cache
def original_chain(degree: int) -> Chain:
    """Bailey and Paar's: the run of m - 1, then one more Frobenius power."""
    builder = _Builder()
    builder.shifted(builder.repeat(1, degree - 1), 1)
    return tuple(builder.links)


@cache
def paper_chain(degree: int) -> Chain:
    """As many products, and fewer Frobenius powers where m = 2^e * odd is even.

    The powers that double a run up to 2^e cover the exponents 1 to 2^e - 1 between them.
    """
    builder, (twos, odd) = _Builder(), split_twos(degree)
    factors = []
    for length in (1 << i for i in range(twos)):
        factors.append(builder.shifted(length, length))
        if 2 * length < degree:
            builder.join(length, length)
    if odd > 1:
        factors.append(builder.shifted(builder.repeat(1 << twos, odd - 1), 1 << twos))
    product = factors.pop()
    for factor in factors:
        product = builder.append(Link(factor, product))
    return tuple(builder.links)


@cache
def shortest_chain(degree: int) -> Chain:
    """From a shortest addition chain for m - 1, where that saves a product."""

    def extend(lengths: list[int], steps: int) -> list[int] | None:
        if lengths[-1] == degree - 1:
            return lengths
        if not steps or not lengths[-1] < degree - 1 <= lengths[-1] << steps:
            return None
        found = (extend([*lengths, lengths[-1] + each], steps - 1) for each in reversed(lengths))
        return next(filter(None, found), None)

    lengths = next(filter(None, (extend([1], steps) for steps in count())))
    builder = _Builder()
    for shorter, longer in pairwise(lengths):
        builder.join(longer - shorter, shorter)
    builder.shifted(degree - 1, 1)
    return min(paper_chain(degree), tuple(builder.links), key=products)


CHAINS: dict[str, Callable[[int], Chain]] = {
    "bp": paper_chain,
    "bp-original": original_chain,
    "bp-shortest": shortest_chain,
    "itoh-tsujii": original_chain,
}


def products(chain: Chain) -> int:
    return sum(not link.power for link in chain)


def norm_cofactor(
    value: Element, chain: Chain, frobenius: Callable[[Element, int], Element]
) -> Element:
    values = [value]
    for first, second, power in chain:
        product = frobenius(values[first], power) if power else values[first] * values[second]  # type: ignore[operator]
        values.append(product)
    return values[-1]
