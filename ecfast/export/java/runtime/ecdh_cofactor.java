/**
 * SEC 1's cofactor Diffie-Hellman: as ecdh, for cofactor * scalar * point. The point need not have
 * the generator's order, which saves the test of that. Both peers must use the same one of the two.
 */
public static int ecdh_cofactor(byte[] out, byte[] scalar, byte[] encoded, int length) {
    requireLength("out", out, SECRET_BYTES);
    requireLength("scalar", scalar, SCALAR_BYTES);
    requireEncoded(encoded, length);
    int[] e = newLimbs();
    long[] w = new long[WORD_COUNT];
    try {
        return writeSecret(e, w, out, scalar, readAnySec1Point(e, w, encoded, length) && clearCofactor(e, w));
    } finally {
        wipe(e, w);
    }
}

/** Is {@link #ecdh_cofactor(byte[], byte[], byte[], int)}, for all of {@code encoded}. */
public static int ecdh_cofactor(byte[] out, byte[] scalar, byte[] encoded) {
    return ecdh_cofactor(out, scalar, encoded, lengthOf("encoded", encoded));
}

/** Is {@link #ecdh_cofactor(byte[], byte[], byte[])}. */
public static int ecdhCofactor(byte[] out, byte[] scalar, byte[] encoded) {
    return ecdh_cofactor(out, scalar, encoded);
}

/** Is {@link #ecdh_cofactor(byte[], byte[], byte[], int)}. */
public static int ecdhCofactor(byte[] out, byte[] scalar, byte[] encoded, int length) {
    return ecdh_cofactor(out, scalar, encoded, length);
}

/* Multiplies the public point at AT_POINT by the cofactor. It fails if that leaves the identity. */
private static boolean clearCofactor(int[] e, long[] w) {
    program_clear(e, w, AT_PRODUCT, AT_FLAG, 0, AT_POINT);
    System.arraycopy(e, AT_PRODUCT, e, AT_POINT, 2 * LIMBS);
    return w[AT_FLAG] == 0 && isIdentity(e, w, AT_POINT, 0) == 0;
}
