/** Gives the generator, as a point in a new array. */
public static byte[] generator() {
    return GENERATOR.clone();
}

/** Gives the generator's order, as a scalar in a new array. */
public static byte[] order() {
    return ORDER.clone();
}

/**
 * Writes scalar * point to out, for any point of the curve.
 *
 * @return 0; 1 if the product is at infinity; or -1 if the point is not on the curve
 */
public static int mul(byte[] out, byte[] scalar, byte[] point) {
    return multiply(out, scalar, point, LADDER_ANY);
}

/**
 * Does as {@link #mul}, and more quickly on a curve with a cofactor, for a point that the caller
 * knows to be in the generator's subgroup. For any other point its result is wrong.
 */
public static int mul_subgroup(byte[] out, byte[] scalar, byte[] point) {
    return multiply(out, scalar, point, LADDER_SUBGROUP);
}

/** Is {@link #mul_subgroup}. */
public static int mulSubgroup(byte[] out, byte[] scalar, byte[] point) {
    return mul_subgroup(out, scalar, point);
}

/**
 * Writes scalar * generator to out.
 *
 * @return 0, or 1 if the product is at infinity
 */
public static int mul_base(byte[] out, byte[] scalar) {
    return multiply(out, scalar, GENERATOR, LADDER_BASE);
}

/** Is {@link #mul_base}. */
public static int mulBase(byte[] out, byte[] scalar) {
    return mul_base(out, scalar);
}

/**
 * Diffie-Hellman: writes the x of scalar * point to out, in SECRET_BYTES bytes as in an encoded
 * point. The point is the first {@code length} bytes of {@code encoded}, compressed or not. It is
 * validated in full: it is on the curve, is not the identity, and has the generator's order.
 *
 * @return 0; or -1, with zeros in out, for a bad point or if the product is the identity
 */
public static int ecdh(byte[] out, byte[] scalar, byte[] encoded, int length) {
    requireLength("out", out, SECRET_BYTES);
    requireLength("scalar", scalar, SCALAR_BYTES);
    requireEncoded(encoded, length);
    int[] e = newLimbs();
    long[] w = new long[WORD_COUNT];
    try {
        return writeSecret(e, w, out, scalar, readSec1Point(e, w, encoded, length));
    } finally {
        wipe(e, w);
    }
}

/** Is {@link #ecdh(byte[], byte[], byte[], int)}, for all of {@code encoded}. */
public static int ecdh(byte[] out, byte[] scalar, byte[] encoded) {
    return ecdh(out, scalar, encoded, lengthOf("encoded", encoded));
}

/**
 * Encodes a public point at the start of out, which has at least COMPRESSED_BYTES or
 * UNCOMPRESSED_BYTES bytes.
 *
 * @return the number of bytes written, or -1 if the point is not on the curve
 */
public static int encode(byte[] out, byte[] point, boolean compressed) {
    int length = compressed ? COMPRESSED_BYTES : UNCOMPRESSED_BYTES;
    if (lengthOf("out", out) < length) {
        throw new IllegalArgumentException("out must have at least " + length + " bytes, not " + out.length);
    }
    requireLength("point", point, POINT_BYTES);
    int[] e = newLimbs();
    long[] w = new long[WORD_COUNT];
    if (!readPoint(e, w, point)) {
        return -1;
    }
    if (isIdentity(e, w, AT_POINT, 0) != 0) {
        out[0] = 0;
        return 1;
    }
    writeSec1Element(e, w, out, 1, AT_POINT);
    if (compressed) {
        program_y_bit(e, w, 0, AT_FLAG, 0, AT_POINT);
        out[0] = (byte) (2 + w[AT_FLAG]);
    } else {
        out[0] = 4;
        writeSec1Element(e, w, out, 1 + SECRET_BYTES, AT_POINT + LIMBS);
    }
    return length;
}

/** Is {@link #encode(byte[], byte[], boolean)}, which compresses unless {@code compressed} is 0. */
public static int encode(byte[] out, byte[] point, int compressed) {
    return encode(out, point, compressed != 0);
}

/**
 * Decodes the public point in the first {@code length} bytes, validated as for ecdh.
 *
 * @return 0, or else -1
 */
public static int decode(byte[] out, byte[] encoded, int length) {
    requireLength("out", out, POINT_BYTES);
    requireEncoded(encoded, length);
    int[] e = newLimbs();
    long[] w = new long[WORD_COUNT];
    if (!readSec1Point(e, w, encoded, length)) {
        return -1;
    }
    writePoint(e, w, out, AT_POINT);
    return 0;
}

