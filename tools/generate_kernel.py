"""Writes the C of a catalogue kernel, for the wheel. Needs the standard library only.

Usage: generate_kernel.py names | lanes | flags | NAME BACKEND SOURCE DEPFILE
"""

import sys
from pathlib import Path
from types import ModuleType

PACKAGE = Path(__file__).resolve().parent.parent / "ecfast"


def main(arguments: list[str]) -> None:
    # The package's own __init__ imports the extensions, which are not built yet.
    sys.modules["ecfast"] = ModuleType("ecfast")
    sys.modules["ecfast"].__path__ = [str(PACKAGE)]
    from ecfast import catalogue
    from ecfast.codegen.plan import Plan, lane_plan, make_plan
    from ecfast.codegen.source import COMPILER_FLAGS, Recipe, generate
    from ecfast.formulas.sets.choice import point_formulas

    def plan_of(name: str, backend: str) -> Plan | None:
        plan = make_plan(catalogue.field_of(name), "x86_64" if backend == "lanes" else backend)
        return lane_plan(plan) if backend == "lanes" else plan

    if arguments == ["lanes"]:
        print(*(name for name in catalogue.names() if plan_of(name, "lanes")))
        return
    if len(arguments) == 1:
        print(*{"names": catalogue.names(), "flags": COMPILER_FLAGS}[arguments[0]])
        return
    name, backend, source, depfile = arguments
    curve, plan = catalogue.lookup(name), plan_of(name, backend)
    assert curve and plan
    text = generate(Recipe(plan, point_formulas(curve)))
    # An unchanged file is left alone, so that it is not compiled again.
    if not Path(source).exists() or Path(source).read_text(encoding="ascii") != text:
        Path(source).write_text(text, encoding="ascii")
    used = [
        str(module.__file__) for key, module in sys.modules.items() if key.startswith("ecfast.")
    ]
    used += map(str, [PACKAGE / "catalogue/curves.json", *PACKAGE.glob("codegen/runtime/*.h")])
    escaped = " ".join(path.replace(" ", "\\ ") for path in used)
    Path(depfile).write_text(f"{source}: {escaped}\n", encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
