/* Makes the array of limbs for one call, with the formulas' constants in their place. */
private static int[] newLimbs() {
    int[] e = new int[LIMB_COUNT];
    System.arraycopy(FIELD_CONSTANTS, 0, e, AT_CONSTANTS, FIELD_CONSTANTS.length);
    return e;
}

private static void clear(int[] e, int start, int count) {
    for (int i = start; i < start + count; i++) {
        e[i] = 0;
    }
}

private static void clear(long[] w, int start, int count) {
    for (int i = start; i < start + count; i++) {
        w[i] = 0;
    }
}
