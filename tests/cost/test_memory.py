"""The registers that lifetimes give, against a count on the program that runs."""

from itertools import accumulate

import pytest
from specimens import SAMPLE

import ecfast
from ecfast.cost.counting import counting_recipe
from ecfast.cost.means import settings_of
from ecfast.cost.profiles import peak_of
from ecfast.formulas.operations import operation_named
from ecfast.formulas.schema import Phase
from ecfast.ladders.program import BEGIN_LOOP, Memory, Primitive, Step
from ecfast.methods.fixed_base import fixed_base_settings
from ecfast.program.instructions import Op


def calls(body, round_=0):
    """Unroll a program that has no branch, into operations and the addresses of their blocks."""
    for node in body:
        if isinstance(node, Step):
            places = [(each.memory, each.offset + round_ * each.stride) for each in node.blocks]
            yield from [(node.operation, places)] * node.times
        else:
            for at in range(node.rounds):
                yield from calls(node.body, at if node.is_indexed else round_)


def by_running(settings):
    """Run on values that note when they are made and last used, and give the most at one time."""
    program = settings.trace(settings.usual_domain).program
    formulas = counting_recipe(settings).programs
    cells, values, in_loop = {}, [], []

    def made():
        values.append([len(in_loop), len(in_loop)])
        return values[-1]

    def use(value):
        value[1] = len(in_loop)

    def addresses(place, count):
        return [(place[0], place[1] + at) for at in range(count)]

    for address in addresses(program.points.address, program.points.size):
        cells[address] = made()
    has_begun = False
    for name, places in calls(program.body):
        has_begun = has_begun or name == BEGIN_LOOP
        if isinstance(name, Primitive):
            size = name.parameters[0] if name.name in ("copy", "clear") else 0
            if name.name == "copy":
                for source in filter(None, map(cells.get, addresses(places[1], size))):
                    use(source)
            cells.update((address, made()) for address in addresses(places[0], size))
            in_loop.append(False)
        elif name.startswith("lookup_"):
            size = int(name.removeprefix("lookup_"))
            entry = [made() for _ in range(size)]
            in_loop.append(has_begun)
            assert places[3][0] is Memory.CONSTANT_WORDS
            for address in addresses(places[1], size * program.constants[places[3][1]]):
                use(cells[address])
            cells.update(zip(addresses(places[0], size), entry, strict=True))
        elif name != BEGIN_LOOP:
            formula = formulas[name]
            counts = has_begun and operation_named(name, settings.points).phase is Phase.LADDER
            known = {}
            for block, place in zip(formula.inputs, places[len(formula.outputs) :], strict=True):
                if not block.is_flag:
                    found = map(cells.get, addresses(place, len(block.values)))
                    known.update(zip(block.values, found, strict=True))
            in_loop.append(counts)
            for position, instruction in enumerate(formula.instructions):
                if instruction.op is not Op.INPUT:
                    for operand in instruction.operands:
                        if operand in known:
                            use(known[operand])
                    if instruction.op not in (Op.IS_ZERO, Op.AND):
                        known[position] = made()
                    in_loop.append(counts)
            for block, place in zip(formula.outputs, places, strict=False):
                if not block.is_flag:
                    results = addresses(place, len(block.values))
                    for value, address in zip(block.values, results, strict=True):
                        use(known[value])
                        cells[address] = made()
    changes = [0] * (len(in_loop) + 1)
    for first, last in values:
        changes[first] += 1
        changes[last] -= 1
    return max(count for count, counts in zip(accumulate(changes), in_loop, strict=False) if counts)


@pytest.mark.parametrize("name", SAMPLE)
def test_a_ladder_with_no_branch_holds_what_a_run_holds(name):
    curve = ecfast.curve(name)
    every = [settings_of(curve, method, None, {}) for method in curve.methods]
    straight = [each for each in every if each.constant_time and not each.method.has_offline_phase]
    assert straight
    for settings in straight:
        assert peak_of(settings).registers == by_running(settings), settings.method.name


@pytest.mark.parametrize(
    ("name", "method", "options", "kept", "working", "operation"),
    [
        # Four entries, the saved point and the negated y. The entry's x stays in the table.
        ("jac256glv", "glv-jsf", {}, 8 + 3 + 1, 3 + 5, "add"),
        # Two entries, and the copy of one that waits for the doubling.
        ("jac256glv", "glv-sac", {"window": 1}, 4 + 2, 3 + 4, "double"),
        # The operation holds the copy of an entry, beside the doubling's six.
        ("ted256glv", "glv-sac", {"window": 1}, 6, 3 + 6, "double_add"),
    ],
)
def test_the_parts_of_a_peak(name, method, options, kept, working, operation):
    settings = settings_of(name, method, None, {"precomputation": "affine", **options})
    assert peak_of(settings) == (kept, working, operation)
    if name == "jac256glv":
        # A table that shares its z keeps that until the end.
        assert peak_of(settings_of(name, method, None, options)).kept == kept + 1


def test_a_fixed_base_keeps_its_whole_table():
    settings = fixed_base_settings(settings_of("glv174", "window", None, {}))
    stored = settings.trace(settings.usual_domain).program.stored_elements
    assert peak_of(settings).kept >= stored > 100
    assert peak_of(settings).registers < stored + 16


def test_a_users_ladder_pays_for_each_point_that_it_keeps():
    def keeping(count):
        @ecfast.ladder
        def ladder(group, k, P):
            spares = [group.double(P, times + 1) for times in range(count)]
            total = group.identity
            for bit in group.bits(k):
                total = group.double(total)
                total = group.select(bit, group.add(total, P), total)
            for spare in spares:
                total = group.add(group.add(total, spare), group.negate(spare))
            return total

        return ecfast.cost.profile("glv174", ladder).memory.registers

    assert keeping(5) - keeping(4) == 3
