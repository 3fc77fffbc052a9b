"""What a design prints: its findings in a few lines, and the Python that uses its curve."""

import json
import textwrap
from pathlib import Path

from curvesearch.designing.pipeline import Outcome
from curvesearch.designing.reasons import Verdict, ranking_table
from curvesearch.designing.workloads import Check, Exchange, FixedBaseProduct
from ecfast.cost import Platform
from ecfast.cost.platforms import in_shown_unit, shown_unit
from ecfast.devices import jvm
from ecfast.devices.base import Measurement
from ecfast.export.java.source import JavaExport
from ecfast.export.source import Export
from ecfast.native.timings import BUSY
from ecfast.report.table import Table, printable

_INDENT = 14


def file_names(platform: Platform) -> tuple[str, ...]:
    """List the files that a design for this platform leaves."""
    code = ("Kernel.java",) if platform.device is jvm.DEVICE else ("kernel.c", "kernel.h")
    return ("curve.json", *code, "cost.png", "memory.png", "report.html")


def code_file(outcome: Outcome) -> str:
    return file_names(outcome.brief.platform)[1]


def usage(outcome: Outcome, folder: Path | None) -> str:
    """Write Python that does the workload. With no folder, the design is called `result`."""
    curve = outcome.curve
    method = outcome.kernel.method
    lines = ["import ecfast", "C = result.curve"]
    if folder is not None:
        lines[1] = f"C = ecfast.curve({json.dumps(str(folder / 'curve.json'), ensure_ascii=False)})"
    key = "C.random_scalar()"
    owner = "C" if method == curve.kernel().method else f'C.kernel("{method}")'
    if method in curve.chain_methods:
        key = "ecfast.eac.random_chain(C)"
        lines.append(f"P = ecfast.eac.multiply({key}, C.generator)")
    elif isinstance(outcome.brief.task, FixedBaseProduct):
        lines.append(f"P = C.mul_base({key})")
    elif owner == "C":
        lines.append(f"P = {key} * C.generator")
    else:
        lines.append(f"P = {owner}.mul({key}, C.generator)")
    if isinstance(outcome.brief.task, Exchange):
        flag = ", cofactor=True" if outcome.winner.predicted.check is Check.CLEARING else ""
        lines.append(f"secret = {owner}.ecdh({key}, P.to_bytes(){flag})")
    return "\n".join([*lines, "print(P.x, P.y)"])


def speed(outcome: Outcome, seconds: float) -> str:
    """Give a time on this machine, and its ratio to the peer's."""
    text = f"{1e6 * seconds:.1f} us on this machine"
    if peer := outcome.peer_seconds:
        work = outcome.brief.task.peer_name
        text += f", {seconds / peer:.2f} of libsecp256k1's {1e6 * peer:.1f} us for {work}"
    return text


def load(outcome: Outcome) -> str:
    """Say so if the machine was busy as it was timed."""
    if outcome.slowdown <= BUSY:
        return ""
    return (
        f"this machine was busy, and about {outcome.slowdown:.1f} times slower than when it is "
        "quiet; the ratios hold better than the times"
    )


def _on_device(outcome: Outcome, measurement: Measurement) -> str:
    """Say what was exported for the platform, and what was measured there."""
    platform = outcome.brief.platform
    contents = outcome.export.contents
    settings = outcome.winner.predicted.ladder
    choices = [settings.method.name]
    if settings.window:
        choices.append(f"window {settings.window}")
    if contents.plan.for_size:
        choices.append("optimised for size, to be built with -Os")
    kernel = f"{', '.join(choices)}, checked and measured on the {platform.name}"
    if isinstance(outcome.export, JavaExport):
        time = f"{in_shown_unit(platform, measurement.cost):,.1f} {shown_unit(platform)}"
        return f"{outcome.export.class_name}.{measurement.function} by {kernel}: {time}"
    return (
        f"{outcome.export.prefix}_{measurement.function} by {kernel}: {measurement.cost:,.0f} "
        f"instructions (emulated, and not cycles), {measurement.flash:,} bytes of flash and "
        f"{measurement.stack:,} bytes of stack"
    )


def exported(outcome: Outcome) -> str:
    """Name the exported function that does the workload, with what it costs."""
    if outcome.on_device is not None:
        return _on_device(outcome, outcome.on_device)
    assert isinstance(outcome.export, Export)
    backend = outcome.export.contents.plan.backend
    subject = f"{outcome.export.prefix}_{outcome.function} for {backend}"
    if outcome.export_seconds is None:
        return f"{subject}; not checked or timed, with no C compiler"
    return f"{subject}, compiled and checked: {speed(outcome, outcome.export_seconds)}"


def limits(outcome: Outcome) -> str:
    """Say what keeps to the limits, where that is not the workload's function."""
    limited = outcome.limited
    if limited is None or limited.function == outcome.function:
        return ""
    return (
        f"they hold for {_on_device(outcome, limited)}. To make them hold for "
        f"{outcome.function} too, pass --workload {outcome.brief.task.name}"
    )


def kernel_in_words(outcome: Outcome) -> str:
    kernel = outcome.kernel
    timing = "constant" if kernel.constant_time else "variable"
    return f"{kernel.method} on {kernel.backend}, {timing} time"


def _audit(outcome: Outcome) -> str:
    audit = outcome.audit
    passed = len(audit.with_verdict("pass")) - len(audit.reported)
    remarks = [
        f"{verdict}: {', '.join(names)}"
        for verdict in ("warn", "unverified")
        if (names := audit.with_verdict(verdict))
    ]
    return "; ".join([f"{passed} criteria pass", *remarks])


def _finalists(outcome: Outcome) -> str:
    """Tabulate the families that were measured, if there are several."""
    measured = [each for each in outcome.contenders if each.measured is not None]
    if len(measured) < 2:
        return ""
    measured.sort(key=lambda each: each.measured or 0)
    whole = ranking_table(measured, outcome.brief.platform)
    shown = ("family", "method", "predicted", "measured", "status")
    rows = (row | {"status": row["status"].partition(":")[0]} for row in whole)
    table = Table({key: whole.headings[key] for key in shown}, rows)
    return textwrap.indent(str(table), " " * _INDENT).lstrip()


def summary(outcome: Outcome, folder: Path | None) -> str:
    """Write one line for each finding, and then the Python that uses the curve."""
    curve = outcome.curve
    brief = outcome.brief
    verdict = Verdict(outcome.contenders, brief.platform)
    cofactor = f", cofactor {curve.cofactor}" if curve.cofactor > 1 else ""
    rho = outcome.audit.criteria["rho"]["reason"]
    files = f"{', '.join(file_names(brief.platform))} in {folder}" if folder else ""
    findings = {
        "Curve": f"{curve.equation} over {curve.field.model}",
        "Order": f"prime, {curve.order.bit_length()} bits{cofactor}; {rho}",
        "Workload": f"{brief.task.name}: {brief.task.description}",
        "Finalists": _finalists(outcome),
        "Why": verdict.why,
        **verdict.remarks(),
        "Not searched": verdict.not_searched,
        "Audit": _audit(outcome),
        "Kernel": kernel_in_words(outcome),
        "Verified": f"{outcome.cases} cases agree with Sage",
        "Time": f"{speed(outcome, outcome.seconds)}, from Python",
        "Load": load(outcome),
        "Limits": limits(outcome),
        code_file(outcome): exported(outcome),
        "Files": files,
    }
    lines = [
        f"{key:{_INDENT}}{text if key == 'Finalists' else printable(text)}"
        for key, text in findings.items()
        if text
    ]
    return "\n".join([*lines, "", usage(outcome, folder)])
