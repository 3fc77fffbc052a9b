"""The kernel of mixed-window."""

from dataclasses import replace
from typing import Any

from ecfast.arithmetic.kernel import Kernel
from ecfast.arithmetic.methods import METHODS
from ecfast.arithmetic.point import Point


class MixedKernel(Kernel):
    _runs_batches = False

    def mul(self, k: Any, point: Point) -> Any:
        product = super().mul(k, point)
        if product.is_affine:
            return product
        # Affine coordinates cannot hold the identity, so any failed addition ends up here.
        settings = replace(self._settings, method=METHODS["naf"], window=None)
        return Kernel(self._curve, settings, self._recipe, self._table).mul(k, point)
