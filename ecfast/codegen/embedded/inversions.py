"""Inversion in the prime field, on a microcontroller. It takes 0 to 0, and is never in place."""

from typing import NamedTuple

from ecfast.codegen.contract import Shape
from ecfast.codegen.embedded.functions import PRODUCT, StepFunctions
from ecfast.codegen.saturated.integers import words_of
from ecfast.codegen.syntax import c_function
from ecfast.codegen.thumb.emitters import SAVED_REGISTER_BYTES
from ecfast.model.limits import ceil_div

# As in runtime/safegcd32.h.
_GCD_BITS = 30
# The matrix, two carries and the loops' counters, all of which a compiler may spill.
_GCD_LOCAL_BYTES = 96
# Its two pointers, the exponent, the counter, two constants and the return address, padded.
_FERMAT_FRAME_BYTES = 32


class Definition(NamedTuple):
    """C, and a bound on the stack of a call."""

    text: str
    stack_bytes: int


def inversion_head(name: str) -> str:
    return f"static __attribute__((noinline)) void {name}(void *b0, const void *b1)"


def by_fermat(functions: StepFunctions, name: str) -> Definition:
    """Raise to the power p - 2. It is slow, and takes no memory and hardly any code."""
    exponent = functions.plan.prime.p - 2
    product = functions.function(PRODUCT)
    words = ", ".join(f"{word:#x}u" for word in words_of(exponent, 32))
    body = [
        f"static const uint32_t exponent[] = {{{words}}};",
        "ecfast_copy(b0, b1, ELEMENT_BYTES);",
        f"for (unsigned bit = {exponent.bit_length() - 1}; bit--;) {{",
        f"    {product}(b0, b0, b0);",
        "    if ((exponent[bit >> 5] >> (bit & 31)) & 1)",
        f"        {product}(b0, b0, b1);",
        "}",
    ]
    stack = _FERMAT_FRAME_BYTES + functions.emitter.stack_bytes(PRODUCT)
    return Definition(c_function(inversion_head(name), body), stack)


def by_divsteps(functions: StepFunctions, name: str) -> Definition:
    """Invert the first coefficient by runtime/safegcd32.h. Any others are 0."""
    plan = functions.plan
    prime = plan.prime
    limbs = gcd_limbs(prime.bits)
    modulus = ", ".join(map(hex, Shape(_GCD_BITS, limbs).split(prime.p)))
    inverse = pow(prime.p, -1, 1 << _GCD_BITS)
    body = [
        f"static const int32_t modulus[] = {{{modulus}}};",
        f"uint64_t words[{prime.words}];",
        "pack(words, b1);",
        f"safegcd32_invert((ecfast_half *)words, modulus, {inverse:#x}u);",
        "unpack(b0, words);",
    ]
    if plan.coefficients > 1:
        rest = plan.element_bytes - plan.element_bytes // plan.coefficients
        body.append(f"ecfast_clear((limb *)b0 + {plan.limbs}, {rest});")
    if plan.reduction == "montgomery":
        # a R has become 1 / (a R), which stands for 1 / (a R^2).
        body.append(functions.times_constant("b0", "b0", plan.unit**2))
    # Four numbers; and the frames of the loop, of an update, and of a product on a Cortex-M0.
    divsteps = 4 * 4 * limbs + 3 * SAVED_REGISTER_BYTES + _GCD_LOCAL_BYTES
    beneath = max(divsteps, SAVED_REGISTER_BYTES + functions.emitter.stack_bytes(PRODUCT))
    stack = SAVED_REGISTER_BYTES + 8 * prime.words + beneath
    return Definition(c_function(inversion_head(name), body), stack)


def gcd_limbs(bits: int) -> int:
    """Count the limbs that hold a number from -2p to p, with its sign."""
    return ceil_div(bits + 2, _GCD_BITS)
