"""Table 10 of the paper on Euclidean addition chains: every operation that makes a BigInteger."""

from collections import Counter
from collections.abc import Iterator

from ecfast.cost.counting import counting_recipe
from ecfast.cost.means import settings_of
from ecfast.papers.rows import ECFAST, Row, differs, row
from ecfast.program.instructions import Op, Program

_KEY_BITS = 256
_KINDS = {Op.MUL: "M", Op.SQR: "M", Op.ADD: "A", Op.SUB: "A", Op.NEG: "N"}
_EDWARDS = {"M": 14, "A": 14, "D": 3, "N": 2}
_OTHER_EDWARDS = {
    "A": differs(
        9, "ecfast finds 2xy by a product, which saves 3A, and stores y + x and y - x, 2A"
    ),
    "N": differs(
        1, "ecfast's formulas have a = -1 in their signs, and an entry negates only its t"
    ),
}
_SURPLUS = differs("-142", "with 5A and 1N less in each step, it is the chain that makes more")


def _operations(*programs: Program) -> Counter[str]:
    """Count products (M), sums and differences (A), doublings (D) and negations (N)."""
    tally: Counter[str] = Counter()
    for program in programs:
        for instruction in program.instructions:
            if instruction.op is Op.ADD and len(set(instruction.operands)) == 1:
                tally["D"] += 1
            elif instruction.op not in (Op.INPUT, Op.SELECT):
                tally[_KINDS[instruction.op]] += 1
    return tally


def figures() -> Iterator[Row]:
    chain = counting_recipe(settings_of("eac358", "eac", None, {})).programs
    step = _operations(chain["eac_step"])
    shown = " + ".join(f"{step[kind]}{kind}" for kind in "MADN" if step[kind])
    yield row("Table 10: a step of EAC", "7M + 7A", shown, ECFAST)

    options = {"window": 1, "precomputation": "affine"}
    edwards = counting_recipe(settings_of("ted256glv", "glv-sac", None, options)).programs
    column = _operations(edwards["negate_if"], edwards["double_add"])
    for kind, printed in _EDWARDS.items():
        item = f"Table 10: {kind} in a step of TED-GLV-SAC"
        yield row(item, printed, column[kind], ECFAST, _OTHER_EDWARDS.get(kind))
    surplus = _KEY_BITS // 2 * column.total() - (_KEY_BITS + 1) * step.total()
    item = "Table 10: BigIntegers that TED-GLV-SAC makes beyond EAC's"
    yield row(item, 5 * _KEY_BITS // 2 - 14, surplus, ECFAST, _SURPLUS)
