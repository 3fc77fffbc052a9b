/** Checks every function against Sage's answers, and exits with 1 if any is wrong. */
public static void main(String[] arguments) {
    String[] points = knownPoints();
    String[] answers = knownAnswers();
    int wrong = 0;
    for (String answer : answers) {
        /* The function, what it returns, its key, its point's number, and how its output starts. */
        String[] parts = answer.split(",", -1);
        parts[3] = points[Integer.parseInt(parts[3])];
        if (!isRight(parts)) {
            System.out.println("wrong: " + parts[0] + " of " + parts[2] + " and " + parts[3]);
            wrong++;
        }
    }
    System.out.println((wrong == 0 ? "ok: " : "FAIL: ") + answers.length + " known answers, " + wrong + " wrong");
    if (wrong != 0) {
        System.exit(1);
    }
}

private static boolean isRight(String[] answer) {
    byte[] expected = bytesOf(answer[4]);
    byte[] out = new byte[outputBytes(answer[0])];
    int status = callFunction(answer[0], out, bytesOf(answer[2]), bytesOf(answer[3]));
    boolean agrees = status == Integer.parseInt(answer[1]);
    for (int i = 0; i < expected.length; i++) {
        agrees &= out[i] == expected[i];
    }
    return agrees;
}
