"""Formulas traced into single-assignment programs, and the passes that read them."""
