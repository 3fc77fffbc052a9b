/* What the primitives and the exported functions ask of memory and of 64-bit words.
 * words_thumb.h gives the same to a microcontroller, with no library. */
#ifndef ECFAST_WORDS_H
#define ECFAST_WORDS_H

#include <stddef.h>
#include <string.h>

#define ECFAST_HELPER static inline ECFAST_UNUSED
#define ECFAST_PRIMITIVE(name) static ECFAST_UNUSED void scalar_##name(ECFAST_BLOCKS)

/* Shifts by a public amount below 64, and the low word of a signed product. */
#define ecfast_left(word, amount) ((uint64_t)(word) << (amount))
#define ecfast_right(word, amount) ((uint64_t)(word) >> (amount))
#define ecfast_signed_right(word, amount) ((int64_t)(word) >> (amount))
#define ecfast_times(a, b) ((int64_t)(a) * (b))
/* The whole product of two 32-bit words. */
#define ecfast_long_product(a, b) ((uint64_t)(a) * (b))

#define ecfast_clear(block, size) memset(block, 0, size)

/* A wider load would have to wait until the words that an operation has just stored reach the
 * cache. The barrier keeps the compiler from making one. */
ECFAST_HELPER void ecfast_copy_word(void *to, const void *from, size_t offset)
{
    size_t word;
    memcpy(&word, (const char *)from + offset, sizeof word);
    ECFAST_BARRIER(word);
    memcpy((char *)to + offset, &word, sizeof word);
}

/* Copies a short block by the processor's words, upwards, so it may also move one down. */
ECFAST_HELPER void ecfast_copy(void *to, const void *from, size_t size)
{
    const size_t word = sizeof(size_t);
    size_t done = 0;
    for (; done + 4 * word <= size; done += 4 * word) {
        ecfast_copy_word(to, from, done);
        ecfast_copy_word(to, from, done + word);
        ecfast_copy_word(to, from, done + 2 * word);
        ecfast_copy_word(to, from, done + 3 * word);
    }
    for (; done + word <= size; done += word)
        ecfast_copy_word(to, from, done);
    /* No limb is shorter than 4 bytes, so only a 64-bit processor can have one left. */
    if (word > 4 && done < size) {
        uint32_t last;
        memcpy(&last, (const char *)from + done, sizeof last);
        memcpy((char *)to + done, &last, sizeof last);
    }
}

#endif
