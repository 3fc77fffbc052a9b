"""The files and the summary that the main job leaves."""

import json
import tempfile
from pathlib import Path

from curvesearch.designing.contenders import Contender
from curvesearch.designing.pipeline import PREDICTED_SLOWER, Design
from ecfast.cost import Platform
from ecfast.cost.comparison import in_shown_unit, shown_unit
from ecfast.cost.counting import mean_workload
from ecfast.devices import jvm
from ecfast.devices.base import Measurement
from ecfast.errors import InvalidValueError
from ecfast.export.java.source import JavaExport
from ecfast.export.source import Export
from ecfast.formats.stdcurves import write_document
from ecfast.report import plots
from ecfast.report.facts import parameter_table
from ecfast.report.page import Page
from ecfast.report.table import Table, printable


def file_names(platform: Platform) -> tuple[str, ...]:
    """List the files that a design for this platform leaves."""
    code = ("Kernel.java",) if platform.device is jvm.DEVICE else ("kernel.c", "kernel.h")
    return ("curve.json", *code, "cost.png", "memory.png", "report.html")


def check_folder(folder: Path, platform: Platform, *, force: bool) -> None:
    """Refuse before the work starts, not after."""
    present = [name for name in file_names(platform) if (folder / name).exists()]
    if present and not force:
        raise InvalidValueError(
            f"{folder} already holds {', '.join(present)}; choose another folder or pass --force"
        )
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InvalidValueError(f"cannot write to {folder}: {error.strerror}") from None


def write_files(design: Design, folder: Path) -> None:
    """All are written aside first, so that a failure leaves earlier files whole."""
    entry = design.curve.to_dict()
    document = write_document(entry["name"], "Designed by curvesearch.", [entry])
    memory = design.predicted.plot_memory(plots.new_axes(shown=False))
    images = design.measured.image("png"), plots.image(memory, "png")
    texts = [json.dumps(document, indent=2) + "\n", design.export.source]
    if isinstance(design.export, Export):
        texts.append(design.export.header)
    names = file_names(design.brief.platform)
    report = _report(design, folder, *images).encode(errors="replace")
    with tempfile.TemporaryDirectory(dir=folder) as aside:
        for name, content in zip(names, [*map(str.encode, texts), *images, report], strict=True):
            Path(aside, name).write_bytes(content)
        for name in names:
            Path(aside, name).replace(folder / name)


def usage(design: Design, folder: Path) -> str:
    product = "C.random_scalar() * C.generator"
    if design.kernel.method in design.curve.chain_methods:
        product = "ecfast.eac.multiply(ecfast.eac.random_chain(C), C.generator)"
    elif design.kernel.method != design.curve.kernel().method:
        product = f'C.kernel("{design.kernel.method}").mul(C.random_scalar(), C.generator)'
    path = json.dumps(str(folder / "curve.json"), ensure_ascii=False)
    return f"import ecfast\nC = ecfast.curve({path})\nP = {product}\nprint(P.x, P.y)"


def ranking_table(contenders: list[Contender], platform: Platform) -> Table:
    rows = [
        {
            "family": each.label,
            "bits": each.settings and each.settings.curve.equation.field.bits,
            "method": each.settings and each.settings.method.name,
            "predicted": each.settings and in_shown_unit(platform, each.cost),
            "status": each.status,
        }
        for each in contenders
    ]
    headings = {key: key.capitalize() for key in rows[0]}
    return Table(headings | {"predicted": f"Predicted ({shown_unit(platform)})"}, rows)


def _why(design: Design) -> str:
    winner = design.winner
    platform = design.brief.platform
    assert winner.settings
    counts = mean_workload(winner.settings).counts
    decimals = 0 if platform.unit == "instructions" else 1
    text = (
        f"{winner.label} needs about {counts.M:.0f}M + {counts.S:.0f}S, a predicted "
        f"{in_shown_unit(platform, winner.cost):,.{decimals}f} {shown_unit(platform)} on "
        f"{platform.name}"
    )
    costed = [each for each in design.contenders if each.settings and each is not winner]
    others = [each for each in costed if not each.concern]
    too_large = [each for each in others if each.status.startswith("ruled out")]
    slower = [each for each in others if each.status == PREDICTED_SLOWER]
    not_found = [each for each in others if each not in too_large + slower]
    for group, cause in (
        (too_large, "no kernel fits the limits"),
        (not_found, "no curve was found"),
    ):
        if quicker := [each.label for each in group if each.cost < winner.cost]:
            text += f"; {', '.join(quicker)} would be quicker, but {cause}"
    if slower:
        text += f"; next is {slower[0].label}, at {slower[0].cost / winner.cost:.2f} times that"
    return text


def _passed_over(design: Design) -> str:
    """Name the families that would be quicker, and that only a warning of the audit rules out."""
    best = design.winner.cost
    return "; ".join(
        f"{each.label}, at {each.cost / best:.2f} times the cost: its audit warns of "
        f"{each.concern}, which --family {each.family} accepts"
        for each in design.contenders
        if each.concern and each.cost < best
    )


