"""Limbs that fill their words, on any machine that has a carry flag and a double-length product.

Throughout, w is the word size, W = 2^w, n is the number of limbs, and R = W^n.
"""