/** Is {@link #decode(byte[], byte[], int)}, for all of {@code encoded}. */
public static int decode(byte[] out, byte[] encoded) {
    return decode(out, encoded, lengthOf("encoded", encoded));
}

private static int multiply(byte[] out, byte[] scalar, byte[] point, int ladder) {
    requireLength("out", out, POINT_BYTES);
    requireLength("scalar", scalar, SCALAR_BYTES);
    requireLength("point", point, POINT_BYTES);
    int[] e = newLimbs();
    long[] w = new long[WORD_COUNT];
    try {
        if (!readPoint(e, w, point)) {
            return -1;
        }
        long atInfinity = runLadder(e, w, AT_PRODUCT, scalar, AT_POINT, ladder);
        writePoint(e, w, out, AT_PRODUCT);
        return (int) atInfinity;
    } finally {
        wipe(e, w);
    }
}

private static int lengthOf(String name, byte[] array) {
    if (array == null) {
        throw new IllegalArgumentException(name + " is null");
    }
    return array.length;
}

private static void requireLength(String name, byte[] array, int length) {
    if (lengthOf(name, array) != length) {
        throw new IllegalArgumentException(name + " must have " + length + " bytes, not " + array.length);
    }
}

private static void requireEncoded(byte[] encoded, int length) {
    if (lengthOf("encoded", encoded) < length || length < 0) {
        throw new IllegalArgumentException("length must be from 0 to " + encoded.length + ", not " + length);
    }
}

private static void wipe(int[] e, long[] w) {
    clear(e, 0, LIMB_COUNT);
    clear(w, 0, WORD_COUNT);
}

/* Leaves the bytes as they are for the flag 1, and makes them zeros for the flag 0. */
private static void keepIf(byte[] bytes, int flag) {
    for (int i = 0; i < bytes.length; i++) {
        bytes[i] = (byte) (bytes[i] & -flag);
    }
}

/* Reads big-endian bytes into as many words as they need. */
private static void readNumber(long[] w, int number, byte[] bytes, int start, int size) {
    clear(w, number, (size + 7) >> 3);
    for (int i = 0; i < size; i++) {
        w[number + (i >> 3)] |= (bytes[start + size - 1 - i] & 0xffL) << (8 * (i & 7));
    }
}

private static void writeNumber(long[] w, int number, byte[] bytes, int start, int size) {
    for (int i = 0; i < size; i++) {
        bytes[start + size - 1 - i] = (byte) (w[number + (i >> 3)] >>> (8 * (i & 7)));
    }
}

/* Whether a public coefficient is below p. */
private static boolean isCoefficient(byte[] bytes, int start) {
    for (int i = 0; i < COEFFICIENT_BYTES; i++) {
        if (bytes[start + i] != LARGEST_COEFFICIENT[i]) {
            return (bytes[start + i] & 0xff) < (LARGEST_COEFFICIENT[i] & 0xff);
        }
    }
    return true;
}

/* Reads a coordinate, whose coefficients come from the highest. It fails if one is too large. */
private static boolean readCoordinate(int[] e, long[] w, int element, byte[] bytes, int start) {
    for (int c = COEFFICIENTS - 1, at = start; c >= 0; c--, at += COEFFICIENT_BYTES) {
        if (!isCoefficient(bytes, at)) {
            return false;
        }
        readNumber(w, AT_NUMBER + c * PRIME_WORDS, bytes, at, COEFFICIENT_BYTES);
    }
    op_load(e, w, element, AT_NUMBER);
    return true;
}

private static void writeCoordinate(int[] e, long[] w, byte[] bytes, int start, int element) {
    op_store(e, w, AT_NUMBER, element);
    for (int c = COEFFICIENTS - 1, at = start; c >= 0; c--, at += COEFFICIENT_BYTES) {
        writeNumber(w, AT_NUMBER + c * PRIME_WORDS, bytes, at, COEFFICIENT_BYTES);
    }
}

private static boolean isOnCurve(int[] e, long[] w) {
    program_on_curve(e, w, 0, AT_FLAG, 0, AT_POINT);
    return w[AT_FLAG] != 0;
}

