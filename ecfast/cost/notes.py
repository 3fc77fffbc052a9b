"""The marks and notes that a comparison's tables and plots share."""

import platform as machine
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from ecfast.codegen.requirements import listed
from ecfast.cost.platforms import Platform
from ecfast.methods.base import Settings
from ecfast.report.grid import Note
from ecfast.report.table import Row

DERIVED = "*"
# More than these would make a note longer than its table. Each row has its own.
_MOST_DERIVATIONS = 4
# By the key of a row.
CAVEATS = {
    "short_key": Note(
        "A chain whose key is worth fewer bits than the curve's scalars, so it is less secure.",
        "\N{DAGGER}",
    ),
    "x_only": Note("It gives only a power of x, and no point.", "\N{DOUBLE DAGGER}"),
    "fixed_base": Note("For a fixed point, whose table is not counted.", "\N{SECTION SIGN}"),
}


def caveat_marks(row: Row) -> str:
    return "".join(note.mark for key, note in CAVEATS.items() if row.get(key))


def cost_marks(row: Row) -> str:
    return caveat_marks(row) + (DERIVED if row.get("derived") else "")


def names_of(values: Iterable[str]) -> str:
    """List each name once, as a sentence does."""
    return listed(list(dict.fromkeys(values)))


def methods_by_curve(kernels: Iterable[Settings]) -> str:
    """Name some kernels, as in "eac and eac-x on P-256; eac on Curve25519"."""
    methods: dict[str, list[str]] = {}
    for each in kernels:
        methods.setdefault(each.curve.labels.name, []).append(each.method.name)
    curves: dict[str, list[str]] = {}
    for curve, names in methods.items():
        curves.setdefault(names_of(names), []).append(curve)
    return "; ".join(f"{names} on {names_of(alike)}" for names, alike in curves.items())


def marked_notes(rows: Sequence[Row], *, in_detail: bool) -> list[Note]:
    """Explain each mark that the rows have, and `in_detail` how each cost is derived."""
    notes = [note for key, note in CAVEATS.items() if any(row.get(key) for row in rows)]
    derived: dict[tuple[str, str], list[str]] = {}
    for row in rows:
        if row.get("derived"):
            derived.setdefault((row["platform"], row["derivation"]), []).append(row["curve"])
    if derived:
        sentences = ["Derived: the platform does not give all of this field's costs."]
        if in_detail and len(derived) <= _MOST_DERIVATIONS:
            sentences += [
                f"On {name}, {names_of(curves)}: {how}." for (name, how), curves in derived.items()
            ]
        notes.append(Note(" ".join(sentences), DERIVED))
    return notes


def processor() -> str:
    """Name this machine's processor. A virtual machine may hide all but its family and model."""
    lines = []
    with suppress(OSError):
        lines = Path("/proc/cpuinfo").read_text(errors="replace").splitlines()
    facts = {key.strip(): value.strip() for key, _, value in (x.partition(":") for x in lines)}
    if not facts.keys() >= {"model name", "cpu family", "model"}:
        return machine.processor() or machine.machine()
    return f"{facts['model name']} (family {facts['cpu family']}, model {facts['model']})"


def title_of(platform: Platform) -> str:
    """Give a platform's name as a heading."""
    if platform.references:
        return platform.name
    return "JVM" if platform.name == "jvm" else platform.name.title()


def source_of(platform: Platform) -> str:
    """Say what a platform is, and what its unit means where that is not plain."""
    title = title_of(platform)
    if platform.unit == "instructions":
        return f"{title}: instructions under an emulator, which are not cycles."
    if not platform.references:
        return f"{title}: {processor()}."
    facts = [platform.description.rstrip(".")] if platform.description else []
    if platform.unit == "M":
        kind, reference = next(iter(platform.references.items()))
        facts.append(f"the unit M is a multiplication in a {reference.bits}-bit {kind} field")
    return f"{title}: {'; '.join(facts)}." if facts else f"The platform is {title}."
