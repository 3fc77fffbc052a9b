"""An exported kernel as an image for a Cortex-M, whose public functions can be called."""

import random
from collections.abc import Iterable, Iterator, Sequence

from ecfast.devices.emulator import Emulator, Image, Run
from ecfast.devices.toolchain import Toolchain, toolchains
from ecfast.errors import VerificationError
from ecfast.export.answers import Answer
from ecfast.export.choice import optimisation_of
from ecfast.export.contents import Contents
from ecfast.export.header import header_of, is_constant_time
from ecfast.export.source import library_source

_PREFIX = "kernel"


class Source:
    """The exported C of a kernel, and those of its functions that an image is to hold."""

    def __init__(self, contents: Contents, functions: Sequence[str]) -> None:
        self.contents = contents
        self.functions = functions
        self.is_constant_time = is_constant_time(contents)
        library = library_source(contents, _PREFIX, has_base_table="mul_base" in functions)
        self.text = f"{header_of(contents, _PREFIX)}\n{library}"


class Firmware:
    """By default it is built by the first toolchain, at the level that the C's first line names."""

    def __init__(
        self, source: Source, toolchain: Toolchain | None = None, optimisation: str | None = None
    ) -> None:
        self._contents = source.contents
        plan = source.contents.plan
        toolchain = toolchain or toolchains(plan.backend)[0]
        roots = [f"{_PREFIX}_{each}" for each in source.functions]
        self._image = Image(
            toolchain.build(source.text, optimisation or optimisation_of(plan), roots)
        )

    @property
    def flash_bytes(self) -> int:
        return len(self._image.flash)

    def check(self, answers: Sequence[Answer]) -> None:
        """Raise VerificationError unless every call gives what Sage says."""
        plan = self._contents.plan
        emulator = Emulator(self._image, plan.backend, counts=False)
        for answer in answers:
            run = self._call(emulator, answer.function, answer.key, answer.point)
            if run.status != answer.status or not run.output.startswith(answer.output):
                raise VerificationError(
                    f"on the {plan.backend}, {answer.function} by "
                    f"{self._contents.settings.method.name} disagrees with Sage on "
                    f"{answer.key.hex()} and {answer.point.hex()}"
                )

    def runs(self, function: str, keys: Iterable[bytes], *, digests: bool) -> Iterator[Run]:
        """Call a function on the generator with each key, and observe it."""
        contents = self._contents
        emulator = Emulator(self._image, contents.plan.backend, counts=True, digests=digests)
        point = contents.generator_for(function)
        return (self._call(emulator, function, key, point) for key in keys)

    def _call(self, emulator: Emulator, function: str, key: bytes, point: bytes) -> Run:
        sizes = self._contents.sizes
        out = bytes(1 + 2 * max(sizes.coordinate_bytes, sizes.sec1_bytes))
        arguments: list[bytes | int] = [out, key, point, len(point)]
        if function == "encode":
            arguments = [out, point, key[0]]
        elif function == "decode":
            arguments = [out, point, len(point)]
        return emulator.call(f"{_PREFIX}_{function}", arguments)


def random_key(contents: Contents, function: str, draws: random.Random) -> bytes:
    """Draw a scalar below the order, or a chain."""
    if function == "mul_chain":
        return draws.randbytes(contents.chain_bytes)
    return draws.randrange(contents.curve.group.order).to_bytes(contents.scalar_bytes)
