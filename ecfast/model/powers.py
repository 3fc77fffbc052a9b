"""Addition chains for the fixed powers that square roots take."""

import re
from functools import lru_cache
from typing import NamedTuple

from ecfast.model.field import FiniteField, Value
from ecfast.model.primes import split_twos

_WIDEST_WINDOW = 6
NO_FACTOR = -1


class Link(NamedTuple):
    """A new power: an earlier one squared so often, and then times another, if it names one.

    Power 0 is the element itself, and link i makes power i + 1. The last is the result.
    """

    source: int
    squarings: int
    factor: int


def power_chain(exponent: int) -> list[Link]:
    """Give the shortest of a few chains for a positive exponent."""
    bits = f"{exponent:b}"
    chains = [_by_runs(bits), *(_by_windows(bits, w) for w in range(2, _WIDEST_WINDOW + 1))]
    return min(chains, key=lambda chain: sum(each.squarings + 1 for each in chain))


def _by_runs(bits: str) -> list[Link]:
    """Make the leading run of ones by doubling its length, and each later one of those on the way.

    That suits a prime of special form, whose exponents are a few long runs.
    """
    links: list[Link] = []
    runs = {"1": 0}
    length = 1
    for bit in f"{len(bits) - len(bits.lstrip('1')):b}"[1:]:
        links.append(Link(len(links), length, len(links)))
        length *= 2
        runs["1" * length] = len(links)
        if bit == "1":
            links.append(Link(len(links), 1, 0))
            length += 1
            runs["1" * length] = len(links)
    return _from_pieces(bits, links, runs)


def _by_windows(bits: str, width: int) -> list[Link]:
    """Make every odd power below 2^width, from the square."""
    links = [Link(0, 1, NO_FACTOR)]
    odd_powers = {"1": 0}
    for power in range(3, 1 << width, 2):
        links.append(Link(odd_powers[f"{power - 2:b}"], 0, 1))
        odd_powers[f"{power:b}"] = len(links)
    return _from_pieces(bits, links, odd_powers)


def _from_pieces(bits: str, links: list[Link], pieces: dict[str, int]) -> list[Link]:
    """Cut the exponent from the top into the longest pieces, whose powers the links have made."""
    first, *others = re.finditer("|".join(sorted(pieces, key=len, reverse=True)), bits)
    source = pieces[first[0]]
    done = first.end()
    for piece in others:
        links.append(Link(source, piece.end() - done, pieces[piece[0]]))
        source = len(links)
        done = piece.end()
    if done < len(bits):
        return [*links, Link(source, len(bits) - done, NO_FACTOR)]
    # An exponent that is one piece ends with the link that made it.
    return links[:source]


@lru_cache(maxsize=64)
def root_chain(field: FiniteField) -> tuple[int, list[Link]]:
    """Give s and the chain of (t - 1)/2, where the field has 2^s t units for an odd t.

    With w = a^((t - 1)/2), the square of a w is a times a w^2, whose order divides 2^s. In a
    binary field s is 0, so a w is the root. No chain gives the power 0; that of all units does.
    """
    twos, odd = split_twos(field.size - 1)
    return twos, power_chain((odd - 1) // 2 or field.size - 1)


def root_of_unity(field: FiniteField) -> Value:
    """Give an element whose order is the greatest power of 2 that there is, for an odd p."""
    twos, odd = split_twos(field.size - 1)
    return field.reduce(-1) if twos == 1 else field.power(field.non_square, odd)
