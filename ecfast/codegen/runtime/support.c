/* What a compiler may call in a bare image that has no library. Only the variable-time recodings
 * should need any of it, and the constant-time check reports a call that a secret leads to. */
#include <stddef.h>
#include <stdint.h>

#define WEAK __attribute__((weak))

WEAK void *memcpy(void *to, const void *from, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((volatile char *)to)[i] = ((const char *)from)[i];
    return to;
}

WEAK void *memset(void *block, int byte, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((volatile char *)block)[i] = (char)byte;
    return block;
}

#ifdef __clang__
uint64_t __aeabi_llsl(uint64_t word, int amount)
{
    for (volatile int i = 0; i < amount; i++)
        word <<= 1;
    return word;
}

uint64_t __aeabi_llsr(uint64_t word, int amount)
{
    for (volatile int i = 0; i < amount; i++)
        word >>= 1;
    return word;
}

int64_t __aeabi_lasr(int64_t word, int amount)
{
    for (volatile int i = 0; i < amount; i++)
        word >>= 1;
    return word;
}

uint64_t __aeabi_lmul(uint64_t a, uint64_t b)
{
    volatile uint64_t product = 0;
    for (; b; a <<= 1, b >>= 1) {
        if (b & 1)
            product += a;
    }
    return product;
}
#endif
