"""The operations between words and elements, and the inversions, which go through them."""

from ecfast.codegen.contract import InvertingEmitter, Plan
from ecfast.codegen.functions import Functions
from ecfast.codegen.saturated.integers import words_of
from ecfast.codegen.syntax import c_function, operation_head
from ecfast.formulas.inversion import inversion_program
from ecfast.formulas.schema import Operation, Role

_INVERT = Operation("invert", (Role.ELEMENT,), (Role.ELEMENT,))


def conversions(plan: Plan, functions: Functions) -> list[str]:
    """Define `load`, `store`, and the functions that invert."""
    words = plan.field.words // plan.coefficients
    source = "plain" if plan.reduction == "montgomery" else "b1"
    places = [(i * plan.limbs, i * words) for i in range(plan.coefficients)]
    load = [f"unpack((limb *)b0 + {limb}, (uint64_t *)b1 + {word});" for limb, word in places]
    store = [f"pack((uint64_t *)b0 + {word}, (limb *){source} + {limb});" for limb, word in places]
    if plan.reduction == "montgomery":
        load.append(f"{functions.product_by(plan.unit)}(b0, b0);")
        leave = functions.product_by(pow(plan.unit, -1, plan.field.p))
        store = ["limb plain[LIMBS];", f"{leave}(plain, b1);", *store]
    return [
        c_function(operation_head("load"), load),
        c_function(operation_head("store"), store),
        *_inversions(plan, functions),
    ]


def _inversions(plan: Plan, functions: Functions) -> list[str]:
    def head(name: str) -> str:
        return f"static __attribute__((noinline)) void {name}(void *b0, const void *b1)"

    field = plan.field
    if isinstance(functions.emitter, InvertingEmitter):
        return [functions.emitter.inversion()]
    modulus = ", ".join(f"{word:#x}u" for word in words_of(field.p, 64))
    body = [
        f"static const uint64_t modulus[] = {{{modulus}}};",
        f"uint64_t words[LANES * {field.words}];",
        "op_store(0, words, (void *)b1, 0, 0);",
        "for (int lane = 0; lane < LANES; lane++)",
        f"    safegcd_invert(words + lane * {field.words}, modulus, {plan.prime.bits});",
        "op_load(0, b0, words, 0, 0);",
    ]
    definitions = [c_function(head("invert" if field.degree == 1 else "invert_base"), body)]
    if field.degree > 1:
        program = inversion_program(field.degree, plan.inversion)
        definitions.append(functions.operation(_INVERT, program))
        definitions.append(c_function(head("invert"), ["op_invert(0, b0, (void *)b1, 0, 0);"]))
    return definitions
