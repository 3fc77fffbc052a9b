"""Decides which programs an exported kernel holds, and traces them."""

from dataclasses import dataclass, replace
from functools import cached_property

from ecfast.codegen.plan import Plan
from ecfast.codegen.source import Recipe
from ecfast.cost.counting import counting_recipe
from ecfast.export import encoding
from ecfast.export.choice import settings_for, streams_digits
from ecfast.formats.points import encode_sec1
from ecfast.formulas.operations import layout_of
from ecfast.ladders.tracing import Trace
from ecfast.methods.base import Domain, Settings
from ecfast.methods.chains import Chain
from ecfast.methods.cofactor import field_trace_test, trace_clearing
from ecfast.methods.fixed_base import WIDEST_WINDOW, fixed_base_settings
from ecfast.methods.montgomery import MontgomeryLadder, trace_x_only
from ecfast.model.curve import Description
from ecfast.model.field import Value
from ecfast.model.limits import ceil_div
from ecfast.model.montgomery import Montgomery
from ecfast.native import blocks
from ecfast.native.loader import load_table

# The most bytes of the generator's table, by the size of the target's words. A window of 6 at 521
# bits fits the first. A 32-bit processor is taken to be a small one, with little flash.
_BASE_TABLE_BYTES = {64: 512 << 10, 32: 48 << 10}
# The functions of Diffie-Hellman, which take an encoded point and its length.
EXCHANGES = ("ecdh", "ecdh_cofactor")
# The product by the cofactor is straight-line code, so it is written only for a short one.
_CLEARED_BITS = 16


