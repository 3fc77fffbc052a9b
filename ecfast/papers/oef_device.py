"""The coordinates and inversions of the paper on GF(p^m), on an emulated Cortex-M4."""

from collections.abc import Iterator, Mapping

from ecfast.cost.means import settings_of
from ecfast.devices.cortex_m import M4
from ecfast.export.contents import Contents
from ecfast.papers import oef_inversions
from ecfast.papers.measures import instructions
from ecfast.papers.rows import Row, experiment

Triple = tuple[str, str, str]

_MODIFIED = "modified-jacobian"
_MIXED: Triple = (_MODIFIED, "jacobian", "affine")
_SINGLE: Triple = (_MODIFIED,) * 3
# Every triple that Tables 5 and 6 compare.
TRIPLES: Mapping[Triple, str] = {
    _MIXED: "2,448,265 cycles; 58.1M a window",
    (_MODIFIED, "chudnovsky", "affine"): "58.1M a window",
    (_MODIFIED, _MODIFIED, "affine"): "59.1M a window",
    ("affine",) * 3: "3,632,657 cycles",
    _SINGLE: "2,711,543 cycles",
}
# Table 3 times the paper's BP. Table 2's estimates leave out the inversion in the prime field.
_INVERSIONS = {
    "bp": ("BP with the paper's chain", "5378 cycles, of which Table 2 estimates 3886"),
    "bp-original": ("BP with Bailey and Paar's chain", "more Frobenius powers, or as many"),
    "bp-shortest": ("BP with the shortest chain", "not given"),
    "im": ("IM", "5431 cycles by Table 2"),
}


def _coordinates() -> Iterator[str]:
    """Run each triple on the same scalars, with the paper's window and precomputation."""
    M4.require_tools()
    kernels = []
    for triple in TRIPLES:
        options = {"coordinates": triple, "window": 4, "precomputation": "affine-simple"}
        settings = settings_of("oef160", "mixed-window", None, options)
        kernels.append(Contents(settings, M4.plan(settings.curve.equation.field)))
    costs = {triple: each.cost for triple, each in zip(TRIPLES, M4.measure(kernels), strict=True)}
    yield from map(instructions, costs.values())
    yield f"{1 - costs[_MIXED] / costs[_SINGLE]:.1%} of the instructions"


def _inversions() -> Iterator[str]:
    counts = {name: oef_inversions.instructions(name) for name in _INVERSIONS}
    yield from map(instructions, counts.values())
    yield f"{counts['im'] / counts['bp']:.2f} in instructions"
    field = settings_of("oef160", "mixed-window", None, {}).curve.equation.field
    weights = M4.weights(M4.plan(field))
    yield f"{weights.I / weights.M:.1f} in instructions"
    yield f"{weights.S / weights.M:.2f} in instructions"


def timings() -> Iterator[Row]:
    def on_device(printed: Mapping[str, str]) -> dict[str, str]:
        return {f"{item}, on a Cortex-M4": figure for item, figure in printed.items()}

    printed = {f"Tables 5 and 6: {', '.join(triple)}": text for triple, text in TRIPLES.items()}
    printed["saved by mixed coordinates"] = "10%"
    yield from experiment(on_device(printed), _coordinates)
    printed = {f"inversion by {label}": text for label, text in _INVERSIONS.values()}
    printed |= {"IM over BP": "1.40 by Table 2", "Table 3: I/M": "7.4", "Table 3: S/M": "0.9"}
    yield from experiment(on_device(printed), _inversions)
