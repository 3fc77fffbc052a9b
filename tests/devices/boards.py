"""Builds exported C for a Cortex-M, and calls it under the emulator as its header says."""

import random
import re
from dataclasses import replace

import pytest

import ecfast
from ecfast.codegen.plan import make_plan
from ecfast.devices.emulator import Emulator, Image
from ecfast.devices.firmware import Source
from ecfast.devices.toolchain import toolchains
from ecfast.export.choice import optimisation_of, optimised, settings_for
from ecfast.export.contents import Contents

PROCESSORS = ["cortex-m4", "cortex-m0"]
on_each_processor = pytest.mark.parametrize("processor", PROCESSORS)


def contents_of(curve, processor, method=None, goal="speed", **options):
    curve = ecfast.curve(curve)
    plan = optimised(make_plan(curve.field.model, processor), goal)
    return Contents(settings_for(plan, curve.description, method, options), plan)


def strict(processor, name):
    """Give a compiler for which a warning is an error."""
    (toolchain,) = (each for each in toolchains(processor) if each.name == name)
    return replace(toolchain, compiler=(*toolchain.compiler, "-Wall", "-Wextra", "-Werror"))


class Board:
    """It has the methods of `export.building.Library`."""

    def __init__(self, contents, compiler="gcc", level=None):
        self.contents = contents
        processor = contents.plan.backend
        self.source = Source(contents, ["mul_base"]).text
        self.functions = re.findall(r"^int kernel_(\w+)\(.*;$", self.source, re.M)
        roots = [f"kernel_{each}" for each in self.functions]
        level = level or optimisation_of(contents.plan)
        self._image = Image(strict(processor, compiler).build(self.source, level, roots))
        self._emulator = Emulator(self._image, processor, counts=False)
        macros = re.findall(r"#define KERNEL_(\w+) (\d+)", self.source)
        self.sizes = {name: int(value) for name, value in macros}

    def run(self, name, size, *arguments):
        out = b"\x5a" * (self.sizes[size] + 8)
        return self._emulator.call(f"kernel_{name}", [out, *arguments])

    def call(self, name, size, *arguments):
        """The output must be just as long as the macro says."""
        run = self.run(name, size, *arguments)
        assert run.output[-8:] == b"\x5a" * 8
        return run.status, run.output[:-8]

    def scalar(self, k):
        return k.to_bytes(self.sizes["SCALAR_BYTES"])

    def ecdh(self, k, encoded):
        return self.call("ecdh", "SECRET_BYTES", self.scalar(k), encoded, len(encoded))


def random_keys(size):
    source = random.Random(0)
    return [source.randbytes(size) for _ in range(2)]
