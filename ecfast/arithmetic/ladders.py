"""Sets up a native ladder: its split, and which of its additions must be complete."""

from dataclasses import dataclass
from enum import IntEnum, auto
from math import ceil, floor
from typing import Any

from ecfast._ext.ladders.base import Ladder
from ecfast._ext.ladders.chain import ChainLadder
from ecfast._ext.ladders.mixed import MixedWindow
from ecfast._ext.ladders.montgomery import MontgomeryLadder
from ecfast._ext.ladders.regular import FixedBase, SignAligned, Window
from ecfast._ext.ladders.sparse import Sparse
from ecfast._ext.split import Splitter
from ecfast._ext.table import Table
from ecfast.arithmetic.methods import Method
from ecfast.eac.starts import Start
from ecfast.formulas.sets.choice import PointFormulas
from ecfast.model.curve import Description
from ecfast.model.lattice import Lattice, euclid_lattice, line_lattice
from ecfast.model.split import Rounding, Split, unproven_windows

# Past this, reading a row costs more than the additions that it saves.
_FIXED_BASE_WINDOW = 6


@dataclass(frozen=True)
class Settings:
    """A method on a curve with every option decided. Counts depend on nothing else."""

    curve: Description
    method: Method
    points: PointFormulas
    window: float | None = None
    split: str | None = None
    start: Start | None = None

    @property
    def options(self) -> dict[str, Any]:
        points = self.points
        tables = points.mixture if points.mixture and self.method.recoding == "mixed" else points
        options = {
            "window": self.window,
            "split": self.split,
            "coordinates": tables.coordinates,
            "precomputation": tables.precomputation,
            "formulas": points.formulas,
        }
        return {name: value for name, value in options.items() if value is not None}


class Domain(IntEnum):
    SUBGROUP = auto()  # of odd prime order
    CURVE = auto()  # any affine point
    HALVES = auto()  # the subgroup, with the halves given in place of a scalar


def naf_entries(window: float) -> float:
    """A window of 4 has 4 entries and one of 5 has 8; 4.5 lies halfway, with 6."""
    return (1 << (floor(window) - 2)) * (1 + window - floor(window))


def _lattice(settings: Settings) -> Lattice:
    decomposition = settings.curve.decomposition(settings.method.dimension)
    assert decomposition
    return decomposition.lattice


def split_of(settings: Settings) -> Split:
    """Regular ladders need odd parts; rounding to get them saves a last addition."""
    order, phi = settings.curve.group.order, settings.curve.endomorphism
    if settings.split == "paper" and phi:
        return Split(euclid_lattice(order, phi.lambda_), Rounding.DOWN, order.bit_length())
    rounding = Rounding.ODD if settings.method.constant_time else Rounding.NEAREST
    return Split(_lattice(settings), rounding, order.bit_length())


def splitter_for(split: Split) -> Splitter:
    parities = [split.parities(0), split.parities(1)] if split.rounding is Rounding.ODD else []
    bits = split.bound.bit_length()
    return Splitter(
        split.lattice.dimension, bits, split.quotients, split.bits, split.shift, parities
    )


def halves_splitter(settings: Settings) -> Splitter:
    """It takes halves as large as any split of the curve gives."""
    bound = Split(_lattice(settings), Rounding.ODD, 0).bound
    return Splitter(2, max(bound, split_of(settings).bound).bit_length())


def build_ladder(table: Table, settings: Settings, domain: Domain, points: int = 1) -> Ladder:
    method, group = settings.method, settings.curve.group
    if settings.start:
        return ChainLadder(table, method.name, settings.start.kind)
    modulus = group.curve_order if domain is Domain.CURVE else group.order
    if method.recoding == "montgomery":
        return MontgomeryLadder(table, modulus, modulus.bit_length(), x_only=False)
    if method.recoding == "mixed":
        return MixedWindow(table, modulus, int(settings.window or 1))
    split = None
    if domain is Domain.HALVES:
        splitter = halves_splitter(settings)
    elif domain is Domain.SUBGROUP and (method.constant_time or method.dimension > 1):
        splitter = splitter_for(split := split_of(settings))
    else:
        splitter = Splitter(1, modulus.bit_length())
    if not method.constant_time:
        entries = int(naf_entries(settings.window)) if settings.window else 1
        return Sparse(table, splitter, modulus, method.recoding, entries, points)

    ladder = SignAligned if method.recoding == "sign-aligned" else Window
    complete = complete_windows(settings, domain, split, splitter.bits)
    corrects = split is None or split.rounding is not Rounding.ODD
    return ladder(table, splitter, modulus, int(settings.window or 1), complete, corrects)


def complete_windows(settings: Settings, domain: Domain, split: Split | None, bits: int) -> int:
    """How many of a regular ladder's last windows take complete additions."""
    window = int(settings.window or 1)
    windows = ceil((bits + 1) / window)
    if _additions_never_fail(settings, domain):
        return 0
    if domain is Domain.CURVE:
        return windows
    # Making an even part odd adds 1.
    bound = split.bound + 1 if split else 1 << bits
    return unproven_windows(bound, window, windows, _lattice(settings).shortest())


def _additions_never_fail(settings: Settings, domain: Domain) -> bool:
    """The unified Edwards law fails only at infinity, which points of odd order never reach."""
    points = settings.points
    return points.is_complete or (points.family == "edwards" and domain is not Domain.CURVE)


def fixed_base_ladder(table: Table, settings: Settings, base: bytes) -> Ladder:
    """For a subgroup of odd prime order."""
    order = settings.curve.group.order
    window = min(_FIXED_BASE_WINDOW, order.bit_length() - 1)
    splitter = splitter_for(Split(line_lattice(order), Rounding.ODD, order.bit_length()))
    # Up to window i, the sum is odd and below 2^(window*(i + 1)) in size, whatever the signs.
    complete = ceil(splitter.bits / window) - (order.bit_length() - 1) // window
    if _additions_never_fail(settings, Domain.SUBGROUP):
        complete = 0
    return FixedBase(table, splitter, order, window, complete, base)
