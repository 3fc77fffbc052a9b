"""One method's executors and batches over one table, each made when it is first needed."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial

from ecfast._ext.batch import Batch
from ecfast._ext.executor import Executor
from ecfast._ext.table import NativeTable, Table
from ecfast.codegen.plan import Plan, lane_plans
from ecfast.codegen.source import Recipe
from ecfast.errors import UnavailableError
from ecfast.formulas.operations import lookup_sizes
from ecfast.formulas.schema import lookup_name
from ecfast.ladders.program import LadderProgram
from ecfast.ladders.tracing import Trace
from ecfast.methods.base import Domain, Settings
from ecfast.native.executors import bind
from ecfast.native.loader import built_in, load_table, runs_here

# Once its batches have had this many points, compiling a curve's lanes is soon repaid.
WORTH_COMPILING = 1 << 13
# A method with an offline phase keeps the tables of this many bases.
STORED_BASES = 8


class Multiplier:
    """The native side of a kernel. It works on words, and knows nothing of points."""

    def __init__(self, settings: Settings, recipe: Recipe, table: Table) -> None:
        self.settings = settings
        self.recipe = recipe
        self.table = table
        # The same operations in lanes and their plan, once `find_lanes` has found them.
        self.lanes: Table | None = None
        self.lane_plan: Plan | None = None
        # By the domain for the method's own, and by its key for each variant.
        self.programs: dict[Hashable, LadderProgram] = {}
        # What `runs_in_lanes` has found so far.
        self.lane_verdicts: dict[Domain, bool] = {}
        self._executors: dict[tuple[Hashable, Table], Executor] = {}
        self._batched_points = 0
        self._looked_in_wheel = False
        self._tried_compiling = False
        self.for_base = lru_cache(maxsize=STORED_BASES)(self._with_stored_table)

    def program(self, domain: Domain) -> LadderProgram:
        if domain not in self.programs:
            self.programs[domain] = self.settings.trace(domain).program
        return self.programs[domain]

    def executor(self, domain: Domain, *, in_lanes: bool = False) -> Executor:
        if not in_lanes and (executor := self._executors.get((domain, self.table))):
            return executor
        trace = partial(self.settings.trace, domain)
        return self.variant(domain, trace, self.settings.modulus(domain), in_lanes=in_lanes)

    def variant(
        self, key: Hashable, trace: Callable[[], Trace], modulus: int, *, in_lanes: bool = False
    ) -> Executor:
        """Give the executor of any ladder over the same operations, which is traced just once."""
        table = self.lanes if in_lanes else self.table
        assert table is not None
        if (executor := self._executors.get((key, table))) is None:
            if key not in self.programs:
                self.programs[key] = trace().program
            executor = self._executors[key, table] = bind(self.programs[key], table, modulus)
        return executor

    def _with_stored_table(self, base: bytes) -> Executor:
        """Run the offline phase on a point's words, and give the executor of the rest."""
        program = self.program(Domain.FIXED_BASE)
        stored = self.settings.method.stored_table(self.settings, self.table, base)
        return bind(program, self.table, self.settings.curve.group.order, stored)

    def batch(self, domain: Domain, count: int) -> Batch:
        """Give the batch for so many points."""
        in_lanes = self.fills_lanes(count) and self.runs_in_lanes(domain)
        return Batch(self.executor(domain, in_lanes=in_lanes))

    def fills_lanes(self, count: int) -> bool:
        """Tell whether there are lanes, and so many runs cost less in them than one by one."""
        plan = self.lane_plan
        return plan is not None and count > plan.lanes * plan.target.lane_cost

    def runs_in_lanes(self, domain: Domain) -> bool:
        """Tell whether the ladder has no branch, and calls only operations that lanes have."""
        if domain not in self.lane_verdicts:
            self.lane_verdicts[domain] = self._suits_lanes(domain)
        return self.lane_verdicts[domain]

    def _suits_lanes(self, domain: Domain) -> bool:
        plans = lane_plans(self.recipe.plan)
        if not plans or self.settings.method.takes_chain:
            return False
        recipe = replace(self.recipe, plan=plans[0])
        present = {*recipe.programs, *map(lookup_name, lookup_sizes(recipe.points))}
        program = self.program(domain)
        return program.runs_in_lanes and program.operations <= present

    def find_lanes(self, count: int) -> None:
        """Note a batch's size, and look for the fastest lanes: in the wheel, or by compiling."""
        self._batched_points += count
        compiles = self._batched_points >= WORTH_COMPILING
        if self.lanes or self._tried_compiling or (self._looked_in_wheel and not compiles):
            return
        self._looked_in_wheel = True
        self._tried_compiling = compiles
        # A table that tallies or interprets has no lanes to match it.
        if type(self.table) is not NativeTable:
            return
        for plan in lane_plans(self.recipe.plan):
            if self.lanes is None and runs_here(plan.target):
                recipe = replace(self.recipe, plan=plan)
                with suppress(UnavailableError):
                    if table := load_table(recipe) if compiles else built_in(recipe):
                        self.use_lanes(plan, table)

    def use_lanes(self, plan: Plan, table: Table) -> None:
        """Run batches on this table of lanes."""
        self.lanes = table
        self.lane_plan = plan

    def stop_looking_for_lanes(self) -> None:
        self._tried_compiling = True
