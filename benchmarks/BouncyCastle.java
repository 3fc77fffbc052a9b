import java.math.BigInteger;
import java.util.Random;

import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.math.ec.ECCurve;
import org.bouncycastle.math.ec.ECMultiplier;
import org.bouncycastle.math.ec.ECPoint;
import org.bouncycastle.math.ec.FixedPointCombMultiplier;
import org.bouncycastle.math.ec.rfc7748.X25519;

/** One of Bouncy Castle's multiplications, from a scalar to the bytes of an affine result. */
abstract class BouncyCastle {
    private static final int KEYS = 256;

    private final BigInteger[] scalars = new BigInteger[KEYS];
    private int next;

    BouncyCastle(BigInteger order) {
        Random random = new Random(0);
        for (int i = 0; i < KEYS; i++) {
            scalars[i] = new BigInteger(order.bitLength() + 64, random).mod(order);
        }
    }

    abstract byte[] multiply(BigInteger k);

    long repeat(int times) {
        long total = 0;
        for (int i = 0; i < times; i++) {
            next = (next + 1) % KEYS;
            total += multiply(scalars[next])[1];
        }
        return total;
    }

    /** Fails unless the product by k is the expected one. All numbers are hexadecimal. */
    BouncyCastle checked(String k, String expected) {
        if (!new BigInteger(1, multiply(number(k))).equals(number(expected))) {
            throw new IllegalStateException("Bouncy Castle and ecfast disagree on a product");
        }
        return this;
    }

    private static BigInteger number(String text) {
        return new BigInteger(text, 16);
    }

    /** A curve with field code of its own, and with GLV where it has an endomorphism. */
    static ECCurve custom(String name) {
        return CustomNamedCurves.getByName(name).getCurve();
    }

    /** A curve on BigInteger, which is what any other parameters get. */
    static ECCurve generic(String p, String a, String b, String order, String cofactor) {
        return new ECCurve.Fp(number(p), number(a), number(b), number(order), number(cofactor));
    }

    /** A point object keeps its precomputation, so each product starts from a new one. */
    static BouncyCastle variableBase(ECCurve curve, String xText, String yText) {
        BigInteger x = number(xText);
        BigInteger y = number(yText);
        return new BouncyCastle(curve.getOrder()) {
            @Override
            byte[] multiply(BigInteger k) {
                return curve.createPoint(x, y).multiply(k).normalize().getEncoded(false);
            }
        };
    }

    /** The comb that it generates keys with. The one point object keeps its table. */
    static BouncyCastle fixedBase(ECCurve curve, String x, String y) {
        ECPoint base = curve.createPoint(number(x), number(y));
        ECMultiplier comb = new FixedPointCombMultiplier();
        return new BouncyCastle(curve.getOrder()) {
            @Override
            byte[] multiply(BigInteger k) {
                return comb.multiply(base, k).normalize().getEncoded(false);
            }
        };
    }

    /** X25519 on the u-coordinate 9, by the ladder. The result is little-endian. */
    static BouncyCastle x25519() {
        byte[] u = new byte[X25519.POINT_SIZE];
        u[0] = 9;
        return new BouncyCastle(BigInteger.ONE.shiftLeft(255)) {
            @Override
            byte[] multiply(BigInteger k) {
                byte[] bigEndian = k.toByteArray();
                byte[] scalar = new byte[X25519.SCALAR_SIZE];
                for (int i = 0; i < bigEndian.length; i++) {
                    scalar[i] = bigEndian[bigEndian.length - 1 - i];
                }
                byte[] out = new byte[X25519.POINT_SIZE];
                X25519.scalarMult(scalar, 0, u, 0, out, 0);
                return out;
            }
        };
    }
}
