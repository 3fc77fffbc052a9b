"""Finds and audits elliptic curves, with Sage."""

from curvesearch.auditing import Audit, audit
from curvesearch.search import Search, find

__all__ = ["Audit", "Search", "audit", "find"]
