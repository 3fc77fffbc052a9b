"""A point's table of multiples, and the ladders that read it."""

from ecfast._ext.batch import Batch
from ecfast._ext.executor import Executor
from ecfast._ext.table import Table
from ecfast.arithmetic.multiplier import Multiplier
from ecfast.codegen.plan import Plan
from ecfast.cost.sums import choose_sparse
from ecfast.formulas.operations import layout_of
from ecfast.methods.base import Domain, Settings
from ecfast.methods.fixed_base import WIDEST_WINDOW, FixedBase, fixed_base_settings
from ecfast.native.executors import bind

# A table takes about as long to make, with its ladder, as this many products gain from it.
WORTH_A_TABLE = 512
# In lanes an entry is several times as long to read, so the rows are shorter.
_WIDEST_LANE_WINDOW = 5
_SHORT_ENTRY_BYTES = 64


def table_settings(basic: Settings, plan: Plan, *, is_member: bool = True) -> Settings:
    """Take one bit more than an export's window where a row is short and an addition is long."""
    entry_bytes = layout_of(basic.points).stored_entry * plan.element_bytes
    is_short = entry_bytes <= _SHORT_ENTRY_BYTES and not plan.field.is_binary
    window = WIDEST_WINDOW + 1 if is_short else WIDEST_WINDOW
    return fixed_base_settings(basic, window, is_member=is_member)


class FixedTable:
    """The stored rows of one point, which the order's largest prime must not leave alone."""

    def __init__(self, basic: Multiplier, base: bytes, *, is_member: bool) -> None:
        """`basic` has the curve's default formulas, and finds their lanes."""
        self._basic = basic
        self._base = base
        self._is_member = is_member
        self._settings = table_settings(basic.settings, basic.recipe.plan, is_member=is_member)
        self._stored = self._rows(self._settings, basic.table)
        self.executor = self._bound(self._settings, basic.table, self._stored)
        self._in_lanes: Batch | None = None
        self._sums: dict[bool, Executor] = {}

    def _rows(self, settings: Settings, table: Table) -> bytes:
        assert isinstance(settings.method, FixedBase)
        multiples = settings.method.multiples(settings, self._basic.table, self._base)
        return settings.method.entries(settings, table, multiples)

    def _bound(self, settings: Settings, table: Table, stored: bytes) -> Executor:
        assert isinstance(settings.method, FixedBase)
        domain = settings.method.domain
        return bind(settings.trace(domain).program, table, settings.modulus(domain), stored)

    def find_lanes(self, count: int) -> None:
        """Make the rows for lanes too, if there are lanes and a batch of this size repays them."""
        self._basic.find_lanes(count)
        lanes = self._basic.lanes
        if self._in_lanes is None and lanes is not None and count >= WORTH_A_TABLE:
            basic = self._basic.settings
            settings = fixed_base_settings(basic, _WIDEST_LANE_WINDOW, is_member=self._is_member)
            self._in_lanes = Batch(self._bound(settings, lanes, self._rows(settings, lanes)))

    def batch(self, count: int) -> Batch:
        if self._in_lanes is not None and self._basic.fills_lanes(count):
            return self._in_lanes
        return Batch(self.executor)

    def sum_of_two(self, *, with_member: bool) -> Executor:
        """Give the executor of k1 P + k2 Q for this P, where Q may be known to be a member."""
        if with_member not in self._sums:
            domain = Domain.SUBGROUP if with_member and self._is_member else Domain.CURVE
            method = choose_sparse(self._settings, domain, self._basic.recipe.plan, 1)
            program = method.trace_with_table(self._settings, domain).program
            modulus = self._settings.modulus(domain)
            self._sums[with_member] = bind(program, self._basic.table, modulus, self._stored)
        return self._sums[with_member]
