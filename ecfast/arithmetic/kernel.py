"""Kernels: one method of scalar multiplication, on one back end."""

import random
from collections.abc import Iterator
from copy import copy
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Self

from ecfast._ext.ladders.base import Ladder
from ecfast._ext.point import member_product
from ecfast._ext.split import Splitter
from ecfast._ext.table import Table, TallyTable
from ecfast.arithmetic import batches, ladders, packed
from ecfast.arithmetic.counting import counts_of
from ecfast.arithmetic.ladders import Domain, Settings
from ecfast.arithmetic.point import Point
from ecfast.arithmetic.samples import edge_scalars, seeded
from ecfast.codegen.source import Recipe, generate
from ecfast.errors import (
    InvalidValueError,
    VerificationError,
    as_integer,
)
from ecfast.exact.curves import multiple
from ecfast.program.counts import Counts

if TYPE_CHECKING:
    from ecfast.arithmetic.curve import Curve


class Kernel:
    """Make one with `Curve.kernel`. It is safe from several threads."""

    # Whether a product is all the ladder's own work, so that a batch can run natively.
    _runs_batches = True

    def __init__(self, curve: "Curve", settings: Settings, recipe: Recipe, table: Table) -> None:
        self._curve, self._settings, self._recipe, self._table = curve, settings, recipe, table
        self._ladders: dict[tuple[Domain, int], Ladder] = {}
        self._runner = batches.Runner(self)
        self._fast_ladder: Ladder | None = None

    @property
    def curve(self) -> "Curve":
        return self._curve

    @property
    def settings(self) -> Settings:
        """The method and its options. Counts depend on nothing else."""
        return self._settings

    @property
    def recipe(self) -> Recipe:
        """All that the compiled operations depend on."""
        return self._recipe

    @property
    def table(self) -> Table:
        """The compiled or interpreted operations."""
        return self._table

    @property
    def method(self) -> str:
        return self._settings.method.name

    @property
    def backend(self) -> str:
        return self._recipe.plan.backend

    @property
    def options(self) -> dict[str, Any]:
        """The keywords that make this kernel again."""
        return self._settings.options | self._recipe.plan.options

    @property
    def constant_time(self) -> bool:
        """Whether the native code has no branch, index or division that depends on the scalar."""
        return self._settings.method.constant_time and self._recipe.plan.constant_time

    @property
    def source(self) -> str:
        """The generated C of the field and point operations."""
        if self.backend == "generic":
            raise InvalidValueError("the generic back end interprets its formulas, and has no C")
        return generate(self._recipe)

    def mul(self, k: Any, point: Point) -> Any:
        """k is an integer, or `curve.scalar_size` big-endian bytes, which no Python code reads."""
        if (product := member_product(self._curve, self._fast_ladder, k, point)) is not None:
            return product
        domain = self._domain(point)
        if domain is Domain.SUBGROUP:
            self._fast_ladder = self._ladder(domain)
        if isinstance(k, bytes | bytearray):
            return self._mul_bytes(k, point, self._ladder(domain))
        k = as_integer(k, "a scalar")
        if point._at_infinity:
            # Such a point has order 1, 2 or 4.
            model = self._settings.curve.equation.model
            return self._curve.from_model(model.multiply(k % 4, point.on_model))
        return point._multiplied(self._ladder(domain), k)

    def _encoded(self, k: Any, ladder: Ladder) -> bytes:
        if len(k) != (size := self._curve.scalar_size):
            raise InvalidValueError(
                f"a scalar on {self._curve.name} has {size} bytes, not {len(k)}"
            )
        if (encoded := ladder.encode_bytes(k)) is None:
            raise self._too_long()
        return encoded

    def _mul_bytes(self, k: bytes | bytearray, point: Point, ladder: Ladder) -> Any:
        encoded = self._encoded(k, ladder)
        if point._at_infinity:
            return point if point.is_identity else self.mul(k[-1], point)
        return Point._make(
            self._curve, *ladder.run(encoded, point._words), point._membership or None
        )

    def _too_long(self) -> InvalidValueError:
        bits = self._curve.order.bit_length()
        return InvalidValueError(f"a scalar given as bytes must be below 2^{bits} on this curve")

    def mul_many(self, scalars: Any, points: Any, threads: int | None = None) -> Any:
        """Each scalar times its point, or times one point. By default, one thread a core.

        Lists give a list. If the scalars or the points are packed, so is the result.
        """
        is_packed = packed.is_packed(scalars) or packed.is_packed(points)
        multiply = packed.multiply_packed if is_packed else batches.multiply_lists
        return multiply(self, scalars, points, threads)

    def split(self, k: int) -> tuple[int, ...]:
        """The parts that this kernel runs on: k = k1 + k2*lambda modulo the order.

        In four dimensions, they are those of 1, psi, phi and phi psi.
        """
        self._require_halves()
        scalar = self._ladder(Domain.SUBGROUP).encode(as_integer(k, "a scalar"))
        return self._splitter.parts(scalar)

    @property
    def split_bound(self) -> int:
        """The proven bound on the size of any part."""
        self._require_halves()
        return ladders.split_of(self._settings).bound

    def mul_halves(self, k1: int, k2: int, point: Point) -> Point:
        """k1*P + k2*phi(P), with no split. Halves past `split_bound` may be split anew."""
        if self._settings.method.dimension == 4:
            raise InvalidValueError(f"the method {self.method} has four parts, not two halves")
        halves = as_integer(k1, "a half"), as_integer(k2, "a half")
        eigenvalue, splitter = self._require_halves(), self._halves_splitter
        self._domain(point)
        if point._at_infinity or max(map(abs, halves)) >> splitter.bits:
            product: Point = self.mul(halves[0] + halves[1] * eigenvalue, point)
            return product
        size = 8 * splitter.part_words
        parts = b"".join(half.to_bytes(size, "little", signed=True) for half in halves)
        return Point._make(self._curve, *self._ladder(Domain.HALVES).run(parts, point._words), True)

    def count(self, k: Any, point: Point) -> Counts:
        """The field operations that `mul(k, point)` performs."""
        tally = TallyTable(self._table)
        self.on_table(tally).mul(k, point)
        return counts_of(tally.take(), self._recipe)

    def verify(self, samples: int = 32, seed: int = 0) -> int:
        """Compare with Sage on edge cases and `samples` random ones, and return their number.

        Each runs singly, in a batch and in lanes, which are compiled for this if need be.
        """
        model = self._settings.curve.equation.model
        cases = list(self._cases(as_integer(samples, "samples"), seeded(seed)))
        arguments, _, points = map(list, zip(*cases, strict=True))
        batched = self._runner.multiply_every_way(arguments, points) if self._runs_batches else []
        for number, (argument, k, point) in enumerate(cases):
            expected = self._curve.from_model(multiple(model, k, point.on_model))
            in_batches = all(products[number] == expected for products in batched)
            if not (in_batches and self._agrees(argument, point, expected)):
                raise VerificationError(
                    f"{self!r} disagrees with Sage on {argument!r} times {point!r}: "
                    f"Sage gives {expected!r}"
                )
        return len(cases)

    def on_table(self, table: Table) -> Self:
        """The same kernel over another table of the same operations."""
        twin = copy(self)
        twin._table, twin._ladders, twin._runner = table, {}, batches.Runner(twin)
        twin._fast_ladder = None
        return twin

    def _agrees(self, argument: Any, point: Point, expected: Point) -> bool:
        return bool(self.mul(argument, point) == expected)

    def _cases(self, samples: int, source: random.Random) -> Iterator[tuple[Any, int, Point]]:
        """(what `mul` takes, the scalar that it stands for, the point)."""
        curve, description = self._curve, self._settings.curve
        model = description.equation.model

        def random_member() -> Point:
            k = source.randrange(1, curve.order)
            return curve.from_model(multiple(model, k, description.group.generator), True)

        edges, member = edge_scalars(description, source), random_member()
        cases = [(k, member) for k in edges] + [(1, curve.generator), (3, curve.identity)]
        cases += [(source.randrange(curve.order), random_member()) for _ in range(samples)]
        if curve.cofactor > 1 and self._settings.method.dimension == 1:
            for _, outsider in zip(range(4), model.points(), strict=False):
                small = multiple(model, curve.order, outsider)
                for point in map(curve.from_model, (outsider, small)):
                    cases += [(k, point) for k in (*range(4), *source.sample(edges, 8))]
        return ((k, k, point) for k, point in cases)

    def _domain(self, point: Point) -> Domain:
        self._curve._require_own(point)
        if self._settings.method.dimension > 1:
            self._require_member(point)
        proven = point._membership and self._settings.curve.group.is_odd_prime
        return Domain.SUBGROUP if proven else Domain.CURVE

    def _require_member(self, point: Point) -> None:
        if not point.in_subgroup:
            raise InvalidValueError(
                f"the method {self.method} holds only in the generator's subgroup, "
                "and the point is outside it; k * P takes any point"
            )

    def _require_halves(self) -> int:
        phi = self._settings.curve.endomorphism
        if phi is None or self._settings.method.dimension == 1:
            raise InvalidValueError(f"the method {self.method} does not split its scalar")
        return phi.lambda_

    def _ladder(self, domain: Domain, points: int = 1) -> Ladder:
        if (ladder := self._ladders.get((domain, points))) is None:
            ladder = ladders.build_ladder(self._table, self._settings, domain, points)
            self._ladders[domain, points] = ladder
        return ladder

    @cached_property
    def _splitter(self) -> Splitter:
        return ladders.splitter_for(ladders.split_of(self._settings))

    @cached_property
    def _halves_splitter(self) -> Splitter:
        return ladders.halves_splitter(self._settings)

    def __copy__(self) -> Self:
        """Share the table, which `__reduce__` would load anew."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        """Keep the curve and the options, from which another process finds or compiles the code."""
        return partial(self._curve.kernel, self.method, self.backend, **self.options), ()

    def __repr__(self) -> str:
        window = f", window {self._settings.window}," if self._settings.window else ""
        return f"<Kernel {self.method}{window} on {self.backend} for {self._curve.name}>"
