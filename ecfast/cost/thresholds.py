"""Break-even points: the ratios of costs at which one method overtakes another."""

from dataclasses import replace
from math import inf
from typing import Any

from ecfast.arithmetic import loading
from ecfast.cost import presets
from ecfast.cost.counting import Weights
from ecfast.cost.inversions import inversion
from ecfast.cost.loops import phase_counts
from ecfast.cost.means import expected, settings_of
from ecfast.errors import InvalidValueError

# The paper counts products alone, and a squaring as one.
_PRODUCTS_ONLY = Weights(M=1, S=1, A=0, I=0, C=0, scan=0)


def _in_multiplications(platform: Any, curve: Any) -> Weights:
    weights = presets.platform(platform).weights(loading.curve(curve))
    return Weights(**{name: getattr(weights, name) / weights.M for name in "MSAIC"}, scan=0)


def eac_break_even(
    chain_curve: Any = "eac358",
    glv_curve: Any = "jac256glv",
    platform: Any = None,
    window: int = 1,
) -> float:
    """A chain beats GLV-SAC while its field's product costs less than this times the other's.

    With no platform, it counts as the paper does: the products of the two main loops.
    """
    chain = settings_of(chain_curve, "eac", None, {})
    aligned = settings_of(glv_curve, "glv-sac", None, {"window": window})
    if platform is None:
        glv, eac = (_PRODUCTS_ONLY.of(phase_counts(each, "main loop")) for each in (aligned, chain))
        return glv / eac
    glv = _in_multiplications(platform, glv_curve).of(expected(glv_curve, "glv-sac", window=window))
    return glv / _in_multiplications(platform, chain_curve).of(expected(chain_curve, "eac"))


def affine_break_even(curve: Any = "oef160", platform: Any = "calmrisc", window: int = 4) -> float:
    """Affine coordinates beat the default ones while I/M is below this."""
    curve = loading.curve(curve)
    if curve.field.degree == 1 or not (curve.field.p == 2 or "mixed-window" in curve.methods):
        raise InvalidValueError(
            "affine coordinates run on Weierstrass curves over binary and extension fields only"
        )
    method = "wnaf" if curve.field.p == 2 else "mixed-window"
    affine, usual = (
        expected(curve, method, window=window, coordinates=c) for c in ("affine", None)
    )
    weights = replace(_in_multiplications(platform, curve), I=0)
    return (weights.of(usual) - weights.of(affine)) / (affine.I - usual.I)


def bp_break_even(m: int = 10, special: bool = True) -> float:
    """BP beats IM once a reduction costs more than this many word multiplications.

    It is 0 where BP always wins, and infinite where it never does.
    """
    bp, im = inversion("bp", m, special), inversion("im", m)
    if bp.reductions >= im.reductions:
        return inf
    return max((bp.multiplications - im.multiplications) / (im.reductions - bp.reductions), 0)
