"""Integers of several words, least significant first."""

from collections.abc import Sequence

from ecfast.codegen.saturated.machine import Machine, Number, Source, Word


def words_of(number: int, word_bits: int) -> list[int]:
    """Split a constant into as few words as hold it."""
    mask = (1 << word_bits) - 1
    return [(number >> start) & mask for start in range(0, number.bit_length(), word_bits)]


def copies(machine: Machine, number: Number) -> list[Word]:
    """Give the number in words that may be updated."""
    return [machine.copy(word) for word in number]


def multiply(machine: Machine, first: Number, second: Number) -> list[Word]:
    """Give the double-length product, by operand scanning unless the machine has its own order."""
    if product := machine.product(first, second):
        return product
    if first is second:
        return _square(machine, first)
    if len(first) == len(second) == 2:
        return _two_by_two(machine, first, second)
    total = machine.scaled(first[0], second)
    for row, word in enumerate(first[1:], 1):
        total[row:] = machine.add_scaled(total[row:], word, second)
    return total


def _two_by_two(machine: Machine, first: Number, second: Number) -> list[Word]:
    """Multiply two words by two. The products on the diagonal do not overlap, and need no sum."""
    low, cross = machine.word_products(first[0], second)
    other_cross, high = machine.word_products(first[1], second)
    total = [*low, *high]
    machine.add(total[1:], cross)
    machine.add(total[1:], other_cross)
    return total


def _square(machine: Machine, number: Number) -> list[Word]:
    """Square with n(n + 1)/2 word products: those off the diagonal are made once, and doubled."""
    if len(number) == 1:
        return machine.scaled(number[0], number)
    # `cross` starts at weight W, so row i, which starts at weight W^(2i + 1), goes to word 2i.
    cross = machine.scaled(number[0], number[1:])
    for row in range(1, len(number) - 1):
        cross[2 * row :] = machine.add_scaled(cross[2 * row :], number[row], number[row + 1 :])
    return machine.finish_square(cross, number)


class Products:
    """Computes a product once, however many sums take it. They must not update it."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._known: list[tuple[Number, Number, list[Word]]] = []

    def of(self, first: Number, second: Number) -> list[Word]:
        for one, other, product in self._known:
            if one is first and other is second:
                return product
        product = multiply(self._machine, first, second)
        self._known.append((first, second, product))
        return product


def masked(machine: Machine, constant: Sequence[int], mask: Word) -> list[Source]:
    """Give the constant where the mask is all ones, and 0 where it is 0."""
    all_ones = (1 << machine.word_bits) - 1
    words: list[Source] = []
    for word in constant:
        if word == 0:
            words.append(0)
        elif word == all_ones:
            words.append(mask)
        else:
            words.append(machine.bit_and(machine.copy(word), mask))
    return words


def halve_modulo(machine: Machine, number: list[Word], modulus: Sequence[int]) -> None:
    """Halve a signed number in place, adding the modulus first if it is odd.

    The words must hold that sum and its sign.
    """
    parity = machine.bit_and(machine.copy(number[0]), 1)
    is_odd = machine.negate(machine.copy(parity))
    machine.add(number, masked(machine, modulus, is_odd))
    machine.halve(number)


def subtract_once(machine: Machine, number: list[Word], modulus: Sequence[int]) -> list[Word]:
    """Give the least residue of a number below twice the modulus, which may be a word longer."""
    reduced = copies(machine, number)
    machine.subtract(reduced, modulus)
    if not machine.has_conditional_move:
        del reduced[len(modulus) :]
        machine.add(reduced, masked(machine, modulus, machine.carry_mask()))
        return reduced
    return [machine.take_if_carry(reduced[i], number[i]) for i in range(len(modulus))]
