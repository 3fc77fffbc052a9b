"""Binary fields, as pairs of words: on a carry-less instruction, or on integer products.

An element is any polynomial that fits its w words. Reduction is Barrett's, modulo the multiple
x^(64w) + R of the modulus, so that every shift is by whole words. Zero words of the constants
are skipped, which for a trinomial or pentanomial leaves about one product a word.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple, assert_never

from ecfast.codegen.contract import Algorithms, Emitter, Plan, Shape
from ecfast.codegen.places import input_places, steps_with_writes
from ecfast.codegen.saturated.integers import words_of
from ecfast.codegen.syntax import PACK_HEAD, UNPACK_HEAD, c_function
from ecfast.model.binary import BinaryField, divide, exponents
from ecfast.model.field import FiniteField
from ecfast.program.instructions import Op
from ecfast.program.merging import Frobenius, Scale, Schedule, Step, Sum

ALGORITHMS = Algorithms(("carryless",), ("barrett",), ("itoh-tsujii",), word_bits=(64,))

_TEMPORARY = re.compile(r"\bt[0-9]+\b")
_PAIR = """typedef uint64_t limb;
typedef uint64_t pair __attribute__((vector_size(16), aligned(8), may_alias));
"""
_PORTABLE = """static __attribute__((noinline)) pair word_product(uint64_t a, uint64_t b)
{
    const carryless_wide product = carryless_product(a, b);
    return (pair){(uint64_t)product, (uint64_t)(product >> 64)};
}
#define PRODUCT(a, i, b, j) word_product((a)[i], (b)[j])
#define LOW_WORD(a) ((pair){(a)[0], 0})