def _speed(design: Design, seconds: float) -> str:
    text = f"{1e6 * seconds:.1f} us on this machine"
    if design.peer_seconds:
        ratio = seconds / design.peer_seconds
        text += f", {ratio:.2f} of libsecp256k1's {1e6 * design.peer_seconds:.1f} us on secp256k1"
    return text


def _code_file(design: Design) -> str:
    return file_names(design.brief.platform)[1]


def _on_device(design: Design, measurement: Measurement) -> str:
    """Say what was exported for the platform, and what was measured there."""
    platform = design.brief.platform
    contents = design.export.contents
    choices = [contents.settings.method.name]
    if contents.settings.window:
        choices.append(f"window {contents.settings.window}")
    if contents.plan.for_size:
        choices.append("optimised for size, to be built with -Os")
    kernel = f"{', '.join(choices)}, checked and measured on the {platform.name}"
    if isinstance(design.export, JavaExport):
        time = f"{in_shown_unit(platform, measurement.cost):,.1f} {shown_unit(platform)}"
        return f"{design.export.class_name}.{measurement.function} by {kernel}: {time}"
    return (
        f"{design.export.prefix}_{measurement.function} by {kernel}: {measurement.cost:,.0f} "
        f"instructions (emulated, and not cycles), {measurement.flash:,} bytes of flash and "
        f"{measurement.stack:,} bytes of stack"
    )


def _exported(design: Design) -> str:
    if design.on_device is not None:
        return _on_device(design, design.on_device)
    assert isinstance(design.export, Export)
    contents = design.export.contents
    function = f"{design.export.prefix}_{contents.own_function}"
    if design.export_seconds is None:
        return f"{function} for {contents.plan.backend}; not checked or timed, with no C compiler"
    speed = _speed(design, design.export_seconds)
    return f"{function} for {contents.plan.backend}, compiled and checked: {speed}"


def _kernel(design: Design) -> str:
    kernel = design.kernel
    timing = "constant" if kernel.constant_time else "variable"
    return f"{kernel.method} on {kernel.backend}, {timing} time"


def summary(design: Design, folder: Path) -> str:
    curve = design.curve
    audit = design.audit
    remarks = [
        f"{verdict}: {', '.join(names)}"
        for verdict in ("warn", "unverified")
        if (names := audit.with_verdict(verdict))
    ]
    unsearched = [
        each.label for each in design.contenders if each.status.startswith("not searched")
    ]
    cofactor = f", cofactor {curve.cofactor}" if curve.cofactor > 1 else ""
    passed = len(audit.with_verdict("pass")) - len(audit.reported)
    rho = audit.criteria["rho"]["reason"]
    lines = {
        "Curve": f"{curve.equation} over {curve.field.model}",
        "Order": f"prime, {curve.order.bit_length()} bits{cofactor}; {rho}",
        "Why": _why(design),
        "Passed over": _passed_over(design),
        "Not searched": ", ".join(unsearched),
        "Audit": "; ".join([f"{passed} criteria pass", *remarks]),
        "Kernel": _kernel(design),
        "Verified": f"{design.cases} cases agree with Sage",
        "Time": f"{_speed(design, design.seconds)}, from Python",
        _code_file(design): _exported(design),
        "Files": f"{', '.join(file_names(design.brief.platform))} in {folder}",
    }
    shown = (printable(f"{key:14}{text}") for key, text in lines.items() if text)
    return "\n".join([*shown, "", usage(design, folder)])


def _report(design: Design, folder: Path, cost_plot: bytes, memory_plot: bytes) -> str:
    curve = design.curve
    platform = design.brief.platform
    page = Page(f"{curve.equation} over {curve.field.model}")
    page.section(
        "Result",
        f"The kernel is {_kernel(design)}. From Python, with an affine result, it takes "
        f"{_speed(design, design.seconds)}. In {_code_file(design)} it is {_exported(design)}. "
        f"All that was run agrees with Sage, on {design.cases} cases.",
    )
    page.code(usage(design, folder))
    page.section("Why this family", f"{_why(design)}. Each was costed from its field and form.")
    page.table(ranking_table(design.contenders, platform))
    page.section("Curve", "The first of its family, in the search's order, that the audit accepts.")
    page.table(parameter_table(curve.description))
    page.section("Audit", "A criterion that ran out of time is unverified, which is not a pass.")
    page.table(design.audit.table())
    page.section(
        "Cost on this machine",
        "Mean operation counts of the ladders that run, precomputation and affine conversion "
        "included. The prediction weighs them by timings of field operations and recodings.",
    )
    page.png(cost_plot, "Predicted and measured time of each method")
    page.table(design.measured)
    page.section(f"Cost against memory on {platform.name}", platform.description)
    page.png(memory_plot, "Predicted cost against memory")
    if not platform.is_host:
        page.table(design.predicted)
    return page.html()
