"""What ANSI X9.62 derives from a seed with SHA-1, which the search and the audit share."""

import hashlib
from functools import reduce
from operator import xor

from ecfast.exact.normal_bases import gaussian_basis
from ecfast.model.binary import BinaryField
from ecfast.model.limits import ceil_div

_DIGEST_BITS = 160


def stepped(seed: bytes, steps: int) -> bytes:
    """Add to a seed as a big-endian number of its own length, which wraps around."""
    return ((int.from_bytes(seed) + steps) % (1 << 8 * len(seed))).to_bytes(len(seed))


def seed_bits(seed: bytes, length: int) -> int:
    """Give the last so many bits of SHA-1(seed) || SHA-1(seed + 1) || ..., with the fewest digests.

    In a binary field of that degree, these bits are b.
    """
    digests = (
        hashlib.sha1(stepped(seed, i)).digest() for i in range(ceil_div(length, _DIGEST_BITS))
    )
    return int.from_bytes(b"".join(digests)) % (1 << length)


def seed_ratio(seed: bytes, p: int) -> int:
    """Give the r for which the seed's curves modulo p have r b^2 = a^3.

    It is as many bits as p has, with the first one cleared, which keeps it below p.
    """
    return seed_bits(seed, p.bit_length()) % (1 << p.bit_length() - 1)


def in_normal_basis(field: BinaryField, bits: int) -> int:
    """Give the element with these coordinates in the Gaussian normal basis, leftmost first."""
    digits = f"{bits:0{field.degree}b}"
    terms = (
        each for each, digit in zip(gaussian_basis(field), digits, strict=True) if digit == "1"
    )
    return reduce(xor, terms, 0)
