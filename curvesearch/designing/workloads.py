"""What a design is ranked by: a key exchange, a product, or a product of the generator."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from enum import Enum
from functools import lru_cache, partial
from itertools import cycle, islice
from typing import Any, ClassVar, NamedTuple

import ecfast
from ecfast.arithmetic.fixed import table_settings
from ecfast.cost.comparison import timed_keys, workload
from ecfast.cost.counting import Weights, Workload, mean_workload, public_workload
from ecfast.cost.selection import RANKING_SAMPLES, choose_settings
from ecfast.export.contents import Contents
from ecfast.export.encoding import trace_on_curve
from ecfast.methods.base import Settings
from ecfast.methods.cofactor import field_trace_test, trace_clearing
from ecfast.methods.membership import trace_membership
from ecfast.model.curve import Description
from ecfast.native.stopwatch import TIMED_KEYS, Work
from ecfast.program.counts import Counts


class Check(Enum):
    """How an exchange deals with a peer's point outside the subgroup."""

    NOT_NEEDED = "needs no subgroup test"
    TRACE = "tests the subgroup by a trace"
    TEST = "tests the subgroup"
    CLEARING = "clears the cofactor"


class Estimate(NamedTuple):
    """A kernel, and what the model predicts for one workload on it."""

    contents: Contents
    # The ladder that the workload runs, which for a fixed base is not the kernel's own.
    ladder: Settings
    cost: float
    counts: Counts
    # In an exchange: the check of the peer's point, and the part of the cost that it is.
    check: Check | None = None
    check_cost: float = 0

    @property
    def method(self) -> str:
        """The name of the kernel's own method."""
        return self.contents.settings.method.name


class Task(ABC):
    """One choice of `--workload`."""

    name: ClassVar[str]
    description: ClassVar[str]
    # libsecp256k1's name for the same work.
    peer_name: ClassVar[str]

    @abstractmethod
    def estimate(self, contents: Contents, weights: Weights, *, in_python: bool) -> Estimate:
        """Predict its cost from Python on this machine, or else in the exported code."""

    @abstractmethod
    def function(self, estimate: Estimate) -> str:
        """Name the exported function that does it."""

    @abstractmethod
    def work(self, kernel: ecfast.Kernel, estimate: Estimate) -> Work:
        """Give a loop of it from Python, on varying keys."""

    @abstractmethod
    def _peer_call(self, coincurve: Any) -> Callable[[bytes], object]:
        """Give the function of a secret key that does the same in libsecp256k1."""

    def peer_work(self) -> Work | None:
        """Give a loop of the same work on secp256k1, if coincurve is installed."""
        try:
            import coincurve
        except ImportError:
            return None
        keys = [secrets.token_bytes(32) for _ in range(TIMED_KEYS)]
        return _over(keys, self._peer_call(coincurve))


def _over(inputs: Iterable[Any], call: Callable[[Any], object]) -> Work:
    endless = cycle(inputs)

    def work(times: int) -> None:
        for each in islice(endless, times):
            call(each)

    return work


class Product(Task):
    name = "mul"
    description = "a product of a point that is known to be in the subgroup"
    peer_name = "a product"

    def estimate(self, contents: Contents, weights: Weights, *, in_python: bool) -> Estimate:
        mean = mean_workload(contents.settings, RANKING_SAMPLES)
        return Estimate(contents, contents.settings, weights.cost(mean), mean.counts)

    def function(self, estimate: Estimate) -> str:
        return estimate.contents.own_function

    def work(self, kernel: ecfast.Kernel, estimate: Estimate) -> Work:
        return workload(kernel)

    def _peer_call(self, coincurve: Any) -> Callable[[bytes], object]:
        return coincurve.PrivateKey().public_key.multiply  # type: ignore[no-any-return]


class Exchange(Task):
    name = "ecdh"
    description = "a key exchange, with the validation of a peer's uncompressed point"
    peer_name = "ECDH"

    def estimate(self, contents: Contents, weights: Weights, *, in_python: bool) -> Estimate:
        product = mean_workload(contents.settings, RANKING_SAMPLES)
        checks = _checks(contents.curve, in_python=in_python)
        costs = {check: sum(map(weights.cost, parts)) for check, parts in checks.items()}
        check = min(costs, key=costs.__getitem__)
        counts = sum((each.counts for each in checks[check]), product.counts)
        cost = weights.cost(product) + costs[check]
        return Estimate(contents, contents.settings, cost, counts, check, costs[check])

    def function(self, estimate: Estimate) -> str:
        if estimate.contents.chain is not None:
            # It validates its point too.
            return "mul_chain"
        if estimate.check is Check.CLEARING and estimate.contents.has_ecdh_cofactor:
            return "ecdh_cofactor"
        return "ecdh"

    def work(self, kernel: ecfast.Kernel, estimate: Estimate) -> Work:
        encoded = kernel.curve.random_point().to_bytes()
        clears = estimate.check is Check.CLEARING
        return _over(timed_keys(kernel), lambda k: kernel.ecdh(k, encoded, clears))

    def _peer_call(self, coincurve: Any) -> Callable[[bytes], object]:
        own = coincurve.PrivateKey()
        encoded = coincurve.PrivateKey().public_key.format(compressed=False)
        # Making a private key computes its public one. This is constant-time, so one key serves.
        return lambda _: own.ecdh(encoded)


@lru_cache(maxsize=64)
def _checks(curve: Description, *, in_python: bool) -> dict[Check, list[Workload]]:
    """List the ways to validate a peer's point, each with the programs that it runs."""
    basic = choose_settings(curve, "naf", {})
    count = partial(public_workload, basic)
    on_curve = count(trace_on_curve(curve, basic.points))
    if curve.group.cofactor == 1:
        return {Check.NOT_NEEDED: [on_curve]}
    if field_trace_test(curve.group):
        return {Check.TRACE: [on_curve]}
    checks = {Check.CLEARING: [on_curve, count(trace_clearing(basic))]}
    # The exported test is a whole ladder, which never costs less than a product by the cofactor.
    if in_python:
        checks[Check.TEST] = [on_curve, count(trace_membership(basic))]
    return checks


class FixedBaseProduct(Task):
    name = "fixed-base"
    description = "a product of the generator, by its table"
    peer_name = "key generation"

    def estimate(self, contents: Contents, weights: Weights, *, in_python: bool) -> Estimate:
        settings = contents.base or contents.in_subgroup
        if in_python and contents.curve.group.is_odd_prime:
            settings = table_settings(choose_settings(contents.curve, "naf", {}), contents.plan)
        mean = mean_workload(settings, RANKING_SAMPLES)
        return Estimate(contents, settings, weights.cost(mean), mean.counts)

    def function(self, estimate: Estimate) -> str:
        return "mul_base"

    def work(self, kernel: ecfast.Kernel, estimate: Estimate) -> Work:
        return _over(timed_keys(kernel), kernel.curve.mul_base)

    def _peer_call(self, coincurve: Any) -> Callable[[bytes], object]:
        return coincurve.PublicKey.from_valid_secret  # type: ignore[no-any-return]


TASKS = {each.name: each for each in (Exchange(), Product(), FixedBaseProduct())}
