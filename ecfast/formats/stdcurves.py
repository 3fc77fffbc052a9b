"""The JSON of the std-curves database. What ecfast adds sits under the key "ecfast"."""

from collections.abc import Iterable, Mapping
from typing import Any

from ecfast.errors import InvalidValueError
from ecfast.formats.numbers import parse_number
from ecfast.model.curve import Claims, Description, Labels
from ecfast.model.forms import form_named, make_equation
from ecfast.model.split import Rounding, Split

FORMAT = 1

Entry = Mapping[str, Any]


def _section(value: Any, what: str) -> dict[str, Any]:
    """An object's members, whatever the case of their keys. A missing object is empty."""
    if value is None:
        return {}
    if not isinstance(value, Mapping):
        raise InvalidValueError(f"{what} must be a JSON object, not {type(value).__name__}")
    return {str(key).strip().lower(): member for key, member in value.items()}


def _optional_number(value: Any, what: str) -> int | None:
    if isinstance(value, Mapping):
        element = _section(value, what)
        if "raw" not in element:
            raise InvalidValueError(f'{what} must be given as {{"raw": number}}')
        value = element["raw"]
    return None if value is None or value == "" else parse_number(value, what)


def _number(value: Any, what: str) -> int:
    number = _optional_number(value, what)
    if number is None:
        raise InvalidValueError(f"{what} is missing")
    return number


def _text(value: Any, what: str) -> str | None:
    if value is None or isinstance(value, str):
        return value
    raise InvalidValueError(f"{what} must be text, not {type(value).__name__}")


def labels_of(entry: Entry) -> Labels:
    members = _section(entry, "a curve")
    aliases = members.get("aliases") or ()
    if not isinstance(aliases, list | tuple):
        raise InvalidValueError("aliases must be a list")
    texts = {key: _text(members.get(key), key) for key in ("name", "desc", "category", "oid")}
    return Labels(
        **{key: text for key, text in texts.items() if text is not None},
        aliases=tuple(_text(alias, "an alias") or "" for alias in aliases),
        replay=_text(_section(members.get("ecfast"), "ecfast").get("replay"), "ecfast.replay"),
    )


def entries_of(document: Any) -> list[Entry]:
    """The entries of a document, of a list of entries, or of a single entry."""
    if not isinstance(document, list):
        members = _section(document, "the document")
        document = members.get("curves", [members])
    if not isinstance(document, list) or not document:
        raise InvalidValueError("curves must be a list that holds at least one curve")
    return [_section(entry, "a curve") for entry in document]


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


def choose_entry(document: Any, name: str | None) -> Entry:
    entries = entries_of(document)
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
    members = _section(entry, "a curve")
    ours = _section(members.get("ecfast"), "ecfast")
    if (version := _number(ours.get("format", FORMAT), "ecfast.format")) != FORMAT:
        raise InvalidValueError(
            f"the curve is in format {version}, and this release reads format {FORMAT}; "
            "a newer format needs a newer ecfast"
        )
    field = _section(members.get("field"), "field")
    if str(kind := field.get("type", "Prime")).strip().lower() != "prime":
        raise InvalidValueError(f"field.type is {kind!r}; only prime fields are supported")
    p = _number(field.get("p"), "field.p")
    form = form_named(members.get("form", "Weierstrass"))
    params = _section(members.get("params"), "params")
    values = {name: _number(params.get(name), f"params.{name}") for name in form.parameter_names()}
    generator = _section(members.get("generator"), "generator")
    point = None
    if any(_optional_number(generator.get(axis), f"generator.{axis}") is not None for axis in "xy"):
        point = (
            _number(generator.get("x"), "generator.x"),
            _number(generator.get("y"), "generator.y"),
        )
    equation = make_equation(form, p, values)
    endomorphism = _section(ours.get("endomorphism"), "ecfast.endomorphism")
    return Claims(
        equation,
        order=_optional_number(members.get("order"), "order"),
        cofactor=_optional_number(members.get("cofactor"), "cofactor"),
        generator=(point[0] % p, point[1] % p) if point else None,
        beta=_optional_number(endomorphism.get("beta"), "beta"),
        lambda_=_optional_number(endomorphism.get("lambda"), "lambda"),
        labels=labels_of(members),
    )


def write_entry(curve: Description) -> dict[str, Any]:
    labels, equation, group = curve.labels, curve.equation, curve.group
    ours: dict[str, Any] = {"format": FORMAT}
    if labels.replay:
        ours["replay"] = labels.replay
    if phi := curve.endomorphism:
        ours["endomorphism"] = {
            "kind": phi.kind,
            "beta": hex(phi.beta),
            "lambda": hex(phi.lambda_),
            "basis": [[hex(part) for part in vector] for vector in phi.lattice.basis],
            "bound": hex(Split(phi.lattice, Rounding.NEAREST, group.order.bit_length()).bound),
        }
    return {
        "name": labels.name,
        "category": labels.category,
        "desc": labels.desc,
        **({"oid": labels.oid} if labels.oid else {}),
        "field": {"type": "Prime", "p": hex(equation.field.p), "bits": equation.field.bits},
        "form": equation.form,
        "params": {name: {"raw": hex(value)} for name, value in equation.parameters.items()},
        "generator": {"x": {"raw": hex(curve.generator.x)}, "y": {"raw": hex(curve.generator.y)}},
        "order": hex(group.order),
        "cofactor": hex(group.cofactor),
        **({"aliases": list(labels.aliases)} if labels.aliases else {}),
        "ecfast": ours,
    }


def write_document(name: str, desc: str, entries: Iterable[Entry]) -> dict[str, Any]:
    return {"name": name, "desc": desc, "curves": list(entries)}
