/**
 * Writes the result of a Euclidean addition chain to out. The chain has CHAIN_STEPS steps in
 * CHAIN_BYTES bytes, one to a bit and the first in the first byte's top bit: 1 is a small step, and
 * 0 a big one. The last byte's spare bits are ignored. The class's comment says how it starts.
 *
 * @return 0; or -1 if the point is refused, or has so small an order that a step fails
 */
public static int mul_chain(byte[] out, byte[] chain, byte[] point) {
    requireLength("out", out, POINT_BYTES);
    requireLength("chain", chain, CHAIN_BYTES);
    requireLength("point", point, POINT_BYTES);
    int[] e = newLimbs();
    long[] w = new long[WORD_COUNT];
    try {
        if (!readPoint(e, w, point) || (CHAIN_NEEDS_SUBGROUP && !hasTheOrder(e, w))) {
            return -1;
        }
        if (!startChain(e, w)) {
            return -1;
        }
        w[AT_STEPS] = CHAIN_STEPS;
        for (int i = 0; i < CHAIN_STEPS; i++) {
            w[AT_STEPS + 1 + i] = (chain[i >> 3] >> (7 - (i & 7))) & 1;
        }
        program_chain(e, w, AT_PRODUCT, AT_FLAG, AT_STEPS, AT_POINT);
        writePoint(e, w, out, AT_PRODUCT);
        return -(int) w[AT_FLAG];
    } finally {
        wipe(e, w);
    }
}

/** Is {@link #mul_chain}. */
public static int mulChain(byte[] out, byte[] chain, byte[] point) {
    return mul_chain(out, chain, point);
}

/* Replaces the point by the multiples that a chain starts from, if CHAIN_MULTIPLES has any. */
private static boolean startChain(int[] e, long[] w) {
    System.arraycopy(e, AT_POINT, e, AT_PRODUCT, 2 * LIMBS);
    byte[] multiple = new byte[SCALAR_BYTES];
    for (int i = 0; i * SCALAR_BYTES < CHAIN_MULTIPLES.length; i++) {
        System.arraycopy(CHAIN_MULTIPLES, i * SCALAR_BYTES, multiple, 0, SCALAR_BYTES);
        if (runLadder(e, w, AT_POINT + 2 * i * LIMBS, multiple, AT_PRODUCT, LADDER_ANY) != 0) {
            return false;
        }
    }
    return true;
}
