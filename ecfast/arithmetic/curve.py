"""Curves."""

import secrets
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Any, Literal, overload

from ecfast._ext.executor import Executor
from ecfast.arithmetic import packed
from ecfast.arithmetic.defaults import Kernels
from ecfast.arithmetic.field import Field
from ecfast.arithmetic.kernel import Kernel, shared_secret
from ecfast.arithmetic.point import Point, PointSet
from ecfast.cost.selection import available_backends, unused_by_default
from ecfast.errors import InvalidValueError, as_flag, as_integer
from ecfast.exact import curves as exact
from ecfast.exact.isogenies import find_routes
from ecfast.exact.session import is_main_thread
from ecfast.formats.stdcurves import read_entry, write_entry
from ecfast.formulas.sets.choice import point_formulas
from ecfast.methods.registry import method_names
from ecfast.model.curve import Claims, Description, describe
from ecfast.model.endomorphism import Endomorphism
from ecfast.model.endomorphism.detection import Search
from ecfast.model.endomorphism.unused import unused_structure
from ecfast.model.field import Public
from ecfast.model.limits import ceil_div
from ecfast.report.facts import parameter_table


class Curve(PointSet):
    """An elliptic curve with a generator. Make one with `ecfast.curve`.

    Two curves are equal if their equations, generators and orders are; names do not count.
    """

    defaults: Kernels

    def __init__(self, description: Description) -> None:
        super().__init__(description)
        self.defaults = Kernels(self)

    @property
    def form(self) -> str:
        """Weierstrass, Montgomery, TwistedEdwards or Edwards."""
        return self._description.equation.form

    @property
    def parameters(self) -> dict[str, Public]:
        """The equation's coefficients, by name."""
        equation = self._description.equation
        return {name: equation.field.public(each) for name, each in equation.parameters.items()}

    @property
    def equation(self) -> str:
        return str(self._description.equation)

    @property
    def field(self) -> Field:
        return Field(self._description.equation.field)

    @property
    def endomorphism(self) -> Endomorphism | None:
        """Its kind, beta, lambda_, r and s, if the curve has a cheap one."""
        return self._description.endomorphism

    @property
    def unused_structure(self) -> list[str]:
        """Sentences that name any structure of the curve from which k * P gains nothing."""
        description = self._description
        unused = unused_structure(description.group, description.endomorphism)
        return unused + unused_by_default(description)

    @property
    def methods(self) -> list[str]:
        return method_names(self._description, chains=False)

    @property
    def chain_methods(self) -> list[str]:
        return method_names(self._description, chains=True)

    @property
    def backends(self) -> list[str]:
        """Those that can run this curve on this machine."""
        return available_backends(self.field.model, point_formulas(self._description))

    def point(self, x: Public, y: Public) -> Point:
        """Give the point with these coordinates. It refuses one that is not on the curve."""
        return self.defaults.reader.point(x, y)

    def from_bytes(self, data: bytes, encoding: str = "sec1") -> Point:
        """Decode a point of SEC 1, compressed or not, or with "rfc8032" one of an Edwards curve."""
        return self.defaults.reader.from_bytes(data, encoding)

    @overload
    def lift_x(self, x: Public, all: Literal[False] = False) -> Point: ...

    @overload
    def lift_x(self, x: Public, all: Literal[True]) -> list[Point]: ...

    def lift_x(self, x: Public, all: bool = False) -> Point | list[Point]:
        """Give the point with this x and the smaller y, or refuse an x that has none.

        With `all`, give the list of such points by ascending y, which may be empty.
        """
        points = self.defaults.reader.lift_x(x)
        if as_flag(all, "all"):
            return points
        if not points:
            raise InvalidValueError(f"no point of {self.name} has this x")
        return points[0]

    def from_sage(self, point: Any) -> Point:
        """Give the point for one of Sage's, on `to_sage()` or on a curve of this very equation."""
        return Point.at(self, exact.coordinates_of(self._description.equation, point))

    def __contains__(self, point: object) -> bool:
        """Tell whether it is a point of this curve: ecfast's, Sage's, or a pair of coordinates."""
        if isinstance(point, Point):
            return point.curve == self
        try:
            if isinstance(point, tuple | list) and len(point) == 2:
                self.point(*point)
            else:
                self.from_sage(point)
        except InvalidValueError:
            return False
        return True

    def pack_points(self, points: Iterable[Point]) -> bytes:
        """For `mul_many`: rows of 04, x and y, and a row of zeros for the identity."""
        return packed.pack_points(self, points)

    def unpack_points(self, data: Any) -> list[Point]:
        return packed.unpack_points(self, data)

    def random_scalar(self) -> int:
        """From 1 to order - 1, by the system's secure generator."""
        return 1 + secrets.randbelow(self.order - 1)

    def random_point(self) -> Point:
        """A point of the subgroup other than the identity."""
        return self.random_scalar() * self._generator

    def kernel(
        self, method: str | None = None, backend: str | None = None, **options: Any
    ) -> Kernel:
        """By default the fastest constant-time kernel, which is what k * P runs.

        Keywords: window, split, coordinates, precomputation, formulas, tune; the field kernel's
        multiplication, reduction, inversion and word_bits; a chain's start and allow_collisions.
        """
        return self.defaults.get(method, backend, options)

    def _mul_base(self, k: int | bytes) -> Point:
        """Multiply what the native `mul_base` does not: the first time, and any k but an int."""
        if self._generator.uses_until_table:
            self._generator.make_table()
        return self.defaults.multiply(k, self._generator)

    def _mul_add(self, k1: int, first: Point, k2: int, second: Point) -> Point:
        """Check and convert what the native `mul_add` does not: all but ints and own points."""
        k1, k2 = as_integer(k1, "a scalar"), as_integer(k2, "a scalar")
        self.require_own(first)
        self.require_own(second)
        if first.at_infinity or second.at_infinity:
            return k1 * first + k2 * second
        own = [
            Point.from_words(self, each.words, False, each.membership) for each in (first, second)
        ]
        return self.mul_add(k1, own[0], k2, own[1])

    def msm(self, scalars: Any, points: Any) -> Point:
        """Give the sum of each scalar times its point, in constant time for the scalars.

        Each is a sequence, or packed as `Kernel.mul_many` takes it. It runs on one thread.
        """
        return self.defaults.summation(scalars, points).total(1, constant_time=True)

    def msm_vartime(self, scalars: Any, points: Any, threads: int | None = None) -> Point:
        """Give the same sum as `msm` faster, for public scalars. By default, one thread a core."""
        return self.defaults.summation(scalars, points).total(threads, constant_time=False)

    def ecdh(self, k: int | bytes, encoded: bytes, cofactor: bool = False) -> bytes:
        """Give SEC 1's shared secret: the bytes of the x of k times a peer's encoded point.

        The point must be in the subgroup, or with `cofactor` it is first multiplied by that. A
        point off the curve is refused, and so is the identity, as the point or as the result.
        """
        point = self.defaults.peer_point(encoded, cofactor)
        return shared_secret(k * point if type(k) is int else self.defaults.multiply(k, point))

    def mul_x(self, k: int, x: int) -> int:
        """Give the x of k times a point with this x, on the curve or its twist.

        The identity gives 0.
        """
        k = as_integer(k, "a scalar")
        x = as_integer(x, "x")
        executor = self.x_only_executor
        field = self._description.equation.field
        if k >> field.bits:
            # Reduce by both groups' orders. What is still too long takes a longer ladder.
            points = self._description.group.curve_order
            k = abs(k) % (points * (2 * field.p + 2 - points))
        if k >> field.bits:
            executor = self.defaults.x_only(8 * ceil_div(k.bit_length(), 8))
        point = (x % field.p).to_bytes(16 * field.words, "little")
        # The ladder leaves y at 0.
        return int.from_bytes(executor.run(executor.encode(k), point)[0], "little")

    @cached_property
    def x_only_executor(self) -> Executor:
        """The native x-only ladder, for scalars as long as p."""
        field = self._description.equation.field
        if self.form != "Montgomery" or field.degree > 1:
            raise InvalidValueError(
                f"mul_x needs a Montgomery curve over a prime field, not {self!r}"
            )
        return self.defaults.x_only(field.bits)

    def to_dict(self) -> dict[str, Any]:
        """A std-curves entry."""
        return write_entry(self._description)

    def to_sage(self) -> Any:
        """The short Weierstrass model."""
        return exact.sage_curve(self._description.equation.model)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Curve):
            return NotImplemented
        mine, theirs = self._description, other.description
        return self is other or (mine.equation, mine.group) == (theirs.equation, theirs.group)

    def __hash__(self) -> int:
        return hash(self._description.group)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.to_dict(),)

    def _repr_html_(self) -> str:
        return parameter_table(self._description, self.unused_structure).to_html()

    def __repr__(self) -> str:
        return f"<Curve {self.name}: {self.equation} over {self.field!r}>"


@lru_cache(maxsize=64)
def shared_curve(description: Description) -> Curve:
    """Loading a curve again gives the same object, whose kernels are ready."""
    return Curve(description)


def from_claims(claims: Claims) -> Curve:
    """Sage is used only to count the points, to factor the order, or to find a route."""
    return _from_claims(claims, find_routes if is_main_thread() else None)


@lru_cache(maxsize=64)
def _from_claims(claims: Claims, search: Search | None) -> Curve:
    description = describe(claims, search) or describe(exact.completed(claims), search)
    assert description is not None
    return shared_curve(description)


def _restore(entry: dict[str, Any]) -> Curve:
    return from_claims(read_entry(entry))
