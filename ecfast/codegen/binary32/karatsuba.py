"""Products of polynomials of many words, by Karatsuba's method.

Cut both factors into k pieces, so that a is the sum of a[i] X^i. Then a[i] b[j] + a[j] b[i] is
(a[i] + a[j])(b[i] + b[j]) + a[i] b[i] + a[j] b[j]. So ab is D (1 + X + ... + X^(k - 1)), where D is
the sum of the diagonal products a[i] b[i] X^i, plus a cross product times X^(i + j) for each i < j.
That is k(k + 1)/2 products of pieces.
"""

from functools import cache
from itertools import combinations

from ecfast.codegen.binary32.code import Code, Function, Index, after
from ecfast.model.limits import ceil_div

_PARAMETERS = "limb *wide, const limb *a, const limb *b"
# Up to this many words, a piece is one word, and the products stay in registers.
_LEAF_WORDS = 3
# The additions on pieces of up to this many words are unrolled.
_UNROLLED_WORDS = 4


def _sizes(words: int, pieces: int) -> list[int]:
    """Give the pieces' lengths. Only the last may be shorter."""
    size = ceil_div(words, pieces)
    return [min(size, words - start) for start in range(0, words, size)]


@cache
def _best_cut(words: int) -> tuple[int, list[int]]:
    """Give the fewest products of words, and the pieces that reach it. Two pieces win a tie."""
    if words <= _LEAF_WORDS:
        return words * (words + 1) // 2, [1] * words
    options = []
    for sizes in (_sizes(words, 2), _sizes(words, 3)):
        crosses = [sizes[0]] * (len(sizes) * (len(sizes) - 1) // 2)
        options.append((sum(_best_cut(size)[0] for size in sizes + crosses), sizes))
    return min(options, key=lambda option: option[0])


def word_products(words: int) -> int:
    """Count the products of words in a product of this length."""
    return _best_cut(words)[0]


@cache
def product(words: int, word_product: Function, *, for_size: bool) -> Function:
    """Define the product of two polynomials of so many words. It must overlap neither."""
    code = Code(for_size=for_size)
    if for_size and words > 1:
        _in_loops(code, words, word_product)
    elif words <= _LEAF_WORDS:
        _in_registers(code, words, word_product)
    else:
        _in_pieces(code, words, word_product)
    comment = f"wide = a b, from {words} words to {2 * words}"
    return code.function(f"product_{words}", _PARAMETERS, comment)


def _in_loops(code: Code, words: int, word_product: Function) -> None:
    """Multiply with every word as a piece, which takes more products but no array.

    Word k of the diagonal part is the sum of D's words up to k, less those up to k - `words`.
    """
    code.write("limb sum = 0;")
    with code.block(f"for (int i = 0; i < {words}; i++)"):
        code.write(
            f"const uint64_t term = {code.result(word_product, 'a[i]', 'b[i]')};",
            "wide[i] = sum ^= (limb)term;",
            "sum ^= (limb)(term >> 32);",
        )
    with code.block(f"for (int i = 0; i < {words}; i++)"):
        code.write(f"wide[{words} + i] = sum ^ wide[i];")
    with (
        code.block(f"for (int j = 1; j < {words}; j++)"),
        code.block("for (int i = 0; i < j; i++)"),
    ):
        code.write(
            f"const uint64_t term = {code.result(word_product, 'a[i] ^ a[j]', 'b[i] ^ b[j]')};",
            "wide[i + j] ^= (limb)term;",
            "wide[i + j + 1] ^= (limb)(term >> 32);",
        )
    # The second counter, and its pointers.
    code.spill(4)


def _in_registers(code: Code, words: int, word_product: Function) -> None:
    """Multiply column by column. A column has 64 bits, and its high word goes to the next."""
    carry: list[str] = []
    for at in range(2 * words - 1):
        if at < words:
            diagonal = code.result(word_product, f"a[{at}]", f"b[{at}]")
            code.write(f"const uint64_t d{at} = {diagonal};")
        terms = [f"d{i}" for i in range(words) if 0 <= at - i < words]
        for i, j in combinations(range(words), 2):
            if i + j == at:
                terms.append(code.result(word_product, f"a[{i}] ^ a[{j}]", f"b[{i}] ^ b[{j}]"))
        code.write(
            f"const uint64_t column{at} = {' ^ '.join(terms)};",
            f"wide[{at}] = {' ^ '.join([f'(limb)column{at}', *carry])};",
        )
        carry = [f"(limb)(column{at} >> 32)"]
    code.write(f"wide[{2 * words - 1}] = {carry[0]};")
    # The diagonal products live across calls.
    code.spill(2 * words)


def _in_pieces(code: Code, words: int, word_product: Function) -> None:
    """Multiply two or three pieces by shorter products. The diagonal ones go straight to `wide`."""
    sizes = _best_cut(words)[1]
    size = sizes[0]
    pairs = list(combinations(range(len(sizes)), 2))
    cross = code.array("cross", 2 * size * len(pairs))
    for number, (i, j) in enumerate(pairs):
        _add_pieces(code, size, i * size, j * size, sizes[j])
        whole = product(size, word_product, for_size=False)
        code.call(whole, after(cross, 2 * size * number), "wide", after("wide", size))
    for i, length in enumerate(sizes):
        diagonal = product(length, word_product, for_size=False)
        code.call(diagonal, after("wide", 2 * i * size), after("a", i * size), after("b", i * size))
    _recombine(code, words, size, pairs, cross)


def _add_pieces(code: Code, size: int, first: int, second: int, length: int) -> None:
    """Add two pieces of each factor, in the low words of `wide`, which are still free."""

    def step(index: Index) -> list[str]:
        lines = []
        for factor, start in (("a", 0), ("b", size)):
            terms = [f"{factor}[{index.plus(first)}]"]
            if index.number < length:
                terms.append(f"{factor}[{index.plus(second)}]")
            lines.append(f"wide[{index.plus(start)}] = {' ^ '.join(terms)};")
        return lines

    # The last piece is short by at most two words, so no loop only copies.
    code.each(size, step, unrolled=_UNROLLED_WORDS)


def _recombine(code: Code, words: int, size: int, pairs: list[tuple[int, int]], cross: str) -> None:
    """Finish the product in place. Each step has the words at one offset in every piece."""
    pieces = ceil_div(words, size)

    def step(index: Index) -> list[str]:
        present = range(ceil_div(2 * words - index.number, size))
        word = [f"wide[{index.plus(at * size)}]" for at in present]
        # Piece m of D has the high half of one diagonal product, and the low half of the next.
        d = [" ^ ".join(word[max(0, 2 * m - 1) : 2 * m + 1]) for m in range(pieces + 1)]
        lines = [f"const limb d{m} = {terms};" for m, terms in enumerate(d) if terms]
        # The lowest and the highest piece of the product are those of D.
        for at in present[1 : 2 * pieces - 1]:
            terms = [f"d{m}" for m in range(pieces + 1) if d[m] and 0 <= at - m < pieces]
            for number, (i, j) in enumerate(pairs):
                if at - i - j in (0, 1):
                    terms.append(f"{cross}[{index.plus((2 * number + at - i - j) * size)}]")
            lines.append(f"{word[at]} = {' ^ '.join(terms)};")
        return lines

    code.each(size, step, unrolled=_UNROLLED_WORDS)
    # The pieces of D, and the sums of them that two words share.
    code.spill(2 * pieces)
