"""The files and the summary that the main job leaves."""

import json
import tempfile
from pathlib import Path

from curvesearch.designing import Design
from ecfast.arithmetic.calibration import measured_weights
from ecfast.codegen.plan import make_plan
from ecfast.codegen.source import Recipe, generate
from ecfast.errors import InvalidValueError
from ecfast.formats.stdcurves import write_document
from ecfast.report.facts import parameter_table
from ecfast.report.page import Page

FILES = ("curve.json", "kernel.c", "cost.png", "report.html")


def check_folder(folder: Path, *, force: bool) -> None:
    """Refuse before the work starts, not after."""
    if not force and (present := [name for name in FILES if (folder / name).exists()]):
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
    entry, plot = design.curve.to_dict(), design.comparison.image("png")
    document = write_document(entry["name"], "Designed by curvesearch.", [entry])
    texts = (
        json.dumps(document, indent=2) + "\n",
        _c_source(design),
        _report(design, folder, plot),
    )
    contents = (texts[0].encode(), texts[1].encode(), plot, texts[2].encode(errors="replace"))
    with tempfile.TemporaryDirectory(dir=folder) as aside:
        for name, content in zip(FILES, contents, strict=True):
            Path(aside, name).write_bytes(content)
        for name in FILES:
            Path(aside, name).replace(folder / name)


def _c_source(design: Design) -> str:
    recipe = design.kernel._recipe
    if design.kernel.backend == "generic":
        recipe = Recipe(make_plan(recipe.plan.field, "portable"), recipe.points)
    return generate(recipe)


def usage(folder: Path) -> str:
    return "\n".join(
        [
            "import ecfast",
            f"C = ecfast.curve({json.dumps(str(folder / 'curve.json'), ensure_ascii=False)})",
            "P = C.random_scalar() * C.generator",
            "print(P.x, P.y)",
        ]
    )


def _speed(design: Design) -> str:
    text = f"{1e6 * design.seconds:.1f} us"
    if design.peer_seconds:
        ratio = design.seconds / design.peer_seconds
        text += f", {ratio:.2f} of libsecp256k1's {1e6 * design.peer_seconds:.1f} us on secp256k1"
    return text


def summary(design: Design, folder: Path) -> str:
    curve, kernel, audit = design.curve, design.kernel, design.audit
    remarks = [
        f"{verdict}: {', '.join(names)}"
        for verdict in ("warn", "unverified")
        if (names := audit.with_verdict(verdict))
    ]
    lines = {
        "Curve": f"{curve.equation} over {curve.field._field}",
        "Order": f"prime, {curve.order.bit_length()} bits; {audit.criteria['rho']['reason']}",
        "Audit": "; ".join([f"{len(audit.with_verdict('pass'))} criteria pass", *remarks]),
        "Kernel": f"{kernel.method} on {kernel.backend}, constant time",
        "Verified": f"{design.cases} cases agree with Sage",
        "Time": _speed(design),
        "Files": f"{', '.join(FILES)} in {folder}",
    }
    return "\n".join([*(f"{key:9}{text}" for key, text in lines.items()), "", usage(folder)])


def _report(design: Design, folder: Path, plot: bytes) -> str:
    curve, kernel = design.curve, design.kernel
    page = Page(f"{curve.equation} over {curve.field._field}")
    page.section(
        "Result",
        f"k * P runs {kernel.method} on the {kernel.backend} back end, in constant time. From "
        f"Python, with an affine result, it takes {_speed(design)}. The field and every method "
        f"agree with Sage on {design.cases} cases.",
    )
    page.code(usage(folder))
    page.section(
        "Curve", "The first of its family, in the search's order, that fails no criterion."
    )
    page.table(parameter_table(curve._description))
    page.section("Audit", "A criterion that ran out of time is unverified, which is not a pass.")
    page.table(design.audit.table())
    weights = measured_weights(kernel._recipe)
    page.section(
        "Cost",
        "Mean operation counts of the ladders that run, precomputation and affine conversion "
        "included. The prediction weighs them by this machine's field operations: "
        + ", ".join(f"{name} = {getattr(weights, name):.1f} ns" for name in "MSAI")
        + ". The measured time also holds the call from Python and the scalar's recoding.",
    )
    page.png(plot, "Predicted and measured time of each method")
    page.table(design.comparison)
    return page.html()
