"""What both commands share: exit codes, progress, and the way a curve is named."""

import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn, TypeVar

import click
from rich.console import Console
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from ecfast.errors import EcfastError, VerificationError
from ecfast.report.table import printable

NEGATIVE, BAD_INPUT, INTERRUPTED = 1, 2, 130

Function = TypeVar("Function", bound=Callable[..., Any])

entry_option = click.option("--name", help="The entry to take, from a file that holds several.")


def format_option(*formats: str) -> Callable[[Function], Function]:
    choice = click.Choice(["text", *formats], case_sensitive=False)
    return click.option("--format", "output", type=choice, default="text", show_default=True)


def note(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def stop(message: str, code: int) -> NoReturn:
    note(message)
    sys.exit(code)


class Commands(click.Group):
    """Turns every refusal into a message and an exit code."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with warnings.catch_warnings():
                warnings.showwarning = lambda message, *_, **__: note(f"Warning: {message}")
                return super().invoke(ctx)
        except VerificationError as error:
            stop(f"Verification failed: {error}", NEGATIVE)
        except BrokenPipeError:
            raise
        except (EcfastError, OSError) as error:
            stop(f"Error: {error}", BAD_INPUT)
        except KeyboardInterrupt:
            stop("Interrupted.", INTERRUPTED)


@contextmanager
def status_line() -> Iterator[Callable[[str], None]]:
    """Gives a function that shows what is going on, where standard error is a terminal."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield lambda _: None
        return
    # Results stay on standard output, so the display takes that over only on a terminal.
    spinner = Spinner("dots")
    with Live(spinner, console=console, transient=True, redirect_stdout=sys.stdout.isatty()):
        yield lambda text: spinner.update(text=Text(printable(text)))
