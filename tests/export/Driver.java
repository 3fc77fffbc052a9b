import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Answers each line "CLASS MEMBER ARGUMENT..." with one line, through public members only.
 *
 * <p>An argument is x and hexadecimal bytes, a number, true, false, null, or "same" for the first
 * argument's very array. The answer is the result and then the first argument, or an exception.
 */
public final class Driver {
    private static final int THREADS = 4;
    private static final int CALLS = 200;

    public static void main(String[] arguments) throws Exception {
        BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, "US-ASCII"));
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            String[] words = line.split(" ");
            Class<?> kernel = Class.forName(words[0]);
            if (words[1].equals("main")) {
                kernel.getMethod("main", String[].class).invoke(null, (Object) arguments);
            } else if (words[1].equals("threads")) {
                System.out.println(disagreements(kernel));
            } else if (words[1].equals(words[1].toUpperCase())) {
                System.out.println(kernel.getField(words[1]).get(null));
            } else {
                System.out.println(call(kernel, words[1], Arrays.copyOfRange(words, 2, words.length)));
            }
        }
    }

    private static String call(Class<?> kernel, String name, String[] words) throws Exception {
        Object[] values = new Object[words.length];
        Class<?>[] types = new Class<?>[words.length];
        for (int i = 0; i < words.length; i++) {
            types[i] = byte[].class;
            if (words[i].startsWith("x")) {
                values[i] = bytes(words[i].substring(1));
            } else if (words[i].equals("same")) {
                values[i] = values[0];
            } else if (words[i].equals("true") || words[i].equals("false")) {
                types[i] = boolean.class;
                values[i] = Boolean.valueOf(words[i]);
            } else if (!words[i].equals("null")) {
                types[i] = int.class;
                values[i] = Integer.valueOf(words[i]);
            }
        }
        try {
            Object result = kernel.getMethod(name, types).invoke(null, values);
            if (!(result instanceof byte[])) {
                return result + " x" + hex((byte[]) values[0]);
            }
            /* A careless caller, who would spoil an array that the class had kept. */
            String text = hex((byte[]) result);
            Arrays.fill((byte[]) result, (byte) 0);
            return "0 x" + text;
        } catch (InvocationTargetException error) {
            return error.getCause().toString();
        }
    }

    /* Counts the products that differ when several threads compute them at once. */
    private static long disagreements(Class<?> kernel) throws Exception {
        byte[][] alone = new byte[THREADS * CALLS][];
        byte[][] together = new byte[alone.length][];
        Arrays.setAll(alone, i -> product(kernel, i));
        Thread[] threads = new Thread[THREADS];
        for (int t = 0; t < THREADS; t++) {
            IntStream own = IntStream.range(t * CALLS, (t + 1) * CALLS);
            threads[t] = new Thread(() -> own.forEach(i -> together[i] = product(kernel, i)));
        }
        Arrays.stream(threads).forEach(Thread::start);
        for (Thread thread : threads) {
            thread.join();
        }
        return IntStream.range(0, alone.length).filter(i -> !Arrays.equals(alone[i], together[i])).count();
    }

    private static byte[] product(Class<?> kernel, int seed) {
        try {
            byte[] scalar = (byte[]) kernel.getMethod("order").invoke(null);
            byte[] point = (byte[]) kernel.getMethod("generator").invoke(null);
            new java.util.Random(seed).nextBytes(scalar);
            kernel.getMethod("mul_base", byte[].class, byte[].class).invoke(null, point, scalar);
            Method mul = kernel.getMethod("mul", byte[].class, byte[].class, byte[].class);
            mul.invoke(null, point, scalar, point);
            return point;
        } catch (ReflectiveOperationException error) {
            throw new IllegalStateException(error);
        }
    }

    private static byte[] bytes(String text) {
        byte[] bytes = new byte[text.length() / 2];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) Integer.parseInt(text.substring(2 * i, 2 * i + 2), 16);
        }
        return bytes;
    }

    private static String hex(byte[] bytes) {
        StringBuilder text = new StringBuilder();
        for (byte each : bytes) {
            text.append(Character.forDigit((each >> 4) & 15, 16)).append(Character.forDigit(each & 15, 16));
        }
        return text.toString();
    }
}
