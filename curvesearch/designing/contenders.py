"""Costs every family at one security level, from its field and form, before any search."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import ecfast
from curvesearch.finding.families import FAMILIES
from curvesearch.finding.families.base import Judge
from curvesearch.finding.options import can_reach_level, checked_query
from curvesearch.finding.query import Query
from curvesearch.security import Level, automorphisms
from ecfast import catalogue
from ecfast.cost import Platform
from ecfast.cost.sketches import cheapest, sketch
from ecfast.errors import InvalidValueError
from ecfast.methods.base import Settings
from ecfast.model.curve import Description
from ecfast.model.field import FiniteField
from ecfast.model.limits import ceil_div
from ecfast.report.progress import progress

# Each family's forms, with the options that make its arithmetic quickest.
_VARIANTS: list[tuple[str, dict[str, Any]]] = [
    ("j0", {}),
    ("j1728", {}),
    ("j1728", {"form": "edwards"}),
    ("cm", {"discriminant": -7}),
    ("eac", {}),
    ("gls", {"congruence": "3mod4"}),
    ("gls", {"congruence": "3mod4", "form": "edwards"}),
    ("gls4", {"congruence": "3mod4"}),
    ("weierstrass", {}),
    ("edwards", {"congruence": "1mod4"}),
    ("montgomery", {}),
    ("oef", {}),
    ("binary", {}),
]
# A smaller field must save more than the counts' own noise, and more than one window.
_WORTHWHILE = 0.93
_SMALLER_BITS = 8
# A catalogue curve may be this much larger than the level needs.
_STAND_IN_BITS = 1.12


@dataclass(frozen=True)
class Brief:
    """What the user asks of a design."""

    level: Level
    platform: Platform
    families: Sequence[str] = ()
    twist_secure: bool = False
    variable_time: bool = False
    allow_warnings: bool = False
    catalogue: bool = True
    max_c: str | None = None

    def tolerates_warnings(self, family: str) -> bool:
        """Tell whether to accept warnings. Naming a family accepts those that every member gets."""
        return self.allow_warnings or (family == "oef" and family in self.families)


@dataclass
class Contender:
    family: str
    form: str
    status: str = ""
    query: Query | None = None
    stand_in: ecfast.Curve | None = None
    cost: float = 0
    settings: Settings | None = None

    @property
    def label(self) -> str:
        return (
            self.family
            if len(FAMILIES.get(self.family, FAMILIES["j0"]).forms) == 1
            else f"{self.family} ({self.form})"
        )


def rank(brief: Brief) -> list[Contender]:
    """List the families: the cheapest first, then those ruled out, with the reason as status."""
    contenders = []
    with progress() as show:
        for family, options in _VARIANTS:
            forms = FAMILIES.get(family, FAMILIES["j0"]).forms
            contender = Contender(family, options.get("form", forms[0]))
            show(f"costing {contender.label}")
            try:
                _cost(contender, brief, options)
            except InvalidValueError as refusal:
                contender.status = f"ruled out: {refusal}"
            contenders.append(contender)
    return sorted(contenders, key=lambda each: (bool(each.status), each.cost))


def _cost(contender: Contender, brief: Brief, options: dict[str, Any]) -> None:
    family = contender.family
    level = brief.level
    if brief.families and family not in brief.families:
        raise InvalidValueError("it is not among the families asked for")
    if family == "oef":
        if not brief.tolerates_warnings(family):
            raise InvalidValueError("its audit warns of index calculus")
        # The widest p whose products a word can still add up, within the limit on the degree.
        word = max(min(brief.platform.word_bits, 32), ceil_div(level.bits, 15))
        options = options | {"word_bits": word}
    if family != "binary":
        options = options | {"max_c": brief.max_c}
    query = checked_query(
        family, security=level.bits, strict=level.strict, twist_secure=brief.twist_secure, **options
    )

    def costed(curve: Description, scale: FiniteField) -> tuple[float, Settings]:
        weights = brief.platform.weights(scale)
        return cheapest(
            curve, weights, constant_time=not brief.variable_time, chains=family == "eac"
        )

    for smaller, field, scale in _fields(query, brief.platform):
        cofactor = Judge(query, FAMILIES[query.family]).allowed[0]
        cost, settings = costed(sketch(query.family, query.form, field, cofactor), scale)
        if not contender.query or cost < _WORTHWHILE * contender.cost:
            contender.query = smaller
            contender.cost = cost
            contender.settings = settings
    if not contender.query:
        raise InvalidValueError("it has no field within the bound on c")
    if brief.catalogue and (curve := _stand_in(contender.query, brief)):
        contender.stand_in = curve
        contender.cost, contender.settings = costed(curve.description, curve.field.model)


def _fields(query: Query, platform: Platform) -> Iterator[tuple[Query, FiniteField, FiniteField]]:
    """The first field of each size that could be quicker, and the one whose weights it takes."""
    family = FAMILIES[query.family]
    top = query.bits[0]
    sizes = [top]
    if query.family not in ("oef", "binary") and not query.min_order:
        reaching = [
            b for b in range(top - 1, max(top - _SMALLER_BITS, 8), -1) if can_reach_level(query, b)
        ]
        sizes += [b for b in reaching if b % platform.word_bits == 0 or b == reaching[-1]]
    scales: dict[int, FiniteField] = {}
    for bits in sizes:
        if (c := next(family.places(query, bits, 0), None)) is not None:
            field = family.field(query, bits, c)
            scale = scales.setdefault(ceil_div(bits, platform.word_bits), field)
            yield replace(query, bits=range(bits, bits + 1)), field, scale


def _stand_in(query: Query, brief: Brief) -> ecfast.Curve | None:
    """Choose a catalogue curve, in place of minutes of point counting."""
    family = FAMILIES[query.family]
    level = brief.level
    if not family.counts_points or brief.max_c:
        return None
    fitting = [
        curve
        for bits in range(2 * level.bits - _SMALLER_BITS, int(2 * level.bits * _STAND_IN_BITS))
        for curve in map(ecfast.curve, catalogue.names(bits))
        if _family_of(curve) == (query.family, query.form)
        and curve.cofactor <= max(Judge(query, family).allowed)
        and level.is_reached(curve.order, automorphisms(curve.description.equation.model))
    ]
    return min(fitting, key=lambda curve: curve.field.bits, default=None)


def _family_of(curve: ecfast.Curve) -> tuple[str, str | None] | None:
    """Name the family and form that a curve could stand in for."""
    field = curve.field.model
    phi = curve.endomorphism
    is_edwards = "Edwards" in curve.form
    if phi:
        return "gls4" if phi.second else phi.kind, "edwards" if is_edwards else None
    if field.degree > 1:
        return "binary" if field.is_binary else "oef", None
    if (1 << field.bits) - field.p >= 1 << 64:
        return None
    return "edwards" if is_edwards else curve.form.lower(), None