/* Reads x and y to AT_POINT. It fails unless they are a point of the curve. */
private static boolean readPoint(int[] e, long[] w, byte[] bytes) {
    return readCoordinate(e, w, AT_POINT, bytes, 0)
        && readCoordinate(e, w, AT_POINT + LIMBS, bytes, COORDINATE_BYTES)
        && isOnCurve(e, w);
}

private static void writePoint(int[] e, long[] w, byte[] bytes, int point) {
    writeCoordinate(e, w, bytes, 0, point);
    writeCoordinate(e, w, bytes, COORDINATE_BYTES, point + LIMBS);
}

/* product = scalar * point. Returns 1 if that is at infinity, and otherwise 0. */
private static long runLadder(int[] e, long[] w, int product, byte[] scalar, int point, int ladder) {
    readNumber(w, AT_NUMBER, scalar, 0, SCALAR_BYTES);
    reduceAndMultiply(e, w, product, point, ladder);
    return w[AT_FLAG];
}

/* 1 for the identity, which on an Edwards curve is affine. It does not branch. */
private static long isIdentity(int[] e, long[] w, int point, long atInfinity) {
    program_is_identity(e, w, 0, AT_FLAG, 0, point);
    return w[AT_FLAG] & (atInfinity ^ IDENTITY_IS_AFFINE);
}

/* Whether the generator's order takes the public point at AT_POINT to the identity. */
private static boolean hasTheOrder(int[] e, long[] w) {
    if (!HAS_COFACTOR) {
        return true;
    }
    long atInfinity = runLadder(e, w, AT_PRODUCT, ORDER, AT_POINT, LADDER_ANY);
    return isIdentity(e, w, AT_PRODUCT, atInfinity) != 0;
}

/* Reads one of SEC 1's field elements. It fails if that is outside the field. */
private static boolean readSec1Element(int[] e, long[] w, int element, byte[] bytes, int start) {
    readNumber(w, AT_NUMBER, bytes, start, SECRET_BYTES);
    program_from_number(e, w, element, AT_FLAG, AT_NUMBER, 0);
    return w[AT_FLAG] != 0;
}

private static void writeSec1Element(int[] e, long[] w, byte[] bytes, int start, int element) {
    program_to_number(e, w, 0, AT_NUMBER, 0, element);
    writeNumber(w, AT_NUMBER, bytes, start, SECRET_BYTES);
}

/* Finds the y that has this bit, for the x at AT_POINT. It is wrong if no point has that x. */
private static boolean findY(int[] e, long[] w, int bit) {
    w[AT_NUMBER] = bit;
    program_find_y(e, w, AT_POINT + LIMBS, AT_FLAG, AT_NUMBER, AT_POINT);
    return w[AT_FLAG] != 0;
}

/* Reads a point of the curve, other than the identity, to AT_POINT. */
private static boolean readAnySec1Point(int[] e, long[] w, byte[] encoded, int length) {
    boolean isRead = false;
    if (length == UNCOMPRESSED_BYTES && encoded[0] == 4) {
        isRead = readSec1Element(e, w, AT_POINT, encoded, 1)
            && readSec1Element(e, w, AT_POINT + LIMBS, encoded, 1 + SECRET_BYTES);
    } else if (length == COMPRESSED_BYTES && (encoded[0] == 2 || encoded[0] == 3)) {
        isRead = readSec1Element(e, w, AT_POINT, encoded, 1) && findY(e, w, encoded[0] & 1);
    }
    return isRead && isOnCurve(e, w) && isIdentity(e, w, AT_POINT, 0) == 0;
}

/* The same, with SEC 1's full validation of a public key. */
private static boolean readSec1Point(int[] e, long[] w, byte[] encoded, int length) {
    return readAnySec1Point(e, w, encoded, length) && hasTheOrder(e, w);
}

/* Multiplies the peer's point at AT_POINT if it is valid, and writes the product's x or else zeros. */
private static int writeSecret(int[] e, long[] w, byte[] out, byte[] scalar, boolean isValid) {
    if (!isValid) {
        keepIf(out, 0);
        return -1;
    }
    long atInfinity = runLadder(e, w, AT_PRODUCT, scalar, AT_POINT, LADDER_CHECKED);
    int fails = (int) (atInfinity | isIdentity(e, w, AT_PRODUCT, atInfinity));
    writeSec1Element(e, w, out, 0, AT_PRODUCT);
    keepIf(out, fails ^ 1);
    return -fails;
}
