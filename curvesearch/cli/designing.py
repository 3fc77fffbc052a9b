"""curvesearch design."""

import sys
from functools import partial
from pathlib import Path
from typing import Any

import click

from curvesearch.cli.options import (
    SECURITY_HELP,
    factor_time_option,
    max_c_option,
    strict_option,
    twist_option,
)
from curvesearch.designing import job
from curvesearch.designing.brief import DESIGNED_FAMILIES
from curvesearch.designing.workloads import TASKS
from ecfast.cli.common import NEGATIVE, force_option, note, platform_option, status_line
from ecfast.report.progress import Show, logged_by

_LIMIT_HELP = "Of one multiplication and of a named workload, on cortex-m4 or cortex-m0."


@click.command()
@click.option("--security", type=int, required=True, metavar="S", help=SECURITY_HELP)
@strict_option
@click.option(
    "--workload",
    type=click.Choice(list(TASKS), case_sensitive=False),
    help="Rank by a key exchange, a product of a trusted point, or a product of the generator.  "
    "[default: ecdh]",
)
@click.option(
    "--family",
    type=click.Choice(DESIGNED_FAMILIES, case_sensitive=False),
    multiple=True,
    help="May be repeated.",
)
@platform_option
@click.option("--max-stack", type=click.IntRange(1), metavar="BYTES", help=_LIMIT_HELP)
@click.option("--max-flash", type=click.IntRange(1), metavar="BYTES", help=_LIMIT_HELP)
@twist_option
@click.option("--variable-time", is_flag=True, help="Rank the variable-time methods too.")
@click.option("--allow-warnings", is_flag=True, help="Accept curves with audit warnings.")
@click.option(
    "--catalogue/--no-catalogue", default=True, help="Let its curves save point counting."
)
@max_c_option
@click.option(
    "--time-limit",
    type=float,
    default=job.SEARCH_SECONDS,
    show_default=True,
    help="Seconds to search.",
)
@factor_time_option
@click.option("--out", type=click.Path(path_type=Path), required=True, metavar="DIR")
@force_option
def design(**options: Any) -> None:
    """Measure the quickest families, then audit, compile, verify and time the winner."""
    try:
        with status_line() as status, logged_by(partial(_begin_step, status)):
            result = job.design(**options)
    except job.NoCurveError as error:
        for line in str(error).splitlines():
            note(line)
        sys.exit(NEGATIVE)
    click.echo(result)


def _begin_step(status: Show, line: str) -> None:
    note(line)
    if sys.stderr.isatty():
        # The live line still tells of the step before.
        status("")
