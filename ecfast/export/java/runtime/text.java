/* Joins text that is too long for one constant. */
private static String join(String... pieces) {
    int length = 0;
    for (String piece : pieces) {
        length += piece.length();
    }
    char[] text = new char[length];
    int at = 0;
    for (String piece : pieces) {
        piece.getChars(0, piece.length(), text, at);
        at += piece.length();
    }
    return new String(text);
}

/* Reads number i of hexadecimal text in which every number has so many digits. */
private static long hexNumber(String text, int digits, int i) {
    long number = 0;
    for (int at = digits * i; at < digits * (i + 1); at++) {
        number = (number << 4) | Character.digit(text.charAt(at), 16);
    }
    return number;
}

private static byte[] bytesOf(String text) {
    byte[] bytes = new byte[text.length() / 2];
    for (int i = 0; i < bytes.length; i++) {
        bytes[i] = (byte) hexNumber(text, 2, i);
    }
    return bytes;
}

private static int[] intsOf(String text) {
    int[] ints = new int[text.length() / 8];
    for (int i = 0; i < ints.length; i++) {
        ints[i] = (int) hexNumber(text, 8, i);
    }
    return ints;
}

private static long[] longsOf(String text) {
    long[] longs = new long[text.length() / 16];
    for (int i = 0; i < longs.length; i++) {
        longs[i] = hexNumber(text, 16, i);
    }
    return longs;
}
