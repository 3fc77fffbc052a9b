"""Kernels that take a Euclidean addition chain in place of a scalar."""

import random
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from ecfast._ext.table import Table
from ecfast.arithmetic.kernel import Kernel
from ecfast.arithmetic.ladders import Domain, Settings
from ecfast.arithmetic.point import Point
from ecfast.codegen.source import Recipe
from ecfast.eac.chains import Pair, as_text, chi
from ecfast.eac.results import XPower, recoverable_power
from ecfast.errors import InvalidValueError
from ecfast.exact.curves import multiple

if TYPE_CHECKING:
    from ecfast.arithmetic.curve import Curve

# Looking up a member of an enumeration is slow enough to measure.
_CURVE = Domain.CURVE


class ChainKernel(Kernel):
    _runs_batches = False

    def __init__(
        self, curve: "Curve", settings: Settings, recipe: Recipe, table: Table, collisions: bool
    ) -> None:
        super().__init__(curve, settings, recipe, table)
        assert settings.start
        self._start, self._allows_collisions = settings.start, collisions
        self._drops_z = self.method == "eac-x"

    @property
    def options(self) -> dict[str, Any]:
        own = {"start": self._start.option, "allow_collisions": self._allows_collisions}
        return super().options | own

    @property
    def max_length(self) -> int:
        """The longest chain that it takes without `allow_collisions`."""
        return self._start.longest

    @property
    def registers(self) -> int:
        """The field elements that a step keeps alive at once."""
        name = {"eac": "eac_step", "eac-x": "eac_step_x", "eac-zaddb": "eac_zaddb_big"}[self.method]
        return self._recipe.programs[name].registers

    def mul(self, k: Any, point: Point) -> Any:
        chain, start = as_text(k), self._start
        if len(chain) > start.longest and not self._allows_collisions:
            raise InvalidValueError(
                f"the chain has {len(chain)} steps, past the bound of {start.longest} steps for "
                f"this start on {self._curve.name}: distinct chains could give the same point; "
                "pass allow_collisions=True to run it anyway"
            )
        if type(point) is not Point or point.curve is not self._curve or not point._membership:
            self._curve._require_own(point)
            if start.kind == "endomorphism":
                self._require_member(point)
        words = None if point._at_infinity else point._words
        if start.kind == "pair":
            words = _precomputed(point, start.multiples)
        if words:
            words, failed = self._ladder(_CURVE).run(chain.encode(), words)
            if not failed:
                result = Point._make(self._curve, words, False, point._membership or None)
                return self._power(result.x) if self._drops_z else result
        # Within the bound, a step fails only on a point of small order.
        return self._reported(chi(chain, start.multiples) * point)

    @property
    def _power(self) -> type[XPower]:
        return recoverable_power(self._settings.curve.equation.model)

    def _reported(self, point: Point) -> Point | XPower:
        if not self._drops_z:
            return point
        return self._power(pow(point.x, self._power.power, self._curve.field.p))

    def _agrees(self, argument: Any, point: Point, expected: Point) -> bool:
        if self._drops_z and expected.is_identity:
            try:
                self.mul(argument, point)
            except InvalidValueError:
                return True
            return False
        return bool(self.mul(argument, point) == self._reported(expected))

    def _cases(self, samples: int, source: random.Random) -> Iterator[tuple[Any, int, Point]]:
        group, longest = self._settings.curve.group, self._start.longest
        chains = [
            (step * longest)[:length] for step in ("0", "1", "01") for length in (0, 1, longest)
        ]
        chains += ["".join(source.choices("01", k=longest)) for _ in range(samples)]
        for chain in chains:
            base = multiple(group.equation, source.randrange(1, group.order), group.generator)
            yield chain, chi(chain, self._start.multiples), self._curve.from_model(base, True)


@lru_cache(maxsize=16)
def _precomputed(point: Point, multiples: Pair) -> bytes | None:
    """The words of aP and bP, if both are affine."""
    first, second = (k * point for k in multiples)
    return first._words + second._words if first.is_affine and second.is_affine else None
