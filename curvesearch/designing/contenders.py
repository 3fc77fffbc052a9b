"""Costs every family at one security level, from its field and form, before any search."""

from collections.abc import Iterator, Sequence, Set
from contextlib import contextmanager
from dataclasses import dataclass, replace
from math import inf
from typing import Any, NamedTuple

import ecfast
from curvesearch.automorphisms import evident_automorphisms
from curvesearch.designing.fitting import NO_LIMITS, Fit, Limits, best_fit
from curvesearch.finding.families import FAMILIES, family_of
from curvesearch.finding.families.base import Family, Judge
from curvesearch.finding.options import can_reach_level, checked_query
from curvesearch.finding.query import Query
from curvesearch.finding.search import Search
from curvesearch.security import Level
from ecfast import catalogue
from ecfast.codegen.contract import Plan
from ecfast.cost import Platform
from ecfast.cost.sketches import cheapest
from ecfast.errors import InvalidValueError
from ecfast.methods.base import Settings
from ecfast.model.curve import Description
from ecfast.model.field import FiniteField
from ecfast.model.limits import ceil_div
from ecfast.report.progress import Show, progress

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
    ("gls4", {"form": "edwards", "discriminant": -8}),
    ("gls4", {"congruence": "3mod4", "form": "edwards", "discriminant": -7}),
    ("weierstrass", {}),
    ("edwards", {"congruence": "1mod4"}),
    ("montgomery", {}),
    ("oef", {}),
    ("binary", {}),
    ("gls-binary", {}),
    ("koblitz", {}),
]
# Another size of field must save more than the counts' own noise, and more than one window.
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
    limits: Limits = NO_LIMITS

    def fit(self, curve: Description, family: str, limits: Limits) -> Fit:
        """Choose a curve's kernel on the platform's device."""
        assert self.platform.device is not None
        is_constant = not self.variable_time
        return best_fit(
            self.platform.device, curve, limits, constant_time=is_constant, chains=family == "eac"
        )

    def tolerates(self, family: str, warnings: Set[str]) -> bool:
        """Tell whether to accept warnings. Naming a family accepts those that every member gets."""
        if self.allow_warnings or not warnings:
            return True
        return family in self.families and warnings <= _named(family).warnings


@dataclass
class Contender:
    family: str
    form: str
    discriminant: int | None = None
    status: str = ""
    # What the audit warns of in every member, if that alone rules the family out.
    concern: str = ""
    query: Query | None = None
    stand_in: ecfast.Curve | None = None
    cost: float = 0
    settings: Settings | None = None

    @property
    def label(self) -> str:
        if len(_named(self.family).forms) == 1:
            return self.family
        if self.discriminant:
            return f"{self.family} ({self.form}, D = {self.discriminant})"
        return f"{self.family} ({self.form})"


class _Draft(NamedTuple):
    """The curves whose costs stand for a contender's, and their plans if there is a device."""

    contender: Contender
    members: list[tuple[Query, Description]]
    plans: list[Plan]


@contextmanager
def _noting_refusal(contender: Contender) -> Iterator[None]:
    try:
        yield
    except InvalidValueError as refusal:
        contender.status = f"ruled out: {refusal}"


def _named(family: str) -> Family:
    return FAMILIES["j0" if family == "eac" else family]


def rank(brief: Brief) -> list[Contender]:
    """List the families: the cheapest first, then those ruled out, with the reason as status."""
    contenders = []
    drafts = []
    with progress() as show:
        for family, options in _VARIANTS:
            form = options.get("form", _named(family).forms[0])
            contender = Contender(family, form, options.get("discriminant"))
            show(f"sketching {contender.label}")
            with _noting_refusal(contender):
                drafts.append(_draft(contender, brief, options))
            contenders.append(contender)
        if (device := brief.platform.device) is not None:
            show(f"measuring field operations on {device.name}")
            device.calibrate([plan for each in drafts for plan in each.plans])
        for draft in drafts:
            show(f"costing {draft.contender.label}")
            with _noting_refusal(draft.contender):
                _cost(draft, brief)
        if brief.limits.are_set:
            _apply_limits([each for each in contenders if not each.status], brief, show)
    return sorted(contenders, key=lambda each: (bool(each.status), each.cost))


def _apply_limits(contenders: list[Contender], brief: Brief, show: Show) -> None:
    """Cost the families again within the limits, which can only slow them.

    That takes builds, so it stops at those that lose even without the limits.
    """
    best = inf
    for contender in sorted(contenders, key=lambda each: each.cost):
        if contender.cost > best:
            return
        assert contender.settings
        show(f"fitting {contender.label} to the limits")
        with _noting_refusal(contender):
            fit = brief.fit(contender.settings.curve, contender.family, brief.limits)
            contender.cost, contender.settings = fit.cost, fit.contents.settings
            best = min(best, fit.cost)


