"""Makes curves and fields from whatever a user brings."""

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from ecfast import catalogue
from ecfast.arithmetic.curve import Curve, from_claims, shared_curve
from ecfast.arithmetic.field import Field
from ecfast.arithmetic.point import Point
from ecfast.errors import InvalidTypeError, InvalidValueError, require_choice
from ecfast.exact import curves as exact
from ecfast.exact.fields import value_of
from ecfast.formats.detection import read_curve, read_document
from ecfast.formats.files import read_bytes
from ecfast.formats.numbers import parse_element, parse_number, parse_polynomial
from ecfast.model.binary import exponents
from ecfast.model.curve import Claims, Labels
from ecfast.model.equation import Affine, Equation
from ecfast.model.forms import form_named, make_equation, make_field

# Catalogue curves keep their kernels, however many other curves are loaded.
_catalogued = cache(shared_curve)

_GROUP_KEYWORDS = ("order", "cofactor", "generator", "beta", "lambda_")
_EQUATION_KEYWORDS = ("p", "modulus", "field", "form", "a", "b", "c", "d")


def curves() -> list[str]:
    """The names in the catalogue."""
    return catalogue.names()


def field(characteristic: int | str | Field, modulus: Any = None) -> Field:
    """The field of an odd prime, given as an integer or typed like "2^174-3".

    With a modulus, like "x^2+1" or its coefficients from the constant up, the extension field
    or, over 2, the binary field. A binary modulus may also be its bit vector.
    """
    if isinstance(characteristic, Field) and modulus is None:
        return characteristic
    p = parse_number(characteristic, "p")
    if (
        p == 2
        and hasattr(modulus, "__index__")
        and (bits := parse_number(modulus, "the modulus")) > 0
    ):
        return Field(make_field(p, dict.fromkeys(exponents(bits), 1)))
    return Field(
        make_field(p, None if modulus is None else parse_polynomial(modulus, "the modulus"))
    )


def curve(source: Any = None, *, name: str | None = None, **keywords: Any) -> Curve:
    """A curve from the catalogue, a file, a std-curves entry, a Sage curve or its coefficients.

    `name` picks one entry of several, or names a curve that has no name yet. The keywords are
    p (and a modulus, as for `field`) or a field; a and b (Weierstrass, or form="Montgomery"),
    a and d (twisted Edwards) or c and d (Edwards); and, optionally, order, cofactor, generator,
    beta and lambda_. Every claim is checked. A missing order is counted by Sage.
    """
    for keyword in keywords:
        require_choice(keyword, _EQUATION_KEYWORDS + _GROUP_KEYWORDS, "a keyword")
    keywords = {key: value for key, value in keywords.items() if value is not None}
    if not isinstance(name, str | None):
        raise InvalidTypeError(f"a name must be text, not {type(name).__name__}")
    if source is None:
        return from_claims(_claims(_equation(keywords), name, keywords))
    if exact.is_sage_curve(source) and not keywords.keys() & set(_EQUATION_KEYWORDS):
        return from_claims(_claims(exact.equation_of(source), name, keywords))
    if keywords:
        raise InvalidValueError(f"{', '.join(keywords)} cannot be given beside this curve")
    if isinstance(source, Mapping):
        return from_claims(read_document(source, name))
    if isinstance(source, Curve) or (isinstance(source, str) and catalogue.lookup(source)):
        if name is not None:
            raise InvalidValueError("a name picks one curve of a file, and does not apply here")
        return source if isinstance(source, Curve) else _catalogued(catalogue.lookup(source))
    if not isinstance(source, str | os.PathLike):
        raise InvalidTypeError(
            "a curve is a name, a path, a std-curves entry or a Sage curve, "
            f"not {type(source).__name__}"
        )
    if isinstance(source, str) and not os.path.exists(source):
        raise InvalidValueError(
            f"{source!r} is no file and no curve of the catalogue: {', '.join(curves())}"
        )
    data = read_bytes(Path(source))
    try:
        found = read_curve(data, name, Path(source).stem)
        if isinstance(found, str):
            return _catalogued(catalogue.standard(found))
        return from_claims(found)
    except InvalidValueError as error:
        raise InvalidValueError(f"{os.fspath(source)}: {error}") from None


def _equation(keywords: Mapping[str, Any]) -> Equation:
    if ("p" in keywords) == ("field" in keywords):
        raise InvalidValueError("give a curve's name or file, or its coefficients and p or a field")
    values = {key: parse_element(keywords[key], key) for key in "abcd" if key in keywords}
    implied = "Edwards" if "c" in values else "TwistedEdwards" if "d" in values else "Weierstrass"
    form = form_named(keywords.get("form", implied))
    over = field(keywords.get("p", keywords.get("field")), keywords.get("modulus"))
    return make_equation(form, over._field, values)


def _claims(equation: Equation, name: str | None, keywords: Mapping[str, Any]) -> Claims:
    numbers = {
        key: (parse_element if key == "beta" else parse_number)(keywords[key], key.rstrip("_"))
        for key in _GROUP_KEYWORDS
        if key in keywords and key != "generator"
    }
    generator = _generator(equation, keywords["generator"]) if "generator" in keywords else None
    labels = Labels() if name is None else Labels(name)
    return replace(Claims(equation, generator=generator, labels=labels), **numbers)  # type: ignore[arg-type]


def _generator(equation: Equation, value: Any) -> Affine:
    if isinstance(value, Point):
        return value.x, value.y
    if hasattr(value, "xy") and not value.is_zero():
        value = [equation.field.public(value_of(equation.field, each)) for each in value.xy()]
    if not isinstance(value, tuple | list) or len(value) != 2:
        raise InvalidValueError("the generator must be an affine point (x, y)")
    return parse_element(value[0], "the generator's x"), parse_element(
        value[1], "the generator's y"
    )
