import pytest

from ecfast import Counts, EcfastError
from ecfast.formulas import jacobian
from ecfast.model.field import PrimeField
from ecfast.program.evaluation import evaluate
from ecfast.program.merging import schedule
from ecfast.program.tracer import Element, formula


@formula()
def mixture(a: Element, b: Element, *, big: int) -> Element:
    _unused = a * b * b
    return (a * a + 2 * b).half() * b - 5 * a.inverse() + big * b


def test_a_formula_is_counted_without_its_dead_code():
    assert mixture.trace(big=2**40).counts == Counts(M=2, S=1, A=5, I=1, C=1)


def test_a_program_evaluates_to_its_formula():
    expected = ((9 + 8) * 51 * 4 - 5 * 34 + 4 * 2**40) % 101
    assert evaluate(mixture.trace(big=2**40), PrimeField(101), [[3], [4]]) == [[expected]]


@pytest.mark.parametrize("test", [bool, lambda a: a == a, lambda a: bool(a.is_zero())])
def test_a_formula_cannot_branch(test):
    @formula()
    def branching(a: Element) -> Element:
        return a if test(a) else -a

    with pytest.raises(EcfastError, match="select"):
        branching.trace()


def test_merging_leaves_one_reduction_for_each_sum():
    program = jacobian.double_a0.trace(trade=0)
    assert len(schedule(program, 12, merge=False).steps) == 13
    assert len(schedule(program, 12, merge=True).steps) == 7
    assert all(step.action.weight <= 2 for step in schedule(program, 2, merge=True).steps)
