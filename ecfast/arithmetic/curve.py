"""Curves."""

import secrets
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

from ecfast._ext.ladders.base import Adder, Ladder
from ecfast._ext.ladders.montgomery import MontgomeryLadder
from ecfast._ext.point import CurveCore
from ecfast._ext.table import Table
from ecfast.arithmetic import packed, selection
from ecfast.arithmetic.calibration import measured_weights
from ecfast.arithmetic.chain_kernel import ChainKernel
from ecfast.arithmetic.field import Field
from ecfast.arithmetic.kernel import Kernel
from ecfast.arithmetic.ladders import Domain, Settings, fixed_base_ladder
from ecfast.arithmetic.methods import method_names
from ecfast.arithmetic.mixed_kernel import MixedKernel
from ecfast.arithmetic.point import Point
from ecfast.arithmetic.tuning import tuned_settings
from ecfast.codegen.source import Recipe
from ecfast.errors import InvalidTypeError, InvalidValueError, as_integer
from ecfast.exact import curves as exact
from ecfast.formats.points import decode_point
from ecfast.formats.stdcurves import read_entry, write_entry
from ecfast.model.curve import Claims, Description, describe
from ecfast.model.endomorphism import Endomorphism
from ecfast.model.equation import Affine
from ecfast.model.field import Public
from ecfast.native.loader import first_table
from ecfast.report.facts import parameter_table


