"""The JSON of the std-curves database. What ecfast adds sits under the key "ecfast"."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from ecfast.errors import InvalidValueError, require_choice
from ecfast.formats.members import (
    optional_number,
    optional_text,
    require_format,
    required_number,
    section,
)
from ecfast.model import limits
from ecfast.model.binary import BinaryField
from ecfast.model.curve import Claims, Description, Labels
from ecfast.model.extension import ExtensionField
from ecfast.model.field import FiniteField, Public, Value
from ecfast.model.forms import form_named, make_equation, make_field
from ecfast.model.split import Rounding, Split

FORMAT = 1

Entry = Mapping[str, Any]


def labels_of(entry: Entry) -> Labels:
    members = section(entry, "a curve")
    aliases = members.get("aliases") or ()
    if not isinstance(aliases, list | tuple):
        raise InvalidValueError("aliases must be a list")
    texts = {
        key: optional_text(members.get(key), key) for key in ("name", "desc", "category", "oid")
    }
    return Labels(
        **{key: text for key, text in texts.items() if text is not None},
        aliases=tuple(optional_text(alias, "an alias") or "" for alias in aliases),
        replay=optional_text(
            section(members.get("ecfast"), "ecfast").get("replay"), "ecfast.replay"
        ),
    )


def entries_of(document: Any) -> list[Entry]:
    """The entries of a document, of a list of entries, or of a single entry."""
    if not isinstance(document, list):
        members = section(document, "the document")
        document = members.get("curves", [members])
    if not isinstance(document, list) or not document:
        raise InvalidValueError("curves must be a list that holds at least one curve")
    return [section(entry, "a curve") for entry in document]


def find_entry(entries: Iterable[Entry], name: str) -> Entry | None:
    """By name or else by alias, in any case; the alias "nist/P-256" also answers to "P-256"."""
    wanted, by_alias = name.strip().casefold(), None
    for entry in entries:
        if str(entry.get("name", "")).strip().casefold() == wanted:
            return entry
        aliases = entry.get("aliases")
        for alias in aliases if isinstance(aliases, list) else ():
            if wanted in (str(alias).casefold(), str(alias).casefold().rpartition("/")[2]):
                by_alias = by_alias or entry
    return by_alias


def choose_entry(entries: list[Entry], name: str | None) -> Entry:
    if name is None and len(entries) == 1:
        return entries[0]
    if name is not None and (entry := find_entry(entries, name)):
        return entry
    names = ", ".join(str(entry.get("name")) for entry in entries[:40]) + ", ..." * (
        len(entries) > 40
    )
    if name is None:
        raise InvalidValueError(f"there are {len(entries)} curves; give the name of one: {names}")
    raise InvalidValueError(f"there is no curve named {name!r}; there are: {names}")


def read_entry(entry: Entry) -> Claims:
    """Derived values, such as bits and the lattice, are computed anew and never read."""
    members = section(entry, "a curve")
    ours = section(members.get("ecfast"), "ecfast")
    require_format(ours, FORMAT, "the curve")
    field = read_field(members.get("field"))
    form = form_named(members.get("form", "Weierstrass"))
    params, generator = (section(members.get(key), key) for key in ("params", "generator"))
    values = {name: _element(params.get(name), f"params.{name}") for name in form.parameter_names()}
    x, y = (_element(generator.get(axis), f"generator.{axis}") for axis in "xy")
    given = {f"params.{name}": value for name, value in values.items()}
    if x is not None or y is not None:
        given |= {"generator.x": x, "generator.y": y}
    for what, value in given.items():
        if value is None:
            raise InvalidValueError(f"{what} is missing")
    reduced = [field.public(field.element(value, what)) for what, value in given.items()]
    endomorphism = section(ours.get("endomorphism"), "ecfast.endomorphism")
    return Claims(
        make_equation(form, field, values),
        order=optional_number(members.get("order"), "order"),
        cofactor=optional_number(members.get("cofactor"), "cofactor"),
        generator=None if x is None else (reduced[-2], reduced[-1]),
        beta=_element(endomorphism.get("beta"), "beta"),
        lambda_=optional_number(endomorphism.get("lambda"), "lambda"),
        labels=labels_of(members),
    )


def read_field(value: Any) -> FiniteField:
    field = section(value, "field")
    kind = str(field.get("type", "Prime")).strip().capitalize()
    require_choice(kind, ("Prime", "Extension", "Binary"), "field.type")
    if kind == "Prime":
        return make_field(required_number(field.get("p"), "field.p"))
    if str(field.get("basis", "poly")).strip().lower() != "poly":
        raise InvalidValueError("field.basis must be poly: normal bases are unsupported")
    base = 2 if kind == "Binary" else required_number(field.get("base"), "field.base")
    return make_field(base, _polynomial(field.get("poly"), "field.poly"))


def _polynomial(value: Any, what: str) -> dict[int, int]:
    if not isinstance(value, list):
        raise InvalidValueError(f"{what} must be a list of powers and coefficients")
    terms: dict[int, int] = {}
    for term in (section(each, f"a term of {what}") for each in value):
        power = required_number(term.get("power"), f"a power of {what}")
        if power in terms or power < 0:
            raise InvalidValueError(f"{what} has the power {power}, twice or below 0")
        terms[power] = required_number(term.get("coeff"), f"a coefficient of {what}")
    return terms


def _element(value: Any, what: str) -> Public | None:
    if not isinstance(value, Mapping) or "poly" not in (members := section(value, what)):
        return optional_number(value, what)
    terms = _polynomial(members["poly"], what)
    if (degree := max(terms, default=0)) >= limits.FIELD_BITS:
        raise InvalidValueError(f"{what} has a degree past the limit of {limits.FIELD_BITS}")
    return tuple(terms.get(power, 0) for power in range(degree + 1)) if degree else terms.get(0, 0)


def _write_polynomial(coefficients: Iterable[int]) -> list[dict[str, Any]]:
    terms = [{"power": at, "coeff": hex(each)} for at, each in enumerate(coefficients) if each]
    return terms[::-1]


def _write_element(field: FiniteField, value: Value) -> dict[str, Any]:
    public = field.public(value)
    return (
        {"poly": _write_polynomial(public)} if isinstance(public, tuple) else {"raw": hex(public)}
    )


def _write_field(field: FiniteField) -> dict[str, Any]:
    size = {"degree": field.degree, "bits": field.bits}
    if isinstance(field, BinaryField):
        poly = _write_polynomial(map(int, bin(field.modulus)[:1:-1]))
        return {"type": "Binary", "poly": poly, **size, "basis": "poly"}
    if isinstance(field, ExtensionField):
        poly = _write_polynomial(field.modulus)
        return {"type": "Extension", "base": hex(field.p), "poly": poly, **size}
    return {"type": "Prime", "p": hex(field.p), "bits": field.bits}


def write_claims(claims: Claims) -> dict[str, Any]:
    """For claims that have an order and a cofactor."""
    labels, equation = claims.labels, claims.equation
    element = partial(_write_element, equation.field)
    given = [equation.field.element(each, "the generator") for each in claims.generator or ()]
    return {
        "name": labels.name,
        "category": labels.category,
        "desc": labels.desc,
        **({"oid": labels.oid} if labels.oid else {}),
        "field": _write_field(equation.field),
        "form": equation.form,
        "params": {name: element(value) for name, value in equation.parameters.items()},
        **({"generator": {"x": element(given[0]), "y": element(given[1])}} if given else {}),
        "order": hex(claims.order or 0),
        "cofactor": hex(claims.cofactor or 0),
        **({"aliases": list(labels.aliases)} if labels.aliases else {}),
        "ecfast": {"format": FORMAT, **({"replay": labels.replay} if labels.replay else {})},
    }


def write_entry(curve: Description) -> dict[str, Any]:
    field, group = curve.equation.field, curve.group
    generator = field.public(curve.generator.x), field.public(curve.generator.y)
    entry = write_claims(
        Claims(curve.equation, group.order, group.cofactor, generator, labels=curve.labels)
    )
    if phi := curve.endomorphism:
        beta = _write_element(field, phi.beta)
        entry["ecfast"]["endomorphism"] = {
            "kind": phi.kind,
            "beta": beta.get("raw", beta),
            "lambda": hex(phi.lambda_),
            "basis": [[hex(part) for part in vector] for vector in phi.lattice.basis],
            "bound": hex(Split(phi.lattice, Rounding.NEAREST, group.order.bit_length()).bound),
        }
    return entry


def write_document(name: str, desc: str, entries: Iterable[Entry]) -> dict[str, Any]:
    return {"name": name, "desc": desc, "curves": list(entries)}
