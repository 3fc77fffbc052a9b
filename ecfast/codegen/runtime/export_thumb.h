/* What export.h gives, for a microcontroller. */

#define ECFAST_ALIGNED __attribute__((aligned(8)))

#define CALL(function, context, a, b, c, d) \
    function(context, (void *)(a), (void *)(b), (void *)(c), (void *)(d))
#define LOAD(element, words) op_load(element, words)
#define STORE(words, element, scratch) op_store(words, element, scratch)

/* Overwrites so many bytes beneath the stack pointer, and the registers that a call may change.
 * It claims them first, so that an interrupt finds the stack in order. */
static __attribute__((naked, noinline)) void wipe_stack(ECFAST_UNUSED size_t size)
{
    __asm__ volatile(
        ".syntax unified\n"
        "adds r0, #7\n"
        "lsrs r0, r0, #3\n"
        "lsls r0, r0, #3\n"
        "mov r1, sp\n"
        "subs r0, r1, r0\n"
        "mov sp, r0\n"
        "movs r2, #0\n"
        "movs r3, #0\n"
        "mov r12, r2\n"
        "1: stmia r0!, {r2, r3}\n"
        "cmp r0, r1\n"
        "bcc 1b\n"
        "mov sp, r1\n"
        "bx lr\n");
}
#define ECFAST_CLEARS_REGISTERS
