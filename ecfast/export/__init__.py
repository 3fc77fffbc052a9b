"""Writes a kernel as standalone C."""
