"""Sage: the finder and the oracle. Nothing imports it until it is needed."""
