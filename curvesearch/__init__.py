"""Finds, audits and designs elliptic curves, with Sage."""

from curvesearch.auditing.audit import Audit, audit
from curvesearch.designing.job import Design, NoCurveError, design
from curvesearch.finding.search import Search, find

__all__ = ["Audit", "Design", "NoCurveError", "Search", "audit", "design", "find"]
