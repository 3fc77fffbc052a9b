"""The five papers' tables, counts, constants and examples, recomputed beside what they print."""

from collections.abc import Iterator

from ecfast.errors import as_flag, require_choice
from ecfast.exact.session import sage
from ecfast.papers import binary, eac, gls, glv174, oef
from ecfast.papers.rows import Row
from ecfast.report.progress import progress
from ecfast.report.table import Table

PAPERS = {"glv174": glv174, "gls": gls, "eac": eac, "binary": binary, "oef": oef}


def reproduce(paper: str | None = None, *, timings: bool = True) -> Table:
    """Return a row for each item of one paper, or of all: glv174, gls, eac, binary and oef.

    The status is "match", "erratum", "differs", or "hardware" for a timing of the paper's
    device, which stands beside one of this machine. A value that is not the expected one has the
    status "differs" and the reason "unexplained". The basis says where the computed value comes
    from: "ecfast" (the product's code or Sage), "printed" (arithmetic on the paper's own figures)
    or "read" (a misprint found by reading).
    """
    names = list(PAPERS) if paper is None else [str(paper).lower()]
    require_choice(names[0], PAPERS, "the paper")
    timings = as_flag(timings, "timings")
    sage()

    def rows_of(name: str) -> Iterator[Row]:
        yield from PAPERS[name].figures()
        yield from PAPERS[name].timings() if timings else ()

    rows = []
    with progress() as show:
        for name in names:
            for row in rows_of(name):
                show(f"{name}: {row.item}")
                rows.append({"paper": name, **row._asdict()})
    caption = "Printed figures beside those that ecfast computes."
    return Table({key: key.capitalize() for key in rows[0]}, rows, caption)
