"""curvesearch audit."""

import json
from typing import Any

import click

from curvesearch.auditing import audit as auditing
from curvesearch.cli.options import (
    factor_time_option,
    security_option,
    strict_option,
)
from ecfast.cli.common import (
    NEGATIVE,
    entry_option,
    format_option,
    load_curve,
    status_line,
    stop,
    table_text,
)
from ecfast.report.table import FORMATS


@click.command()
@click.argument("curve")
@entry_option
@click.option(
    "--profile",
    type=click.Choice(list(auditing.PROFILES), case_sensitive=False),
    default="default",
    show_default=True,
)
@security_option
@strict_option
@click.option("--chains", is_flag=True, help="Require the level of random addition chains too.")
@factor_time_option
@format_option(*FORMATS)
def audit(curve: str, name: str | None, factor_time: float, output: str, **options: Any) -> None:
    """Give a verdict on each criterion. Exits with 1 if any fails."""
    loaded = load_curve(curve, name)
    with status_line():
        result = auditing.audit(loaded, time_limit=factor_time, **options)
    click.echo(
        json.dumps(result, indent=2) if output == "json" else table_text(result.table(), output)
    )
    if failed := result.with_verdict("fail"):
        stop(f"Failed: {', '.join(failed)}.", NEGATIVE)
