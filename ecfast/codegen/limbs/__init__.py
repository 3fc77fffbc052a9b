"""Unsaturated signed limbs in plain C: the `portable` and `radix29` back ends."""