@dataclass(frozen=True)
class Contents:
    """What the C of a kernel holds. The kernel's own programs are those that Python runs."""

    settings: Settings
    plan: Plan

    @property
    def curve(self) -> Description:
        return self.settings.curve

    @property
    def sizes(self) -> encoding.Sizes:
        return encoding.Sizes(self.curve.equation.field)

    @property
    def scalar_bytes(self) -> int:
        return ceil_div(self.curve.group.order.bit_length(), 8)

    @property
    def chain(self) -> Chain | None:
        method = self.settings.method
        return method if isinstance(method, Chain) else None

    @property
    def chain_bytes(self) -> int:
        assert self.chain is not None
        return max(ceil_div(self.chain.resolved_start.longest, 8), 1)

    @property
    def streams_digits(self) -> bool:
        """Whether its C recodes each digit as it is needed, to save memory."""
        return streams_digits(self.plan)

    @property
    def own_function(self) -> str:
        """The public function that runs the kernel's own method, as Python's `mul` does."""
        if self.chain is not None:
            return "mul_chain"
        return "mul_base" if self.settings.method.has_offline_phase else "mul_subgroup"

    @property
    def measured_function(self) -> str:
        """The same, under its plainest name."""
        if self.own_function == "mul_subgroup" and self.has_one_ladder:
            return "mul"
        return self.own_function

    @property
    def has_mul_x(self) -> bool:
        is_ladder = isinstance(self.settings.method, MontgomeryLadder)
        return is_ladder and isinstance(self.curve.equation, Montgomery)

    @property
    def has_ecdh_cofactor(self) -> bool:
        return not self.has_one_ladder and self.curve.group.cofactor < 1 << _CLEARED_BITS

    def generator_for(self, function: str) -> bytes:
        """Write the generator as a public function takes its point."""
        generator = self.curve.generator
        if function in EXCHANGES:
            return encode_sec1(self.curve.equation, generator, compressed=False)
        if function == "mul_x":
            return self.sizes.coordinate(generator.x)
        return self.sizes.point(generator)

    def _default(self, *, whole_curve: bool) -> Settings:
        """Give the curve's default method, over the formulas of this kernel."""
        points = self.settings.points
        options = {"precomputation": points.precomputation, "formulas": points.formulas}
        options["coordinates"] = points.coordinates
        chosen = settings_for(self.plan, self.curve, None, options, whole_curve=whole_curve)
        return replace(chosen, points=points)

    @cached_property
    def in_subgroup(self) -> Settings:
        """The settings of `mul_subgroup`: the kernel's own, unless it takes chains."""
        return self._default(whole_curve=False) if self.chain else self.settings

    @cached_property
    def anywhere(self) -> Settings:
        """The settings of `mul`, which is right outside the subgroup too."""
        if self.in_subgroup.method.needs_subgroup and self.curve.group.cofactor > 1:
            return self._default(whole_curve=True)
        return self.in_subgroup

    @property
    def has_one_ladder(self) -> bool:
        """Whether `mul` and `mul_subgroup` are the same."""
        return self.curve.group.cofactor == 1 or not self.curve.group.is_odd_prime

    @cached_property
    def base(self) -> Settings | None:
        """The settings of `mul_base`, if it has a table: the widest window whose table fits."""
        if self.settings.method.has_offline_phase:
            return self.settings
        if self.plan.for_size or not self.curve.group.is_odd_prime:
            return None
        entry_bytes = layout_of(self.settings.points).stored_entry * self.plan.element_bytes
        for window in range(WIDEST_WINDOW, 1, -1):
            entries = ceil_div(self.curve.group.order.bit_length(), window) << (window - 1)
            if entries * entry_bytes <= _BASE_TABLE_BYTES[self.plan.target.word_bits]:
                return fixed_base_settings(self.settings, window)
        return None

    @cached_property
    def traces(self) -> dict[str, Trace]:
        """Every program, by the name that the runtime's C calls it."""
        curve = self.curve
        points = self.settings.points
        domain = Domain.SUBGROUP if curve.group.is_odd_prime else Domain.CURVE
        traces = {
            "on_curve": encoding.trace_on_curve(curve, points),
            "is_identity": encoding.trace_is_identity(curve, points),
            "from_number": encoding.trace_from_number(curve, points),
            "to_number": encoding.trace_to_number(curve, points),
            "y_bit": encoding.trace_y_bit(curve, points),
            "find_y": encoding.trace_find_y(curve, points),
            "reduce": encoding.trace_reduction(curve, points, self.in_subgroup.modulus(domain)),
            "subgroup": self.in_subgroup.trace(domain),
        }
        if not self.has_one_ladder:
            traces["reduce_any"] = encoding.trace_reduction(curve, points, curve.group.curve_order)
            traces["any"] = self.anywhere.trace(Domain.CURVE)
        if test := field_trace_test(curve.group):
            traces["is_double"] = encoding.trace_is_double(curve, points, test)
        if self.has_ecdh_cofactor:
            traces["clear"] = trace_clearing(self.anywhere)
        if self.base is not None:
            traces["base"] = self.base.trace(Domain.FIXED_BASE)
        if self.chain is not None:
            traces["chain"] = self.settings.trace(Domain.CURVE)
        if self.has_mul_x:
            traces["x"] = trace_x_only(self.settings, 8 * self.scalar_bytes, flags_identity=True)
            if self.sizes.coefficients == 1:
                traces["reduce_x"] = encoding.trace_reduced_x(curve, points)
        return traces

    @cached_property
    def recipe(self) -> Recipe:
        """The recipe whose formulas have the operations of all the programs."""
        used = [each.points for each in self.traces.values()]
        additions = {each.operation.name: each for points in used for each in points.additions}
        lookups = dict.fromkeys(size for points in used for size in points.lookups)
        points = replace(
            self.settings.points, additions=tuple(additions.values()), lookups=tuple(lookups)
        )
        return Recipe(self.plan, points)

    def base_table(self) -> list[Value]:
        """Run the offline phase on the generator, and give the elements that it stores."""
        assert self.base is not None
        field = self.curve.equation.field
        table = load_table(counting_recipe(self.base))
        x, y, _ = self.curve.generator
        words = b"".join(field.pack(each).to_bytes(8 * field.words, "little") for each in (x, y))
        stored = self.base.method.stored_table(self.base, table, words)
        size = table.block_bytes("load")[0]
        elements = (stored[at : at + size] for at in range(0, len(stored), size))
        return [field.unpack(blocks.store(table, each)) for each in elements]
