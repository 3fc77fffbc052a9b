"""Frozen descriptions of fields, curves, endomorphisms and lattices, on plain ints."""
