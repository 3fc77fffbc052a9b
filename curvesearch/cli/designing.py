"""curvesearch design."""

import time
from pathlib import Path
from typing import Any

import click

import ecfast
from curvesearch.auditing import audit as auditing
from curvesearch.cli.options import (
    SECURITY_HELP,
    factor_time_option,
    family_choice,
    max_c_option,
    strict_option,
    twist_option,
)
from curvesearch.designing import outputs, pipeline
from curvesearch.designing.contenders import Brief, rank
from curvesearch.designing.fitting import Limits
from curvesearch.finding.families import BINARY_FAMILIES, FAMILY_NAMES
from curvesearch.security import level_of
from ecfast.cli.common import (
    NEGATIVE,
    force_option,
    note,
    platform_option,
    status_line,
    stop,
)
from ecfast.devices.cortex_m import CortexM
from ecfast.errors import InvalidValueError
from ecfast.exact.session import sage
from ecfast.formats.numbers import parse_number

_LIMIT_HELP = "Of one multiplication, on the platform cortex-m4 or cortex-m0."


@click.command()
@click.option("--security", type=int, required=True, metavar="S", help=SECURITY_HELP)
@strict_option
@click.option("--family", "families", type=family_choice, multiple=True, help="May be repeated.")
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
    "--time-limit", type=float, default=120.0, show_default=True, help="Seconds to search."
)
@factor_time_option
@click.option("--out", "folder", type=click.Path(path_type=Path), required=True, metavar="DIR")
@force_option
def design(
    security: int,
    strict: bool,
    platform: str,
    max_stack: int | None,
    max_flash: int | None,
    time_limit: float,
    factor_time: float,
    folder: Path,
    force: bool,
    **wishes: Any,
) -> None:
    """Weigh the families, find a curve, then audit, compile, verify and time its kernel."""
    seconds, factoring = map(auditing.checked_seconds, (time_limit, factor_time))
    level = level_of(security, strict)
    start = time.monotonic()
    assert level
    if wishes["max_c"] is not None and parse_number(wishes["max_c"], "max-c") < 1:
        raise InvalidValueError("max-c must be at least 1")
    named = wishes["families"]
    if wishes["max_c"] is not None and named and set(named) <= BINARY_FAMILIES:
        raise InvalidValueError(f"max-c does not apply to the family {named[0]}")
    brief = Brief(
        level, ecfast.cost.platform(platform), limits=Limits(max_stack, max_flash), **wishes
    )
    device = brief.platform.device
    if brief.limits.are_set and not isinstance(device, CortexM):
        raise InvalidValueError(
            "--max-stack and --max-flash apply only to the platforms cortex-m4 and cortex-m0; "
            f"{brief.platform.name} has neither measured"
        )
    if device is not None:
        device.require_tools()
    sage()
    outputs.check_folder(folder, brief.platform, force=force)
    with status_line() as status:

        def progress(step: str, detail: str) -> None:
            number = f"{pipeline.STEPS.index(step) + 1}/{len(pipeline.STEPS)}"
            note(f"[{number}] {time.monotonic() - start:5.1f} s  {step:8}{detail}")
            status(step)

        progress("Rank", f"the families on {brief.platform.name}")
        contenders = rank(brief)
        asked = [each for each in contenders if each.family in (brief.families or FAMILY_NAMES)]
        is_bounded = wishes["max_c"] is not None or brief.limits.are_set
        if all(each.status for each in contenders) and not is_bounded:
            raise InvalidValueError("; ".join(f"{each.label} is {each.status}" for each in asked))
        result = pipeline.design(brief, contenders, seconds, factoring, progress)
        if result is None:
            for each in asked:
                note(f"{each.label}: {each.status}")
            fits = " and fits the limits" if brief.limits.are_set else ""
            stop(f"No curve found that passes the audit{fits}.", NEGATIVE)
        progress("Write", str(folder))
        outputs.write_files(result, folder)
    click.echo(outputs.summary(result, folder))
