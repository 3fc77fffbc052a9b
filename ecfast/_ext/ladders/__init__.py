"""Scalar multiplication over a table of point operations."""
