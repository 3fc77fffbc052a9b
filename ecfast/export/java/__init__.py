"""A kernel as one Java class.

A call works in two arrays of its own: the `int[] e` holds the limbs of field elements, and the
`long[] w` holds words. Where the C passes a pointer, the Java passes an index into one of them.
"""
