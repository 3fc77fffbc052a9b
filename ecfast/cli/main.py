"""ecfast list | show | cost | bench | verify | cache."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import ecfast
from ecfast.cli.common import Commands, entry_option, format_option, status_line
from ecfast.codegen.plan import BACKENDS
from ecfast.errors import InvalidValueError, require_choice
from ecfast.native import cache as kernel_cache
from ecfast.report.facts import parameter_table
from ecfast.report.plots import IMAGE_FORMATS
from ecfast.report.table import Table, printable

method_option = click.option(
    "--method", "methods", multiple=True, help="May be repeated. By default, every method."
)
table_format_option = format_option("json", "csv", "latex", "html")


def echo_table(table: Table, output: str) -> None:
    click.echo((repr(table) if output == "text" else getattr(table, f"to_{output}")()).rstrip())


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(ecfast.__version__)
def main() -> None:
    """Cost, verify and time elliptic-curve kernels.

    A CURVE is a name from `ecfast list` or a std-curves JSON file.
    """


@main.command("list")
@table_format_option
def list_curves(output: str) -> None:
    """List the catalogue."""
    rows = [
        {
            "name": curve.name,
            "bits": curve.field.bits,
            "form": curve.form,
            "cofactor": curve.cofactor,
            "endomorphism": curve.endomorphism.kind if curve.endomorphism else None,
        }
        for curve in map(ecfast.curve, ecfast.curves())
    ]
    echo_table(Table({key: key.capitalize() for key in rows[0]}, rows), output)


@main.command()
@click.argument("curve")
@entry_option
@format_option("json")
def show(curve: str, name: str | None, output: str) -> None:
    """Show a curve's parameters; as JSON, its std-curves entry."""
    loaded = ecfast.curve(curve, name=name)
    if output == "json":
        click.echo(json.dumps(loaded.to_dict(), indent=2))
        return
    table = parameter_table(loaded._description)
    names = {"methods": loaded.methods + loaded.chain_methods, "back ends": loaded.backends}
    table.rows += [{"parameter": key, "value": ", ".join(each)} for key, each in names.items()]
    echo_table(table, output)


def comparison_command(name: str, summary: str, *, measure: bool) -> Callable[..., Any]:
    @main.command(name, help=summary)
    @click.argument("curves", nargs=-1, required=True, metavar="CURVE...")
    @entry_option
    @method_option
    @click.option("--backend", type=click.Choice(BACKENDS), help="By default, the fastest.")
    @click.option(
        "--plot", type=click.Path(dir_okay=False, path_type=Path), help="A new .png, .svg or .pdf."
    )
    @table_format_option
    def command(
        curves: tuple[str, ...],
        name: str | None,
        methods: tuple[str, ...],
        backend: str | None,
        plot: Path | None,
        output: str,
    ) -> None:
        if plot:
            require_choice(plot.suffix[1:].lower(), IMAGE_FORMATS, "the plot's file type")
            if plot.exists():
                raise InvalidValueError(f"{plot} exists already; remove it or choose another name")
        loaded = [ecfast.curve(curve, name=name) for curve in curves]
        with status_line() as status:
            status("timing")
            table = ecfast.cost.compare(loaded, methods=methods, backend=backend, measure=measure)
        echo_table(table, output)
        if plot:
            plot.write_bytes(table.image(plot.suffix[1:].lower()))

    return command


comparison_command(
    "cost", "Count each method's operations, and predict its time on this machine.", measure=False
)
comparison_command("bench", "Time each method, beside its predicted time.", measure=True)


@main.command()
@click.argument("curve")
@entry_option
@method_option
@click.option(
    "--backend",
    "backends",
    type=click.Choice(BACKENDS),
    multiple=True,
    help="May be repeated. By default, every back end that runs here.",
)
def verify(
    curve: str, name: str | None, methods: tuple[str, ...], backends: tuple[str, ...]
) -> None:
    """Check a curve's field and point kernels against Sage."""
    loaded = ecfast.curve(curve, name=name)
    for backend in backends or loaded.backends:
        names = methods or loaded.methods + loaded.chain_methods
        kernels = [loaded.kernel(method, backend) for method in names]
        checks: dict[str, Any] = {} if methods else {"field": loaded.field.kernel(backend)}
        for what, kernel in (checks | {kernel.method: kernel for kernel in kernels}).items():
            cases = kernel.verify()
            click.echo(
                printable(f"ok  {loaded.name} {what} on {backend}: {cases} cases agree with Sage")
            )


@main.command()
@click.argument("action", type=click.Choice(["list", "path", "clear"]), default="list")
def cache(action: str) -> None:
    """Show or clear the compiled kernels. ECFAST_CACHE moves them."""
    folder = kernel_cache.directory()
    if action == "path":
        click.echo(folder)
    elif action == "clear":
        click.echo(f"Removed {kernel_cache.clear()} kernels from {folder}")
    else:
        sizes = {path.name: path.stat().st_size for path in kernel_cache.entries()}
        click.echo(f"{len(sizes)} kernels, {sum(sizes.values()) // 1024} KiB, in {folder}")
        for entry, size in sizes.items():
            click.echo(f"{entry}  {size // 1024} KiB")