class Curve(CurveCore):
    """An elliptic curve with a generator. Make one with `ecfast.curve`.

    Two curves are equal if their equations, generators and orders are; names do not count.
    """

    def __init__(self, description: Description) -> None:
        self._description = description
        self._kernels: dict[tuple[Any, ...], Kernel] = {}
        self._identity = self.from_model(None, True)
        self._generator = Point._at(self, description.generator, True)

    @property
    def description(self) -> Description:
        """The checked constants of the curve, which the lower layers work with."""
        return self._description

    @property
    def name(self) -> str:
        return self._description.labels.name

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
    def order(self) -> int:
        """The generator's order."""
        return self._description.group.order

    @property
    def cofactor(self) -> int:
        return self._description.group.cofactor

    @property
    def generator(self) -> Point:
        return self._generator

    @property
    def identity(self) -> Point:
        return self._identity

    @property
    def endomorphism(self) -> Endomorphism | None:
        """Its kind, beta, lambda_, r and s, if the curve has a cheap one."""
        return self._description.endomorphism

    @property
    def methods(self) -> list[str]:
        return method_names(self._description, chains=False)

    @property
    def chain_methods(self) -> list[str]:
        return method_names(self._description, chains=True)

    @property
    def backends(self) -> list[str]:
        """Those that can run this curve on this machine."""
        points = selection.choose_formulas(self._description, {})
        return selection.available_backends(self._description.equation.field, points)

    def point(self, x: Public, y: Public) -> Point:
        return Point._at(self, self._description.equation.checked(x, y, "the point"))

    def from_bytes(self, data: bytes, encoding: str = "sec1") -> Point:
        return Point._at(self, decode_point(self._description.equation, data, encoding))

    @property
    def scalar_size(self) -> int:
        """The length of a scalar that is given as big-endian bytes."""
        return -(-self.order.bit_length() // 8)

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
        key = (method, backend, *options.items())
        try:
            kernel = self._kernels.get(key)
        except TypeError:
            return self._new_kernel(method, backend, options)
        return kernel or self._kernels.setdefault(key, self._new_kernel(method, backend, options))

    def mul_base(self, k: int | bytes) -> Point:
        """k times the generator in constant time, from a table made on the first call."""
        ladder = self._fixed_base
        if ladder is None:
            product: Point = self.kernel().mul(k, self._generator)
            return product
        is_bytes = isinstance(k, bytes | bytearray)
        scalar = (
            self.kernel()._encoded(k, ladder)
            if is_bytes
            else ladder.encode(as_integer(k, "a scalar"))
        )
        return Point._make(self, *ladder.run(scalar, b""), True)

    def mul_add(self, k1: int, first: Point, k2: int, second: Point) -> Point:
        """k1*P + k2*Q on shared doublings. Variable-time: for public scalars."""
        scalars = as_integer(k1, "a scalar"), as_integer(k2, "a scalar")
        self._require_own(first)
        self._require_own(second)
        if first._at_infinity or second._at_infinity:
            return scalars[0] * first + scalars[1] * second
        members = first._membership and second._membership
        proven = members and self._description.group.is_odd_prime
        kernel = self.kernel("glv-wnaf" if proven and self.endomorphism else "wnaf")
        ladder = kernel._ladder(Domain.SUBGROUP if proven else Domain.CURVE, points=2)
        result = ladder.run(b"".join(map(ladder.encode, scalars)), first._words + second._words)
        return Point._make(self, *result, members or None)

    def mul_x(self, k: int, x: int) -> int:
        """The x of k times a point with this x, on the curve or its twist; 0 for the identity."""
        k, x = as_integer(k, "a scalar"), as_integer(x, "x")
        ladder, field = self._x_ladder, self._description.equation.field
        bits, words = field.bits, field.words
        size = -(-bits // 8)
        if k >> bits:
            # Reduce by both groups' orders. What is still too long takes a longer ladder.
            points = self._description.group.curve_order
            k = abs(k) % (points * (2 * field.p + 2 - points))
            size = max(size + 1, -(-k.bit_length() // 8)) if k >> bits else size
        point = (x % field.p).to_bytes(16 * words, "little")
        # The ladder leaves y at 0.
        return int.from_bytes(ladder.run(k.to_bytes(size, "little"), point)[0], "little")

    def to_dict(self) -> dict[str, Any]:
        """A std-curves entry."""
        return write_entry(self._description)

    def to_sage(self) -> Any:
        """The short Weierstrass model."""
        return exact.sage_curve(self._description.equation.model)

    def _new_kernel(
        self,
        method: str | None,
        backend: str | None,
        options: dict[str, Any],
        *,
        whole_curve: bool = False,
    ) -> Kernel:
        curve, options = self._description, selection.given_options(options, selection.OPTIONS)
        settings = selection.choose_settings(curve, method, options, whole_curve=whole_curve)
        recipes = selection.recipes_for(curve.equation.field, settings.points, backend, options)
        recipe, table = first_table(recipes)
        if options.get("tune"):
            settings = tuned_settings(curve, method, options, measured_weights(recipe))
            recipe, table = first_table([replace(recipe, points=settings.points)])
        return self._kernel_of(settings, recipe, table, bool(options.get("allow_collisions")))

    def _kernel_of(
        self, settings: Settings, recipe: Recipe, table: Table, collisions: bool = False
    ) -> Kernel:
        if settings.method.takes_chain:
            return ChainKernel(self, settings, recipe, table, collisions)
        kind = MixedKernel if settings.method.recoding == "mixed" else Kernel
        return kind(self, settings, recipe, table)

    def _multiply(self, k: int, point: Point) -> Point:
        kernel = self.kernel()
        if self._fast_ladder is None and self._description.group.is_odd_prime:
            self._fast_ladder = kernel._ladder(Domain.SUBGROUP)
        if kernel.settings.method.dimension > 1 and not point.in_subgroup:
            kernel = self._general_kernel
        product: Point = kernel.mul(k, point)
        return product

    def _add(self, first: Point, second: Point) -> Point:
        self._require_own(second)
        membership = (first._membership and second._membership) or None
        if first._at_infinity or second._at_infinity:
            model = self._description.equation.model
            return self.from_model(model.add(first.on_model, second.on_model), membership)
        return Point._make(self, *self._adder.run(b"", first._words + second._words), membership)

    def _test_membership(self, point: Point) -> bool:
        group = self._description.group
        if not self.kernel("wnaf").mul(group.order, point).is_identity:
            return False
        on_model = None if group.holds_all_torsion else point.on_model
        return on_model is None or exact.is_multiple_of_generator(group, on_model)

    def from_model(self, point: Affine | None, membership: bool | None = None) -> Point:
        return Point._at(self, self._description.equation.from_model(point), membership)

    def _require_own(self, point: object) -> None:
        if not isinstance(point, Point):
            raise InvalidTypeError(f"expected a point of {self.name}, not {type(point).__name__}")
        if point.curve is not self and point.curve != self:
            raise InvalidValueError(
                f"the point belongs to a different curve: {point.curve!r}, not {self!r}"
            )

    @cached_property
    def _general_kernel(self) -> Kernel:
        return self._new_kernel(None, None, {}, whole_curve=True)

    @cached_property
    def _adder(self) -> Ladder:
        return Adder(self.kernel().table)

    @cached_property
    def _fixed_base(self) -> Ladder | None:
        if not self._description.group.is_odd_prime:
            return None
        kernel = self.kernel()
        return fixed_base_ladder(kernel.table, kernel.settings, self._generator._words)

    @cached_property
    def _x_ladder(self) -> Ladder:
        field = self._description.equation.field
        if self.form != "Montgomery" or field.degree > 1:
            raise InvalidValueError(
                f"mul_x needs a Montgomery curve over a prime field, not {self!r}"
            )
        return MontgomeryLadder(self.kernel("ladder").table, field.p, field.bits, x_only=True)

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
        return parameter_table(self._description).to_html()

    def __repr__(self) -> str:
        return f"<Curve {self.name}: {self.equation} over {self.field!r}>"


@lru_cache(maxsize=64)
def shared_curve(description: Description) -> Curve:
    """Loading a curve again gives the same object, whose kernels are ready."""
    return Curve(description)


@lru_cache(maxsize=64)
def from_claims(claims: Claims) -> Curve:
    """Sage is used only if the points must be counted or the order factored."""
    return shared_curve(describe(claims) or describe(exact.completed(claims)))


def _restore(entry: dict[str, Any]) -> Curve:
    return from_claims(read_entry(entry))
