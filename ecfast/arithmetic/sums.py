"""`Curve.msm` and `Curve.msm_vartime`: a sum of products, a chunk of its terms at a time."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial

from ecfast._ext.batch import Batch
from ecfast._ext.buckets import Buckets
from ecfast._ext.executor import Executor
from ecfast.arithmetic.batches import chunk_size, in_order, spans_of, workers_for
from ecfast.arithmetic.multiplier import Multiplier
from ecfast.arithmetic.point import Point
from ecfast.arithmetic.terms import Terms
from ecfast.cost.sums import BucketMethod, Products, SumPlan, choose_sum
from ecfast.methods.addition import trace_addition_of_products
from ecfast.methods.base import Domain, Settings
from ecfast.methods.sums import Interleaving, part_bits, trace_bucket_terms
from ecfast.model.limits import ceil_div

# Points' words, and for each a byte that is set at infinity.
Partials = tuple[bytes, bytes]
# Partial sums are added up whenever so many wait.
_MOST_PARTIALS = 1024


class Summation:
    """One sum. Its ladders run on `basic`, which has the curve's default formulas."""

    def __init__(self, basic: Multiplier, terms: Terms, settings: Settings, domain: Domain) -> None:
        """The settings are those of the default kernel, for points of this domain."""
        self._basic = basic
        self._terms = terms
        self._settings = settings
        self._domain = domain
        self._modulus = settings.modulus(domain)

    def total(self, threads: int | None, *, constant_time: bool) -> Point:
        """Choose the cheapest way, and run it."""
        basic = self._basic
        count = self._terms.count
        basic.find_lanes(count)
        workers = min(workers_for(threads), max(count // chunk_size(basic), 1))
        plans = (basic.recipe.plan, *filter(None, [basic.lane_plan]))
        share = _rounded(ceil_div(count, workers))
        plan = choose_sum(self._settings, self._domain, plans, share, constant_time=constant_time)
        return self.by_plan(plan, workers)

    def by_plan(self, plan: SumPlan, workers: int) -> Point:
        """Run one way. Nothing in Python reads a partial sum, which may be secret."""
        curve = self._terms.curve
        if not self._terms.count:
            return curve.identity
        if isinstance(plan.method, BucketMethod):
            partials = self._by_buckets(plan.method, plan.in_lanes, workers)
        else:
            partials = self._by_ladders(plan.method, plan.in_lanes, workers)
        words = flags = b""
        for more_words, more_flags in partials:
            words += more_words
            flags += more_flags
            if len(flags) >= _MOST_PARTIALS:
                words, flags = self._halved(words, flags, is_last=False)
        while len(flags) > 2:
            words, flags = self._halved(words, flags, is_last=False)
        words, flags = self._halved(words, flags, is_last=True)
        membership = self._domain is Domain.SUBGROUP or curve.cofactor == 1 or None
        return Point.from_words(curve, words, bool(flags[0]), membership)

    def _halved(self, words: bytes, flags: bytes, *, is_last: bool) -> Partials:
        """Add the points in pairs, on one inversion. One that is left over gets the identity."""
        basic = self._basic
        if len(flags) % 2:
            identity = self._terms.curve.identity
            words += identity.words
            flags += bytes([identity.at_infinity])
        flag_words = bytearray(8 * len(flags))
        flag_words[::8] = flags
        trace = partial(trace_addition_of_products, basic.settings)
        in_lanes = basic.fills_lanes(len(flags) // 4)
        adder = Batch(basic.variant("products", trace, 1, in_lanes=in_lanes))
        return adder.run(bytes(flag_words), words, are_secret=not is_last)

    def _by_ladders(
        self, method: Products | Interleaving, in_lanes: bool, workers: int
    ) -> Iterator[Partials]:
        settings = self._settings
        if isinstance(method, Interleaving):
            terms = method.terms
            trace = partial(method.trace, settings, self._domain)
        else:
            terms = 1
            trace = partial(settings.trace, self._domain)
        key = method, self._domain
        executor = self._basic.variant(key, trace, self._modulus, in_lanes=in_lanes)
        batch = Batch(executor)

        def run(scalars: bytes, words: bytes) -> Partials:
            # A last run that lacks terms gets the generator times 0.
            missing = -(len(scalars) // executor.scalar_bytes) % terms
            scalars += bytes(missing * executor.scalar_bytes)
            words += self._terms.curve.generator.words * missing
            return batch.run(scalars, words, are_secret=True)

        return self._in_chunks(executor, terms * executor.lanes, workers, run)

    def _by_buckets(self, method: BucketMethod, in_lanes: bool, workers: int) -> Iterator[Partials]:
        """Give each thread buckets of its own, and then their totals."""
        settings = self._settings
        arguments = settings, self._domain, method.dimension
        key = "buckets", self._domain, method.dimension
        trace = partial(trace_bucket_terms, *arguments)
        executor = self._basic.variant(key, trace, self._modulus, in_lanes=in_lanes)
        addition = None
        if settings.points.family == "edwards":
            never_fails = settings.recorder(self._domain).additions_never_fail
            addition = "entry_sum" if never_fails else "entry_sum_complete"
        bits = part_bits(*arguments)
        idle = deque(
            Buckets(executor, method.dimension, bits, method.window, addition)
            for _ in range(workers)
        )

        def run(scalars: bytes, words: bytes) -> Partials:
            buckets = idle.pop()
            try:
                buckets.add(scalars, words)
            finally:
                idle.append(buckets)
            return b"", b""

        yield from self._in_chunks(executor, executor.lanes, workers, run)
        for words, at_infinity in in_order(Buckets.total, idle, workers):
            yield words, bytes([at_infinity])

    def _in_chunks(
        self, executor: Executor, unit: int, workers: int, run: Callable[[bytes, bytes], Partials]
    ) -> Iterator[Partials]:
        """Run on each chunk's affine terms. Its length is a multiple of the unit."""

        def work(span: range) -> Partials:
            scalars, words, products = self._terms.chunk(executor, span)
            words, flags = run(scalars, words)
            words += b"".join(each.words for each in products)
            return words, flags + bytes(each.at_infinity for each in products)

        size = unit * ceil_div(chunk_size(self._basic), unit)
        return in_order(work, spans_of(self._terms.count, size), workers)


def _rounded(count: int) -> int:
    """Keep a count's top six bits, so that sums of nearly one length share their choice."""
    shift = max(count.bit_length() - 6, 0)
    return max(count >> shift << shift, 1)
