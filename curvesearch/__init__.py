"""Finds and audits elliptic curves, with Sage."""

from curvesearch.auditing.audit import Audit, audit
from curvesearch.finding.search import Search, find

__all__ = ["Audit", "Search", "audit", "find"]
