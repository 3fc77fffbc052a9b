"""The one definition of each operation: its blocks, its phase and how it is compiled."""

from dataclasses import dataclass
from enum import Enum, auto

from ecfast.program.instructions import Program


class Role(Enum):
    """What a block holds. A formula set's `Layout` says how many field elements that takes."""

    FLAG = auto()
    ELEMENT = auto()
    AFFINE = auto()
    # The running point of a ladder, and a point in the form that is cheapest to add to it.
    POINT = auto()
    ENTRY = auto()
    # One odd multiple on its way to becoming an entry.
    LINK = auto()
    # The x coordinates of two points whose difference is known.
    RUNGS = auto()
    # Two points that share their z, with that z or without it.
    CO_Z_PAIR = auto()
    CO_Z_PAIR_WITHOUT_Z = auto()
    # A block that only its own family of operations reads. Its program gives its size.
    OPAQUE = auto()


class Phase(Enum):
    """The part of a multiplication that an operation is charged to."""

    # It counts as precomputation before the main loop begins, and as the main loop after that.
    LADDER = auto()
    # It changes coordinates, on the way in or out.
    CONVERSION = auto()


@dataclass(frozen=True)
class Operation:
    """A named function of up to four blocks, outputs first."""

    name: str
    outputs: tuple[Role, ...]
    inputs: tuple[Role, ...]
    phase: Phase = Phase.LADDER
    # Its sums are merged, and it is inlined where the field is small enough.
    hot: bool = False
    # It is hot only where a product takes no longer than a few calls.
    warm: bool = False
    # It is compiled for lanes too, which run only constant-time ladders of scalars, and buckets.
    in_lanes: bool = True
    # Its independent steps go side by side in any field, which measured faster on a Zen 5.
    reordered: bool = False


@dataclass(frozen=True)
class Implementation:
    """An operation that is no part of the schema, such as a user's formula, with its program."""

    operation: Operation
    program: Program


class TableScheme(Enum):
    """How a formula set brings the points of a table into the form of its entries."""

    # All entries have one z, which is left out: the ladder runs on an isomorphic curve.
    SHARED_Z = auto()
    # One shared inversion makes every entry affine.
    AFFINE = auto()
    # Each entry keeps its own z.
    PROJECTIVE = auto()


@dataclass(frozen=True)
class Layout:
    """The field elements in a formula set's blocks, and the scheme of its tables."""

    point: int
    entry: int
    link: int
    scheme: TableScheme
    # Those of an entry of a fixed base, where that is shorter than other entries.
    fixed_entry: int | None = None

    @property
    def stored_entry(self) -> int:
        return self.fixed_entry or self.entry

    def elements(self, role: Role) -> int | None:
        """Give the size of a block, or None for a flag and for an opaque block."""
        return {
            Role.FLAG: None,
            Role.OPAQUE: None,
            Role.ELEMENT: 1,
            Role.AFFINE: 2,
            Role.POINT: self.point,
            Role.ENTRY: self.entry,
            Role.LINK: self.link,
            Role.RUNGS: 4,
            Role.CO_Z_PAIR: 5,
            Role.CO_Z_PAIR_WITHOUT_Z: 4,
        }[role]


def lookup_name(elements: int) -> str:
    """Name the operation that reads a whole row of entries of this size, and keeps one."""
    return f"lookup_{elements}"


def lookup_elements(name: str) -> int | None:
    """Give the size of a look-up's entries from its name, or None for any other operation."""
    size = name.removeprefix("lookup_")
    return int(size) if size.isdigit() else None


def _define(signature: str, phase: Phase = Phase.LADDER, **traits: bool) -> Operation:
    """Read "name: input roles -> output roles"."""
    name, _, blocks = signature.partition(":")
    inputs, outputs = (
        tuple(Role[word.upper()] for word in side.split()) for side in blocks.split("->")
    )
    return Operation(name, outputs, inputs, phase, **traits)


