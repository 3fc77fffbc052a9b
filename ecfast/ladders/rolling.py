"""Rolls a traced `for` back into a loop, wherever equal bodies step evenly through memory."""

from collections.abc import Sequence

from ecfast.ladders.program import Address, Body, Choice, Repeat, Step

# A loop of fewer rounds is no shorter than its bodies written out.
_LEAST_ROUNDS = 3
# A body holds its first call a few times for each part of the scalar, and blocks that take turns
# at two or three addresses make a body as many times longer. Longer periods stay unrolled.
_PERIODS_TRIED = 24
_LONGEST_PERIOD = 512

Node = Step | Repeat | Choice


def rolled(nodes: Sequence[Node], *, may_index: bool) -> Body:
    """Merge equal neighbours and, outside an indexed loop, roll the periodic runs."""
    merged = _merged(nodes)
    if not may_index:
        return tuple(merged)
    kinds: dict[object, int] = {}
    keys = [kinds.setdefault(_kind(node), len(kinds)) for node in merged]
    offsets = [_offsets(node) for node in merged]
    result: list[Node] = []
    start = 0
    while start < len(merged):
        period, rounds = _longest_run(keys, offsets, start)
        if rounds < _LEAST_ROUNDS:
            result.append(merged[start])
            start += 1
            continue
        body = [_strided(merged[at], merged[at + period]) for at in range(start, start + period)]
        result.append(Repeat(rounds, tuple(body), is_indexed=True))
        start += period * rounds
    return tuple(result)


def _merged(nodes: Sequence[Node]) -> list[Node]:
    result: list[Node] = []
    for node in nodes:
        last = result[-1] if result else None
        if isinstance(node, Step) and isinstance(last, Step) and node[:2] == last[:2]:
            result[-1] = Step(node.operation, node.blocks, last.times + node.times)
        else:
            result.append(node)
    return result


def _kind(node: Node) -> object:
    """Give all of a step but its offsets. A loop or a branch is like nothing else."""
    if isinstance(node, Step):
        return node.operation, node.times, tuple([each.memory for each in node.blocks])
    return object()


def _offsets(node: Node) -> list[int]:
    return [each.offset for each in node.blocks] if isinstance(node, Step) else []


def _longest_run(keys: list[int], offsets: list[list[int]], start: int) -> tuple[int, int]:
    """Find the period and the rounds that save the most steps from here on."""
    best_period, best_rounds = 1, 1
    last = start + min(_LONGEST_PERIOD, (len(keys) - start) // _LEAST_ROUNDS)
    at = start
    for _ in range(_PERIODS_TRIED):
        try:
            at = keys.index(keys[start], at + 1, last + 1)
        except ValueError:
            break
        period = at - start
        if period % best_period == 0 and period * _LEAST_ROUNDS <= best_period * best_rounds:
            # This would only be the best run again, several rounds at a time.
            continue
        rounds = _rounds(keys, offsets, start, period)
        if rounds >= _LEAST_ROUNDS and period * (rounds - 1) > best_period * (best_rounds - 1):
            best_period, best_rounds = period, rounds
    return best_period, best_rounds


def _rounds(keys: list[int], offsets: list[list[int]], start: int, period: int) -> int:
    """Count the bodies that are equal, with each offset as far on as it was the round before."""
    at = start + period
    while at < len(keys) and keys[at] == keys[at - period]:
        if at >= start + 2 * period:
            triples = zip(offsets[at - 2 * period], offsets[at - period], offsets[at], strict=True)
            if any(first + third != 2 * second for first, second, third in triples):
                break
        at += 1
    return (at - start) // period


def _strided(first: Node, second: Node) -> Step:
    assert isinstance(first, Step)
    assert isinstance(second, Step)
    blocks = [
        Address(one.memory, one.offset, other.offset - one.offset)
        for one, other in zip(first.blocks, second.blocks, strict=True)
    ]
    return Step(first.operation, tuple(blocks), first.times)
