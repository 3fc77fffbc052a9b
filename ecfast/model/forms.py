"""The forms of equation, by name."""

from collections.abc import Mapping

from ecfast.errors import InvalidValueError
from ecfast.model.edwards import Edwards, TwistedEdwards
from ecfast.model.equation import Equation
from ecfast.model.field import PrimeField
from ecfast.model.montgomery import Montgomery
from ecfast.model.weierstrass import Weierstrass

_FORMS: tuple[type[Equation], ...] = (Weierstrass, Montgomery, TwistedEdwards, Edwards)


def form_named(name: object) -> type[Equation]:
    """Letter case, spaces and hyphens do not matter."""
    for form in _FORMS:
        if form.form.lower() == "".join(filter(str.isalpha, str(name).lower())):
            return form
    raise InvalidValueError(
        f"the form must be one of {', '.join(form.form for form in _FORMS)}, not {name!r}"
    )


def make_equation(form: type[Equation], p: int, parameters: Mapping[str, int]) -> Equation:
    names = form.parameter_names()
    if sorted(parameters) != names:
        raise InvalidValueError(
            f"a curve in {form.form} form takes the coefficients {' and '.join(names)}; "
            f"got {', '.join(parameters) or 'none'}"
        )
    return form(PrimeField(p), **parameters)