/* The square of a word: each bit moves to twice its place. */
static inline pair word_square(uint64_t a)
{
    pair bits = {a & 0xffffffff, a >> 32};
    bits = (bits | (bits << 16)) & 0x0000ffff0000ffff;
    bits = (bits | (bits << 8)) & 0x00ff00ff00ff00ff;
    bits = (bits | (bits << 4)) & 0x0f0f0f0f0f0f0f0f;
    bits = (bits | (bits << 2)) & 0x3333333333333333;
    return (bits | (bits << 1)) & 0x5555555555555555;
}
"""


class WordProducts(NamedTuple):
    """How a target multiplies two words as polynomials."""

    # C for PRODUCT(a, i, b, j), the pair a[i] * b[j], and for LOW_WORD(a), the pair {a[0], 0}.
    definitions: str
    # Whether a product is one instruction. If not, the definitions also give `word_square`.
    is_instruction: bool
    # A product by a constant word with at most so many bits set is made of shifts.
    sparse_bits: int


# Eight bits take 16 shifts for a pair of words, where each word would take 25 integer products.
INTEGER_PRODUCTS = WordProducts(_PORTABLE, is_instruction=False, sparse_bits=8)

# Pairs of words, low first. A word that is left over at the top is zero.
Pairs = Sequence[str]
# A pair and the half of it, or a constant.
Word = tuple[str, int] | int
# Terms of 128 bits, by the word that they start at.
Terms = defaultdict[int, list[str]]


def shape(field: FiniteField) -> Shape:
    """Lay out a bit vector in whole pairs of words."""
    return Shape(64, field.words + field.words % 2)


class _Code:
    """Collects the statements of one function."""

    def __init__(self, plan: Plan, products: WordProducts) -> None:
        assert isinstance(plan.field, BinaryField)
        self.plan = plan
        self.products = products
        self.size = plan.field.words
        self.lines: list[str] = []
        self.spare_bits = 64 * self.size - plan.field.degree
        modulus = plan.field.modulus << self.spare_bits
        top = 1 << (64 * self.size)
        self.rest = words_of(modulus ^ top, 64)
        self.reciprocal = words_of(divide(top * top, modulus)[0] ^ top, 64)

    def let(self, text: str) -> str:
        if text.isidentifier():
            return text
        self.lines.append(f"const pair t{len(self.lines)} = {text};")
        return f"t{len(self.lines) - 1}"

    def text(self) -> str:
        """Join the statements, without the definition of any constant that nothing reads."""
        used: set[str] = set()
        kept = []
        for line in reversed(self.lines):
            names = _TEMPORARY.findall(line)
            if not line.startswith("const ") or names[0] in used:
                used.update(names)
                kept.append(line)
        return "\n".join(reversed(kept))

    def xor(self, terms: Iterable[str]) -> str:
        return self.let(" ^ ".join(terms) or "{0, 0}")

    def words(self, pairs: Pairs, start: int = 0) -> list[Word]:
        return [(pairs[at // 2], at % 2) for at in range(start, start + self.size)]

    def multiply(self, terms: Terms, first: Sequence[Word], second: Sequence[Word]) -> Terms:
        """Add a product to the terms. In a square, the products off the diagonal cancel."""
        for j, b in enumerate(second):
            is_sparse = isinstance(b, int) and b.bit_count() <= self.products.sparse_bits
            for i, a in enumerate(first):
                assert isinstance(a, tuple)
                is_paired = (a[0], 1 - a[1]) in first
                # Shifts take both words of a pair at once. For one word, an instruction is shorter.
                shifts_pay = is_paired or not self.products.is_instruction or b == 0
                if isinstance(b, int) and is_sparse and shifts_pay:
                    if not (is_paired and a[1]):
                        pair = a[0] if is_paired else self.let(f"{{{a[0]}[{a[1]}], 0}}")
                        self._shift(terms, pair, exponents(b), i + j)
                elif first is not second or i == j:
                    terms[i + j].append(self._word_product(a, b))
        return terms

    def _shift(self, terms: Terms, pair: str, shifts: Sequence[int], at: int) -> None:
        """Shift both words at once. What leaves a word's top lands one word higher."""
        for place, parts in (
            (at, [f"({pair} << {shift})" for shift in shifts]),
            (at + 1, [f"({pair} >> {64 - shift})" for shift in shifts if shift]),
        ):
            if parts:
                terms[place].append(self.xor(parts))

    def karatsuba(self, terms: Terms, first: Sequence[Word], second: Sequence[Word]) -> None:
        """Multiply with n(n + 1)/2 word products: (ai + aj)(bi + bj) less ai bi and aj bj."""
        for i, pair in enumerate(zip(first, second, strict=True)):
            diagonal = self._word_product(*pair)
            for j in range(len(first)):
                terms[i + j].append(diagonal)
                if j < i:
                    sums = (self._word_sum(words[i], words[j]) for words in (first, second))
                    terms[i + j].append(self._word_product(*sums))

    def _word_sum(self, a: Word, b: Word) -> Word:
        assert isinstance(a, tuple) and isinstance(b, tuple)
        other = b[0] if a[1] == b[1] else f"(pair){{{b[0]}[1], {b[0]}[0]}}"
        return self.let(f"{a[0]} ^ {other}"), a[1]

    def _word_product(self, a: Word, b: Word) -> str:
        assert isinstance(a, tuple)
        word = f"{a[0]}[{a[1]}]"
        if a == b and not self.products.is_instruction:
            return self.let(f"word_square({word})")
        if isinstance(b, int):
            b = self.let(f"{{{b:#x}u, 0}}"), 0
        return self.let(f"PRODUCT({a[0]}, {a[1]}, {b[0]}, {b[1]})")

    def gather(self, terms: Terms, count: int) -> list[str]:
        """Give the first `count` words, as pairs. A term at an odd word straddles two of them."""
        odd = {at: self.xor(each) for at, each in terms.items() if at % 2 and each}
        pairs = []
        for at in range(0, count, 2):
            below, above = odd.get(at - 1), odd.get(at + 1)
            parts = list(terms.get(at, ()))
            if below or above:
                low = f"{below}[1]" if below else "0"
                high = f"{above}[0]" if above else "0"
                parts.append(f"(pair){{{low}, {high}}}")
            pairs.append(self.xor(parts))
        return pairs

    def reduce(self, terms: Terms) -> Pairs:
        size = self.size
        pairs = self.gather(terms, 2 * size + 2)
        if any(at + 2 > size for at in terms):
            # The quotient is the high half, and what its product by the reciprocal carries up.
            high = self.words(pairs, size)
            carried = self.multiply(defaultdict(list), high, self.reciprocal)
            whole: Terms = defaultdict(list, {2 * at: [pair] for at, pair in enumerate(pairs)})
            for at, each in carried.items():
                # A term spans two words, so none that starts lower reaches the high half.
                if at >= size - 1:
                    whole[at] += each
            quotient = self.words(self.gather(whole, 2 * size), size)
            low: Terms = defaultdict(list, {2 * at: [pair] for at, pair in enumerate(pairs)})
            pairs = self.gather(self.multiply(low, quotient, self.rest), size)
            if size % 2:
                pairs[-1] = self.let(f"LOW_WORD({pairs[-1]})")
        return pairs[: (size + 1) // 2]

    def shifted_residue(self, element: Pairs) -> Pairs:
        """Give the least residue, times x^(64w - n)."""
        shift: list[Word] = [1 << self.spare_bits]
        return self.reduce(self.multiply(defaultdict(list), self.words(element), shift))

    def evaluate(self, total: Sum, operands: Sequence[Pairs]) -> Pairs:
        terms: Terms = defaultdict(list)
        words = [self.words(operand) for operand in operands]
        for term in total.products:
            first, second = (words[factor] for factor in term.factors)
            if term.coefficient % 2:
                (self.multiply if first is second else self.karatsuba)(terms, first, second)
        addends = [operands[term.factors[0]] for term in total.linear if term.coefficient % 2]
        return [self.xor(each) for each in zip(self.reduce(terms), *addends, strict=True)]

    def square_repeatedly(self, element: Pairs, times: int) -> Pairs:
        names = [f"v{len(self.lines)}_{at}" for at in range(len(element))]
        self.lines += [f"pair {name} = {pair};" for name, pair in zip(names, element, strict=True)]
        self.lines.append(f"for (int i = 0; i < {times}; i++) {{")
        words = self.words(names)
        square = self.reduce(self.multiply(defaultdict(list), words, words))
        self.lines += [f"{name} = {pair};" for name, pair in zip(names, square, strict=True)]
        self.lines.append("}")
        return names

    def run(self, step: Step, operands: Sequence[Pairs]) -> Pairs:
        """Give a step's result. A flag is one pair, of all ones or all zeros."""
        action = step.action
        match action:
            case Sum():
                return self.evaluate(action, operands)
            case Scale():
                constant = words_of(self.plan.field.number(action.constant), 64)
                words = self.words(operands[0])
                return self.reduce(self.multiply(defaultdict(list), words, constant))
            case Frobenius():
                return self.square_repeatedly(operands[0], action.power)
            case Op.AND:
                return [self.let(f"{operands[0][0]} & {operands[1][0]}")]
            case Op.SELECT:
                (mask,), if_set, if_clear = operands
                return [
                    self.let(f"{b} ^ ({mask} & ({a} ^ {b}))")
                    for a, b in zip(if_set, if_clear, strict=True)
                ]
            case Op.IS_ZERO:
                union = self.let(" | ".join(self.shifted_residue(operands[0])))
                word = f"({union}[0] | {union}[1])"
                # Unless the word is 0, it or its negation has the top bit set.
                return [self.mask(f"(({word} | -{word}) >> 63) - 1")]
            case Op():
                raise ValueError(f"{action} is no step of straight-line code")
            case _:
                assert_never(action)

    def mask(self, text: str) -> str:
        name = f"m{len(self.lines)}"
        self.lines.append(f"uint64_t {name} = {text}; ECFAST_BARRIER({name});")
        return self.let(f"{{{name}, {name}}}")


class BinaryEmitter(Emitter):
    def __init__(self, plan: Plan, products: WordProducts) -> None:
        self.plan = plan
        self.products = products
        self.pairs = plan.limbs // 2
        self.input_bits = 64 * plan.field.words

    def _read(self, code: _Code, block: int, slot: int) -> Pairs:
        first = slot * self.pairs
        return [code.let(f"((const pair *)b{block})[{first + i}]") for i in range(self.pairs)]

    def prelude(self) -> str:
        code = _Code(self.plan, self.products)
        residue = code.shifted_residue(self._read(code, 1, 0))
        words = [f"{residue[at // 2]}[{at % 2}]" for at in range(code.size)]
        for at, word in enumerate(words):
            shifted = f"{word} >> {code.spare_bits}"
            if code.spare_bits and at + 1 < len(words):
                shifted = f"({shifted}) | ({words[at + 1]} << {64 - code.spare_bits})"
            code.lines.append(f"b0[{at}] = {shifted};")
        unpack = [
            f"b0[{i}] = {f'b1[{i}]' if i < code.size else 0};" for i in range(self.plan.limbs)
        ]
        return "\n".join(
            [
                _PAIR + self.products.definitions,
                c_function(PACK_HEAD, code.text()),
                c_function(UNPACK_HEAD, unpack),
            ]
        )

    def body(self, schedule: Schedule) -> str:
        code = _Code(self.plan, self.products)
        blocks = schedule.outputs + schedule.inputs
        values: dict[int, Pairs] = {}
        for value, number in schedule.constants:
            limbs = self.plan.encode(number)
            values[value] = [
                code.let(f"{{{a:#x}u, {b:#x}u}}")
                for a, b in zip(limbs[::2], limbs[1::2], strict=True)
            ]
        for value, block, slot in input_places(schedule):
            if blocks[block].is_flag:
                values[value] = [code.mask(f"-*(const uint64_t *)b{block}")]
            else:
                values[value] = self._read(code, block, slot)
        for step, writes in steps_with_writes(schedule):
            values[step.result] = code.run(step, [values[each] for each in step.operands])
            for value, block, slot in writes:
                if blocks[block].is_flag:
                    code.lines.append(f"*(uint64_t *)b{block} = {values[value][0]}[0] & 1;")
                    continue
                for index, pair in enumerate(values[value], slot * self.pairs):
                    code.lines.append(f"((pair *)b{block})[{index}] = {pair};")
        return code.text()
