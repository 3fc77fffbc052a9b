"""Plots that span curves, platforms or sizes. Each takes an Axes, or makes one, and returns it."""

from collections.abc import Iterable
from itertools import count
from typing import TYPE_CHECKING, Any

from ecfast.cost import notes, presets
from ecfast.cost.inversions import inversion
from ecfast.cost.platforms import in_shown_unit, shown_unit, unit_symbol
from ecfast.cost.sketches import cheapest, sketch
from ecfast.eac import bounds
from ecfast.errors import InvalidValueError, as_list, as_positive
from ecfast.model import limits
from ecfast.model.extension import quadratic_field
from ecfast.model.field import PrimeField
from ecfast.model.primes import is_probable_prime
from ecfast.report import plots
from ecfast.report.points import plot_series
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


def plot_security(
    platform: Any = "host",
    levels: Iterable[int] = (64, 96, 128, 160, 192, 256),
    ax: "Axes | None" = None,
) -> "Axes":
    """Plot the best constant-time method of each kind of curve, against the security level."""
    platform = presets.platform(platform)
    data: dict[str, list[tuple[int, float]]] = {label: [] for label in _KINDS}
    derived = set()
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
                if platform.derivation(field):
                    derived.add(label)
    if not all(data.values()):
        raise InvalidValueError("the list of levels is empty")
    sentences = [
        "Predicted cost of one constant-time scalar multiplication on "
        f"{plots.shortened(platform.name)}, on a logarithmic axis. A chain has as many steps as a "
        f"scalar has bits. {notes.source_of(platform)}"
    ]
    if derived:
        sentences.append(f"{notes.DERIVED} Derived: the platform lacks some of these costs.")
    marked = {name + notes.DERIVED if name in derived else name: data[name] for name in data}
    y = f"Cost ({unit_symbol(shown_unit(platform))})"
    return plot_series(
        plots.axes_or_new(ax), marked, "Security level (bits)", y, sentences, log=True
    )


def plot_chain_sizes(ax: "Axes | None" = None) -> "Axes":
    """Plot the least field for chains of each length, beside the field of a scalar as long."""
    levels = range(32, 257, 32)
    names = {(1, 1): "j = 0", (0, 1): "j = 1728", (-1, 2): "discriminant -7"}
    data = {
        f"chains, {name}": [(2 * level, bounds.field_bits(level, *rs)) for level in levels]
        for rs, name in names.items()
    }
    spread = max(max(each)[1] - min(each)[1] for each in zip(*data.values(), strict=True))
    data["scalars"] = [(2 * level, 2 * level) for level in levels]
    sentence = f"The three kinds of chain are within {spread} bits of each other."
    x = "Chain length (steps)"
    return plot_series(plots.axes_or_new(ax), data, x, "Field size (bits)", [sentence])


def plot_inversions(platform: Any = "calmrisc", ax: "Axes | None" = None) -> "Axes":
    """Plot BP against IM at each degree, at the platform's cost of a reduction."""
    reduction = presets.platform(platform).reduction
    degrees = range(2, limits.DEGREE + 1)
    names = {"bp-original": "BP, original chain", "bp": "BP, the paper's chain"}
    names |= {"bp-shortest": "BP, shortest chain", "im": "IM"}
    data = {
        label: [(m, inversion(name, m, special=True).cost(reduction)) for m in degrees]
        for name, label in names.items()
    }
    y = "Cost (word multiplications)"
    sentence = f"One inversion in GF(p^m), where a reduction costs {reduction:g} multiplications."
    return plot_series(plots.axes_or_new(ax), data, "Extension degree m", y, [sentence])
