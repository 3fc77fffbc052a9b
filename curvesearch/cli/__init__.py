"""curvesearch design | find | audit."""

import click

import ecfast
from curvesearch.cli.auditing import audit
from curvesearch.cli.designing import design
from curvesearch.cli.finding import find
from ecfast.cli.common import Commands


@click.group(
    cls=Commands,
    commands=[design, find, audit],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(ecfast.__version__)
def main() -> None:
    """Find, audit and design elliptic curves. Needs Sage."""
