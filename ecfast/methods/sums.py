"""The ladders of a sum of products: several terms on shared doublings, and the terms of buckets."""

from collections.abc import Sequence
from dataclasses import dataclass

from ecfast.ladders.fixed import FixedGroup
from ecfast.ladders.group import TracingGroup
from ecfast.ladders.integers import Integer
from ecfast.ladders.recodings import part_words, scalar_split
from ecfast.ladders.tables import PointTable
from ecfast.ladders.tracing import Trace, Tracer
from ecfast.ladders.values import Value
from ecfast.methods import regular, sparse
from ecfast.methods.base import Domain, Settings
from ecfast.methods.fixed_base import FixedBase, add_rows


def _shortest_parts(group: TracingGroup, k: Integer, dimension: int) -> Sequence[Integer]:
    return group.split(k, dimension) if dimension > 1 else [k]


@dataclass(frozen=True)
class Interleaving:
    """Straus's method: so many terms, each split into parts, share one run of doublings.

    Its traces take any settings of the curve, for their formulas.
    """

    terms: int
    dimension: int
    # The odd multiples in the row of each part.
    entries: int
    constant_time: bool

    def trace(self, settings: Settings, domain: Domain) -> Trace:
        recorder = settings.recorder(domain)
        tracer = Tracer(recorder)
        scalars = settings.scalars(tracer, domain, self.terms)
        ladder = self._regular if self.constant_time else self._sparse_vartime
        return tracer.product(ladder(TracingGroup(recorder), scalars, tracer.bases(self.terms)))

    def trace_with_table(self, fixed: Settings, domain: Domain) -> Trace:
        """Trace k1 P + k2 Q in variable time, where P has the table of these settings."""
        method = fixed.method
        assert isinstance(method, FixedBase)
        recorder = fixed.recorder(domain)
        tracer = Tracer(recorder)
        group = FixedGroup(recorder)
        first, second = fixed.scalars(tracer, domain, 2)
        product = self._sparse_vartime(group, [second], tracer.bases(1))
        part, rows, digits = method.recoded(group, first)
        if group.additions_never_fail:
            total = group.add_rows_unsafe(product, rows, digits)
        elif group.failures_persist:
            attempt = group.add_rows_unsafe(product, rows, digits)
            total = group.branch(
                group.is_degenerate_vartime(attempt),
                lambda: add_rows(group, product, rows, digits),
                lambda: attempt,
                usual=0,
            )
        else:
            total = add_rows(group, product, rows, digits)
        return tracer.product(method.corrected(group, total, part, rows))

    def _sparse_vartime(
        self, group: TracingGroup, scalars: Sequence[Integer], points: Sequence[Value]
    ) -> Value:
        parts = [part for k in scalars for part in _shortest_parts(group, k, self.dimension)]
        add_terms = sparse.add_terms_vartime
        # A longer sum is often a check that it is the identity, which would be done twice.
        if self.terms <= 2:
            add_terms = sparse.add_terms_hopefully_vartime
        return sparse.add_parts_vartime(group, parts, points, self.entries, add_terms)

    def _regular(
        self, group: TracingGroup, scalars: Sequence[Integer], points: Sequence[Value]
    ) -> Value:
        """Nothing is known of how the points are related, so every addition must be complete."""
        parts = list(scalars)
        if group.in_subgroup:
            parts = [part for k in scalars for part in group.split(k, self.dimension, odd=True)]

        def on_table(table: PointTable) -> Value:
            complete = 0 if group.additions_never_fail else parts[0].bits
            return regular.add_parts(group, table.rows(len(parts)), parts, complete)

        return group.with_odd_multiples(points, self.entries, self.dimension, on_table)


def part_bits(settings: Settings, domain: Domain, dimension: int) -> int:
    """Give the length of a scalar's shortest parts."""
    if dimension == 1:
        return settings.modulus(domain).bit_length()
    return scalar_split(settings.curve, dimension, odd=False).bound.bit_length()


def trace_bucket_terms(settings: Settings, domain: Domain, dimension: int) -> Trace:
    """Trace what buckets take of one term.

    The first output has the entry of each part's point, and then that of its negative. The second
    has the parts, each with room for its sign and for a window past its top.
    """
    recorder = settings.recorder(domain)
    tracer = Tracer(recorder)
    group = TracingGroup(recorder)
    parts = _shortest_parts(group, settings.scalars(tracer, domain, 1)[0], dimension)
    images = [group.entry(*tracer.bases(1))]
    if dimension > 1:
        images.append(group.endomorphism(images[0]))
    if dimension == 4:
        images += [group.endomorphism(each, second=True) for each in images]
    entries = map(group.entry, images)
    signed = [each.span for entry in entries for each in (entry, group.negate(entry))]
    bits = part_bits(settings, domain, dimension)
    numbers = [each.widened(part_words(bits)) for each in parts]
    return tracer.outputs([recorder.tape.join(signed), recorder.tape.join(numbers)])
