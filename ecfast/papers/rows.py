"""A printed value beside a computed one, and the status that comes from comparing the two."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Final, Literal, NamedTuple

from ecfast.errors import UnavailableError

Status = Literal["match", "erratum", "differs", "hardware"]
Basis = Literal["ecfast", "printed", "read"]

# The value comes from the product's code or from Sage.
ECFAST: Final = "ecfast"
# The value is arithmetic on the paper's own figures.
PRINTED: Final = "printed"

UNEXPLAINED = "unexplained"
NOT_RUN = "not run"


class Row(NamedTuple):
    item: str
    printed: str
    computed: str
    status: Status
    reason: str
    basis: Basis


@dataclass(frozen=True)
class Reason:
    """Why one value, and no other, is computed in place of the printed one.

    `pinned` is that value. Write it as a literal: one that is computed would follow a regression.
    """

    status: Literal["erratum", "differs"]
    pinned: int | str
    text: str


def erratum(pinned: int | str, text: str) -> Reason:
    """Explain a value by a mistake in the paper."""
    return Reason("erratum", pinned, text)


def differs(pinned: int | str, text: str) -> Reason:
    """Explain a value by a choice of ecfast's, or by an approximation in the paper."""
    return Reason("differs", pinned, text)


def _decimals(figure: Any) -> int:
    return len(str(figure).partition(".")[2])


def _agrees(figure: Any, computed: Any, within: float = 0) -> bool:
    """Compare as text, or for a float, to the figure's digits or within a share of it."""
    if not isinstance(computed, float):
        return str(figure) == str(computed)
    margin = max(within * float(figure), 0.5 / 10 ** _decimals(figure))
    return abs(computed - float(figure)) <= margin


def row(
    item: str,
    printed: Any,
    computed: Any,
    basis: Literal["ecfast", "printed"],
    reason: Reason | None = None,
    *,
    within: float = 0,
) -> Row:
    """Compare a computed value with the printed one, or with the one that a reason pins.

    A row with a reason never matches: the printed value is then as unexplained as any other.
    `within` is the share by which a float may miss the printed value; it never widens a pin.
    """
    shown = f"{computed:.{_decimals(printed) + 1}f}" if isinstance(computed, float) else computed
    values = item, str(printed), str(shown)
    as_printed = _agrees(printed, computed, within)
    if reason is None and as_printed:
        return Row(*values, "match", f"within {within:.0%}" if within else "", basis)
    if reason is not None and not as_printed and _agrees(reason.pinned, computed):
        return Row(*values, reason.status, reason.text, basis)
    return Row(*values, "differs", UNEXPLAINED, basis)


def misprint(item: str, printed: str, meant: str, text: str) -> Row:
    """Record a misprint that gives nothing to run. The row checks nothing, as its basis says."""
    return Row(item, printed, meant, "erratum", text, "read")


def hardware(item: str, printed: Any, here: str) -> Row:
    """Put a timing of the paper's device beside the product's on this machine."""
    return Row(item, str(printed), here, "hardware", "", ECFAST)


def experiment(printed: Mapping[str, Any], run: Callable[[], Iterable[str]]) -> Iterator[Row]:
    """Give a hardware row for each item and printed value, with what `run` measured for it.

    Where a tool is missing, each row says so, and what to install. A wrong answer is an error.
    """
    try:
        results = list(run())
    except UnavailableError as error:
        yield from (not_run(item, figure, str(error)) for item, figure in printed.items())
    else:
        for (item, figure), here in zip(printed.items(), results, strict=True):
            yield hardware(item, figure, here)


def not_run(item: str, printed: Any, why: str) -> Row:
    """Record a timing of the paper's device that has nothing beside it."""
    return Row(item, str(printed), NOT_RUN, "hardware", why, ECFAST)
