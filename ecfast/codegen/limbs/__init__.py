"""Unsaturated signed limbs, as typed nodes that carry their ranges.

Only `c_printers.py` and `c_emitters.py` know C. Another language takes a `Printer` of its own.
"""
