"""ecfast cost | bench | plot | formula."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import ecfast
from ecfast.cli.common import (
    NEGATIVE,
    emit,
    entry_option,
    force_option,
    format_option,
    load_curve,
    note,
    platform_option,
    status_line,
    stop,
    table_text,
)
from ecfast.codegen.plan import BACKENDS
from ecfast.cost.comparison import Comparison
from ecfast.cost.entrants import pairs_of
from ecfast.devices.cortex_m import NOT_CYCLES
from ecfast.errors import InvalidValueError, require_choice
from ecfast.export.choice import GOALS
from ecfast.formats.files import check_new
from ecfast.report import plots
from ecfast.report.table import FORMATS, Table, printable

method_option = click.option(
    "--method", "methods", multiple=True, help="May be repeated. By default, every method."
)
backend_option = click.option(
    "--backend", type=click.Choice(BACKENDS), help="By default, the fastest."
)
optimize_option = click.option(
    "--optimize",
    type=click.Choice(GOALS, case_sensitive=False),
    help="Of exported code: size gives up speed for less flash and stack.  [default: speed]",
)
_IMAGE = click.Path(dir_okay=False, path_type=Path)
# What each plot takes beside its file.
_PLOTS = {
    "methods": {"curves", "methods", "platform"},
    "memory": {"curves", "methods", "platform"},
    "accuracy": {"curves", "methods", "platform"},
    "security": {"platform"},
    "winner": {"curves", "methods", "platform", "x", "y"},
    "chains": set[str](),
    "inversions": {"platform"},
}


def _comparing(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        format_option(*FORMATS),
        force_option,
        click.option("--plot", "image", type=_IMAGE, help="Also draw it, as .png, .svg or .pdf."),
        click.option("--tune", is_flag=True, help="Choose the formulas for the platform too."),
        optimize_option,
        platform_option,
        backend_option,
        method_option,
        entry_option,
        click.argument("curves", nargs=-1, required=True, metavar="CURVE..."),
    ):
        command = option(command)
    return command


def _image_kind(image: Path, force: bool) -> str:
    require_choice(image.suffix[1:].lower(), plots.IMAGE_FORMATS, "the plot's file type")
    check_new(image, force=force)
    return image.suffix[1:].lower()


def _note_unused_structure(curves: list[ecfast.Curve]) -> None:
    for curve in curves:
        for sentence in curve.unused_structure:
            note(f"{curve.name}: {sentence}")


def _compare(
    curves: tuple[str, ...],
    name: str | None,
    image: Path | None,
    force: bool,
    output: str,
    **how: Any,
) -> None:
    if force and not image:
        raise InvalidValueError("--force applies only with --plot")
    kind = _image_kind(image, force) if image else ""
    with status_line():
        loaded = [ecfast.curve(each, name=name) for each in curves]
        table = ecfast.cost.compare(loaded, **how)
    click.echo(table_text(table, output))
    if table.unit == "instructions":
        note(NOT_CYCLES)
    _note_unused_structure(loaded)
    if image:
        emit(table.image(kind), image)


@click.command()
@_comparing
@click.option("--phases", is_flag=True, help="Instead: counts by phase, worst cases and memory.")
def cost(phases: bool, **options: Any) -> None:
    """Count each method's operations, and predict its cost on a platform."""
    if not phases:
        _compare(**options)
        return
    if options["platform"] != "host" or any(
        options[n] for n in ("image", "tune", "backend", "force", "optimize")
    ):
        raise InvalidValueError("--phases takes only curves, --name, --method and --format")
    curves = [load_curve(each, options["name"]) for each in options["curves"]]
    pairs = pairs_of(curves, options["methods"])
    profiles = [ecfast.cost.profile(curve, str(name)) for curve, name in pairs]
    headings = {key: text for each in profiles for key, text in each.headings.items()}
    click.echo(
        table_text(Table(headings, (row for each in profiles for row in each)), options["output"])
    )
    _note_unused_structure(curves)


@click.command()
@_comparing
def bench(**options: Any) -> None:
    """Measure each method beside its predicted cost: on this machine, a Cortex-M or the JVM.

    For the platforms cortex-m4, cortex-m0 and jvm, the export is built and checked against Sage.
    A Cortex-M is emulated, which gives instructions, flash and stack.
    """
    _compare(measure=True, **options)


@click.command()
@click.argument("kind", type=click.Choice(list(_PLOTS)))
@click.argument("curves", nargs=-1, metavar="[CURVE]...")
@method_option
@click.option("--platform", help="As for cost.")
@click.option("--x", help="For winner: S, A, I or growth.")
@click.option("--y", help="For winner: S, A, I or growth.")
@click.option("--out", "image", type=_IMAGE, required=True, help="A .png, .svg or .pdf file.")
@force_option
def plot(kind: str, image: Path, force: bool, **options: Any) -> None:
    """Draw costs by method, memory, security level, platform, chain length or degree."""
    given = {key: value for key, value in options.items() if value}
    suffix = _image_kind(image, force)
    for key in given.keys() - _PLOTS[kind]:
        raise InvalidValueError(f"the plot {kind} takes no {key}")
    charts: dict[str, Callable[..., Any]] = {
        "security": ecfast.cost.plot_security,
        "winner": ecfast.cost.plot_winner,
        "chains": ecfast.cost.plot_chain_sizes,
        "inversions": ecfast.cost.plot_inversions,
    }
    with status_line():
        if kind in charts:
            axes = charts[kind](**given, ax=plots.new_axes(shown=False))
        elif "curves" not in given:
            raise InvalidValueError(f"the plot {kind} needs at least one curve")
        else:
            table = ecfast.cost.compare(**given, measure=kind == "accuracy")
            draw = {"memory": Comparison.plot_memory, "accuracy": Comparison.plot_accuracy}
            rows = len(table) if kind == "methods" else 6
            axes = draw.get(kind, Comparison.plot)(table, plots.new_axes(rows, shown=False))
    emit(plots.image(axes, suffix), image)


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--coordinates", help="Like jacobian or twisted/extended-1.  [default: inferred]")
@click.option("--operation", help="Like doubling or addition.  [default: inferred]")
@click.option("--assume", multiple=True, help="An equation, like Z2=1 or i^2=-1. May be repeated.")
@click.option("--curve", help="Also compile it for this curve, and time it.")
def formula(file: Path, curve: str | None, **statement: Any) -> None:
    """Count and prove a file of the Explicit-Formulas Database. Exits with 1 if it is wrong."""
    read = ecfast.read_formula(file, **statement)
    click.echo(printable(f"{read.name}: {read.counts}"))
    click.echo(printable(repr(proof := read.prove())))
    if not proof:
        stop(f"The formula is wrong{' as it was read' if proof.guesses else ''}.", NEGATIVE)
    if curve is not None:
        click.echo(read.bench(curve))
