/* The run-time check that chooses the x86_64 back end. */
#if defined(__x86_64__)
#include <cpuid.h>

static int ecfast_has_x86_64_features(void)
{
    unsigned a, b, c, d;
    /* The builtin also checks that the operating system saves the AVX registers. */
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("pclmul") &&
           __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & bit_BMI2) && (b & bit_ADX);
}
#else
static int ecfast_has_x86_64_features(void)
{
    return 0;
}
#endif
