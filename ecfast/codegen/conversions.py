"""The operations between words and elements, and the inversions, which go through them."""

from ecfast.codegen.contract import InvertingEmitter, Plan
from ecfast.codegen.functions import Functions
from ecfast.codegen.saturated.integers import words_of
from ecfast.codegen.syntax import c_function, operation_head
from ecfast.formulas.inversion import inversion_program
from ecfast.formulas.schema import Operation, Role
from ecfast.program.instructions import Op
from ecfast.program.merging import Sum, Term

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
    body = _inversion_in_lanes(plan, functions) if plan.lanes > 1 else _inversion(plan)
    definitions = [c_function(head("invert" if field.degree == 1 else "invert_base"), body)]
    if field.degree > 1:
        program = inversion_program(field.degree, plan.inversion)
        definitions.append(functions.operation(_INVERT, program))
        definitions.append(c_function(head("invert"), ["op_invert(0, b0, (void *)b1, 0, 0);"]))
    return definitions


def _inversion(plan: Plan) -> list[str]:
    modulus = ", ".join(f"{word:#x}u" for word in words_of(plan.field.p, 64))
    return [
        f"static const uint64_t modulus[] = {{{modulus}}};",
        f"uint64_t words[{plan.field.words}];",
        "op_store(0, words, (void *)b1, 0, 0);",
        f"safegcd_invert(words, modulus, {plan.prime.bits});",
        "op_load(0, b0, words, 0, 0);",
    ]


def _inversion_in_lanes(plan: Plan, functions: Functions) -> list[str]:
    """Invert all lanes on one inversion. A lane with 0 takes part as 1, and gives 0.

    In round i each lane is multiplied by the one whose number differs in bit i, so all end with the
    product of all. The inverse of that, times the same factors, is the inverse of a lane's own.
    """
    rounds = plan.lanes.bit_length() - 1
    multiply = functions.step(Sum((Term(1, (0, 1)),)), 2)
    select = functions.step(Op.SELECT, 3)
    body = [
        functions.constant("one", 1),
        f"limb total[LIMBS], factors[{rounds}][LIMBS];",
        f"uint64_t is_zero[LANES], words[LANES * {plan.field.words}];",
        f"{functions.step(Op.IS_ZERO, 1)}(is_zero, b1);",
        f"{select}(total, is_zero, one, b1);",
    ]
    for bit in range(rounds):
        partners = ", ".join(str(lane ^ (1 << bit)) for lane in range(plan.lanes))
        body += [
            "for (int i = 0; i < LIMBS; i++)",
            f"    factors[{bit}][i] = SHUFFLED(total[i], {partners});",
            f"{multiply}(total, total, factors[{bit}]);",
        ]
    body += ["op_store(0, words, total, 0, 0);", "invert_lanes(words);"]
    body.append("op_load(0, total, words, 0, 0);")
    body += [f"{multiply}(total, total, factors[{bit}]);" for bit in range(rounds)]
    return [*body, f"{select}(b0, is_zero, b1, total);"]
