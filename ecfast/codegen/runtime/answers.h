/* The known-answer test. Define ECFAST_NO_MAIN to use this file as a library. */
#include <stdio.h>
#include <string.h>

static size_t from_hex(uint8_t *out, const char *text)
{
    size_t size = 0;
    for (unsigned byte; *text && sscanf(text, "%2x", &byte) == 1; text += 2)
        out[size++] = (uint8_t)byte;
    return size;
}

/* Counts the answers that are not Sage's, and names each on the log if there is one. */
static int wrong_answers(FILE *log)
{
    int wrong = 0;
    for (size_t i = 0; i < sizeof answers / sizeof *answers; i++) {
        uint8_t key[ANSWER_BYTES] = {0}, point[ANSWER_BYTES] = {0};
        uint8_t expected[ANSWER_BYTES], got[ANSWER_BYTES];
        from_hex(key, answers[i].key);
        const size_t length = from_hex(point, points[answers[i].point]);
        const size_t size = from_hex(expected, answers[i].output);
        const int status = call_function(answers[i].function, got, key, point, length);
        if (status == answers[i].status && !memcmp(got, expected, size))
            continue;
        wrong++;
        if (log) {
            const char *name = function_names[answers[i].function];
            fprintf(log, "wrong: %s of %s and %s\n", name, answers[i].key, points[answers[i].point]);
        }
    }
    return wrong;
}

int main(void)
{
    const int count = (int)(sizeof answers / sizeof *answers), wrong = wrong_answers(stdout);
    printf("%s: %d known answers, %d wrong\n", wrong ? "FAIL" : "ok", count, wrong);
    return wrong != 0;
}
