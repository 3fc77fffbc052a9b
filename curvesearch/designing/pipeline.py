"""The main job: from a security level to a found, costed, compiled and verified kernel."""

import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import cycle, islice

import ecfast
from curvesearch.auditing.audit import Audit, audit
from curvesearch.designing.contenders import Brief, Contender
from curvesearch.finding.search import Search
from ecfast.assurance import emulated
from ecfast.codegen.plan import make_plan
from ecfast.cost.comparison import Comparison, on_host, workload
from ecfast.cost.selection import choose_settings
from ecfast.devices import jvm
from ecfast.devices.base import Measurement
from ecfast.errors import InvalidValueError
from ecfast.exact.session import within
from ecfast.export.compiled import CompiledExport
from ecfast.export.contents import Contents
from ecfast.export.java.source import JavaExport, export_java
from ecfast.export.source import Export, export_c
from ecfast.native.compiler import find_compiler
from ecfast.native.stopwatch import Work, best_seconds

STEPS = ("Rank", "Find", "Audit", "Cost", "Compile", "Verify", "Time", "Write")
PREDICTED_SLOWER = "not searched: predicted slower"
Progress = Callable[[str, str], None]


@dataclass(frozen=True)
class Design:
    brief: Brief
    contenders: list[Contender]
    winner: Contender
    kernel: ecfast.Kernel
    audit: Audit
    # Every method: on the platform asked for, and measured on this machine.
    predicted: Comparison
    measured: Comparison
    cases: int
    # The kernel from Python.
    seconds: float
    # Its C or Java. With a compiler, C for this machine has passed its known answers and is timed.
    export: Export | JavaExport
    export_seconds: float | None
    # That very code on the platform asked for, if that can run it.
    on_device: Measurement | None
    # libsecp256k1's time for one multiplication in the same run, if coincurve is installed.
    peer_seconds: float | None

    @property
    def curve(self) -> ecfast.Curve:
        return self.kernel.curve


def design(
    brief: Brief, contenders: list[Contender], seconds: float, factoring: float, progress: Progress
) -> Design | None:
    """Search in the predicted order. Each contender's status then says what became of it."""
    deadline = time.monotonic() + seconds
    waiting = [each for each in contenders if not each.status]
    while waiting:
        contender = waiting.pop(0)
        # Half of the time is kept for the families that follow.
        share = (deadline - time.monotonic()) / (2 if waiting else 1)
        found = _find(contender, brief, time.monotonic() + share, factoring, progress)
        if found is None:
            continue
        try:
            contents = _exported(brief, contender, found[0])
        except InvalidValueError as refusal:
            contender.status = f"ruled out: {refusal}"
            continue
        for each in waiting:
            each.status = PREDICTED_SLOWER
        return _build(brief, contenders, contender, *found, contents, progress)
    return None


def _find(
    contender: Contender, brief: Brief, deadline: float, factoring: float, progress: Progress
) -> tuple[ecfast.Curve, Audit] | None:
    def audited(curve: ecfast.Curve) -> Audit | None:
        progress("Audit", f"{curve.equation} over {curve.field!r}")
        findings = audit(
            curve,
            security=brief.level.bits,
            strict=brief.level.strict,
            chains=contender.family == "eac",
            time_limit=factoring,
        )
        verdicts = {name: each["verdict"] for name, each in findings.criteria.items()}
        # Every point is checked before use, so a weak twist counts only on demand.
        if verdicts.pop("twist") != "pass" and brief.twist_secure:
            return None
        warnings = {name for name, verdict in verdicts.items() if verdict == "warn"}
        if "fail" in verdicts.values() or not brief.tolerates(contender.family, warnings):
            return None
        return findings

    if (curve := contender.stand_in) and (findings := audited(curve)):
        contender.status = f"winner: {curve.name}, from the catalogue"
        return curve, findings
    assert contender.query
    progress("Find", f"{contender.label} at {contender.query.bits[0]} bits")
    search = Search(contender.query)
    contender.stand_in = None
    while hits := within(deadline - time.monotonic(), lambda: list(islice(search, 1))):
        if findings := audited(hits[0]):
            contender.status = f"winner: {hits[0].name}"
            return hits[0], findings
    outcome = "no curve in its range" if hits == [] else "out of time"
    contender.status = (
        f"{outcome}, after {search.summary}" if search.tried else "not searched: out of time"
    )
    return None


