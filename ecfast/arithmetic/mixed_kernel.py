"""The kernel of mixed-window."""

from dataclasses import asdict, replace
from typing import Any

from ecfast.arithmetic.kernel import Kernel
from ecfast.arithmetic.methods import METHODS
from ecfast.arithmetic.point import Point


class MixedKernel(Kernel):
    @property
    def options(self) -> dict[str, Any]:
        assert self._settings.points.mixture
        return super().options | asdict(self._settings.points.mixture)

    def mul(self, k: Any, point: Point) -> Any:
        product = super().mul(k, point)
        if product.is_affine:
            return product
        # Affine coordinates cannot hold the identity, so any failed addition ends up here.
        settings = replace(self._settings, method=METHODS["naf"], window=None)
        return Kernel(self._curve, settings, self._recipe, self._table).mul(k, point)
