import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;

/** Checks exported classes, or times pieces of work in interleaved rounds. */
public final class JvmHarness {
    private static final long ROUND_NANOS = 1_000_000;
    private static final int MOST_REPETITIONS = 1 << 24;
    private static final CompilationMXBean COMPILER = ManagementFactory.getCompilationMXBean();
    /* Every result is kept, so that no work can be left out. */
    private static volatile long sink;

    /**
     * "check CLASS..." runs each class's main. "time CALLS MILLISECONDS ROUNDS CLASS.METHOD..."
     * prints a line for each round, with the nanoseconds of one repetition of each piece of work.
     */
    public static void main(String[] arguments) throws ReflectiveOperationException {
        if (arguments[0].equals("check")) {
            for (int i = 1; i < arguments.length; i++) {
                Class.forName(arguments[i]).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
            }
            return;
        }
        Method[] work = new Method[arguments.length - 4];
        int[] repetitions = new int[work.length];
        for (int i = 0; i < work.length; i++) {
            String[] name = arguments[4 + i].split("\\.");
            work[i] = Class.forName(name[0]).getDeclaredMethod(name[1], int.class);
            work[i].setAccessible(true);
        }
        warmUp(work, Integer.parseInt(arguments[1]), 1_000_000 * Long.parseLong(arguments[2]));
        for (int i = 0; i < work.length; i++) {
            repetitions[i] = repetitionsOf(work[i]);
        }
        for (int round = 0; round < Integer.parseInt(arguments[3]); round++) {
            StringBuilder line = new StringBuilder();
            for (int i = 0; i < work.length; i++) {
                /* The other work has had the caches since this last ran. */
                nanos(work[i], repetitions[i] / 4);
                line.append((double) nanos(work[i], repetitions[i]) / repetitions[i]).append(' ');
            }
            System.out.println(line);
        }
    }

    private static long nanos(Method work, int times) throws ReflectiveOperationException {
        long start = System.nanoTime();
        sink += (Long) work.invoke(null, times);
        return System.nanoTime() - start;
    }

    private static long compilingNanos() {
        boolean isKnown = COMPILER != null && COMPILER.isCompilationTimeMonitoringSupported();
        return isKnown ? 1_000_000 * COMPILER.getTotalCompilationTime() : 0;
    }

    /* Makes many short calls, so that each work's own method is compiled too. They take turns, as
     * the JVM discards code that lies unused. Slow work stops at the limit, which leaves out the
     * time that the compiler took. */
    private static void warmUp(Method[] work, int calls, long limit) throws ReflectiveOperationException {
        long[] spent = new long[work.length];
        for (int call = 0; call < calls; call++) {
            for (int i = 0; i < work.length; i++) {
                if (spent[i] < limit) {
                    long compiling = compilingNanos();
                    spent[i] += nanos(work[i], 2) - (compilingNanos() - compiling);
                }
            }
        }
    }

    /* Two timings must agree that a round is long enough, since a pause can lengthen either. */
    private static int repetitionsOf(Method work) throws ReflectiveOperationException {
        int times = 1;
        while (times < MOST_REPETITIONS && (nanos(work, times) < ROUND_NANOS || nanos(work, times) < ROUND_NANOS)) {
            times *= 2;
        }
        return times;
    }
}