def _build(
    brief: Brief,
    contenders: list[Contender],
    winner: Contender,
    curve: ecfast.Curve,
    findings: Audit,
    contents: Contents,
    progress: Progress,
) -> Design:
    device = brief.platform.device
    methods = curve.methods
    if winner.family == "eac":
        methods = methods + curve.chain_methods
    progress("Cost", f"{len(methods)} methods on {brief.platform.name}")
    predicted = ecfast.cost.compare(curve, brief.platform, methods=methods)
    kernels = [curve.kernel(method) for method in methods]
    kernel = curve.kernel(contents.settings.method.name)
    export: Export | JavaExport
    compiled = None
    if device is jvm.DEVICE:
        progress("Compile", f"Kernel.java, for {kernel.method}")
        export = export_java(contents.settings, contents.plan, "Kernel")
    else:
        progress("Compile", f"kernel.c, for {kernel.method} on {contents.plan.backend}")
        export = export_c(contents.settings, contents.plan, "kernel")
        if device is None and find_compiler():
            compiled = CompiledExport(export, "kernel")

    progress("Verify", "the field, every method and the exported code against Sage")
    cases = curve.field.kernel(kernel.backend).verify() + sum(each.verify() for each in kernels)
    work = {"python": workload(kernel), **_peer()}
    if compiled is not None:
        cases += compiled.check()
        work["export"] = compiled.workload()

    if contents.plan.target.is_export_only:
        cases += emulated.check_answers(contents)

    progress("Time", "every method and the exported code")
    on_device = None if device is None else device.measure([contents])[0]
    if on_device is not None and device is jvm.DEVICE:
        cases += on_device.answers
    measured = on_host(kernels, measure=True)
    seconds = best_seconds(work, 31, 0.004)
    return Design(
        brief=brief,
        contenders=contenders,
        winner=winner,
        kernel=kernel,
        audit=findings,
        predicted=predicted,
        measured=measured,
        cases=cases,
        seconds=seconds["python"],
        export=export,
        export_seconds=seconds.get("export"),
        on_device=on_device,
        peer_seconds=seconds.get("peer"),
    )


def _exported(brief: Brief, winner: Contender, curve: ecfast.Curve) -> Contents:
    """Choose what to export: this machine's kernel, or one that suits the platform asked for."""
    assert winner.settings
    platform = brief.platform
    field = curve.field.model
    if platform.device is not None:
        fit = brief.fit(curve.description, winner.family, brief.limits)
        if brief.limits.are_set:
            # The curve that was found may need another kernel than its sketch did.
            winner.cost, winner.settings = fit.cost, fit.contents.settings
        return fit.contents
    method = winner.settings.method.name
    if platform.is_host:
        kernel = curve.kernel(method)
        plan = kernel.recipe.plan
        return Contents(
            kernel.settings, plan if plan.target.is_compiled else make_plan(field, "portable")
        )
    settings = choose_settings(curve.description, method, {}, platform.weights(curve))
    return Contents(
        settings, make_plan(field, "radix29" if platform.word_bits <= 32 else "portable")
    )


def _peer() -> dict[str, Work]:
    try:
        from coincurve import PrivateKey
    except ImportError:
        return {}
    point = PrivateKey().public_key
    scalars = cycle([secrets.token_bytes(32) for _ in range(256)])

    def work(times: int) -> None:
        for scalar in islice(scalars, times):
            point.multiply(scalar)

    return {"peer": work}
