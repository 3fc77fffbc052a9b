"""Plots that span curves, platforms or sizes. Each takes an Axes, or makes one, and returns it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from typing import TYPE_CHECKING, Any

from ecfast.cost import presets
from ecfast.cost.comparison import in_shown_unit, shown_unit
from ecfast.cost.counting import mean_workload
from ecfast.cost.entrants import MethodChoice, decided_settings, pairs_of
from ecfast.cost.inversions import inversion
from ecfast.cost.selection import choose_settings
from ecfast.cost.sketches import cheapest, sketch
from ecfast.eac import bounds
from ecfast.errors import InvalidValueError, as_list, as_positive, require_choice
from ecfast.model import limits
from ecfast.model.extension import quadratic_field
from ecfast.model.field import PrimeField
from ecfast.model.primes import is_probable_prime
from ecfast.report import plots
from ecfast.report.progress import progress

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# (family, cofactor, p modulo 12)
_KINDS = {
    "Weierstrass, a = -3": ("weierstrass", 1, 7),
    "Edwards": ("edwards", 4, 1),
    "Montgomery": ("montgomery", 4, 7),
    "GLV, j = 0": ("j0", 1, 7),
    "GLS": ("gls", 1, 7),
    "GLS, four dimensions": ("gls4", 1, 7),
    "Addition chains": ("eac", 1, 7),
}
_RATIOS = {
    "S": ("Squaring (M)", 0.5, 1.0),
    "A": ("Addition (M)", 0.0, 0.5),
    "I": ("Inversion (M)", 1.0, 400.0),
    "growth": ("Growth of a product's cost (power of the words)", 0.0, 2.0),
}
_GRID = 60


def plot_security(
    platform: Any = "host",
    levels: Iterable[int] = (64, 96, 128, 160, 192, 256),
    ax: "Axes | None" = None,
) -> "Axes":
    """The best constant-time method of each kind of curve, against the security level."""
    platform = presets.platform(platform)
    data: dict[str, list[tuple[int, float]]] = {label: [] for label in _KINDS}
    with progress() as show:
        for level in sorted(as_positive(each, "a level") for each in as_list(levels, "the levels")):
            if not 16 <= level <= limits.FIELD_BITS // 3:
                raise InvalidValueError(f"a level must be from 16 to {limits.FIELD_BITS // 3}")
            show(f"costing the {level}-bit level")
            for label, (family, cofactor, residue) in _KINDS.items():
                is_chain = family == "eac"
                is_twist = "gls" in family
                bits = (
                    bounds.field_bits(level, 1, 1) if is_chain else level if is_twist else 2 * level
                )
                top = (1 << bits) - ((1 << bits) - residue) % 12
                p = next(filter(is_probable_prime, count(top, -12)))
                field = quadratic_field(p) if is_twist else PrimeField(p)
                curve = sketch("j0" if is_chain else family, None, field, cofactor)
                cost, _ = cheapest(curve, platform.weights(field), chains=is_chain)
                data[label].append((level, in_shown_unit(platform, cost)))
    y = f"Predicted cost on {platform.name} ({shown_unit(platform)})"
    return plots.series(plots.axes_or_new(ax), data, "Security level (bits)", y, log=True)


def plot_winner(
    curves: Any = ("jac256glv", "ted256glv", "eac358", "jac128gls4"),
    x: str = "growth",
    y: str = "A",
    methods: MethodChoice | Iterable[MethodChoice] | None = None,
    platform: Any = "gmp",
    ax: "Axes | None" = None,
) -> "Axes":
    """The cheapest method as two of S, A, I and growth vary; the platform gives the rest.

    By default it ranks the constant-time methods that give a point. A chain competes only if it is
    as long as the shortest scalar, so that it is no less secure.
    """
    for name in (x, y):
        require_choice(name, _RATIOS, "an axis")
    platform = presets.platform(platform)
    if x == y or "prime" not in platform.references:
        raise InvalidValueError(
            "the plane needs two different axes, and a platform with fixed ratios, unlike host"
        )
    chosen = [
        choose_settings(curve.description, each, {})
        if isinstance(each, str)
        else decided_settings(each)
        for curve, each in pairs_of(curves, methods)
    ]
    chosen = [s for s in chosen if methods or (s.method.constant_time and s.method.gives_point)]
    shortest = min((s.curve.group.order.bit_length() for s in chosen), default=0)
    chosen = [s for s in chosen if s.method.key_bits(s.curve) >= shortest]
    if not chosen:
        raise InvalidValueError("there is nothing to compare")
    loads = [(each, each.curve.equation.field, mean_workload(each)) for each in chosen]

    def winner(ratios: dict[str, float]) -> str:
        reference = platform.references["prime"]
        costs = {n: ratio * reference.weights.M for n, ratio in ratios.items() if n != "growth"}
        weights = replace(reference.weights, **costs)
        growth = ratios.get("growth", reference.growth)
        varied = replace(
            platform, references={"prime": replace(reference, weights=weights, growth=growth)}
        )
        by_field = {field: varied.weights(field) for field in {field for _, field, _ in loads}}
        best = min(loads, key=lambda each: by_field[each[1]].cost(each[2]))[0]
        return f"{best.curve.labels.name}: {best.method.name}"

    across, up = _axis(x), _axis(y)
    winners = [[winner({x: first, y: second}) for first in across[1]] for second in up[1]]
    return plots.regions(plots.axes_or_new(ax), across, up, winners)


def _axis(name: str) -> tuple[str, Sequence[float]]:
    label, low, high = _RATIOS[name]
    return label, [low + (high - low) * (step + 0.5) / _GRID for step in range(_GRID)]


def plot_chain_sizes(ax: "Axes | None" = None) -> "Axes":
    """The least field for chains of each length, beside the field of a scalar as long."""
    levels = range(32, 257, 32)
    names = {(1, 1): "j = 0", (0, 1): "j = 1728", (-1, 2): "discriminant -7"}
    data = {
        f"chains, {name}": [(2 * level, bounds.field_bits(level, *rs)) for level in levels]
        for rs, name in names.items()
    }
    data["scalars"] = [(2 * level, 2 * level) for level in levels]
    return plots.series(plots.axes_or_new(ax), data, "Chain length (steps)", "Field size (bits)")


def plot_inversions(platform: Any = "calmrisc", ax: "Axes | None" = None) -> "Axes":
    """BP against IM at each degree, at the platform's cost of a reduction."""
    reduction = presets.platform(platform).reduction
    degrees = range(2, limits.DEGREE + 1)
    names = {"bp-original": "BP, original chain", "bp": "BP, the paper's chain"}
    names |= {"bp-shortest": "BP, shortest chain", "im": "IM"}
    data = {
        label: [(m, inversion(name, m, special=True).cost(reduction)) for m in degrees]
        for name, label in names.items()
    }
    y = f"Cost (word multiplications; a reduction is {reduction:g})"
    return plots.series(plots.axes_or_new(ax), data, "Extension degree m", y)
