/* The run-time check of the features that targets ask for. */
enum {
    ECFAST_BMI2 = 1,
    ECFAST_ADX = 2,
    ECFAST_AVX2 = 4,
    ECFAST_PCLMULQDQ = 8,
    ECFAST_VPCLMULQDQ = 16,
    ECFAST_AVX512F = 32,
    ECFAST_AVX512DQ = 64,
    ECFAST_AVX512IFMA = 128,
};

#if defined(__x86_64__)
#include <cpuid.h>

static unsigned ecfast_cpu_features(void)
{
    unsigned a, b, c, d, found = 0;
    if (__builtin_cpu_supports("pclmul"))
        found |= ECFAST_PCLMULQDQ;
    /* The builtin also checks that the operating system saves the AVX registers. */
    if (__builtin_cpu_supports("avx2"))
        found |= ECFAST_AVX2;
    if (__builtin_cpu_supports("avx512f"))
        found |= ECFAST_AVX512F;
    if (__builtin_cpu_supports("avx512dq"))
        found |= ECFAST_AVX512DQ;
    if (__builtin_cpu_supports("avx512ifma"))
        found |= ECFAST_AVX512IFMA;
    if (!__get_cpuid_count(7, 0, &a, &b, &c, &d))
        return found;
    if (b & bit_BMI2)
        found |= ECFAST_BMI2;
    if (b & bit_ADX)
        found |= ECFAST_ADX;
    if ((found & ECFAST_AVX2) && (c & bit_VPCLMULQDQ))
        found |= ECFAST_VPCLMULQDQ;
    return found;
}
#else
static unsigned ecfast_cpu_features(void)
{
    return 0;
}
#endif
