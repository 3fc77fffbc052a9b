"""Recognises a formula for a form of curve that ecfast lacks, so that it is not called wrong.

That needs no group law: such a formula takes random points of the curve to a new point of it.
The database's other unsupported forms have names of their own, like d1, and are refused for those.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ecfast.custom.statement import Statement
from ecfast.custom.systems import UNSUPPORTED_FORMS, Form, System, Values
from ecfast.errors import InvalidValueError
from ecfast.exact.proofs import Outcome, Setting, refute


@dataclass(frozen=True)
class _OtherForm(Form):
    """`in_y` gives its equation's coefficients in y. A point is (X/Z^i, Y/Z^j), for `weights`."""

    in_y: Callable[[Any, Values], Sequence[Any]]
    weights: tuple[int, int]
    variables: tuple[str, ...] = ("X", "Y", "Z")
    is_binary: bool = False

    @property
    def characteristic(self) -> int:
        return 2 if self.is_binary else 0

    def encode(self, x: Any, y: Any, z: Any, k: Values) -> tuple[Any, ...]:
        i, j = self.weights
        return (x * z**i, y * z**j, z, z**2)[: len(self.variables)]


_HESSIAN = _OtherForm("hessian", ("d",), lambda x, k: (x**3 + 1, -3 * k["d"] * x, 0, 1), (1, 1))
_WITH_ZZ = ("X", "Y", "Z", "ZZ")
_FORMS = (
    _HESSIAN,
    replace(_HESSIAN, is_binary=True),
    _OtherForm(
        "twistedhessian", ("a", "d"), lambda x, k: (k["a"] * x**3 + 1, -k["d"] * x, 0, 1), (1, 1)
    ),
    _OtherForm("jquartic", ("a",), lambda x, k: (x**4 + 2 * k["a"] * x**2 + 1, 0, -1), (1, 2)),
    _OtherForm(
        "2dik", ("a",), lambda x, k: (x**3 + k["a"] * (x**2 + 16 * x), 0, -1), (1, 2), _WITH_ZZ
    ),
    _OtherForm(
        "3dik", ("a",), lambda x, k: (x**3 + 3 * k["a"] * (x + 1) ** 2, 0, -1), (2, 3), _WITH_ZZ
    ),
)


def _stays_on_curve(form: _OtherForm, statement: Statement, setting: Setting) -> Outcome:
    k = statement.parameters.in_setting(setting)
    inputs = statement.points.inputs
    points = {number: setting.point(lambda x: form.in_y(x, k)) for number in inputs}
    got = statement.run(setting, k, points)[1]
    x, y = (setting.divide(got[axis], got[2] ** form.weights[axis]) for axis in (0, 1))
    excess = sum(each * y**power for power, each in enumerate(form.in_y(x, k)))
    # A formula that only hands back a point, or its negative, stays on most curves.
    repeats = sum(x == given for given, _ in points.values())
    return Outcome({}, {"excess": excess, "repeats": repeats}, {"excess": 0, "repeats": 0})


def other_form(statement: Statement) -> str | None:
    """Name the unsupported form that a refuted statement's formula is for, if there is one."""
    for form in _FORMS:
        reading = replace(statement, system=System(form, "", form.variables, form.encode))
        with suppress(InvalidValueError, ArithmeticError):
            if not refute(partial(_stays_on_curve, form, reading), form.characteristic, 2):
                return UNSUPPORTED_FORMS[form.name]
    return None
