"""What both commands share: exit codes, progress, and the way a curve is named."""

import errno
import os
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NoReturn, TextIO, TypeVar

import click
from rich.console import Console
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

import ecfast
from ecfast.cost import platform_names
from ecfast.errors import EcfastError, InvalidValueError, VerificationError
from ecfast.exact.session import Terminated
from ecfast.formats.files import write_whole
from ecfast.report.progress import Show, shown_by
from ecfast.report.table import Table, printable

NEGATIVE, BAD_INPUT = 1, 2
# As a shell reports them: 128 plus the number of SIGINT, SIGPIPE or SIGTERM.
INTERRUPTED, CLOSED_PIPE, TERMINATED = 130, 141, 143
_FIRST_LOG_SECONDS, _LOG_SECONDS = 1, 10

Function = TypeVar("Function", bound=Callable[..., Any])

entry_option = click.option("--name", help="The entry to take, from a file that holds several.")
out_option = click.option(
    "--out", type=click.Path(path_type=Path), metavar="FILE", help="In place of standard output."
)
PLATFORM_HELP = f"{', '.join(platform_names())}, a TOML file, or ratios like S=0.8,I=100."
platform_option = click.option("--platform", default="host", show_default=True, help=PLATFORM_HELP)
force_option = click.option("--force", is_flag=True, help="Replace files that exist.")


def format_option(*formats: str) -> Callable[[Function], Function]:
    choice = click.Choice(["text", *formats], case_sensitive=False)
    return click.option("--format", "output", type=choice, default="text", show_default=True)


def latex_options(command: Function) -> Function:
    """Add the options of `Table.to_latex`, which `check_latex` and `table_text` take."""
    for option in (
        click.option("--bare", is_flag=True, help="For latex: the tabular without its float."),
        click.option("--label", help="For latex: the float's label."),
        click.option("--caption", help="For latex: the float's caption, as plain text."),
    ):
        command = option(command)
    return command


def check_latex(output: str, **latex: Any) -> None:
    """Refuse options of LaTeX that do not apply, before the table is worked out."""
    if output == "latex":
        Table({"": ""}, [], "Any caption").to_latex(**latex)
    elif given := [name for name, value in latex.items() if value not in (None, False)]:
        raise InvalidValueError(f"--{given[0]} applies only to the format latex")


def table_text(table: Table, output: str, **latex: Any) -> str:
    if output == "latex":
        return table.to_latex(**latex)
    return str(table if output == "text" else getattr(table, f"to_{output}")()).rstrip()


def note(message: str) -> None:
    """Write to standard error. If that has no reader or no room, the work still goes on."""
    try:
        print(printable(message), file=sys.stderr, flush=True)
    except OSError:
        _drop_unwritten(sys.stderr)


def stop(message: str, code: int) -> NoReturn:
    note(message)
    sys.exit(code)


class Commands(click.Group):
    """Turns every refusal into a message and an exit code."""

    def make_context(self, *arguments: Any, **options: Any) -> click.Context:
        # --help and --version write their text here.
        with _exit_codes():
            return super().make_context(*arguments, **options)

    def invoke(self, ctx: click.Context) -> Any:
        with _exit_codes(), warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: note(f"Warning: {message}")
            warnings.filterwarnings("ignore", "cypari2 leaked")
            return super().invoke(ctx)


@contextmanager
def _exit_codes() -> Iterator[None]:
    try:
        yield
    except VerificationError as error:
        stop(f"Verification failed: {error}", NEGATIVE)
    except EcfastError as error:
        stop(f"Error: {error}", BAD_INPUT)
    except BrokenPipeError:
        _drop_unwritten(sys.stdout)
        sys.exit(CLOSED_PIPE)
    except OSError as error:
        _drop_unwritten(sys.stdout)
        place = error.filename or ("cannot write" if error.errno == errno.ENOSPC else None)
        stop(f"Error: {place}: {error.strerror}" if place else f"Error: {error}", BAD_INPUT)
    except Terminated:
        stop("Terminated.", TERMINATED)
    except KeyboardInterrupt:
        stop("Interrupted.", INTERRUPTED)


def _drop_unwritten(stream: TextIO) -> None:
    """Python flushes its streams as it exits, and would report the same failure again."""
    try:
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def load_curve(source: str, name: str | None = None) -> ecfast.Curve:
    """Load a curve, with progress in case its points must be counted."""
    with status_line():
        return ecfast.curve(source, name=name)


@contextmanager
def status_line() -> Iterator[Show]:
    """Progress goes to standard error: a live line on a terminal, and elsewhere a log."""
    console, due = Console(stderr=True), time.monotonic() + _FIRST_LOG_SECONDS
    spinner = Spinner("dots")

    def show(text: str) -> None:
        nonlocal due
        if console.is_terminal:
            spinner.update(text=Text(printable(text)))
        elif time.monotonic() >= due:
            due = time.monotonic() + _LOG_SECONDS
            note(text)

    with shown_by(show), ExitStack() as stack:
        if console.is_terminal:
            # Results stay on standard output, so the display takes that over only on a terminal.
            stack.enter_context(
                Live(spinner, console=console, transient=True, redirect_stdout=sys.stdout.isatty())
            )
        yield show


def emit(content: str | bytes, path: Path | None) -> None:
    if path:
        write_whole(path, content.encode() if isinstance(content, str) else content)
    else:
        click.echo(content, nl=False)
