"""From programs to C: a target lays out a plan, and then its emitter follows it.

`contract.py` says what every target and emitter must do.
"""
