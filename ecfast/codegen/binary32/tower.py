"""The functions on elements of GF(2^m)[u] modulo u^2 + bu + c. The result may be an operand."""

from functools import cached_property

from ecfast.codegen.binary32.base import BINARY, UNARY, Base, addition, constant
from ecfast.codegen.binary32.code import Code, Function, after
from ecfast.codegen.contract import Plan
from ecfast.model.field import Value
from ecfast.model.tower import BinaryTower


class Tower:
    """The arithmetic of a binary tower. An element x0 + x1 u is x0 and then x1."""

    def __init__(self, plan: Plan, base: Base) -> None:
        assert isinstance(plan.field, BinaryTower)
        self._plan = plan
        self._field = plan.field
        self._base = base
        self._c, self._b = plan.field.tail

    def _high(self, element: str) -> str:
        return after(element, self._base.words)

    @cached_property
    def add(self) -> Function:
        return addition("tower_add", self._plan.element_limbs, for_size=self._plan.for_size)

    @cached_property
    def multiply(self) -> Function:
        """Karatsuba's product.

        With L = x0 y0, H = x1 y1 and M = (x0 + x1)(y0 + y1), it is L + cH + (M + L + (b + 1) H) u.
        """
        base = self._base
        code = base.code()
        middle = code.array("middle", base.words)
        high = code.array("high", base.words)
        code.call(base.add, middle, "a", self._high("a"))
        code.call(base.add, high, "b", self._high("b"))
        code.call(base.multiply, middle, middle, high)
        code.call(base.multiply, high, self._high("a"), self._high("b"))
        code.call(base.multiply, "r", "a", "b")
        code.call(base.add, self._high("r"), middle, "r")
        base.add_multiple(code, self._high("r"), self._high("r"), high, self._b + 1)
        base.add_multiple(code, "r", "r", high, self._c)
        return code.function("tower_multiply", BINARY, "r = a b")

    @cached_property
    def square(self) -> Function:
        """The square x0^2 + c x1^2 + b x1^2 u."""
        base = self._base
        code = base.code()
        high = self._high("r")
        code.call(base.square, "r", "a")
        code.call(base.square, high, self._high("a"))
        base.add_multiple(code, "r", "r", high, self._c)
        base.scale(code, high, high, self._b)
        return code.function("tower_square", UNARY, "r = a^2")

    @cached_property
    def invert(self) -> Function:
        """The conjugate (x0 + b x1) + x1 u over the norm x0 (x0 + b x1) + c x1^2."""
        base = self._base
        code = base.code()
        norm = code.array("norm", base.words)
        low = code.array("low", base.words)
        base.add_multiple(code, low, "a", self._high("a"), self._b)
        code.call(base.multiply, norm, "a", low)
        code.call(base.square, "r", self._high("a"))
        base.add_multiple(code, norm, norm, "r", self._c)
        code.call(base.invert, norm, norm)
        code.call(base.multiply, "r", low, norm)
        code.call(base.multiply, self._high("r"), self._high("a"), norm)
        return code.function("tower_invert", UNARY, "r = 1/a, through the norm")

    @property
    def functions(self) -> list[Function]:
        """Those that a step may call."""
        return [*self._base.functions, self.add, self.multiply, self.square, self.invert]

    def scale(self, code: Code, result: str, source: str, factor: Value) -> None:
        """Write result = k * source, for a constant k, as the linear map x0 k + x1 (uk)."""
        base = self._base
        k0, k1 = self._field.reduce(factor).raw
        if not k1:
            with code.block(f"for (int at = 0; at <= {base.words}; at += {base.words})"):
                base.scale(code, f"{result} + at", f"{source} + at", k0)
            return
        uk0, uk1 = k1 * self._c, k0 + k1 * self._b
        if not all(base.is_cheap(base.field.number(each)) for each in (k0, k1, uk0, uk1)):
            code.call(self.multiply, result, source, constant(code, self._plan.encode(factor)))
            return
        low = code.array("low", base.words)
        high = self._high(result)
        base.scale(code, low, self._high(source), uk0)
        base.scale(code, high, self._high(source), uk1)
        base.add_multiple(code, high, high, source, k1)
        base.add_multiple(code, result, low, source, k0)

    def conjugate(self, code: Code, result: str, source: str) -> None:
        """Write the 2^m-th power, which takes u to the modulus's other root, u + b."""
        self._base.add_multiple(code, result, source, self._high(source), self._b)
        code.call(self._base.copy, self._high(result), self._high(source))