_FIELD = [
    _define("field_mul: element element -> element", warm=True),
    _define("field_inv: element -> element"),
    _define("field_is_zero: element -> flag"),
    _define("field_add: element element -> element", in_lanes=False),
    _define("field_sub: element element -> element", in_lanes=False),
    _define("field_neg: element -> element", in_lanes=False),
    _define("field_half: element -> element", in_lanes=False),
    _define("field_sqr: element -> element", in_lanes=False),
    _define("field_mul_unless_one: element element element -> element", in_lanes=False),
    _define("field_sub_double: element element -> element", hot=True, in_lanes=False),
    _define("field_sub_sum: element element element -> element", hot=True, in_lanes=False),
    _define("field_triple: element -> element", hot=True, in_lanes=False),
    _define("field_triple_half: element -> element", hot=True, in_lanes=False),
    _define("field_mul_sub: element element element -> element", hot=True, in_lanes=False),
    _define("field_probe_mul: opaque element -> opaque", hot=True, in_lanes=False),
    _define("field_probe_sqr: opaque -> opaque", hot=True, in_lanes=False),
    _define("field_probe_mul_sub: opaque element -> opaque", hot=True, in_lanes=False),
]
_CONVERSIONS = [
    # Between a curve's own coordinates and those of its formulas, where the two differ.
    _define("enter: affine -> affine", Phase.CONVERSION),
    _define("leave: affine flag -> affine", Phase.CONVERSION),
    # The element is the z that a table's entries left out. The flag marks a point at infinity.
    _define("to_affine: point element -> affine flag", Phase.CONVERSION),
    _define("ladder_recover: rungs affine -> affine flag", Phase.CONVERSION),
    # Those two, cut at their inversion so that a batch can share it.
    _define("to_affine_denominator: opaque -> element", Phase.CONVERSION),
    _define("to_affine_given_inverse: opaque -> affine flag", Phase.CONVERSION),
    _define("ladder_recover_denominator: opaque -> element", Phase.CONVERSION),
    _define("ladder_recover_given_inverse: opaque -> affine flag", Phase.CONVERSION),
]
_GROUP_LAW = [
    _define("one: element -> element"),
    _define("identity: element -> point"),
    _define("lift: entry -> point"),
    _define("select: flag point point -> point"),
    _define("on_curve: affine -> flag", in_lanes=False),
    _define("double: point -> point", hot=True),
    _define("double_2: point -> point", hot=True),
    _define("double_4: point -> point", hot=True),
    # `add` may fail. It then leaves a point for which `is_degenerate` is set.
    _define("add: point entry -> point", hot=True),
    _define("add_complete: point entry -> point", warm=True),
    _define("is_degenerate: point -> flag", in_lanes=False),
    _define("double_add: point entry -> point", hot=True),
    _define("double_then_add: point entry -> point", hot=True, reordered=True),
    _define("negate: entry -> entry"),
    _define("negate_if: entry flag -> entry", hot=True),
    # A curve's endomorphism, and the second of four dimensions. One with no isogeny has a
    # formula on affine points, and perhaps on entries. Any other takes a running point.
    _define("endomorphism: affine -> affine"),
    _define("map_entry: entry -> entry", warm=True),
    _define("map_entry_second: entry -> entry"),
    _define("map_point: point -> point"),
    _define("map_point_second: point -> point"),
    # A Koblitz curve's endomorphism, once, twice and four times.
    _define("frobenius: point -> point", hot=True),
    _define("frobenius_2: point -> point", hot=True),
    _define("frobenius_4: point -> point", hot=True),
]
_TABLES = [
    _define("table_single: affine -> entry"),
    # A row of odd multiples: links go forwards, and become entries on the way back.
    _define("chain_start: affine -> link"),
    _define("chain_start_point: point -> link"),
    _define("chain_next: link -> link", hot=True),
    _define("table_last: link -> entry element"),
    _define("table_back: link element -> entry element", hot=True),
    _define("table_pair: affine affine -> opaque element"),
    # The steps to a table of subsets' sums. The element is the z of the block's points.
    _define("table_sums_2: opaque element -> opaque element", hot=True),
    _define("table_sums_4: opaque element -> opaque element", hot=True),
    _define("table_sums_8: opaque element -> opaque element", hot=True),
    _define("to_entry: point -> entry"),
    _define("times_z: point element -> element", warm=True),
    _define("normalise: point element -> entry", warm=True),
    _define("rescale: affine element -> entry"),
]
# A fixed base: its own form of an entry or of the sum, and the addition of a signed entry.
_FIXED_BASE = [
    _define("fixed_entry: affine -> opaque"),
    _define("fixed_lift: opaque -> entry"),
    _define("fixed_start: point -> opaque"),
    _define("fixed_add: opaque opaque flag -> opaque", hot=True),
    _define("fixed_end: opaque -> point"),
]
# The additions of a sum's buckets: affine pairs on a shared inversion, or else Edwards entries.
_BUCKETS = [
    _define("pair_run: opaque -> element", hot=True),
    _define("pair_add: opaque element -> entry element", hot=True),
    _define("pair_run_complete: opaque -> element flag"),
    _define("pair_add_complete: opaque element -> entry element"),
    _define("entry_sum: entry entry -> entry", hot=True),
    _define("entry_sum_complete: entry entry -> entry"),
]
_X_ONLY = [
    _define("ladder_start: element -> rungs"),
    _define("ladder_step: rungs element flag -> rungs", hot=True, reordered=True),
    _define("ladder_order: rungs flag -> rungs"),
    _define("ladder_finish_x: rungs -> element"),
]
_CHAINS = [
    _define("eac_start: affine affine -> co_z_pair", in_lanes=False),
    _define("eac_start_doubling: affine -> co_z_pair", in_lanes=False),
    _define("eac_step: co_z_pair flag -> co_z_pair", hot=True, in_lanes=False),
    _define(
        "eac_step_x: co_z_pair_without_z flag -> co_z_pair_without_z", hot=True, in_lanes=False
    ),
    _define("eac_zaddb_big: co_z_pair -> co_z_pair", hot=True, in_lanes=False),
    _define("eac_zaddb_small: co_z_pair -> co_z_pair", hot=True, in_lanes=False),
    _define("eac_finish: co_z_pair -> affine flag", Phase.CONVERSION, in_lanes=False),
    _define("eac_finish_x: co_z_pair_without_z -> affine flag", Phase.CONVERSION, in_lanes=False),
]
_MIXED_COORDINATES = [
    _define("mixed_mark: affine -> opaque", in_lanes=False),
    _define("mixed_multiple: opaque -> opaque", in_lanes=False),
    _define("mixed_entry: opaque -> opaque", in_lanes=False),
    _define("mixed_negate: opaque -> opaque", in_lanes=False),
    _define("mixed_start: opaque -> opaque", in_lanes=False),
    _define("mixed_start_add: opaque opaque -> opaque", in_lanes=False),
    _define("mixed_double: opaque -> opaque", hot=True, in_lanes=False),
    _define("mixed_double_last: opaque -> opaque", hot=True, in_lanes=False),
    _define("mixed_add: opaque opaque -> opaque", hot=True, in_lanes=False),
    _define("mixed_finish: opaque -> affine flag", Phase.CONVERSION, in_lanes=False),
    _define("mixed_step: opaque -> opaque", in_lanes=False),
    _define("mixed_first: opaque opaque -> opaque", in_lanes=False),
    _define("mixed_next: opaque opaque -> opaque", in_lanes=False),
    _define("mixed_run: opaque opaque -> element", in_lanes=False),
    _define("mixed_twice_y: opaque -> element", in_lanes=False),
    _define("mixed_add_with: opaque opaque element -> opaque", in_lanes=False),
    _define("mixed_double_with: opaque element -> opaque", in_lanes=False),
]
# These are compiled only for a ladder that calls them.
_ON_DEMAND = [
    _define("add_points: point point -> point", hot=True),
    _define("add_points_complete: point point -> point", hot=True),
    _define("negate_point: point -> point"),
    _define("negate_affine: affine -> affine"),
    _define("co_z_align: point point -> point point"),
    _define("co_z_double: point -> point point"),
    _define("co_z_add: point point -> point point", hot=True),
    _define("co_z_add_conjugate: point point -> point point", hot=True),
    # The two halves of `ladder_step`, each of which gives an x and a z.
    _define("x_double: rungs element flag -> opaque", hot=True),
    _define("x_add: rungs element flag -> opaque", hot=True),
]

_ALL = [
    _FIELD,
    _CONVERSIONS,
    _GROUP_LAW,
    _TABLES,
    _FIXED_BASE,
    _BUCKETS,
    _X_ONLY,
    _CHAINS,
    _MIXED_COORDINATES,
    _ON_DEMAND,
]
SCHEMA = {each.name: each for operations in _ALL for each in operations}
