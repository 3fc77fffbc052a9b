"""Counts the instructions of a Cortex-M's field operations, in the code generated for it."""

from functools import lru_cache

from ecfast.codegen.contract import Plan
from ecfast.codegen.embedded.operations import Operations
from ecfast.codegen.source import Recipe
from ecfast.codegen.syntax import c_function
from ecfast.cost.counting import Weights
from ecfast.devices.emulator import Emulator, Image
from ecfast.devices.toolchain import toolchains
from ecfast.export.choice import optimisation_of
from ecfast.formulas.schema import lookup_name

_SCANNED_ENTRIES = 8
_ENTRY_ELEMENTS = 2
# Room for the table that is scanned. Each other block lies in a place of its own within it.
_ELEMENTS = 64


@lru_cache(maxsize=256)
def measured_weights(plan: Plan) -> Weights:
    """Give the instructions of each operation with its call. None depends on its operands."""
    recipe = Recipe(plan)
    operations = Operations(recipe)
    names = ["mul", "sqr", "add", "sub", "inv", "is_zero"]
    calls = {}
    for name in names:
        count = len(recipe.programs[f"field_{name}"].blocks)
        function = operations.function(f"field_{name}", tuple(range(count)))
        blocks = [f"e[{number}]" for number in range(count + bool(function.scratch))]
        calls[name] = f"op_{function.name}({', '.join(blocks)});"
    lookup = operations.function(lookup_name(_ENTRY_ELEMENTS), (0, 1, 2, 3))
    calls["scan"] = f"op_{lookup.name}(e[0], e[{_ENTRY_ELEMENTS}], words, words + 1);"
    probes = [
        c_function(f"void probe_{name}(limb (*e)[LIMBS], ECFAST_UNUSED uint64_t *words)", [call])
        for name, call in calls.items()
    ]
    source = "\n".join([operations.source(), *probes])
    roots = [f"probe_{name}" for name in calls]
    image = Image(toolchains(plan.backend)[0].build(source, optimisation_of(plan), roots))
    emulator = Emulator(image, plan.backend, counts=True)
    arguments = [
        bytes(_ELEMENTS * plan.element_bytes),
        bytes(8) + _SCANNED_ENTRIES.to_bytes(8, "little"),
    ]
    counted = {name: emulator.call(f"probe_{name}", arguments).instructions for name in calls}
    addition = (counted["add"] + counted["sub"]) / 2
    return Weights(
        M=counted["mul"],
        S=counted["sqr"],
        A=addition,
        I=counted["inv"],
        C=2 * addition,
        scan=counted["scan"] / (_SCANNED_ENTRIES * _ENTRY_ELEMENTS),
        test=counted["is_zero"],
    )
