"""The options that several of the commands take."""

import click

from curvesearch.auditing import audit as auditing
from curvesearch.finding.families import FAMILY_NAMES

SECURITY_HELP = "Ask for a rho cost of at least 2^(S - 3)."
family_choice = click.Choice(FAMILY_NAMES, case_sensitive=False)
security_option = click.option("--security", type=int, metavar="S", help=SECURITY_HELP)
strict_option = click.option("--strict", is_flag=True, help="Ask for a rho cost of 2^S itself.")
max_c_option = click.option("--max-c", help="The greatest c in 2^bits - c.  [default: 2^20 - 1]")
twist_option = click.option("--twist-secure", is_flag=True, help="Demand a secure twist.")
factor_time_option = click.option(
    "--factor-time",
    type=float,
    default=auditing.DEFAULT_SECONDS,
    show_default=True,
    help="Seconds for each factorisation of the audit.",
)
