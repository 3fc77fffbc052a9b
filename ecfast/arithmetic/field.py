"""Fields and their kernels."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from itertools import product
from typing import Any

from ecfast._ext.fields.roots import square_root
from ecfast._ext.table import Table, TallyTable
from ecfast.codegen.source import Recipe
from ecfast.cost.counting import counts_of
from ecfast.cost.selection import PLAN_OPTIONS, available_backends, given_options, recipes_for
from ecfast.errors import InvalidValueError, VerificationError, as_integer, require_choice
from ecfast.exact.fields import sage_element, sage_field, value_of
from ecfast.exact.samples import edge_elements, seeded
from ecfast.model.extension import Extension, ExtensionField
from ecfast.model.field import FiniteField, Public, Value
from ecfast.model.powers import root_chain, root_of_unity
from ecfast.model.tower import BinaryTower
from ecfast.native import blocks
from ecfast.native.generic import interpreted_table
from ecfast.native.loader import first_table
from ecfast.program.counts import Counts, WordCounts

# Each operation's number of operands, and all its answers on Sage's elements.
_OPERATIONS: dict[str, tuple[int, Callable[..., list[Any]]]] = {
    "add": (2, lambda a, b: [a + b]),
    "sub": (2, lambda a, b: [a - b]),
    "neg": (1, lambda a: [-a]),
    "half": (1, lambda a: [a / 2]),
    "mul": (2, lambda a, b: [a * b]),
    "sqr": (1, lambda a: [a**2]),
    "inv": (1, lambda a: [~a] if a else []),
    "sqrt": (1, lambda a: [root := a.sqrt(), -root] if a.is_square() else []),
    "sub_double": (2, lambda a, b: [a - 2 * b]),
    "sub_sum": (3, lambda a, b, c: [a - b - c]),
    "triple": (1, lambda a: [3 * a]),
    "triple_half": (1, lambda a: [3 * a / 2]),
    "mul_sub": (3, lambda a, b, c: [a * b - c]),
}


class Field:
    """A finite field. An element is an int, a bit vector in a binary field, or in an extension
    field or a tower a tuple of coefficients, low degree first."""

    def __init__(self, field: FiniteField) -> None:
        self._field = field

    @property
    def model(self) -> FiniteField:
        """The field's exact arithmetic on plain values, which the lower layers work with."""
        return self._field

    @property
    def p(self) -> int:
        return self._field.p

    characteristic = p

    @property
    def degree(self) -> int:
        """The degree over the prime field, which for a tower is twice that of its base."""
        return self._field.degree

    @property
    def base(self) -> "Field | None":
        """The field of an element's coefficients, if an element is a tuple of them."""
        return Field(self._field.base) if isinstance(self._field, Extension) else None

    @property
    def order(self) -> int:
        return self._field.size

    @property
    def bits(self) -> int:
        return self._field.bits

    @property
    def modulus(self) -> Public:
        """p, or the irreducible polynomial in the form of an element."""
        return getattr(self._field, "modulus", self._field.p)

    @property
    def backends(self) -> list[str]:
        """Those that can run on this machine."""
        return available_backends(self._field, None)

    def kernel(self, backend: str | None = None, **options: Any) -> "FieldKernel":
        """Keywords: multiplication, reduction, inversion, word_bits."""
        recipes = recipes_for(self._field, None, backend, given_options(options, PLAN_OPTIONS))
        return FieldKernel(*first_table(recipes))

    def to_sage(self) -> Any:
        return sage_field(self._field)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Field) and self._field == other.model

    def __hash__(self) -> int:
        return hash(self._field)

    def __repr__(self) -> str:
        return f"GF({self._field})"


