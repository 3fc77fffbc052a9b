/**
 * Writes the x of scalar * P to out, from the x of a point P of the curve or its twist. Both are
 * coordinates of COORDINATE_BYTES bytes. In a prime field, an x of any value is taken modulo p.
 * For RFC 7748, reverse the bytes, clamp the scalar and mask x as it says.
 *
 * @return 0; 1, with zeros in out, if the product is at infinity; or in an extension field, -1 if
 *     a coefficient of x is p or more
 */
public static int mul_x(byte[] out, byte[] scalar, byte[] x) {
    requireLength("out", out, COORDINATE_BYTES);
    requireLength("scalar", scalar, SCALAR_BYTES);
    requireLength("x", x, COORDINATE_BYTES);
    int[] e = newLimbs();
    long[] w = new long[WORD_COUNT];
    try {
        if (!readX(e, w, x)) {
            return -1;
        }
        readNumber(w, AT_NUMBER, scalar, 0, SCALAR_BYTES);
        program_x(e, w, AT_PRODUCT, AT_FLAG, AT_NUMBER, AT_POINT);
        writeCoordinate(e, w, out, 0, AT_PRODUCT);
        return (int) w[AT_FLAG];
    } finally {
        wipe(e, w);
    }
}

/** Is {@link #mul_x}. */
public static int mulX(byte[] out, byte[] scalar, byte[] x) {
    return mul_x(out, scalar, x);
}
