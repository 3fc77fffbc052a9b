"""Audits a curve."""

from collections.abc import Callable
from numbers import Real
from typing import Any

import ecfast
from curvesearch.auditing.criteria import (
    attacks,
    extensions,
    provenance,
    standards,
    structure,
    support,
    twists,
)
from curvesearch.auditing.criteria.context import Context, Finding, reported
from curvesearch.security import level_of
from ecfast.errors import InvalidValueError, as_flag, require_choice
from ecfast.exact.session import handlers_kept
from ecfast.report.progress import progress
from ecfast.report.table import Table

DEFAULT_SECONDS = 10.0
_MAX_SECONDS = 10**8

_SHARED = (
    structure.field,
    structure.order,
    structure.group_order,
    structure.generator,
    structure.cofactor,
    attacks.anomalous,
    attacks.embedding_degree,
    attacks.rho,
    twists.twist,
    extensions.subfield,
    extensions.index_calculus,
    extensions.weil_descent,
    structure.discriminant,
)
_SUPPORT = (support.ladder, support.completeness, support.elligator)
_BRAINPOOL = (structure.class_number, standards.technical, standards.pseudo_random)
# Each profile's criteria: those that it requires, and those that it only reports.
PROFILES: dict[str, tuple[tuple[Callable[[Context], Finding], ...], ...]] = {
    "default": (_SHARED, _SUPPORT),
    "safecurves": ((*_SHARED, *_SUPPORT, standards.rigidity), ()),
    "brainpool": ((*_SHARED, *_BRAINPOOL), _SUPPORT),
}


class Audit(dict[str, Any]):
    """{"curve", "profile", "criteria": {name: {"verdict", "reason", and its figures}}}."""

    @property
    def criteria(self) -> dict[str, Finding]:
        return dict(self["criteria"])

    @property
    def reported(self) -> list[str]:
        """The names of the properties that were found, and that the profile does not judge."""
        passed = self.with_verdict("pass")
        return [name for name in passed if not self["criteria"][name].get("required", True)]

    def with_verdict(self, verdict: str) -> list[str]:
        """Name the criteria that got this verdict."""
        return [name for name, result in self.criteria.items() if result["verdict"] == verdict]

    def table(self) -> Table:
        """Tabulate the criteria. One that is not required is shown as reported, not as a pass."""
        rows = [{"criterion": name, **result} for name, result in self.criteria.items()]
        for row in rows:
            if row["criterion"] in self.reported:
                row["verdict"] = "reported"
        return Table({"criterion": "Criterion", "verdict": "Verdict", "reason": "Reason"}, rows)

    def _repr_html_(self) -> str:
        return self.table().to_html()

    def __repr__(self) -> str:
        return repr(self.table())


def checked_seconds(time_limit: Any) -> float:
    if not isinstance(time_limit, Real) or not 0 <= float(time_limit) <= _MAX_SECONDS:
        raise InvalidValueError(f"the time limit must be from 0 to {_MAX_SECONDS} seconds")
    return float(time_limit)


def audit(
    curve: Any,
    profile: str = "default",
    *,
    security: int | None = None,
    strict: bool = False,
    chains: bool = False,
    time_limit: float = DEFAULT_SECONDS,
) -> Audit:
    """Give a verdict for each criterion: "pass", "warn", "fail" or "unverified".

    The profile is "default", "safecurves" or "brainpool". `chains` requires the level of random
    addition chains too. `time_limit` is the seconds for each factorisation; what it leaves open
    is "unverified".
    """
    profile = str(profile).lower()
    require_choice(profile, PROFILES, "the profile")
    level = level_of(security, strict)
    seconds = checked_seconds(time_limit)
    chains = as_flag(chains, "chains")
    required, optional = PROFILES[profile]
    criteria = {}
    with handlers_kept(), progress() as show:
        loaded = ecfast.curve(curve)
        context = Context(loaded.description, level, seconds, profile)
        if loaded.description.seed:
            required += (provenance.seed,)
        if chains:
            required += (attacks.chains,)
        elif loaded.endomorphism and loaded.chain_methods:
            optional += (attacks.chains,)
        for criterion in required + optional:
            show(f"auditing: {criterion.__name__.replace('_', ' ')}")
            result = criterion(context)
            criteria[criterion.__name__] = reported(result) if criterion in optional else result
    return Audit(curve=loaded.name, profile=profile, criteria=criteria)
