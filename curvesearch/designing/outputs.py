"""The report of a design, and the files that it leaves."""

import json
import tempfile
from functools import cached_property
from pathlib import Path

from curvesearch.designing import summary
from curvesearch.designing.pipeline import Outcome
from curvesearch.designing.reasons import Verdict, ranking_table
from ecfast.cost import Comparison, Platform
from ecfast.errors import InvalidValueError
from ecfast.export.source import Export
from ecfast.formats.stdcurves import write_document
from ecfast.report.facts import parameter_table
from ecfast.report.page import Page
from ecfast.report.table import Table


def check_folder(folder: Path, platform: Platform, *, force: bool) -> None:
    """Refuse a folder that cannot take the files, or that holds some of them already."""
    present = [name for name in summary.file_names(platform) if (folder / name).exists()]
    if present and not force:
        raise InvalidValueError(
            f"{folder} already holds {', '.join(present)}; choose another folder or pass --force"
        )
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InvalidValueError(f"cannot write to {folder}: {error.strerror}") from None


def _by_method(costs: Comparison) -> Table:
    """Leave out the columns that are the same for all of one curve's methods."""
    keys = ("method", "predicted", "measured", "constant_time", "bits", "window", *"MSAIC", "bytes")
    rows = (row | {name: round(row[name]) for name in "MSAIC"} for row in costs)
    return Table({key: costs.headings[key] for key in keys if key in costs.headings}, rows)


class Outputs:
    """A design's report and files. Its plots are drawn once, when they are first needed."""

    def __init__(self, outcome: Outcome) -> None:
        self._outcome = outcome

    @cached_property
    def _cost_plot(self) -> bytes:
        return self._outcome.measured.image("png")

    @cached_property
    def _memory_plot(self) -> bytes:
        return self._outcome.predicted.image("png", plot="memory")

    def write(self, folder: Path) -> None:
        """Write every file aside first, so that a failure leaves earlier files whole."""
        outcome = self._outcome
        entry = outcome.curve.to_dict()
        document = write_document(entry["name"], "Designed by curvesearch.", [entry])
        texts = [json.dumps(document, indent=2) + "\n", outcome.export.source]
        if isinstance(outcome.export, Export):
            texts.append(outcome.export.header)
        report = self.report(folder).html().encode(errors="replace")
        contents = [*map(str.encode, texts), self._cost_plot, self._memory_plot, report]
        names = summary.file_names(outcome.brief.platform)
        with tempfile.TemporaryDirectory(dir=folder) as aside:
            for name, content in zip(names, contents, strict=True):
                Path(aside, name).write_bytes(content)
            for name in names:
                Path(aside, name).replace(folder / name)

    def report(self, folder: Path | None) -> Page:
        """Lay out the result, the ranking, the curve, its audit and its methods' costs."""
        outcome = self._outcome
        curve = outcome.curve
        platform = outcome.brief.platform
        page = Page(f"{curve.equation} over {curve.field.model}")
        page.section(
            "Result",
            f"The workload is {outcome.brief.task.description}. The kernel is "
            f"{summary.kernel_in_words(outcome)}. From Python it takes "
            f"{summary.speed(outcome, outcome.seconds)}. In {summary.code_file(outcome)} it is "
            f"{summary.exported(outcome)}. All that was run agrees with Sage, on "
            f"{outcome.cases} cases.",
        )
        for heading, text in (("Load", summary.load(outcome)), ("Limits", summary.limits(outcome))):
            if text:
                page.paragraph(f"{heading}: {text}.")
        page.code(summary.usage(outcome, folder))
        self._add_ranking(page)
        page.section(
            "Curve", "It is its family's first that the audit accepts, or one of the catalogue's."
        )
        page.table(parameter_table(curve.description))
        page.section("Audit", "A criterion that ran out of time is unverified, which is no pass.")
        page.table(outcome.audit.table())
        page.section(
            "One product by each method, on this machine",
            "The counts are the means of the ladders that run, with precomputation and the affine "
            "conversion. The prediction weighs them by timings of field operations and recodings.",
        )
        page.png(self._cost_plot, "Predicted and measured time of each method")
        page.table(_by_method(outcome.measured))
        page.section(
            f"Cost against memory on {platform.name}", f"Its costs: {platform.description}."
        )
        page.png(self._memory_plot, "Predicted cost against memory")
        if not platform.is_host:
            page.table(_by_method(outcome.predicted))
        return page

    def _add_ranking(self, page: Page) -> None:
        outcome = self._outcome
        verdict = Verdict(outcome.contenders, outcome.brief.platform)
        page.section("Why this family", f"The family {verdict.why}.")
        for heading, text in verdict.remarks().items():
            page.paragraph(f"{heading}: {text}.")
        asked = [each for each in outcome.contenders if outcome.brief.asks_for(each.family)]
        page.table(ranking_table(asked, outcome.brief.platform))