def _require_no_warning(family: str, brief: Brief) -> None:
    kind = _named(family)
    if not brief.tolerates(family, kind.warnings):
        raise InvalidValueError(f"its audit warns of {kind.concern}")


def _draft(contender: Contender, brief: Brief, options: dict[str, Any]) -> _Draft:
    family = contender.family
    level = brief.level
    if brief.families and family not in brief.families:
        raise InvalidValueError("it is not among the families asked for")
    if family == "oef":
        # Timing a field of so high a degree is slow, so it is costed only if it may win.
        _require_no_warning(family, brief)
        # The widest p whose products a word can still add up, within the limit on the degree.
        word = max(min(brief.platform.word_bits, 32), ceil_div(level.bits, 15))
        options = options | {"word_bits": word}
    if not _named(family).is_binary:
        options = options | {"max_c": brief.max_c}
    query = checked_query(
        family, security=level.bits, strict=level.strict, twist_secure=brief.twist_secure, **options
    )
    members = list(_members(query, brief.platform))
    if not members:
        raise InvalidValueError("it has no field within the bound on c")
    device = brief.platform.device
    if device is None:
        return _Draft(contender, members, [])
    fields = [member.equation.field for _, member in members]
    if brief.catalogue:
        stand_ins = (_stand_in(each, brief) for each, _ in members)
        fields += [each.field.model for each in stand_ins if each]
    return _Draft(contender, members, [device.plan(each) for each in fields])


def _cost(draft: _Draft, brief: Brief) -> None:
    contender = draft.contender
    family = contender.family

    def costed(curve: Description, scale: FiniteField) -> tuple[float, Settings]:
        if brief.platform.device is not None:
            fit = brief.fit(curve, family, NO_LIMITS)
            return fit.cost, fit.contents.settings
        weights = brief.platform.weights(scale)
        return cheapest(
            curve, weights, constant_time=not brief.variable_time, chains=family == "eac"
        )

    # Fields of as many words take the same weights, except on a device, which measures each.
    scales: dict[int, FiniteField] = {}
    for smaller, member in draft.members:
        words = ceil_div(smaller.bits[0], brief.platform.word_bits)
        cost, settings = costed(member, scales.setdefault(words, member.equation.field))
        if not contender.query or cost < _WORTHWHILE * contender.cost:
            contender.query = smaller
            contender.cost = cost
            contender.settings = settings
    assert contender.query
    if brief.catalogue and (curve := _stand_in(contender.query, brief)):
        contender.stand_in = curve
        contender.cost, contender.settings = costed(curve.description, curve.field.model)
    if not brief.tolerates(family, _named(family).warnings):
        contender.concern = _named(family).concern
    _require_no_warning(family, brief)


def _members(query: Query, platform: Platform) -> Iterator[tuple[Query, Description]]:
    """Give a search for each size that could be quicker, with a curve that costs as its hits do."""
    if query.family == "koblitz":
        # Most degrees have no curve, so only the search can tell the size. It counts no points.
        if (curve := next(Search(query, count=1), None)) is None:
            raise InvalidValueError("no degree up to the limit has such a curve")
        yield replace(query, bits=range(curve.field.degree, query.bits.stop)), curve.description
        return
    family = family_of(query)
    top = query.bits[0]
    sizes = [top]
    if query.family != "oef" and not family.is_binary and not query.min_order:
        reaching = [
            b for b in range(top - 1, max(top - _SMALLER_BITS, 8), -1) if can_reach_level(query, b)
        ]
        sizes += [b for b in reaching if b % platform.word_bits == 0 or b == reaching[-1]]
        if platform.device is not None and top % platform.word_bits:
            # A prime that fills its words folds by c itself, with no shift.
            sizes.append(platform.word_bits * ceil_div(top, platform.word_bits))
    cofactor = Judge(query, family).allowed[0]
    for bits in sizes:
        if (c := next(family.places(query, bits, 0), None)) is not None:
            member = family.sketch(query, family.field(query, bits, c), cofactor)
            yield replace(query, bits=range(bits, bits + 1)), member


def _stand_in(query: Query, brief: Brief) -> ecfast.Curve | None:
    """Choose a catalogue curve, in place of minutes of point counting."""
    family = family_of(query)
    level = brief.level
    if not family.stays_on_one_field(query) or brief.max_c:
        return None
    fitting = [
        curve
        for bits in range(2 * level.bits - _SMALLER_BITS, int(2 * level.bits * _STAND_IN_BITS))
        for curve in map(ecfast.curve, catalogue.names(bits))
        if _stands_in_for(curve) == (query.family, query.form)
        and curve.cofactor <= max(Judge(query, family).allowed)
        and level.is_reached(curve.order, evident_automorphisms(curve.description.equation.model))
    ]
    return min(fitting, key=lambda curve: curve.field.bits, default=None)


def _stands_in_for(curve: ecfast.Curve) -> tuple[str, str | None] | None:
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
