"""Writes an exported kernel's files."""

import os
from pathlib import Path

from ecfast.codegen.plan import Plan, make_plan
from ecfast.errors import InvalidValueError, as_path
from ecfast.export.choice import optimised
from ecfast.export.java.source import export_java, java_plan
from ecfast.export.source import export_c
from ecfast.formats.files import write_whole
from ecfast.methods.base import Settings


def paths_of(path: Path, language: str = "c") -> tuple[Path, ...]:
    """Give the source's path, and for C the header's. One with another suffix is a folder."""
    if language == "java":
        return (path if path.suffix == ".java" else path / "Kernel.java",)
    if path.suffix != ".c":
        path = path / "kernel.c"
    return path, path.with_suffix(".h")


def write_files(settings: Settings, plan: Plan, paths: tuple[Path, ...]) -> None:
    """Generate every file before writing any, so that a refusal leaves earlier ones whole."""
    if paths[0].suffix == ".java":
        texts = [export_java(settings, plan, paths[0].stem).source]
    else:
        export = export_c(settings, plan, paths[0].stem)
        texts = [export.source, export.header]
    paths[0].parent.mkdir(parents=True, exist_ok=True)
    for path, text in zip(paths, texts, strict=True):
        write_whole(path, text.encode())


def export_kernel(
    settings: Settings,
    plan: Plan,
    path: str | os.PathLike[str],
    backend: str | None,
    optimize: str = "speed",
) -> list[Path]:
    """Write a kernel for its own plan, or for another back end's default one."""
    place = as_path(path, "the path")
    if place.suffix not in ("", ".c", ".java") and not place.is_dir():
        raise InvalidValueError(
            f"a kernel is exported to a .c or .java file, or to a folder, not to {place}"
        )
    language = "java" if place.suffix == ".java" else "c"
    other = None if backend is None else make_plan(plan.field, backend)
    if language == "java":
        other = other or java_plan(plan.field)
    if other is not None and other.target is not plan.target:
        plan = other
    paths = paths_of(place, language)
    try:
        write_files(settings, optimised(plan, optimize), paths)
    except OSError as error:
        raise InvalidValueError(f"cannot write {error.filename}: {error.strerror}") from None
    return list(paths)
