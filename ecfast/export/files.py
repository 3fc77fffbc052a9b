"""Writes an exported kernel's two files."""

import os
from pathlib import Path

from ecfast.codegen.plan import Plan, make_plan
from ecfast.errors import InvalidValueError, as_path
from ecfast.export.source import export_c
from ecfast.formats.files import write_whole
from ecfast.methods.base import Settings


def paths_of(path: Path) -> tuple[Path, Path]:
    """Give the source's path and the header's. One that does not end in .c is a folder."""
    if path.suffix != ".c":
        path = path / "kernel.c"
    return path, path.with_suffix(".h")


def write_files(settings: Settings, plan: Plan, paths: tuple[Path, Path]) -> None:
    """Generate both files before writing either, so that a refusal leaves earlier ones whole."""
    export = export_c(settings, plan, paths[0].stem)
    paths[0].parent.mkdir(parents=True, exist_ok=True)
    write_whole(paths[0], export.source.encode())
    write_whole(paths[1], export.header.encode())


def export_kernel(
    settings: Settings, plan: Plan, path: str | os.PathLike[str], backend: str | None
) -> list[Path]:
    """Write a kernel for its own plan, or for another back end's default one."""
    place = as_path(path, "the path")
    if place.suffix not in ("", ".c") and not place.is_dir():
        raise InvalidValueError(f"a kernel is exported to a .c file or a folder, not to {place}")
    if backend is not None:
        other = make_plan(plan.field, backend)
        plan = plan if other.target is plan.target else other
    paths = paths_of(place)
    try:
        write_files(settings, plan, paths)
    except OSError as error:
        raise InvalidValueError(f"cannot write {error.filename}: {error.strerror}") from None
    return list(paths)
