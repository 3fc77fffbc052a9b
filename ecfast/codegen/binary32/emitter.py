"""The emitter for binary fields and their towers on 32-bit words."""

from collections.abc import Callable
from typing import assert_never

from ecfast.codegen.binary32.base import Base
from ecfast.codegen.binary32.code import Code, Index, opaque, with_callees
from ecfast.codegen.binary32.tower import Tower
from ecfast.codegen.binary32.words import Products
from ecfast.codegen.contract import InvertingEmitter, Plan
from ecfast.codegen.syntax import PACK_HEAD, UNPACK_HEAD, c_function
from ecfast.model.tower import BinaryTower
from ecfast.program.instructions import Op
from ecfast.program.merging import Action, Frobenius, Scale, Schedule, Sum, Term

_RESULT = "(limb *)b0"
# A selection takes 14 bytes of code for each word, and a ladder makes four for each bit.
_UNROLLED_SELECTION = 9


def _operand(number: int) -> str:
    return f"(const limb *)b{number + 1}"


class Binary32Emitter(InvertingEmitter):
    """Writes each step as calls of the functions that its prelude defines."""

    def __init__(self, plan: Plan, products: Products) -> None:
        self.plan = plan
        self._base = Base(plan, products)
        is_tower = isinstance(plan.field, BinaryTower)
        self._arithmetic = Tower(plan, self._base) if is_tower else self._base
        self.input_bits = self._base.field.degree

    def prelude(self) -> str:
        definitions = with_callees(self._arithmetic.functions).values()
        return "\n".join(["typedef uint32_t limb;\n", *definitions, self._pack(), self._unpack()])

    def _pack(self) -> str:
        def step(index: Index) -> list[str]:
            word = "low"
            if self._has_high_half(index):
                word += f" | ((uint64_t)b1[{index.twice(1)}] << 32)"
            return [*opaque("low", f"b1[{index.twice(0)}]"), f"b0[{index.plus()}] = {word};"]

        return self._conversion(PACK_HEAD, step)

    def _unpack(self) -> str:
        def step(index: Index) -> list[str]:
            word = f"b1[{index.plus()}]"
            lines = [*opaque("low", f"(limb){word}"), f"b0[{index.twice(0)}] = low;"]
            if self._has_high_half(index):
                lines.append(f"b0[{index.twice(1)}] = (limb)({word} >> 32);")
            return lines

        return self._conversion(UNPACK_HEAD, step)

    def _has_high_half(self, index: Index) -> bool:
        return 2 * index.number + 1 < self.plan.limbs

    def _conversion(self, head: str, step: Callable[[Index], list[str]]) -> str:
        """Define a function with one step for each 64-bit word."""
        code = self._base.code()
        code.each(self._base.field.words, step, unrolled=1)
        return c_function(head, code.lines)

    def inversion(self) -> str:
        head = "static __attribute__((noinline)) void invert(void *b0, const void *b1)"
        return c_function(head, self._step(Op.INV).lines)

    def body(self, schedule: Schedule) -> str:
        (step,) = schedule.steps
        lines = self._step(step.action).lines
        # A term with an even coefficient is zero, and its operands are not read.
        blocks = (f"b{number + 1}" for number in range(len(step.operands)))
        unread = [f"(void){block};" for block in blocks if not any(block in each for each in lines)]
        return "\n".join([*unread, *lines])

    def stack_bytes(self, action: Action) -> int:
        """Bound the stack of an action's step function with all that it calls, or of `invert`.

        The bound holds for Thumb code that gcc or clang has optimised. `Code` derives it: each
        frame has its arrays, the saved registers, and the values that may be spilled. A step's
        arguments after the fourth lie in its caller's frame, and are not counted.
        """
        return self._step(action).stack_bytes

    def _step(self, action: Action) -> Code:
        code = self._base.code()
        match action:
            case Sum():
                self._sum(code, action)
            case Scale():
                self._arithmetic.scale(code, _RESULT, _operand(0), action.constant)
            case Frobenius():
                self._frobenius(code, action.power)
            case Op.INV:
                code.call(self._arithmetic.invert, _RESULT, _operand(0))
            case Op.AND:
                code.write("*(uint64_t *)b0 = *(const uint64_t *)b1 & *(const uint64_t *)b2;")
            case Op.SELECT:
                self._select(code)
            case Op.IS_ZERO:
                self._is_zero(code)
            case Op():
                raise ValueError(f"{action} is no step in a binary field")
            case _:
                assert_never(action)
        return code

    def _sum(self, code: Code, action: Sum) -> None:
        """Add up the terms with odd coefficients.

        Each product is reduced by itself, since adding it unreduced costs about as much. The result
        may be an operand, so it is written only once every other term has been read.
        """
        if action.halvings:
            raise ValueError("nothing can be halved in a binary field")
        arithmetic = self._arithmetic
        products = [term for term in action.products if term.coefficient % 2]
        addends = [_operand(term.factors[0]) for term in action.linear if term.coefficient % 2]
        if not products and len(addends) < 2:
            arithmetic.scale(code, _RESULT, addends[0] if addends else _RESULT, len(addends))
            return
        if len(products) == 1 and not addends:
            self._product(code, _RESULT, products[0])
            return
        if not products and len(addends) == 2:
            code.call(arithmetic.add, _RESULT, *addends)
            return

        total = code.array("total", self.plan.element_limbs)
        if products:
            self._product(code, total, products.pop(0))
        else:
            code.call(arithmetic.add, total, addends.pop(0), addends.pop(0))
        last = products.pop() if products else addends.pop()
        for addend in addends:
            code.call(arithmetic.add, total, total, addend)
        if products:
            term = code.array("term", self.plan.element_limbs)
            for product in products:
                self._product(code, term, product)
                code.call(arithmetic.add, total, total, term)
        if isinstance(last, Term):
            self._product(code, _RESULT, last)
            last = _RESULT
        code.call(arithmetic.add, _RESULT, total, last)

    def _product(self, code: Code, result: str, term: Term) -> None:
        first, second = term.factors
        if first == second:
            code.call(self._arithmetic.square, result, _operand(first))
        else:
            code.call(self._arithmetic.multiply, result, _operand(first), _operand(second))

    def _frobenius(self, code: Code, power: int) -> None:
        arithmetic = self._arithmetic
        conjugations, squarings = divmod(power, self._base.field.degree)
        if conjugations % 2:
            arithmetic.conjugate(code, _RESULT, _operand(0))
        elif squarings:
            code.call(arithmetic.square, _RESULT, _operand(0))
            squarings -= 1
        else:
            arithmetic.scale(code, _RESULT, _operand(0), 1)
        if squarings:
            with code.block(f"for (int i = 0; i < {squarings}; i++)"):
                code.call(arithmetic.square, _RESULT, _RESULT)

    def _select(self, code: Code) -> None:
        def step(index: Index) -> list[str]:
            at = index.plus()
            return [f"r[{at}] = if_clear[{at}] ^ (mask & (if_set[{at}] ^ if_clear[{at}]));"]

        code.write(
            "limb *r = b0, mask = -(limb)*(const uint64_t *)b1;",
            "const limb *if_set = b2, *if_clear = b3;",
            "ECFAST_BARRIER(mask);",
        )
        code.each(self.plan.element_limbs, step, unrolled=_UNROLLED_SELECTION)

    def _is_zero(self, code: Code) -> None:
        code.write("limb any = 0;")
        with code.block("for (int i = 0; i < LIMBS; i++)"):
            # If clang can unroll the loop, it loads every word first, and spills most of them.
            code.write(f"any |= ({_operand(0)})[i];", "ECFAST_BARRIER(i);")
        # Without a barrier, a compiler may see a comparison with zero, and branch on it.
        code.write(
            "/* Unless the word is 0, it or its negation has the top bit set. */",
            *opaque("negation", "-any"),
            "*(uint64_t *)b0 = ((any | negation) >> 31) ^ 1;",
        )
