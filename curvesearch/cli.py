"""curvesearch design | find | audit."""

import json
import time
from contextlib import closing
from pathlib import Path
from typing import Any

import click

import ecfast
from curvesearch.auditing import audit as auditing
from curvesearch.automorphisms import automorphisms
from curvesearch.designing import outputs, pipeline
from curvesearch.designing.contenders import Brief, rank
from curvesearch.designing.fitting import Limits
from curvesearch.finding import search
from curvesearch.finding.families import BINARY_FAMILIES, FAMILY_NAMES
from curvesearch.security import level_of, rho_bits
from ecfast.cli.common import (
    NEGATIVE,
    Commands,
    emit,
    entry_option,
    force_option,
    format_option,
    load_curve,
    note,
    out_option,
    platform_option,
    status_line,
    stop,
    table_text,
)
from ecfast.devices.cortex_m import CortexM
from ecfast.errors import InvalidValueError
from ecfast.exact.session import sage, termination_as_interrupt
from ecfast.formats.files import check_new
from ecfast.formats.numbers import parse_number
from ecfast.formats.stdcurves import write_document
from ecfast.report.table import FORMATS

SECURITY_HELP = "Ask for a rho cost of at least 2^(S - 3)."
_LIMIT_HELP = "Of one multiplication, on the platform cortex-m4 or cortex-m0."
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


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(ecfast.__version__)
def main() -> None:
    """Find, audit and design elliptic curves. Needs Sage."""


@main.command()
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


@main.command()
@click.option("--family", type=family_choice, required=True)
@click.option("--form", help="weierstrass or edwards, for j1728, gls and gls4.")
@click.option("--bits", help="The field's size, or a range like 160..176.")
@click.option("--field", help="One field, like 2^127-1, 65371^10 or 2^167.")
@security_option
@strict_option
@click.option("--min-c", help="Start at this c in 2^bits - c.")
@max_c_option
@click.option("--congruence", help="Of p, like 3mod4.")
@click.option("--limb-bits", help="Only sizes of whole limbs, with c below a limb.")
@click.option("--cofactor", help="Exactly this cofactor.")
@click.option("--max-cofactor", help="Any cofactor up to this.  [default: the family's least]")
@twist_option
@click.option("--min-coefficient", help="Counting families: start at a coefficient of this size.")
@click.option("--max-coefficient", help="Counting families: after this size, go to the next prime.")
@click.option(
    "--discriminant",
    help="For cm, like -7; for eac, -3, -4 or -7; for gls4's Edwards form, -8 or -7.",
)
@click.option("--word-bits", help="For oef, the size of p [16]; for binary, of a word [64].")
@click.option("--degree", help="For oef.")
@click.option("--modulus", help="Of a binary field or a tower's base, like x^167+x^6+1.")
@click.option(
    "--count", type=click.IntRange(1), default=1, help="Stop after so many.  [default: 1]"
)
@click.option("--jobs", type=int, metavar="N", help="Local processes.  [default: 1]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on a Dask cluster.")
@click.option("--checkpoint", type=click.Path(path_type=Path), help="Keep and resume the search.")
@format_option("json")
@out_option
@force_option
def find(family: str, output: str, out: Path | None, force: bool, **options: Any) -> None:
    """List curves, smallest parameters first."""
    if out:
        check_new(out, force=force)
        if options["checkpoint"] and options["checkpoint"].resolve() == out.resolve():
            raise InvalidValueError("the output and the checkpoint must be different files")
    elif force:
        raise InvalidValueError("--force applies only with --out")
    curves = search.find(family, **options)
    results = []
    try:
        with termination_as_interrupt(), status_line(), closing(curves):
            for curve in curves:
                results.append(curve.to_dict() if output == "json" else _line(curve))
                if output == "text" and not out:
                    print(results.pop(), flush=True)
    except BaseException:
        # An interrupted search still gives what it found.
        if results:
            _deliver(_listing(results, family, output), out)
        if curves.tried:
            note(f"Found {curves.found}; {curves.summary}.")
        raise
    if results or (output == "json" and not out):
        _deliver(_listing(results, family, output), out)
    if not curves.found:
        stop(f"No curve found; {curves.summary}.", NEGATIVE)
    note(f"Found {curves.found}; {curves.summary}.")


def _deliver(listing: str, out: Path | None) -> None:
    """Write the curves. If the file cannot take them, standard output gets them."""
    try:
        emit(listing, out)
    except OSError:
        if out:
            emit(listing, None)
        raise


def _line(curve: ecfast.Curve) -> str:
    cofactor = f", cofactor {curve.cofactor}" if curve.cofactor > 1 else ""
    model = curve.description.equation.model
    rho = rho_bits(curve.order, automorphisms(model, curve.order * curve.cofactor, curve.order))
    group = f"prime order {curve.order}{cofactor}, rho 2^{rho:.1f}"
    return f"{curve.name}: {curve.equation} over {curve.field.model}, {group}"


def _listing(results: list[Any], family: str, output: str) -> str:
    if output == "text":
        return "".join(f"{line}\n" for line in results)
    document = write_document("curvesearch", f"Curves of the family {family}.", results)
    return json.dumps(document, indent=2) + "\n"


@main.command()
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
