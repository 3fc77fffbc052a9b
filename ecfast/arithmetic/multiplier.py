"""One method's executors and batches over one table, each made when it is first needed."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from ecfast._ext.batch import Batch
from ecfast._ext.executor import Executor
from ecfast._ext.table import NativeTable, Table
from ecfast.codegen.plan import lane_plan
from ecfast.codegen.source import Recipe
from ecfast.errors import UnavailableError
from ecfast.formulas.operations import lookup_sizes
from ecfast.formulas.schema import lookup_name
from ecfast.ladders.program import LadderProgram
from ecfast.ladders.tracing import Trace
from ecfast.methods.base import Domain, Settings
from ecfast.native.executors import bind, run_offline
from ecfast.native.loader import built_in, load_table

# From this many points on, compiling a curve's lanes is repaid within a few batches.
WORTH_COMPILING = 1 << 13
# A method with an offline phase keeps the tables of this many bases.
_STORED_BASES = 8


class Multiplier:
    """The native side of a kernel. It works on words, and knows nothing of points."""

    def __init__(self, settings: Settings, recipe: Recipe, table: Table) -> None:
        self.settings = settings
        self.recipe = recipe
        self.table = table
        # The batch that runs in lanes, once `find_lanes` has found them.
        self.lanes: Batch | None = None
        self.programs: dict[Domain, LadderProgram] = {}
        self._executors: dict[Hashable, Executor] = {}
        self._batches: dict[Domain, Batch] = {}
        self._looked_in_wheel = False
        self._tried_compiling = False
        self.for_base = lru_cache(maxsize=_STORED_BASES)(self._with_stored_table)

    def program(self, domain: Domain) -> LadderProgram:
        if domain not in self.programs:
            self.programs[domain] = self.settings.trace(domain).program
        return self.programs[domain]

    def executor(self, domain: Domain) -> Executor:
        if (executor := self._executors.get(domain)) is None:
            executor = bind(self.program(domain), self.table, self.settings.modulus(domain))
            self._executors[domain] = executor
        return executor

    def variant(self, key: Hashable, trace: Callable[[], Trace], modulus: int) -> Executor:
        """Give the executor of another ladder over the same table, which is traced just once."""
        if (executor := self._executors.get(key)) is None:
            executor = self._executors[key] = bind(trace().program, self.table, modulus)
        return executor

    def _with_stored_table(self, base: bytes) -> Executor:
        """Run the offline phase on a point's words, and give the executor of the rest."""
        program = self.program(Domain.FIXED_BASE)
        stored = run_offline(program, self.table, base)
        return bind(program, self.table, self.settings.curve.group.order, stored)

    def batch(self, domain: Domain, count: int) -> Batch:
        """Give the batch for so many points. Lanes pay once more than half of them are filled."""
        if self.lanes and domain is Domain.SUBGROUP and count > 2:
            return self.lanes
        if domain not in self._batches:
            self._batches[domain] = Batch(self.executor(domain))
        return self._batches[domain]

    def lane_recipe(self) -> Recipe | None:
        """Give the recipe of its lanes, if the field has them and the ladder can run in them."""
        plan = lane_plan(self.recipe.plan)
        settings = self.settings
        if plan is None or settings.method.takes_chain or not settings.curve.group.is_odd_prime:
            return None
        recipe = replace(self.recipe, plan=plan)
        present = {*recipe.programs, *map(lookup_name, lookup_sizes(recipe.points))}
        program = self.program(Domain.SUBGROUP)
        return recipe if program.runs_in_lanes and program.operations <= present else None

    def find_lanes(self, count: int) -> None:
        """Look for the lanes in the wheel, or for a large batch compile them."""
        compiles = count >= WORTH_COMPILING
        if self.lanes or self._tried_compiling or (self._looked_in_wheel and not compiles):
            return
        self._looked_in_wheel = True
        self._tried_compiling = compiles
        # A table that tallies or interprets has no lanes to match it.
        if type(self.table) is not NativeTable or (recipe := self.lane_recipe()) is None:
            return
        with suppress(UnavailableError):
            self.use_lanes(load_table(recipe) if compiles else built_in(recipe))

    def use_lanes(self, table: Table | None) -> None:
        """Run batches on this table of lanes, if there is one."""
        if table is not None:
            program = self.program(Domain.SUBGROUP)
            self.lanes = Batch(bind(program, table, self.settings.curve.group.order))

    def stop_looking_for_lanes(self) -> None:
        self._tried_compiling = True
