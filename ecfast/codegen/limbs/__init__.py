"""Unsaturated signed limbs, as typed nodes that carry their ranges.

Only the printers and `c_emitters.py` know a language. Another one takes a `Printer` of its own.
"""
