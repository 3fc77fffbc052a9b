"""The functions on elements of GF(2^m). In each, the result may be an operand."""

from functools import cached_property

from ecfast.codegen.binary32 import WORD_BITS, karatsuba
from ecfast.codegen.binary32.code import Code, Function, Index, opaque_store
from ecfast.codegen.binary32.reduction import Reduction, add_scaled, dense_words
from ecfast.codegen.binary32.words import Products, word_product, word_square
from ecfast.codegen.contract import Plan, Shape
from ecfast.codegen.saturated.integers import words_of
from ecfast.model.field import Value
from ecfast.model.tower import base_of

UNARY = "limb *r, const limb *a"
BINARY = "limb *r, const limb *a, const limb *b"
# A sum takes 10 bytes of code for each word, and a loop adds half to its instructions.
_UNROLLED_SUM = 18
# A word's square takes 60 bytes or more, and a loop adds an eighth to its instructions.
_UNROLLED_SQUARE = 4


def constant(code: Code, limbs: list[int]) -> str:
    """Declare a constant element, which takes no stack, and give its name."""
    name = code.name("constant")
    code.write(f"static const limb {name}[] = {{{', '.join(map(hex, limbs))}}};")
    return name


def addition(name: str, words: int, *, for_size: bool) -> Function:
    """Define the sum of two polynomials of so many words."""

    def step(index: Index) -> list[str]:
        return [f"r[{index.plus()}] = a[{index.plus()}] ^ b[{index.plus()}];"]

    code = Code(for_size=for_size)
    code.each(words, step, unrolled=_UNROLLED_SUM)
    return code.function(name, BINARY, "r = a + b")


class Base:
    """The arithmetic of a binary field, or of a tower's coefficients."""

    def __init__(self, plan: Plan, products: Products) -> None:
        self.field = base_of(plan.field)
        self.words = plan.limbs
        self.for_size = plan.for_size
        self._products = products
        self._word_product = word_product(products)

    def code(self) -> Code:
        """Begin a function."""
        return Code(for_size=self.for_size)

    @cached_property
    def add(self) -> Function:
        return addition("base_add", self.words, for_size=self.for_size)

    @cached_property
    def copy(self) -> Function:
        code = self.code()
        code.each(self.words, lambda i: opaque_store("r", i, f"a[{i.plus()}]"), unrolled=2)
        return code.function("base_copy", UNARY, "r = a")

    @cached_property
    def reduce(self) -> Function:
        return Reduction(self.field, self._word_product, for_size=self.for_size).function()

    @cached_property
    def multiply(self) -> Function:
        code = self.code()
        wide = code.array("wide", 2 * self.words)
        product = karatsuba.product(self.words, self._word_product, for_size=self.for_size)
        code.call(product, wide, "a", "b")
        code.call(self.reduce, "r", wide)
        return code.function("base_multiply", BINARY, "r = a b")

    @cached_property
    def square(self) -> Function:
        code = self.code()
        wide = code.array("wide", 2 * self.words)
        unrolled = _UNROLLED_SQUARE if self._products is Products.WIDE else 1
        code.each(self.words, lambda index: word_square(self._products, index), unrolled=unrolled)
        # Unrolled squares may overlap, and each has four classes.
        code.spill(4)
        code.call(self.reduce, "r", wide)
        return code.function("base_square", UNARY, "r = a^2")

    @cached_property
    def invert(self) -> Function:
        """Itoh and Tsujii's inversion, which takes 0 to 0.

        1/a is the square of a^(2^(m - 1) - 1). With `run` as a^(2^k - 1), k squarings and a product
        double k, and one more of each adds 1 to it. So k runs through the prefixes of m - 1.
        """
        code = self.code()
        ones = self.field.degree - 1
        run = code.array("run", self.words)
        shifted = code.array("shifted", self.words)
        code.call(self.copy, run, "a")
        with code.block(f"for (int bit = {ones.bit_length() - 2}; bit >= 0; bit--)"):
            code.call(self.square, shifted, run)
            with code.block(f"for (int i = {ones} >> (bit + 1); i > 1; i--)"):
                code.call(self.square, shifted, shifted)
            code.call(self.multiply, run, run, shifted)
            with code.block(f"if (({ones} >> bit) & 1)"):
                code.call(self.square, run, run)
                code.call(self.multiply, run, run, "a")
        code.call(self.square, "r", run)
        return code.function("base_invert", UNARY, "r = 1/a, by Itoh and Tsujii's method")

    @property
    def functions(self) -> list[Function]:
        """Those that a step may call."""
        return [self.add, self.copy, self.multiply, self.square, self.invert]

    def clear(self, code: Code, result: str, words: int) -> None:
        code.each(words, lambda index: opaque_store(f"({result})", index, "0"), unrolled=1)

    def is_cheap(self, number: int) -> bool:
        """Tell whether a product by a constant, word by word, beats a full product.

        A word by a dense word is one product of words, and by 16 sparse bits about as much.
        """
        words = words_of(number, WORD_BITS)
        sparse_bits = sum(word.bit_count() for word in words if not dense_words(word))
        cost = self.words * (dense_words(number) + sparse_bits / 16)
        # Half of a product is not worth the code.
        return number <= 1 or 2 * cost < karatsuba.word_products(self.words)

    def scale(self, code: Code, result: str, source: str, factor: Value) -> None:
        """Write result = factor * source, for a constant factor."""
        number = self.field.number(factor)
        if number == 0:
            self.clear(code, result, self.words)
        elif number == 1:
            if result != source:
                code.call(self.copy, result, source)
        elif self.is_cheap(number):
            wide = code.array("wide", 2 * self.words)
            self.clear(code, wide, 2 * self.words)
            add_scaled(code, wide, source, self.words, number, self._word_product)
            code.call(self.reduce, result, wide)
        else:
            limbs = Shape(WORD_BITS, self.words).split(number)
            code.call(self.multiply, result, source, constant(code, limbs))

    def add_multiple(self, code: Code, result: str, first: str, source: str, factor: Value) -> None:
        """Write result = first + factor * source, for a constant factor."""
        number = self.field.number(factor)
        if number == 0:
            self.scale(code, result, first, 1)
        elif number == 1:
            code.call(self.add, result, first, source)
        else:
            multiple = code.array("multiple", self.words)
            self.scale(code, multiple, source, factor)
            code.call(self.add, result, first, multiple)

    def conjugate(self, code: Code, result: str, source: str) -> None:
        """Write the 2^m-th power, which is the element itself."""
        self.scale(code, result, source, 1)
