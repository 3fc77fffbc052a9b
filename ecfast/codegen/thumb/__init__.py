"""Arithmetic on full 32-bit words in Thumb assembly, for Cortex-M processors.

A builder serves `saturated.machine.Machine` and takes down instructions on values that are
assigned once. `registers.py` then gives those their registers. No instruction is conditional.
"""
