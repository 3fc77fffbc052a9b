"""Products of a word by a constant, and the reduction that is made of them.

The reduction is Barrett's, one word of the quotient at a time, from the top. For a modulus
f = x^n + R, let x^(n + 32) divided by f be x^32 + m. A leading word t x^n then has the quotient t
plus the high word of tm, exactly, since polynomials have no carries. Adding that quotient times R
removes t. Where R is at least 32 bits shorter than f, the quotient is t itself.
"""

from collections import defaultdict

from ecfast.codegen.binary32 import WORD_BITS
from ecfast.codegen.binary32.code import Code, Function, Index, opaque_store
from ecfast.codegen.saturated.integers import words_of
from ecfast.model.binary import BinaryField, divide, exponents
from ecfast.model.limits import ceil_div

# A bit of a constant takes two shifts and two additions, in about 8 bytes of code. With more bits
# than this in a word, a call of `word_product` is much shorter.
_SPARSE_BITS = 8
# The most products of a word by a bit of the modulus in an unrolled reduction, which is then about
# 1 kB of code: a pentanomial of 1024 bits.
_UNROLLED_BITS = 128


def dense_words(constant: int) -> int:
    """Count the words of a constant that are multiplied by, and not applied as shifts."""
    return sum(word.bit_count() > _SPARSE_BITS for word in words_of(constant, WORD_BITS))


def _times(code: Code, name: str, constant: int, word_product: Function) -> dict[int, str]:
    """Give the words of a variable's product by a constant, by their offsets, omitting zeros."""
    terms = defaultdict(list)
    for offset, word in enumerate(words_of(constant, WORD_BITS)):
        if dense_words(word):
            term = code.name("term")
            code.write(f"const uint64_t {term} = {code.result(word_product, name, hex(word))};")
            terms[offset].append(f"(limb){term}")
            terms[offset + 1].append(f"(limb)({term} >> 32)")
            continue
        for shift in exponents(word):
            terms[offset].append(f"({name} << {shift})" if shift else name)
            if shift:
                terms[offset + 1].append(f"({name} >> {WORD_BITS - shift})")
    return {offset: " ^ ".join(each) for offset, each in terms.items()}


def _live_words(constant: int) -> int:
    """Bound the values that `_times` keeps.

    A shift has two halves. So has a product by a dense word, which a loop may also keep at hand.
    """
    sparse = [word for word in words_of(constant, WORD_BITS) if not dense_words(word)]
    shifts = {shift for word in sparse for shift in exponents(word)}
    return 2 * len(shifts) + 3 * dense_words(constant)


def add_scaled(
    code: Code, wide: str, source: str, words: int, constant: int, word_product: Function
) -> None:
    """Add a polynomial of so many words, times a constant, to the array `wide`."""
    with code.block(f"for (int i = 0; i < {words}; i++)"):
        code.write(f"const limb word = ({source})[i];")
        for offset, terms in _times(code, "word", constant, word_product).items():
            code.write(f"{wide}[{Index(0, in_loop=True).plus(offset)}] ^= {terms};")
    code.spill(_live_words(constant))


class Reduction:
    """Writes the reduction of a product of two least residues."""

    def __init__(self, field: BinaryField, word_product: Function, *, for_size: bool) -> None:
        self._code = Code(for_size=for_size)
        self._word_product = word_product
        degree = field.degree
        self._words = ceil_div(degree, WORD_BITS)
        # A product has 2n - 1 bits, and its quotient n - 1.
        self._quotient_words = ceil_div(degree - 1, WORD_BITS)
        self._top_word, self._top_bit = divmod(degree, WORD_BITS)
        self._rest = field.modulus ^ (1 << degree)
        # The lowest bit of m does not reach the high word of tm.
        self._reciprocal = divide(1 << (degree + WORD_BITS), field.modulus)[0] & 0xFFFFFFFE

    def function(self) -> Function:
        code = self._code
        bits = self._rest.bit_count() + self._reciprocal.bit_count()
        is_short = bits * self._quotient_words <= _UNROLLED_BITS and not dense_words(self._rest)
        if is_short and not code.for_size:
            self._unrolled()
        else:
            self._in_a_loop()
        code.spill(_live_words(self._rest) + _live_words(self._reciprocal))
        comment = "r = wide, modulo the field's polynomial. It may overwrite wide"
        return code.function("base_reduce", "limb *r, limb *wide", comment)

    def _quotient(self, leading: list[str]) -> dict[int, str]:
        """Declare the quotient of the word that starts at bit n, and give its product by R.

        What the product has above the residue's words belongs to t, which is not read again.
        """
        code = self._code
        name = code.name("quotient")
        if self._top_bit:
            low, high = leading
            word = f"({low} >> {self._top_bit}) | ({high} << {WORD_BITS - self._top_bit})"
        else:
            (word,) = leading
        code.write(f"limb {name} = {word};")
        if self._reciprocal:
            code.write(f"{name} ^= {_times(code, name, self._reciprocal, self._word_product)[1]};")
        product = _times(code, name, self._rest, self._word_product)
        return {offset: terms for offset, terms in product.items() if offset < self._words}

    @property
    def _leading(self) -> range:
        """The offsets of the words that hold bits n to n + 31."""
        return range(self._top_word, self._top_word + (2 if self._top_bit else 1))

    def _kept(self, at: int, word: str) -> str:
        """Give a word of the residue, without the bits from n on."""
        return f"{word} & {(1 << self._top_bit) - 1:#x}u" if at == self._top_word else word

    def _unrolled(self) -> None:
        """Reduce in variables. Each word is read just before its first use."""
        code = self._code
        loaded = set()

        def word(at: int) -> str:
            if at not in loaded:
                loaded.add(at)
                code.write(f"limb w{at} = wide[{at}];")
            return f"w{at}"

        for start in reversed(range(self._quotient_words)):
            product = self._quotient([word(start + offset) for offset in self._leading])
            for offset, terms in product.items():
                code.write(f"{word(start + offset)} ^= {terms};")
        for at in range(self._words):
            code.write(f"r[{at}] = {self._kept(at, word(at))};")
        # A compiler may compute in any order, and so keep every word of the product.
        code.spill(2 * self._words)

    def _in_a_loop(self) -> None:
        code = self._code
        index = Index(0, in_loop=True)
        with code.block(f"for (int i = {self._quotient_words - 1}; i >= 0; i--)"):
            product = self._quotient([f"wide[{index.plus(offset)}]" for offset in self._leading])
            for offset, terms in product.items():
                code.write(f"wide[{index.plus(offset)}] ^= {terms};")

        def copy(index: Index) -> list[str]:
            return opaque_store("r", index, self._kept(index.number, f"wide[{index.plus()}]"))

        code.each(self._words, copy, unrolled=1)
