"""Finds and audits elliptic curves, with Sage."""

from curvesearch.auditing import Audit, audit
from curvesearch.search import find

__all__ = ["Audit", "audit", "find"]
