"""From the winning curve to a kernel and an export that are compiled, verified and timed."""

from dataclasses import dataclass

import ecfast
from curvesearch.auditing.audit import Audit
from curvesearch.designing.brief import Brief
from curvesearch.designing.contenders import Contender
from curvesearch.designing.finalists import Progress, careful_seconds
from ecfast.assurance import emulated
from ecfast.cost import Comparison
from ecfast.cost.comparison import on_host
from ecfast.devices import jvm
from ecfast.devices.base import Measurement
from ecfast.export.compiled import CompiledExport
from ecfast.export.java.source import JavaExport, export_java
from ecfast.export.source import Export, export_c
from ecfast.native import timings
from ecfast.native.compiler import find_compiler
from ecfast.native.stopwatch import YARDSTICK

STEPS = ("Rank", "Find", "Measure", "Audit", "Compile", "Verify", "Time", "Write")


@dataclass(frozen=True)
class Outcome:
    """All that a design made and measured. Its times are those of the workload."""

    brief: Brief
    contenders: list[Contender]
    winner: Contender
    kernel: ecfast.Kernel
    audit: Audit
    # Every method's product: on the platform asked for, and measured on this machine.
    predicted: Comparison
    measured: Comparison
    cases: int
    # From Python.
    seconds: float
    # Its C or Java. With a compiler, C for this machine has passed its known answers and is timed.
    export: Export | JavaExport
    export_seconds: float | None
    # That very code on the platform asked for, if that can run it.
    on_device: Measurement | None
    # There too, the multiplication that the limits hold for, if they leave out the workload.
    limited: Measurement | None
    # libsecp256k1's time in the same rounds, if coincurve is installed.
    peer_seconds: float | None
    # The factor by which this machine then ran slower than it is known to when quiet.
    slowdown: float

    @property
    def curve(self) -> ecfast.Curve:
        return self.kernel.curve

    @property
    def function(self) -> str:
        """The exported function that does the workload."""
        return self.brief.task.function(self.winner.predicted)


def build(
    brief: Brief,
    contenders: list[Contender],
    winner: Contender,
    findings: Audit,
    progress: Progress,
) -> Outcome:
    """Export the winner, check it and every method of its curve against Sage, and time them."""
    curve = winner.curve
    assert curve is not None
    estimate = winner.predicted
    contents = estimate.contents
    device = brief.platform.device
    function = brief.task.function(estimate)
    export: Export | JavaExport
    compiled = None
    if device is jvm.DEVICE:
        progress("Compile", f"Kernel.java, for {estimate.method}")
        export = export_java(contents.settings, contents.plan, "Kernel")
    else:
        progress("Compile", f"kernel.c, for {estimate.method} on {contents.plan.backend}")
        export = export_c(contents.settings, contents.plan, "kernel")
        if device is None and find_compiler():
            compiled = CompiledExport(export, "kernel")
    methods = curve.methods
    if winner.family == "eac":
        methods = methods + curve.chain_methods
    kernels = [curve.kernel(method) for method in methods]
    kernel = curve.kernel(estimate.method)

    progress("Verify", "the field, every method and the exported code against Sage")
    cases = curve.field.kernel(kernel.backend).verify() + sum(each.verify() for each in kernels)
    work = {"python": brief.task.work(kernel, estimate)}
    if peer := brief.task.peer_work():
        work["peer"] = peer
    if compiled is not None:
        cases += compiled.check()
        work["export"] = compiled.workload(function)
    if contents.plan.target.is_export_only:
        cases += emulated.check_answers(contents)

    progress("Time", "every method and the exported code")
    on_device = None if device is None else device.measure([contents], [function])[0]
    limited = None
    if device is not None and brief.limits.are_set and not brief.limits.cover_workload:
        (limited,) = device.measure([contents])
    if on_device is not None and device is jvm.DEVICE:
        cases += on_device.answers
    measured = on_host(kernels, measure=True)
    predicted = measured
    if not brief.platform.is_host:
        predicted = ecfast.cost.compare(curve, brief.platform, methods=methods)
    seconds = careful_seconds(work)
    return Outcome(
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
        limited=limited,
        peer_seconds=seconds.get("peer"),
        slowdown=timings.slowdown(seconds[YARDSTICK]),
    )
