"""Multi-word integer arithmetic. Numbers are lists of words, least significant first."""

from collections.abc import Sequence

from ecfast.codegen.x86.builder import WORD, Builder, Source, Word

Number = Sequence[Source]


def scaled(asm: Builder, multiplier: Source, number: Number) -> list[Word]:
    """multiplier * number, one word longer."""
    asm.set_multiplier(multiplier)
    result = list(asm.mulx(number[0]))
    for position, word in enumerate(number[1:]):
        low, high = (multiplier, asm.copy(0)) if word == 1 else asm.mulx(word)
        asm.apply("adc" if position else "add", result[-1], low)
        result.append(high)
    if len(number) > 1:
        asm.apply("adc", result[-1], 0)
    return result


def add_scaled(asm: Builder, total: list[Word], multiplier: Source, number: Number) -> list[Word]:
    """total + multiplier * number, in place and one word longer. Both have the same length.

    Low words ride the carry flag and high words the overflow flag.
    """
    if all(word == 0 for word in number):
        return [*total, asm.copy(0)]
    asm.set_multiplier(multiplier)
    if len(number) == 2 and number[0] != 0:
        (first, middle), (second, top) = map(asm.mulx, number)
        asm.add([*total, top], [first, second])
        asm.add([total[1], top], [middle])
        return [*total, top]
    asm.clear_flags()
    start = next(position for position, word in enumerate(number) if word != 0)
    low: Source
    high: Source = 0
    for position in range(start, len(number)):
        if position > start:
            asm.apply("adox", total[position], high)
        low, high = asm.mulx(number[position]) if number[position] != 0 else (0, 0)
        asm.apply("adcx", total[position], low)
    return [*total, asm.apply("adc", asm.derive("adox", high, 0), 0)]


def multiply(asm: Builder, first: Number, second: Number) -> list[Word]:
    """The double-length product, by operand scanning."""
    if first is second:
        return _square(asm, first)
    if len(first) == 2:
        return _two_by_two(asm, first, second)
    total = scaled(asm, first[0], second)
    for row, word in enumerate(first[1:], 1):
        total[row:] = add_scaled(asm, total[row:], word, second)
    return total


def _two_by_two(asm: Builder, first: Number, second: Number) -> list[Word]:
    """The two products on the diagonal do not overlap, and so need no addition."""
    asm.set_multiplier(first[0])
    low, cross = map(asm.mulx, second)
    asm.set_multiplier(first[1])
    other, high = map(asm.mulx, second)
    total = [*low, *high]
    asm.add(total[1:], cross)
    asm.add(total[1:], other)
    return total


class Products:
    """Computes a product once, however many sums take it. They must not update it."""

    def __init__(self, asm: Builder) -> None:
        self._asm = asm
        self._known: list[tuple[Number, Number, list[Word]]] = []

    def of(self, first: Number, second: Number) -> list[Word]:
        for one, other, product in self._known:
            if one is first and other is second:
                return product
        self._known.append((first, second, multiply(self._asm, first, second)))
        return self._known[-1][2]


def _square(asm: Builder, number: Number) -> list[Word]:
    """n(n + 1)/2 word products: those off the diagonal once, then doubled."""
    if len(number) == 1:
        return scaled(asm, number[0], number)
    cross = scaled(asm, number[0], number[1:])
    for row in range(1, len(number) - 1):
        cross[2 * row :] = add_scaled(asm, cross[2 * row :], number[row], number[row + 1 :])
    result: list[Word] = []
    asm.clear_flags()
    for word in number:
        asm.set_multiplier(word)
        for part in asm.mulx(word):
            if 0 < len(result) <= len(cross):
                twice = cross[len(result) - 1]
                asm.apply("adox", part, asm.apply("adcx", twice, twice))
            elif result:
                asm.apply("adc", asm.apply("adox", part, 0), 0)
            result.append(part)
    return result


def masked(asm: Builder, constant: Sequence[int], mask: Word) -> list[Source]:
    """The constant where the mask is all ones, and 0 where it is 0."""
    return [
        0 if word == 0 else mask if word == WORD else asm.derive("and", word, mask)
        for word in constant
    ]


def halve(asm: Builder, number: list[Word], modulus: Sequence[int]) -> None:
    """Halve a signed number in place, adding the modulus first if it is odd."""
    odd = asm.negated(asm.derive("and", number[0], 1))
    asm.add(number, masked(asm, modulus, odd))
    asm.apply("sar", number[-1], 1)
    for word in reversed(number[:-1]):
        asm.apply("rcr", word, 1)


def subtract_once(asm: Builder, number: list[Word], modulus: Sequence[int]) -> list[Word]:
    """The least residue of a number below twice the modulus, which may be one word longer."""
    reduced = asm.copies(number)
    asm.subtract(reduced, modulus)
    return [asm.apply("cmovc", reduced[i], number[i]) for i in range(len(modulus))]
