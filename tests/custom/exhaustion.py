"""Runs bound programs on every point of a tiny curve, beside Sage's group law."""

from functools import cache
from itertools import product

from specimens import tiny

from ecfast.custom.binding import bind
from ecfast.custom.representation import representation_of
from ecfast.exact.curves import sage_curve, sage_point
from ecfast.exact.fields import value_of
from ecfast.formulas.constants import curve_constants
from ecfast.program.evaluation import evaluate
from ecfast.program.instructions import Op


class Tiny:
    """A tiny curve's points are Sage's, on its Weierstrass model."""

    def __init__(self, curve):
        self.curve = curve
        self.field = curve.field.model
        self.equation = curve.description.equation
        self.points = list(sage_curve(self.equation.model))
        generator = sage_point(self.equation.model, curve.generator.on_model)
        self.subgroup = [times * generator for times in range(curve.order)]
        self.affine = {point: self._affine(point) for point in self.points}

    def _affine(self, point):
        """The block that the built-in formulas have for a point, or None at infinity."""
        field, k = self.field, curve_constants(self.curve.description)
        on_model = (value_of(field, point[0]), value_of(field, point[1])) if point else None
        x, y, at_infinity = self.equation.from_model(on_model)
        entered = ((x + k["shift"]) * k["x_in"], y * k["y_in"])
        return None if at_infinity else [field.pack(field.reduce(each)) for each in entered]

    def run(self, program, *blocks):
        return evaluate(program, self.field, blocks)

    def is_degenerate(self, system, block):
        return self.run(system.is_degenerate, block) == [[self.field.pack(self.field.reduce(1))]]

    def block(self, system, point):
        """A point's variables at scale 1, or None if it has no valid ones."""
        if self.affine[point] is None:
            return self.run(system.identity, [0])[0] if system.identity and not point else None
        (lifted,) = self.run(system.lift, self.affine[point])
        return None if self.is_degenerate(system, lifted) else lifted

    def scaled(self, block, weights, scale):
        field = self.field
        pairs = zip(block, weights, strict=True)
        return [field.pack(field.reduce(field.unpack(v) * scale**w)) for v, w in pairs]

    def blocks(self, system, weights, point):
        """A point's variables at every scale."""
        if (block := self.block(system, point)) is None:
            return []
        return [self.scaled(block, weights, each) for each in self.field.elements() if each]


@cache
def world(name):
    return Tiny(tiny(name))


def failures(tiny, formula):
    """List the (P,) or (P, Q) on which a bound formula gives no valid variables of its outputs.

    On the way it asserts that an output that is not degenerate is the right point.
    """
    bound, weights = bind(formula, tiny.curve), _weights(formula)
    system = bound.system
    valid = {point: tiny.blocks(system, weights, point) for point in tiny.points}
    failed = []
    # One point is tried at every scale. A pair's scales change from one pair to the next.
    cases = list(product(tiny.points, repeat=len(bound.inputs[0])))
    if len(bound.inputs) == 1:
        cases = [each for each in cases for _ in range(tiny.field.size - 1)]
    for number, points in enumerate(cases):
        inputs = [_combination(each, points) for each in bound.inputs]
        fixed = [is_one or bound.inputs_share_z for is_one in bound.scale_one]
        if any(f and tiny.affine[each] is None for f, each in zip(fixed, inputs, strict=True)):
            continue
        if not all(valid[each] for each in inputs):
            failed.append(points)
            continue
        blocks = []
        for at, (point, is_one) in enumerate(zip(inputs, bound.scale_one, strict=True)):
            choice = number if bound.inputs_share_z else number * (at + 1) + at
            scaled = valid[point][choice % len(valid[point])]
            blocks.append(tiny.block(system, point) if is_one else scaled)
        outputs = tiny.run(bound.program, *blocks)
        right = [
            got in valid[_combination(each, points)]
            for got, each in zip(outputs, bound.outputs, strict=True)
        ]
        for got, is_right in zip(outputs, right, strict=True):
            assert is_right or tiny.is_degenerate(system, got), (points, got)
        if not all(right):
            failed.append(points)
    return failed


def _weights(formula):
    return representation_of(formula.proved_statement().system).weights


def check_system(tiny, formula):
    """Check the programs of a formula's system on every point, and give that system."""
    system, weights = bind(formula, tiny.curve).system, _weights(formula)
    valid = {point: tiny.blocks(system, weights, point) for point in tiny.points}
    for number, (point, blocks) in enumerate(valid.items()):
        affine = tiny.affine[point]
        # Only a coordinate of 0 keeps a finite point out of a system.
        assert blocks or affine is None or 0 in affine
        for block in blocks[number % 3 :: 16]:
            assert tiny.is_degenerate(system, block) == (affine is None)
            assert tiny.run(system.negate, block)[0] in valid[-point]
            if system.to_affine:
                assert tiny.run(system.to_affine, block) == [affine or [0, 0], [affine is None]]
    if system.identity and tiny.affine[0 * point]:
        assert tiny.run(system.identity, [0]) == tiny.run(system.lift, [0, 1])
    if any(weights):
        assert tiny.is_degenerate(system, [0] * system.size)
    if system.to_affine:
        assert sum(each.op is Op.INV for each in system.to_affine.instructions) == any(weights)
    return system


def _combination(multiples, points):
    return sum(times * point for times, point in zip(multiples, points, strict=True))