class FieldKernel:
    """Native arithmetic in one field. It takes any coefficients and returns reduced ones."""

    def __init__(self, recipe: Recipe, table: Table) -> None:
        self._recipe = recipe
        self._table = table
        self._field = recipe.plan.field

    @property
    def recipe(self) -> Recipe:
        """All that the compiled operations depend on."""
        return self._recipe

    @property
    def table(self) -> Table:
        """The compiled or interpreted operations."""
        return self._table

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

    def add(self, a: Public, b: Public) -> Public:
        return self._run("add", a, b)

    def sub(self, a: Public, b: Public) -> Public:
        return self._run("sub", a, b)

    def neg(self, a: Public) -> Public:
        return self._run("neg", a)

    def half(self, a: Public) -> Public:
        return self._run("half", a)

    def mul(self, a: Public, b: Public) -> Public:
        return self._run("mul", a, b)

    def sqr(self, a: Public) -> Public:
        return self._run("sqr", a)

    def sub_double(self, a: Public, b: Public) -> Public:
        """a - 2b, reduced once."""
        return self._run("sub_double", a, b)

    def sub_sum(self, a: Public, b: Public, c: Public) -> Public:
        """a - b - c, reduced once."""
        return self._run("sub_sum", a, b, c)

    def triple(self, a: Public) -> Public:
        """3a, reduced once."""
        return self._run("triple", a)

    def triple_half(self, a: Public) -> Public:
        """3a/2, reduced once."""
        return self._run("triple_half", a)

    def mul_sub(self, a: Public, b: Public, c: Public) -> Public:
        """ab - c, reduced once."""
        return self._run("mul_sub", a, b, c)

    def inv(self, a: Public) -> Public:
        if not self._field.element(inverse := self._run("inv", a), "an inverse"):
            raise InvalidValueError("zero has no inverse")
        return inverse

    def sqrt(self, a: Public) -> Public:
        """Of two roots, the one with the smaller number: the sum of a[i] p^i."""
        field = self._field
        element = self._load(a)
        twos, chain = root_chain(field)
        unity = element if twos < 2 else self._unity
        root = self._store(square_root(self._table, element, unity, chain, twos))
        if field.reduce(root * root) != self._store(element):
            raise InvalidValueError("the element is not a square, so it has no square root")
        return field.public(min(root, field.reduce(-root), key=field.number))

    def count(self, operation: str, *operands: Public) -> Counts:
        """The field operations that one call performs.

        On the generic back end of an optimal extension or binary field, `words` also has what
        its word-level counters saw.
        """
        require_choice(operation, self._operations, "the operation")
        if len(operands) != (arity := _OPERATIONS[operation][0]):
            raise InvalidValueError(f"{operation} takes {arity} operands, not {len(operands)}")
        own = None if self._recipe.plan.target.is_compiled else interpreted_table(self._recipe)
        tally = TallyTable(own or self._table)
        if own:
            own.field.start_counting()
        getattr(FieldKernel(self._recipe, tally), operation)(*operands)
        words = own.field.take_counts() if own else []
        counts = counts_of(tally.take(), self._recipe)
        return replace(counts, words=WordCounts(*words)) if any(words) else counts

    def verify(self, seed: int | None = None) -> int:
        """Compare every operation with Sage on edge values; returns the number of cases."""
        field = self._field
        source = seeded(seed)
        exact = {
            each: sage_element(field, each)
            for each in edge_elements(field, self._table.input_bits, source)
        }
        elements = list(exact)
        cases = 0
        for name in self._operations:
            arity, meaning = _OPERATIONS[name]
            for leading in product(elements, repeat=min(arity, 2)):
                operands = (*leading, source.choice(elements))[:arity]
                answers = [value_of(field, each) for each in meaning(*map(exact.get, operands))]
                expected = field.public(min(answers, key=field.number)) if answers else None
                try:
                    result = getattr(self, name)(*operands)
                except InvalidValueError:
                    result = None
                if result != expected:
                    raise VerificationError(
                        f"{self!r} gives {result} for {name}{operands}, and Sage gives {expected}"
                    )
                cases += 1
        return cases

    @property
    def _operations(self) -> list[str]:
        return [name for name in _OPERATIONS if not (self._field.is_binary and "half" in name)]

    @cached_property
    def _unity(self) -> bytes:
        return self._load(self._field.public(root_of_unity(self._field)))

    def _load(self, value: Public) -> bytes:
        """What the native code can take unreduced, it is given unreduced."""
        field = self._field
        limit = 1 << self._table.input_bits
        what = "a field element"
        if isinstance(field, ExtensionField):
            parts = field.coefficients(value, what)
            packed = field.join(part if 0 <= part < limit else part % field.p for part in parts)
        elif isinstance(field, BinaryTower):
            packed = field.pack(field.element(value, what))
        elif not 0 <= (packed := as_integer(value, what)) < limit:
            packed = field.pack(field.element(packed, what))
        return blocks.load(self._table, packed)

    def _store(self, element: bytes) -> Value:
        return self._field.unpack(blocks.store(self._table, element))

    def _run(self, name: str, *operands: Public) -> Public:
        if f"field_{name}" not in self._recipe.programs:
            raise InvalidValueError("2 is zero in a binary field, so nothing can be halved")
        (result,) = self._table.call(f"field_{name}", *map(self._load, operands))
        return self._field.public(self._store(result))

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(self.field.kernel, self.backend, **self.options), ()

    def __repr__(self) -> str:
        return f"<FieldKernel {self.backend} for {self.field!r}>"
