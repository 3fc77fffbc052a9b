"""Audits a curve."""

from numbers import Real
from typing import Any

import ecfast
from curvesearch.criteria import attacks, structure
from curvesearch.criteria.context import Context, Finding
from curvesearch.security import level_of
from ecfast.errors import InvalidValueError
from ecfast.report.table import Table

DEFAULT_SECONDS = 10.0
_MAX_SECONDS = 10**8

_CRITERIA = (
    structure.field,
    structure.order,
    structure.cofactor,
    attacks.anomalous,
    attacks.embedding_degree,
    attacks.rho,
    attacks.twist,
    attacks.index_calculus,
    structure.discriminant,
)


class Audit(dict[str, Any]):
    """{"curve": name, "criteria": {name: {"verdict": ..., "reason": ..., figures}}}."""

    @property
    def criteria(self) -> dict[str, Finding]:
        return dict(self["criteria"])

    def with_verdict(self, verdict: str) -> list[str]:
        """The names of the criteria that got this verdict."""
        return [name for name, result in self.criteria.items() if result["verdict"] == verdict]

    def table(self) -> Table:
        rows = ({"criterion": name, **result} for name, result in self.criteria.items())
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
    *,
    security: int | None = None,
    strict: bool = False,
    time_limit: float = DEFAULT_SECONDS,
) -> Audit:
    """A verdict for each criterion: "pass", "warn", "fail" or "unverified".

    `time_limit` is the seconds for each factorisation; what it leaves open is "unverified".
    """
    loaded = ecfast.curve(curve)
    context = Context(loaded._description, level_of(security, strict), checked_seconds(time_limit))
    return Audit(curve=loaded.name, criteria={each.__name__: each(context) for each in _CRITERIA})
