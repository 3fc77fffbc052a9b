"""Prime fields and their kernels."""

import random
from collections.abc import Callable
from functools import cached_property
from itertools import product
from typing import Any

from ecfast._ext.fields.roots import square_root
from ecfast._ext.table import Table, TallyTable
from ecfast.arithmetic.counting import counts_of
from ecfast.arithmetic.samples import edge_elements
from ecfast.arithmetic.selection import PLAN_OPTIONS, given_options, recipes_for
from ecfast.codegen.plan import BACKENDS
from ecfast.codegen.source import Recipe
from ecfast.errors import InvalidValueError, VerificationError, as_integer, require_choice
from ecfast.exact.curves import sage_field
from ecfast.model.field import PrimeField
from ecfast.model.primes import least_non_square, split_twos
from ecfast.native import blocks
from ecfast.native.loader import first_table, is_available
from ecfast.program.counts import Counts

# Each operation's number of operands, and its meaning on Sage's elements.
_OPERATIONS: dict[str, tuple[int, Callable[..., Any]]] = {
    "add": (2, lambda a, b: a + b),
    "sub": (2, lambda a, b: a - b),
    "neg": (1, lambda a: -a),
    "half": (1, lambda a: a / 2),
    "mul": (2, lambda a, b: a * b),
    "sqr": (1, lambda a: a**2),
    "inv": (1, lambda a: ~a if a else None),
    "sqrt": (1, lambda a: min(map(int, a.sqrt(all=True))) if a.is_square() else None),
    "sub_double": (2, lambda a, b: a - 2 * b),
    "sub_sum": (3, lambda a, b, c: a - b - c),
    "triple": (1, lambda a: 3 * a),
    "triple_half": (1, lambda a: 3 * a / 2),
    "mul_sub": (3, lambda a, b, c: a * b - c),
}


class Field:
    """The integers modulo an odd prime. Elements are ints."""

    def __init__(self, field: PrimeField) -> None:
        self._field = field

    @property
    def p(self) -> int:
        return self._field.p

    order = characteristic = p

    @property
    def bits(self) -> int:
        return self._field.bits

    @property
    def backends(self) -> list[str]:
        """Those that can run on this machine."""
        return [b for b in BACKENDS if is_available(recipes_for(self._field, None, b, {})[0])]

    def kernel(self, backend: str | None = None, **options: Any) -> "FieldKernel":
        """Keywords: multiplication, reduction, inversion, word_bits."""
        recipes = recipes_for(self._field, None, backend, given_options(options, PLAN_OPTIONS))
        return FieldKernel(*first_table(recipes))

    def to_sage(self) -> Any:
        return sage_field(self._field)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Field) and self._field == other._field

    def __hash__(self) -> int:
        return hash(self._field)

    def __repr__(self) -> str:
        return f"GF({self._field})"


class FieldKernel:
    """Native arithmetic in one field. It takes any integers and returns least residues."""

    def __init__(self, recipe: Recipe, table: Table) -> None:
        self._recipe, self._table = recipe, table
        self._p = recipe.plan.field.p

    @property
    def field(self) -> Field:
        return Field(self._recipe.plan.field)

    @property
    def backend(self) -> str:
        return self._recipe.plan.backend

    @property
    def options(self) -> dict[str, int | str]:
        return self._recipe.plan.options

    @property
    def constant_time(self) -> bool:
        return self._recipe.plan.constant_time

    def add(self, a: int, b: int) -> int:
        return self._run("add", a, b)

    def sub(self, a: int, b: int) -> int:
        return self._run("sub", a, b)

    def neg(self, a: int) -> int:
        return self._run("neg", a)

    def half(self, a: int) -> int:
        return self._run("half", a)

    def mul(self, a: int, b: int) -> int:
        return self._run("mul", a, b)

    def sqr(self, a: int) -> int:
        return self._run("sqr", a)

    def sub_double(self, a: int, b: int) -> int:
        """a - 2b, reduced once."""
        return self._run("sub_double", a, b)

    def sub_sum(self, a: int, b: int, c: int) -> int:
        """a - b - c, reduced once."""
        return self._run("sub_sum", a, b, c)

    def triple(self, a: int) -> int:
        """3a, reduced once."""
        return self._run("triple", a)

    def triple_half(self, a: int) -> int:
        """3a/2, reduced once."""
        return self._run("triple_half", a)

    def mul_sub(self, a: int, b: int, c: int) -> int:
        """ab - c, reduced once."""
        return self._run("mul_sub", a, b, c)

    def inv(self, a: int) -> int:
        if not (inverse := self._run("inv", a)):
            raise InvalidValueError("zero has no inverse")
        return inverse

    def sqrt(self, a: int) -> int:
        """The smaller of the two roots."""
        twos, odd = split_twos(self._p - 1)
        element = self._load(a)
        root = blocks.store(self._table, square_root(self._table, element, self._unity, odd, twos))
        if root * root % self._p != blocks.store(self._table, element):
            raise InvalidValueError("the element is not a square, so it has no square root")
        return min(root, self._p - root)

    def count(self, operation: str, *operands: int) -> Counts:
        """The field operations that one call performs."""
        require_choice(operation, _OPERATIONS, "the operation")
        if len(operands) != (arity := _OPERATIONS[operation][0]):
            raise InvalidValueError(f"{operation} takes {arity} operands, not {len(operands)}")
        tally = TallyTable(self._table)
        getattr(FieldKernel(self._recipe, tally), operation)(*operands)
        return counts_of(tally.take(), self._recipe.programs)

    def verify(self, seed: int | None = None) -> int:
        """Compare every operation with Sage on edge values; returns the number of cases."""
        field, source = self.field.to_sage(), random.Random(seed)
        numbers = edge_elements(self._p, self._table.input_bits, source)
        cases = 0
        for name, (arity, meaning) in _OPERATIONS.items():
            for leading in product(numbers, repeat=min(arity, 2)):
                operands = (*leading, source.choice(numbers))[:arity]
                expected = meaning(*map(field, operands))
                try:
                    result = getattr(self, name)(*operands)
                except InvalidValueError:
                    result = None
                if result != (None if expected is None else int(expected)):
                    raise VerificationError(
                        f"{self!r} gives {result} for {name}{operands}, and Sage gives {expected}"
                    )
                cases += 1
        return cases

    @cached_property
    def _unity(self) -> bytes:
        return self._load(pow(least_non_square(self._p), split_twos(self._p - 1)[1], self._p))

    def _load(self, value: int) -> bytes:
        number = as_integer(value, "a field element")
        fits = 0 <= number < 1 << self._table.input_bits
        return blocks.load(self._table, number if fits else number % self._p)

    def _run(self, name: str, *operands: int) -> int:
        (result,) = self._table.call(f"field_{name}", *map(self._load, operands))
        return blocks.store(self._table, result)

    def __repr__(self) -> str:
        return f"<FieldKernel {self.backend} for {self.field!r}>"
