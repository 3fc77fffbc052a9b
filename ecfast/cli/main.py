"""The `ecfast` command: the catalogue, the papers and the cache."""

import json
from collections import Counter
from typing import Any

import click

import ecfast
from ecfast.cli import costs, exports, verification
from ecfast.cli.common import (
    NEGATIVE,
    Commands,
    check_latex,
    entry_option,
    format_option,
    latex_options,
    load_curve,
    note,
    status_line,
    stop,
    table_text,
)
from ecfast.native import cache as kernel_cache
from ecfast.papers import PAPERS
from ecfast.papers.rows import UNEXPLAINED
from ecfast.report.facts import parameter_table
from ecfast.report.table import FORMATS, Table


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(ecfast.__version__)
def main() -> None:
    """Cost, verify and time elliptic-curve kernels.

    A CURVE is a name from `ecfast list --all`, an OID, a folder of SafeCurves or a file: JSON,
    CSV, lines of key = value, the text of `openssl ecparam`, or parameters, a key or a certificate
    in PEM or DER.
    """


for command in (
    costs.cost,
    costs.bench,
    costs.plot,
    costs.formula,
    exports.export,
    verification.verify,
):
    main.add_command(command)


@main.command("list")
@click.option("--all", "everything", is_flag=True, help="With the curves compiled on first use.")
@format_option(*FORMATS)
@latex_options
def list_curves(everything: bool, output: str, **latex: Any) -> None:
    """List the catalogue."""
    check_latex(output, **latex)
    rows = [
        {
            "name": curve.name,
            "bits": curve.field.bits,
            "form": curve.form,
            "cofactor": curve.cofactor,
            "endomorphism": curve.endomorphism.kind if curve.endomorphism else None,
        }
        for curve in map(ecfast.curve, ecfast.curves(all=everything))
    ]
    table = Table({key: key.capitalize() for key in rows[0]}, rows, "The curves of the catalogue.")
    click.echo(table_text(table, output, **latex))


@main.command()
@click.argument("curve")
@entry_option
@format_option("json")
def show(curve: str, name: str | None, output: str) -> None:
    """Show a curve's parameters; as JSON, its std-curves entry."""
    loaded = load_curve(curve, name)
    if output == "json":
        click.echo(json.dumps(loaded.to_dict(), indent=2))
        return
    table = parameter_table(loaded.description, loaded.unused_structure)
    names = {"methods": loaded.methods + loaded.chain_methods, "back ends": loaded.backends}
    table.rows += [{"parameter": key, "value": ", ".join(each)} for key, each in names.items()]
    click.echo(table_text(table, output))


@main.command()
@click.argument("paper", type=click.Choice(list(PAPERS), case_sensitive=False), required=False)
@click.option("--timings/--no-timings", default=True, help="Repeat the timing experiments here.")
@format_option(*FORMATS)
@latex_options
def reproduce(paper: str | None, timings: bool, output: str, **latex: Any) -> None:
    """Recompute a paper's figures, or all five papers', beside the printed ones."""
    check_latex(output, **latex)
    with status_line():
        table = ecfast.reproduce(paper, timings=timings)
    click.echo(table_text(table, output, **latex))
    tally = Counter(row["status"] for row in table)
    note(f"{len(table)} rows: {', '.join(f'{times} {status}' for status, times in tally.items())}.")
    unexplained = [row for row in table if row["reason"] == UNEXPLAINED]
    for row in unexplained:
        note(f"Unexplained in {row['paper']}: {row['item']} is {row['computed']}.")
    if unexplained:
        stop("Some rows differ with no known reason.", NEGATIVE)


@main.command()
@click.argument("action", type=click.Choice(["list", "path", "clear"]), default="list")
def cache(action: str) -> None:
    """Show or clear the compiled kernels and timings. ECFAST_CACHE moves them."""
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
