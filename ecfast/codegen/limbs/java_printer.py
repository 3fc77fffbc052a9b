"""Prints limb code as Java.

Limbs lie in the `int[] e`, and flags and packed words in the `long[] w`. Block i starts at the
index bi of one of them. Every value is a `long`, which holds a word and a double word alike, so
that a product needs no cast. Java defines what the code leans on: `>>` rounds down, and a product
wraps around.
"""

from ecfast.codegen.limbs import nodes
from ecfast.codegen.limbs.nodes import Expression, Statement
from ecfast.codegen.limbs.printer import Printer, UnknownNodeError


def long_literal(number: int) -> str:
    return f"{number:#x}L"


def offset(start: str, distance: int) -> str:
    """Print an index that lies so far past another."""
    return f"{start} + {distance}" if distance else start


def _place(array: str, block: int, index: int) -> str:
    return f"{array}[{offset(f'b{block}', index)}]"


def _shifted_left(text: str, count: int) -> str:
    """Print an unsigned shift, which goes right if the count is negative."""
    if count == 0:
        return text
    return f"({text} << {count})" if count > 0 else f"({text} >>> {-count})"


class JavaPrinter(Printer):
    """Prints the scalar code of a plan with words of 32 bits."""

    def statement(self, node: Statement) -> str:
        show = self.expression
        match node:
            case nodes.Let() | nodes.LetMask():
                # Java has no barrier to hide a mask behind.
                return f"long {self.name(node.variable)} = {show(node.value)};"
            case nodes.Store():
                return f"{_place('e', node.block, node.index)} = (int) {show(node.value)};"
            case nodes.StoreFlag():
                return f"{_place('w', node.block, node.index)} = {show(node.value)};"
            case nodes.PackWord():
                parts = [_shifted_left(show(limb), at) for limb, at in node.parts]
                return f"{_place('w', 0, node.index)} = {' | '.join(parts)};"
            case nodes.UnpackLimb():
                parts = [_shifted_left(_place("w", 1, word), -at) for word, at in node.parts]
                union = " | ".join(parts) or "0L"
                mask = long_literal((1 << node.bits) - 1)
                return f"{_place('e', 0, node.index)} = (int) (({union}) & {mask});"
            case _:
                raise UnknownNodeError(self, node)

    def expression(self, node: Expression) -> str:
        """Print one expression. Its operands are variables or constants, or a sum's terms."""
        show = self.expression
        match node:
            case nodes.Variable():
                return self.name(node)
            case nodes.Product():
                return f"{show(node.first)} * {show(node.second)}"
            case nodes.Constant():
                return long_literal(node.least)
            case nodes.Addition():
                return " + ".join(map(show, node.terms))
            case nodes.Widening():
                return show(node.value)
            case nodes.ShiftRight():
                return f"{show(node.value)} >> {node.count}"
            case nodes.LowBits():
                return f"{show(node.value)} & {long_literal(node.most)}"
            case nodes.LowProduct():
                product = f"{show(node.value)} * {long_literal(node.factor)}"
                return f"({product}) & {long_literal(node.most)}"
            case nodes.Load():
                return _place("e", node.block, node.index)
            case nodes.LoadFlag():
                return _place("w", node.block, 0)
            case nodes.Masked():
                return f"({show(node.mask)} & {long_literal(node.constant)})"
            case nodes.Blend():
                raise UnknownNodeError(self, node)
            case nodes.Selection():
                if_clear = show(node.if_clear)
                return f"{if_clear} ^ ({show(node.mask)} & ({show(node.if_set)} ^ {if_clear}))"
            case nodes.Negation():
                return f"-({show(node.value)})"
            case nodes.Parity():
                return f"{show(node.value)} & 1L"
            case nodes.BothSet():
                return f"{show(node.first)} & {show(node.second)}"
            case nodes.AllZero():
                # The union is not negative, so one less than it is negative just when it is 0.
                return f"(({' | '.join(map(show, node.limbs))}) - 1L) >>> 63"
            case _:
                raise UnknownNodeError(self, node)
