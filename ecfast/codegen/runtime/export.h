/* What the functions of an exported kernel share: calls, and the wiping of the stack.
 * It needs no integer wider than 64 bits, so it also runs on 32-bit processors. */

#define ECFAST_ALIGNED __attribute__((aligned(64)))

/* The compiler must not see through a call. Each operation then stays the code that was timed and
 * checked, and nothing that it could learn of a flag can turn a mask into a branch. */
static inline ecfast_function ecfast_opaque(ecfast_function function)
{
    ECFAST_BARRIER(function);
    return function;
}
#define CALL(function, context, a, b, c, d) \
    ecfast_opaque(function)(context, (void *)(a), (void *)(b), (void *)(c), (void *)(d))
#define LOAD(element, words) CALL(op_load, 0, element, words, 0, 0)
#define STORE(words, element, scratch) ((void)(scratch), CALL(op_store, 0, words, element, 0, 0))

/* Overwrites the stack that a call has just left. It calls nothing, since the first call of a
 * library function would have the dynamic linker save every register, deeper down. */
static __attribute__((noinline)) void wipe_stack(size_t size)
{
    typedef uint32_t chunk __attribute__((vector_size(16)));
    const size_t count = 4 * (size / (4 * sizeof(chunk)) + 1);
    const chunk zero = {0};
    volatile chunk area[count];
    for (size_t i = 0; i < count; i += 4) {
        area[i] = zero;
        area[i + 1] = zero;
        area[i + 2] = zero;
        area[i + 3] = zero;
    }
    (void)area;
}

/* Where the compiler can, a public function also clears the registers that it may clobber. */
#if defined(__has_attribute) && (defined(__x86_64__) || defined(__aarch64__))
#if __has_attribute(zero_call_used_regs)
#define ECFAST_CLEARS_REGISTERS __attribute__((zero_call_used_regs("all")))
#endif
#endif
#ifndef ECFAST_CLEARS_REGISTERS
#define ECFAST_CLEARS_REGISTERS
#endif
