"""Checks a microcontroller's exported C under an emulator: its answers, and its constant time."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ecfast.assurance.findings import Finding
from ecfast.devices.cortex_m import on_every_core
from ecfast.devices.emulator import Run, require_emulator
from ecfast.devices.firmware import Firmware, Source, random_key
from ecfast.devices.toolchain import Toolchain, toolchains
from ecfast.errors import UnavailableError
from ecfast.export.answers import known_answers
from ecfast.export.choice import settings_for
from ecfast.export.contents import Contents
from ecfast.report.progress import progress

NOT_COVERED = (
    "Not covered: other scalars than those that were run, other compilers and flags, power "
    "analysis and other physical channels, and instructions whose time depends on their operands."
)
_LEVELS = ("-O2", "-Os")
_RANDOM_KEYS = 6
# The other functions run the same operations as that of the kernel's method, and get fewer secrets.
_FEW_KEYS = 4


class _Job(NamedTuple):
    source: Source
    toolchain: Toolchain
    optimisation: str
    must_be_clean: bool

    @property
    def subject(self) -> str:
        contents = self.source.contents
        method = contents.settings.method.name
        return f"{method} on {contents.plan.backend}, by {self.toolchain.name} {self.optimisation}"


def check_answers(contents: Contents) -> int:
    """Run every public function against Sage, and return the number of cases."""
    require_emulator()
    answers = known_answers(contents)
    functions = list(dict.fromkeys(each.function for each in answers))
    Firmware(Source(contents, functions)).check(answers)
    return len(answers)


def examine(kernels: Sequence[Contents], *, must_be_clean: bool) -> list[Finding]:
    """Run each kernel on many secrets, as each compiler builds it at each level.

    The first kernel has every function that takes a secret checked, and the others only that of
    their method. A variable-time control must be flagged.
    """
    first = kernels[0]
    available = toolchains(first.plan.backend)
    require_emulator()
    control = Contents(settings_for(first.plan, first.curve, "naf", {}), first.plan)
    with progress() as show:

        def jobs() -> Iterator[_Job]:
            yield _Job(
                Source(control, [control.measured_function]), available[0], _LEVELS[0], False
            )
            for contents in kernels:
                show(f"running {contents.settings.method.name} under the emulator")
                functions = _secret_functions(contents)
                source = Source(contents, functions if contents is first else functions[:1])
                is_expected_clean = must_be_clean or source.is_constant_time
                builds = [(each, level) for each in available for level in _LEVELS]
                for build in builds if is_expected_clean else builds[:1]:
                    yield _Job(source, *build, is_expected_clean)

        flagged, *findings = on_every_core(_finding, jobs())
    if not flagged.passes:
        raise UnavailableError(
            "the emulator did not flag the variable-time method naf, so it sees nothing"
        )
    return findings


def _secret_functions(contents: Contents) -> list[str]:
    functions = [contents.measured_function, "mul", "mul_base", "ecdh"]
    if contents.has_ecdh_cofactor:
        functions.append("ecdh_cofactor")
    if contents.has_mul_x:
        functions.append("mul_x")
    return list(dict.fromkeys(functions))


def _finding(job: _Job) -> Finding:
    firmware = Firmware(job.source, job.toolchain, job.optimisation)
    contents = job.source.contents
    for function in job.source.functions:
        keys = _keys(contents, function)
        if function != contents.measured_function:
            keys = keys[:_FEW_KEYS]
        if fault := _fault(firmware.runs(function, keys, digests=True)):
            text = f"flagged: in {function}, {fault}"
            if not job.must_be_clean:
                text += ", as expected of a variable-time method"
            return Finding(job.subject, text, not job.must_be_clean)
    count = len(_keys(contents, contents.measured_function))
    text = f"{count} secrets take one path, touch the same addresses and leave nothing behind"
    return Finding(job.subject, text, job.must_be_clean)


def _keys(contents: Contents, function: str) -> list[bytes]:
    """Give random secrets, and those at which a ladder meets its exceptional cases."""
    draws = random.Random(0)
    first, second, *others = (random_key(contents, function, draws) for _ in range(_RANDOM_KEYS))
    order = contents.curve.group.order
    size = len(first)
    edges = [(k % 256**size).to_bytes(size) for k in (0, -1, 1, 2, order - 1, order)]
    return [first, second, *edges, *others]


def _fault(runs: Iterator[Run]) -> str | None:
    """Name the first way in which a run tells of its secret, or could."""
    first = next(runs)
    for run in runs:
        if run.path != first.path:
            return "the path depends on the secret"
        if run.addresses != first.addresses:
            return "an address depends on the secret"
        if (run.stack, run.registers) != (first.stack, first.registers):
            return "the stack or a register keeps something of the secret"
    if first.divisions:
        return "a division runs"
    return first.library_call and f"the library function {first.library_call} runs"
