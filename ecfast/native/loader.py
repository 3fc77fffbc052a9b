"""Finds or makes the table for a recipe."""

import tempfile
import warnings
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from importlib import resources
from pathlib import Path

from ecfast import catalogue
from ecfast._ext.table import TABLE_VERSION, NativeTable, Table, runs_x86_64
from ecfast.codegen.source import Recipe, generate
from ecfast.errors import UnavailableError, VerificationError
from ecfast.native import cache
from ecfast.native.blocks import self_test
from ecfast.native.compiler import Compiler, find_compiler
from ecfast.native.generic import interpreted_table

_warned: set[str] = set()


def is_available(recipe: Recipe) -> bool:
    backend = recipe.plan.backend
    if backend == "x86_64" and not runs_x86_64():
        return False
    return backend == "generic" or bool(find_compiler() or built_in(recipe))


@lru_cache(maxsize=128)
def load_table(recipe: Recipe) -> Table:
    if recipe.plan.backend == "generic":
        return interpreted_table(recipe)
    if recipe.plan.backend == "x86_64" and not runs_x86_64():
        raise UnavailableError(
            "the x86_64 back end needs a processor with BMI2, ADX, AVX2 and PCLMULQDQ"
        )
    return built_in(recipe) or compiled_table(recipe)


def first_table(recipes: Sequence[Recipe]) -> tuple[Recipe, Table]:
    """The first that loads. Falling back to the generic back end warns, once."""
    failure: Exception | None = None
    for recipe in recipes:
        if recipe.plan.backend == "generic" and failure and not _warned:
            _warned.add(str(failure))
            warnings.warn(
                f"ecfast is using its slower generic back end: {failure}", RuntimeWarning, 4
            )
        try:
            return recipe, load_table(recipe)
        except (UnavailableError, VerificationError) as error:
            failure = error
    assert failure
    raise failure


def built_in(recipe: Recipe) -> NativeTable | None:
    """A kernel of the wheel. It serves any curve with the same formulas, and its field."""
    for name in catalogue.names(recipe.plan.field.bits):
        kind = recipe.plan.backend if recipe.plan.lanes == 1 else "lanes"
        library = resources.files("ecfast") / "_kernels" / f"{name}-{kind}.so"
        with suppress(OSError, KeyError):
            table = NativeTable(str(library))
            if table.fingerprint.startswith(recipe.fingerprint):
                return table
    return None


def compiled_table(recipe: Recipe, compiler: Compiler | None = None) -> NativeTable:
    """From the cache, or compiled, self-tested and then cached if the cache can be written."""
    compiler = compiler or find_compiler()
    if compiler is None:
        raise UnavailableError(
            f"the {recipe.plan.backend} back end needs a C compiler for this kernel; "
            "install one or set CC"
        )
    try:
        source = generate(recipe)
    except OverflowError as error:
        raise UnavailableError(
            f"the generator cannot prove this kernel's ranges: {error}"
        ) from None
    key = cache.digest(f"{TABLE_VERSION} {compiler.identity} {source}".encode())
    folder = cache.private_directory()
    if folder and (cached := cache.find(folder, key)):
        with suppress(OSError):
            return NativeTable(cached)
    failure: Exception | None = None
    for place in [folder, None] if folder else [None]:
        try:
            with tempfile.TemporaryDirectory(prefix=cache.BUILD_PREFIX, dir=place) as scratch:
                text, library = Path(scratch, "kernel.c"), Path(scratch, "kernel.so")
                text.write_text(source, encoding="ascii")
                compiler.build(text, library)
                table = NativeTable(library)
                self_test(table, recipe)
                if place:
                    cache.publish(library, place, key)
                return table
        except (OSError, UnavailableError) as error:
            failure = error
    raise UnavailableError(f"cannot build the {recipe.plan.backend} kernel: {failure}")
