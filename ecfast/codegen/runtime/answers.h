/* The known-answer test. Define ECFAST_NO_MAIN to use this file as a library. */
#include <stdio.h>

static void from_hex(uint8_t *out, const char *text)
{
    for (unsigned byte; *text && sscanf(text, "%2x", &byte) == 1; text += 2)
        *out++ = (uint8_t)byte;
}

int main(void)
{
    const int count = (int)(sizeof answers / sizeof *answers);
    int wrong = 0;
    for (int i = 0; i < count; i++) {
        uint8_t scalar[SCALAR_BYTES], point[POINT_BYTES], expected[POINT_BYTES], got[POINT_BYTES];
        from_hex(scalar, answers[i].scalar);
        from_hex(point, points[answers[i].point]);
        from_hex(expected, answers[i].product);
        for (int fast = 0; fast <= answers[i].in_subgroup; fast++) {
            const int status = (fast ? MUL_SUBGROUP : MUL)(got, scalar, point);
            if (status != answers[i].status || (!status && memcmp(got, expected, POINT_BYTES))) {
                printf("wrong: %s times %s\n", answers[i].scalar, points[answers[i].point]);
                wrong++;
            }
        }
    }
    printf("%s: %d known answers, %d wrong\n", wrong ? "FAIL" : "ok", count, wrong);
    return wrong != 0;
}
