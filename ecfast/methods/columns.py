"""double-and-add, glv and glv-jsf: one addition for each column of bits that is not zero."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from ecfast.ladders.group import TracingGroup
from ecfast.ladders.integers import Integer
from ecfast.ladders.values import Value
from ecfast.methods import sparse
from ecfast.methods.base import MeanLoop, SplitMethod, WorstLoop


@dataclass(frozen=True)
class Columns(SplitMethod):
    """On two halves, a column adds one of P, Q, P + Q and P - Q, or its negative."""

    # Whether the halves are in Solinas's joint sparse form.
    is_sparse: bool = False

    def on_parts(self, group: TracingGroup, parts: Sequence[Integer], point: Value) -> Value:
        if self.dimension == 1:
            table = group.odd_multiples(point, 1)
        else:
            base = group.entry(point)
            table = group.pair_table_unsafe(base, group.endomorphism(base))
        terms = group.columns_vartime(parts, sparse=self.is_sparse, merges=group.has("double_add"))
        return sparse.add_terms_vartime(group, table, terms)

    def mean_loop(self, n: Any, w: Any) -> MeanLoop:
        density = Fraction(1, 2) if self.is_sparse else 1 - Fraction(1, 2**self.dimension)
        return sparse.mean_of_columns(
            n / self.dimension, density, is_signed=self.is_sparse, negates=self.dimension > 1
        )

    def worst_loop(self, bits: int) -> WorstLoop:
        # Of any three columns of the joint sparse form, one is zero.
        density = Fraction(2, 3) if self.is_sparse else Fraction(1)
        return sparse.worst_of_columns(
            bits, density, is_signed=self.is_sparse, negates=self.dimension > 1
        )
