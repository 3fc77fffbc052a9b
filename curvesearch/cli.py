"""curvesearch design | find | audit."""

import json
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any

import click

import ecfast
from curvesearch import auditing, designing, outputs
from curvesearch.search import FAMILIES, Search, plan_search
from ecfast.cli.common import (
    NEGATIVE,
    Commands,
    entry_option,
    format_option,
    note,
    status_line,
    stop,
)
from ecfast.formats.stdcurves import write_document
from ecfast.model.field import show_number

SECURITY_HELP = "Ask for a rho cost of at least 2^(S - 3)."
family_choice = click.Choice(list(FAMILIES), case_sensitive=False)
strict_option = click.option("--strict", is_flag=True, help="Ask for a rho cost of 2^S itself.")
max_c_option = click.option("--max-c", help="The greatest c in 2^bits - c.  [default: 2^20 - 1]")
factor_time_option = click.option(
    "--factor-time",
    type=float,
    default=auditing.DEFAULT_SECONDS,
    show_default=True,
    help="Seconds for each factorisation of the audit.",
)


def show_primes(search: Search, status: Callable[[str], None]) -> None:
    def on_prime(search: Search, p: int) -> None:
        c = show_number((1 << p.bit_length()) - p)
        status(f"{search.primes} primes tried; at 2^{p.bit_length()} - {c}")

    search.on_prime = on_prime


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(ecfast.__version__)
def main() -> None:
    """Find, audit and design elliptic curves. Needs Sage."""


@main.command()
@click.option("--security", type=int, required=True, metavar="S", help=SECURITY_HELP)
@strict_option
@click.option("--family", type=family_choice, default="j0", show_default=True)
@max_c_option
@factor_time_option
@click.option("--out", "folder", type=click.Path(path_type=Path), required=True, metavar="DIR")
@click.option("--force", is_flag=True, help="Replace the files of an earlier design.")
def design(family: str, folder: Path, force: bool, factor_time: float, **options: Any) -> None:
    """Find a curve, then audit, cost, compile, verify and time its kernel."""
    seconds, start = auditing.checked_seconds(factor_time), time.monotonic()
    search = plan_search(family, **options)
    outputs.check_folder(folder, force=force)
    with status_line() as status:

        def progress(step: str, detail: str) -> None:
            number = f"{designing.STEPS.index(step) + 1}/{len(designing.STEPS)}"
            note(f"[{number}] {time.monotonic() - start:5.1f} s  {step:8}{detail}")
            status(step)

        show_primes(search, status)
        result = designing.design(search, seconds, progress)
        if result is None:
            stop(f"No curve found that passes the audit, in {search.primes} primes.", NEGATIVE)
        progress("Write", str(folder))
        outputs.write_files(result, folder)
    click.echo(outputs.summary(result, folder))


@main.command()
@click.option("--family", type=family_choice, required=True)
@click.option("--bits", help="The field's size, or a range like 160..176.")
@max_c_option
@click.option("--field", help="One prime, like 2^127-1, in place of a range.")
@click.option("--security", type=int, metavar="S", help=SECURITY_HELP)
@strict_option
@click.option(
    "--count", type=click.IntRange(1, 1 << 62), default=1, help="Stop after so many.  [default: 1]"
)
@format_option("json")
def find(family: str, count: int, output: str, **options: Any) -> None:
    """List curves, smallest parameters first."""
    search, entries = plan_search(family, **options), []
    try:
        with status_line() as status:
            show_primes(search, status)
            for curve in islice(search, count):
                entries.append(curve.to_dict())
                if output == "text":
                    print(
                        f"{curve.name}: {curve.equation} over {curve.field._field}, "
                        f"prime order {curve.order}",
                        flush=True,
                    )
    finally:
        # An interrupted search still gives what it found.
        if output == "json":
            document = write_document("curvesearch", f"Curves of the family {family}.", entries)
            click.echo(json.dumps(document, indent=2))
    reasons = ", ".join(f"{number} {reason}" for reason, number in (+search.rejected).items())
    tally = f"{search.primes} primes tried" + f"; curves rejected: {reasons}" * bool(reasons)
    if not entries:
        stop(f"No curve found; {tally}.", NEGATIVE)
    note(f"Found {len(entries)}; {tally}.")


@main.command()
@click.argument("curve")
@entry_option
@click.option("--security", type=int, metavar="S", help=SECURITY_HELP)
@strict_option
@factor_time_option
@format_option("json")
def audit(curve: str, name: str | None, factor_time: float, output: str, **level: Any) -> None:
    """Give a verdict on each criterion. Exits with 1 if any fails."""
    loaded = ecfast.curve(curve, name=name)
    with status_line() as status:
        status("proving and factoring")
        result = auditing.audit(loaded, time_limit=factor_time, **level)
    click.echo(json.dumps(result, indent=2) if output == "json" else repr(result))
    if failed := result.with_verdict("fail"):
        stop(f"Failed: {', '.join(failed)}.", NEGATIVE)
