"""LLL reduction of a basis, and the listing of its short vectors, in exact integers.

Write b[i] for the basis, and b*[i] for the part of b[i] that is orthogonal to the earlier vectors,
so that b[i] = b*[i] + sum(mu[i][j] b*[j] for j < i). Two kinds of number are then integers:

    gram[i] = |b*[0]|^2 ... |b*[i - 1]|^2, the Gram determinant of the first i vectors;
    scaled[i][j] = gram[j + 1] mu[i][j].

Working with them is de Weger's integral form of LLL. Every division that updates them is exact.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import isqrt

from ecfast.errors import InvalidValueError
from ecfast.model.limits import ceil_div

Vector = tuple[int, ...]

# Lovasz's constant. The nearer to 1, the shorter the basis; below 1, the reduction ends soon.
_DELTA = Fraction(99, 100)


def dot(u: Sequence[int], v: Sequence[int]) -> int:
    return sum(a * b for a, b in zip(u, v, strict=True))


class ReducedBasis:
    """An LLL-reduced basis of the lattice that some independent vectors span."""

    def __init__(self, basis: Sequence[Vector]) -> None:
        self._basis = list(basis)
        self._gram = [1]
        self._scaled: list[list[int]] = []
        self._orthogonalise()
        self._reduce()

    @property
    def vectors(self) -> tuple[Vector, ...]:
        return tuple(self._basis)

    def _orthogonalise(self) -> None:
        gram = self._gram
        for i, vector in enumerate(self._basis):
            row: list[int] = []
            self._scaled.append(row)
            for j in range(i + 1):
                # After step k, this is gram[k + 1] times the product of those parts of b[i] and
                # b[j] that are orthogonal to b[0], ..., b[k].
                product = dot(vector, self._basis[j])
                for k in range(j):
                    product = (gram[k + 1] * product - row[k] * self._scaled[j][k]) // gram[k]
                row.append(product)
            gram.append(row.pop())
            if gram[-1] == 0:
                raise InvalidValueError("the vectors of a lattice's basis must be independent")

    def _reduce(self) -> None:
        gram = self._gram
        i = 1
        while i < len(self._basis):
            for j in reversed(range(i)):
                self._size_reduce(i, j)
            # What gram[i] would be with b[i - 1] and b[i] exchanged. No other would change, so
            # each exchange shrinks the product of these positive integers, and the loop ends.
            exchanged = (gram[i - 1] * gram[i + 1] + self._scaled[i][i - 1] ** 2) // gram[i]
            if exchanged * _DELTA.denominator < gram[i] * _DELTA.numerator:
                self._exchange(i, exchanged)
                i = max(i - 1, 1)
            else:
                i += 1

    def _size_reduce(self, i: int, j: int) -> None:
        """Take the multiple of b[j] off b[i] that leaves |mu[i][j]| <= 1/2."""
        row = self._scaled[i]
        unit = self._gram[j + 1]
        quotient = (2 * row[j] + unit) // (2 * unit)
        if quotient == 0:
            return
        pairs = zip(self._basis[i], self._basis[j], strict=True)
        self._basis[i] = tuple(a - quotient * b for a, b in pairs)
        row[j] -= quotient * unit
        for k in range(j):
            row[k] -= quotient * self._scaled[j][k]

    def _exchange(self, i: int, new_gram: int) -> None:
        """Exchange b[i - 1] and b[i]. Only b*[i - 1] and b*[i] change, within their plane."""
        gram = self._gram
        scaled = self._scaled
        self._basis[i - 1], self._basis[i] = self._basis[i], self._basis[i - 1]
        *earlier, between = scaled[i]
        scaled[i - 1], scaled[i] = earlier, [*scaled[i - 1], between]
        for row in scaled[i + 1 :]:
            first, second = row[i - 1], row[i]
            row[i - 1] = (gram[i - 1] * second + between * first) // gram[i]
            row[i] = (gram[i + 1] * first - between * second) // gram[i]
        gram[i] = new_gram

    def vectors_within(self, squared_length: int) -> Iterator[Vector]:
        """List one of v and -v for every non-zero vector with |v|^2 <= squared_length.

        This is Fincke and Pohst's enumeration. For v = sum(c[i] b[i]), the coefficient of b*[j] is
        c[j] + sum(c[i] mu[i][j] for i > j), and |b*[j]|^2 = gram[j + 1]/gram[j]. So |v|^2 is the
        sum over j of

            (gram[j + 1] c[j] + offset)^2 / (gram[j] gram[j + 1]),

        where offset = sum(c[i] scaled[i][j] for i > j). No term is negative, and term j depends
        only on c[j] and the later coefficients. Once those are chosen, what their terms leave of
        the limit bounds c[j]. Terms are rounded down, so that no vector is missed; one whose
        square is past the limit by less than the dimension may be listed too.
        """
        columns = list(zip(*self._basis, strict=True))
        for coefficients in self._completions((), squared_length):
            if any(coefficients):
                yield tuple(dot(coefficients, column) for column in columns)

    def _completions(self, later: Vector, allowance: int) -> Iterator[Vector]:
        """List the coefficients that end in `later`, and whose other terms fit the allowance."""
        j = len(self._basis) - len(later) - 1
        if j < 0:
            yield later
            return
        unit = self._gram[j + 1]
        denominator = self._gram[j] * unit
        offset = dot(later, [row[j] for row in self._scaled[j + 1 :]])
        # The term fits exactly when |unit c + offset| <= reach.
        reach = isqrt(allowance * denominator)
        # Of v and -v, take the one whose last non-zero coefficient is positive.
        least = ceil_div(-reach - offset, unit) if any(later) else 0
        for c in range(least, (reach - offset) // unit + 1):
            term = (unit * c + offset) ** 2 // denominator
            yield from self._completions((c, *later), allowance - term)
