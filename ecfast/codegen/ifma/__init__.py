"""Limb code for lanes that multiply 52 bits by 52, as AVX-512 IFMA does.

It builds the nodes of `limbs/`, so the same printer writes it and a checking build asserts it.
"""
