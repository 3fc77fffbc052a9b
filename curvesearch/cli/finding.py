"""curvesearch find."""

import json
from contextlib import closing
from pathlib import Path
from typing import Any

import click

import ecfast
from curvesearch.automorphisms import automorphisms
from curvesearch.cli.options import (
    family_choice,
    max_c_option,
    security_option,
    strict_option,
    twist_option,
)
from curvesearch.finding import search
from curvesearch.finding.options import BASES
from curvesearch.finding.walks.shapes import SHAPES
from curvesearch.security import rho_bits
from ecfast.cli.common import (
    NEGATIVE,
    emit,
    force_option,
    format_option,
    note,
    out_option,
    status_line,
    stop,
)
from ecfast.errors import InvalidValueError
from ecfast.exact.session import termination_as_interrupt
from ecfast.formats.files import check_new
from ecfast.formats.stdcurves import write_document


@click.command()
@click.option("--family", type=family_choice, required=True)
@click.option("--form", help="weierstrass or edwards, for j1728, gls and gls4.")
@click.option("--bits", help="The field's size, or a range like 160..176.")
@click.option("--field", help="One field, like 2^127-1, 65371^10 or 2^167.")
@security_option
@strict_option
@click.option(
    "--primes",
    type=click.Choice(list(SHAPES), case_sensitive=False),
    help="The shape of p, which has --bits bits in each.  [default: minus, 2^bits - c]",
)
@click.option("--prime", "listed", metavar="P", multiple=True, help="Try this prime; repeatable.")
@click.option("--two-adicity", metavar="N", help="2^N must divide p - 1 and the order less 1.")
@click.option("--order", metavar="N", help="So many points, for j0, j1728, cm and cycle.")
@click.option("--seed", metavar="HEX", help="For weierstrass and binary: b from it, as in X9.62.")
@click.option(
    "--basis",
    type=click.Choice(BASES, case_sensitive=False),
    help="The one in which a seed gives a binary b.  [default: polynomial]",
)
@click.option("--edwards-a", metavar="A", help="For edwards: -1 or 1.  [default: -1]")
@click.option("--min-c", help="Start at this c in 2^bits - c, or in the shape of --primes.")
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
    "--count",
    type=click.IntRange(1),
    default=1,
    help="Stop after so many curves; a cycle's pair is never split.  [default: 1]",
)
@click.option("--jobs", type=int, metavar="N", help="Local processes.  [default: 1]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on a Dask cluster.")
@click.option("--checkpoint", type=click.Path(path_type=Path), help="Keep and resume the search.")
@format_option("json")
@out_option
@force_option
def find(
    family: str, listed: tuple[str, ...], output: str, out: Path | None, force: bool, **options: Any
) -> None:
    """List curves, smallest parameters first."""
    if out:
        check_new(out, force=force)
        if options["checkpoint"] and options["checkpoint"].resolve() == out.resolve():
            raise InvalidValueError("the output and the checkpoint must be different files")
    elif force:
        raise InvalidValueError("--force applies only with --out")
    if listed and options["primes"]:
        raise InvalidValueError("give a shape with --primes or a list with --prime, not both")
    if listed:
        options["primes"] = listed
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
    if seed := curve.description.seed:
        group += f", seed {seed.value.hex().upper()}"
    return f"{curve.name}: {curve.equation} over {curve.field.model}, {group}"


def _listing(results: list[Any], family: str, output: str) -> str:
    if output == "text":
        return "".join(f"{line}\n" for line in results)
    document = write_document("curvesearch", f"Curves of the family {family}.", results)
    return json.dumps(document, indent=2) + "\n"
