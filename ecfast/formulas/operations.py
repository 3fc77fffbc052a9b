"""Every operation of a table, traced. docs/architecture.md lists the names."""

from collections.abc import Mapping
from functools import lru_cache

from ecfast.formulas import blocks, field
from ecfast.formulas.sets import binary, edwards, jacobian
from ecfast.formulas.sets.choice import PointFormulas
from ecfast.program.deferral import around_inversion
from ecfast.program.instructions import Op, Program
from ecfast.program.tracer import Formula

_FAMILIES = {"jacobian": jacobian, "edwards": edwards, "binary": binary}

# Operations whose sums are merged, and which are inlined where the field is small enough.
HOT = frozenset(
    {"double", "double_2", "double_4", "add", "double_add", "negate_if", "ladder_step"}
    | {"eac_step", "eac_step_x", "eac_zaddb_big", "eac_zaddb_small", "chain_next", "table_back"}
    | {f"field_{name}" for name in ("sub_double", "sub_sum", "triple", "triple_half", "mul_sub")}
    | {"mixed_double", "mixed_double_last", "mixed_add", "double_then_add", "trial"}
    | {f"field_probe_{name}" for name in ("mul", "sqr", "mul_sub")}
)


@lru_cache(maxsize=2)
def _field_programs(is_binary: bool) -> dict[str, Program]:
    traced = {name: each.trace() for name, each in vars(field).items() if isinstance(each, Formula)}
    return {
        f"field_{name}": program
        for name, program in traced.items()
        if not (is_binary and any(each.op is Op.HALF for each in program.instructions))
    }


@lru_cache(maxsize=256)
def programs(points: PointFormulas | None, is_binary: bool = False) -> Mapping[str, Program]:
    """By name: the field's, and the curve's if there is one."""
    if points is None:
        return _field_programs(is_binary)
    constants = dict(points.constants, trade=int(points.formulas == "squarings"))
    chosen = {"one": blocks.one, **_FAMILIES[points.family].operations(points, constants)}
    if (constants["shift"], constants["x_in"], constants["y_in"]) != (0, 1, 1):
        chosen |= {"enter": blocks.enter, "leave": blocks.leave}
    traced: dict[str, Program | None] = {n: each.trace(**constants) for n, each in chosen.items()}
    traced.update(points.overrides)
    for name in ("to_affine", "ladder_recover"):
        if (last := traced.get(name)) and (halves := around_inversion(last)):
            traced[f"{name}_denominator"], traced[f"{name}_given_inverse"] = halves
    return _field_programs(is_binary) | {name: each for name, each in traced.items() if each}
