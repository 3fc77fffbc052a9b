"""Records calls of a curve's operations on a tape, and collects those that its table lacks."""

from collections.abc import Sequence
from dataclasses import replace

from ecfast.errors import InvalidValueError
from ecfast.formulas.bound import BoundFormula, BoundSystem
from ecfast.formulas.on_demand import on_demand
from ecfast.formulas.operations import layout_of, programs
from ecfast.formulas.schema import Implementation, Operation, Phase, Role, lookup_name
from ecfast.formulas.sets.choice import PointFormulas
from ecfast.ladders.integers import Integer
from ecfast.ladders.program import BEGIN_LOOP, Primitive
from ecfast.ladders.tape import ONE_WORD, Scope, Shape, Span, Tape, Unit
from ecfast.ladders.values import Form
from ecfast.model.curve import Description
from ecfast.model.montgomery import Montgomery
from ecfast.program.deferral import around_inversion
from ecfast.program.instructions import Block, Program

# The coordinates of the Explicit-Formulas Database that are a formula set's own.
_OWN_SYSTEMS = {
    ("jacobian", "shortw/jacobian"): Form.POINT,
    ("binary", "binary/lopezdahab"): Form.POINT,
    ("binary", "binary/xz"): Form.X_ONLY,
}


class Recorder:
    """The state of one tracing: the tape, the curve, its formulas and the user's."""

    def __init__(
        self,
        curve: Description,
        points: PointFormulas,
        *,
        in_subgroup: bool,
        formulas: Sequence[BoundFormula] = (),
        stores: bool = False,
    ) -> None:
        """With `in_subgroup`, every point lies in the subgroup, whose order is an odd prime.

        With `stores`, an offline phase gets a program of its own. Otherwise it runs in line.
        """
        self.tape = Tape()
        self.curve = curve
        self.order = curve.group.order
        self.layout = layout_of(points)
        self.family = points.family
        self.in_subgroup = in_subgroup
        self.stores = stores
        self.has_offline_phase = False
        # The formulas that `add` and `double` take in place of the built-in ones.
        self.formulas = tuple(formulas)
        # Set if an incomplete formula of the user's met an input that it gets wrong.
        self.failed: Integer | None = None
        self.watched: set[Span] = set()
        # What the latest start of an x-only ladder gave.
        self.last_rungs: Span | None = None
        # The conjugates of tables' scales, where they are known.
        self.conjugates: dict[Span, Span] = {}
        # The unified Edwards law fails only at infinity, which points of odd order never reach.
        self.additions_never_fail = points.is_complete or (self.family == "edwards" and in_subgroup)
        self._points = points
        self._programs = dict(programs(points, curve.equation.field.is_binary))
        self._additions = list(points.additions)
        self._lookups = list(points.lookups)
        self._shapes: dict[str, list[Shape]] = {}
        self._named: dict[tuple[str, int], tuple[str, Program]] = {}
        self._loop_scope: Scope | None = None

    @property
    def points(self) -> PointFormulas:
        """The formulas, with every operation that this ladder has added to them."""
        return replace(self._points, additions=tuple(self._additions), lookups=tuple(self._lookups))

    def has(self, name: str) -> bool:
        return name in self._programs

    def program(self, name: str) -> Program:
        """Give an operation's program, which is traced now if it is made on demand."""
        if name not in self._programs:
            implementation = on_demand(self._points, name)
            if implementation is None:
                raise InvalidValueError(
                    f"the formulas of {self.curve.labels.name} have no operation {name}"
                )
            self.define(implementation)
        return self._programs[name]

    def define(self, implementation: Implementation) -> str:
        """Add an operation to the table, unless it is there, and give its name."""
        name = implementation.operation.name
        if name not in self._programs:
            self._programs[name] = implementation.program
            self._additions.append(implementation)
        return name

    def name_of(self, kind: str, program: Program, phase: Phase = Phase.LADDER) -> str:
        """Add a user's program to the table. No text of theirs goes into its name.

        A formula's outputs become one block, since an operation has at most four.
        """
        key = kind, id(program)
        if key in self._named:
            return self._named[key][0]
        given = program
        if kind == "formula":
            joint = Block(tuple(value for block in program.outputs for value in block.values))
            program = replace(program, outputs=(joint,))
        name = self._free_name(kind, program)
        # The program is kept, so that no other gets its id.
        self._named[key] = name, given
        self._define_opaque(name, program, phase, hot=kind == "formula")
        if kind == "to_affine" and (halves := around_inversion(program)):
            self._define_opaque(f"{name}_denominator", halves[0], phase, hot=False)
            self._define_opaque(f"{name}_given_inverse", halves[1], phase, hot=False)
        return name

    def _free_name(self, kind: str, program: Program) -> str:
        number = 0
        while self._programs.get(f"user_{kind}_{number}", program) != program:
            number += 1
        return f"user_{kind}_{number}"

    def _define_opaque(self, name: str, program: Program, phase: Phase, *, hot: bool) -> None:
        operation = Operation(name, _roles(program.outputs), _roles(program.inputs), phase, hot)
        self.define(Implementation(operation, program))

    def form_of(self, system: BoundSystem) -> Form | BoundSystem:
        """Give the built-in form that a user's coordinates are, or else the system itself."""
        is_montgomery = isinstance(self.curve.equation, Montgomery)
        if system.name == ("montgom/xz" if is_montgomery else "shortw/xz"):
            return Form.X_ONLY
        if self._points.coordinates == "affine":
            return system
        form = _OWN_SYSTEMS.get((self.family, system.name), system)
        if form is Form.POINT and self._points.coordinates == "extended":
            return system
        return form

    def calls(self, name: str, *inputs: Span, reveals: bool = False) -> tuple[Span, ...]:
        """Record a call of an operation, and give its outputs."""
        if name not in self._shapes:
            self._shapes[name] = [shape_of(block) for block in self.program(name).outputs]
        shapes = self._shapes[name]
        return self.tape.call(name, shapes, inputs, works_in_place=True, reveals=reveals)

    def call(self, name: str, *inputs: Span) -> Span:
        """Record a call of an operation that has one output, and give that."""
        (output,) = self.calls(name, *inputs)
        return output

    def test(self, name: str, operand: Span, *, reveals: bool = False) -> Integer:
        """Record a call of an operation that gives a flag."""
        (flag,) = self.calls(name, operand, reveals=reveals)
        return self.flag(flag)

    def flag(self, span: Span) -> Integer:
        return Integer(self.tape, span, 0, 1)

    def zeros(self, elements: int) -> Span:
        return self.tape.call(Primitive("clear", (elements,)), [(Unit.ELEMENT, elements)], [])[0]

    def one(self, near: Span) -> Span:
        """Give the element 1. The operation takes any element, and ignores it."""
        return self.call("one", near.part(0, 1))

    def lookup(self, row: Span, size: int, index: Span) -> Span:
        """Read a whole row of entries of this size, and keep one."""
        if size not in (self.layout.entry, self.layout.stored_entry, *self._lookups):
            self._lookups.append(size)
        inputs = row, index, self.tape.constant(row.size // size)
        return self.tape.call(lookup_name(size), [(Unit.ELEMENT, size)], inputs)[0]

    def begin_loop(self) -> None:
        """Mark the end of the precomputation, unless every path to here has done so."""
        if self.tape.is_offline or (self._loop_scope and self._loop_scope.is_open):
            return
        self._loop_scope = self.tape.scope
        self.tape.call(BEGIN_LOOP, [], [])


def shape_of(block: Block) -> Shape:
    """Give the memory that a block of a formula's program takes."""
    return ONE_WORD if block.is_flag else (Unit.ELEMENT, len(block.values))


def _roles(blocks: Sequence[Block]) -> tuple[Role, ...]:
    return tuple(Role.FLAG if block.is_flag else Role.OPAQUE for block in blocks)
