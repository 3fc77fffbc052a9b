"""Each argument of each public call, with values of the wrong type."""

from pathlib import Path

import pytest
from custom.textbook import tangent

import ecfast
from ecfast.errors import InvalidTypeError

TEXT = Path(__file__).with_name("doubling.txt")
WRONG = [None, 1.5, 0.0, [1], b"a=0", object()]
CURVE = ecfast.curve("glv174")
FORMULA = ecfast.formula(tangent)
LADDER = ecfast.ladder(lambda group, k, point: point)
GROUP = ecfast.Group(CURVE)

OPTIONAL = {
    "formula(function)": ecfast.formula,
    "formula(operation)": lambda value: ecfast.formula("jacobian", value),
    "formula(coordinates)": lambda value: ecfast.formula(tangent, coordinates=value),
    "read_formula(coordinates)": lambda value: ecfast.read_formula(TEXT, value),
    "read_formula(operation)": lambda value: ecfast.read_formula(TEXT, operation=value),
    "coordinates(lift)": lambda value: ecfast.coordinates("shortw", lift=value),
    "kernel(method)": lambda value: FORMULA.kernel(CURVE, value),
    "kernel(backend)": lambda value: FORMULA.kernel(CURVE, backend=value),
    "bench(backend)": lambda value: FORMULA.bench(CURVE, value),
}
REQUIRED = {
    "formula()(function)": ecfast.formula("jacobian"),
    "coordinates(form)": ecfast.coordinates,
    "coordinates(T)": lambda value: ecfast.coordinates("twisted", T=value),
    "coordinates()(function)": ecfast.coordinates("shortw"),
    "formula(assume)": lambda value: ecfast.formula(tangent, assume=value),
    "formula(a)": lambda value: ecfast.formula(tangent, a=value),
    "Formula(body)": lambda value: ecfast.Formula("mine", value, None, None, ()),
    "read_formula(path)": ecfast.read_formula,
    "read_formula(assume)": lambda value: ecfast.read_formula(TEXT, assume=value),
    "kernel(curve)": FORMULA.kernel,
    "bench(curve)": FORMULA.bench,
    "ladder(function)": ecfast.ladder,
    "ladder's result": lambda value: ecfast.ladder(lambda *_: value).mul(1, CURVE.generator),
    "mul(k)": lambda value: LADDER.mul(value, CURVE.generator),
    "mul(point)": lambda value: LADDER.mul(1, value),
    "count(k)": lambda value: LADDER.count(value, CURVE.generator),
    "count(point)": lambda value: LADDER.count(1, value),
    "expected(curve)": LADDER.expected,
    "expected(samples)": lambda value: LADDER.expected(CURVE, value),
    "verify(curve)": LADDER.verify,
    "verify(samples)": lambda value: LADDER.verify(CURVE, value),
    "Group(curve)": ecfast.Group,
    "add(first)": lambda value: GROUP.add(value, GROUP.identity),
    "add(second)": lambda value: GROUP.add(GROUP.identity, value),
    **{name: getattr(GROUP, name) for name in ("double", "negate", "affine", "endomorphism")},
    "split": GROUP.split,
}


@pytest.mark.parametrize("call", OPTIONAL | REQUIRED)
def test_a_wrong_type_is_refused(call):
    for value in WRONG:
        if value is not None or call in REQUIRED:
            with pytest.raises(InvalidTypeError):
                (OPTIONAL | REQUIRED)[call](value)


def test_a_curve_s_point_is_not_a_ladder_s():
    with pytest.raises(InvalidTypeError, match="not Point"):
        GROUP.affine(CURVE.generator)
    with pytest.raises(InvalidTypeError, match=r"\(group, k, P\)"):
        ecfast.ladder(lambda k, point: point)
