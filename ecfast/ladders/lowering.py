"""Turns a tape into a program: addresses for its blocks, and loops for its repetitions."""

from collections.abc import Sequence

from ecfast.ladders.allocation import allocate, blocks_read
from ecfast.ladders.program import (
    Address,
    Body,
    Choice,
    LadderProgram,
    Memory,
    Primitive,
    Region,
    Repeat,
    Step,
)
from ecfast.ladders.rolling import rolled
from ecfast.ladders.tape import Block, Branch, Call, Loop, Scope, Span, Tape, Unit


def lower(
    tape: Tape, scalars: Span | None, points: Span | None, outputs: Sequence[Span]
) -> LadderProgram:
    """Make the program, and that of its offline phase if the rest reads anything from there."""
    read = dict.fromkeys([*blocks_read(tape.main), *(each.resolved().block for each in outputs)])
    stored = [block for block in read if block.scope is tape.offline]
    offline = None
    if stored:
        kept = [Span(block, 0, block.size) for block in stored]
        offline = _Lowering(tape.offline, None, points, kept, []).program(None)
    if points is not None and points.block not in read:
        points = None
    return _Lowering(tape.main, scalars, points, outputs, stored).program(offline)


class _Lowering:
    def __init__(
        self,
        scope: Scope,
        scalars: Span | None,
        points: Span | None,
        outputs: Sequence[Span],
        stored: Sequence[Block],
    ) -> None:
        self._scope = scope
        self._scalars = scalars
        self._points = points
        self._outputs = outputs
        inputs = [each for each in (scalars, points) if each is not None]
        self._allocation = allocate(scope, inputs, outputs)
        self._constants: list[int] = []
        self._places: dict[Block, tuple[Memory, int]] = {}
        for block, offset in self._allocation.offsets.items():
            memory = Memory.ELEMENTS if block.unit is Unit.ELEMENT else Memory.WORDS
            self._places[block] = memory, offset
        offset = 0
        for block in stored:
            self._places[block] = Memory.STORED_ELEMENTS, offset
            offset += block.size

    def program(self, offline: LadderProgram | None) -> LadderProgram:
        body = self._body(self._scope)
        outputs = tuple(self._region(each) for each in self._outputs)
        return LadderProgram(
            body=body,
            elements=self._allocation.sizes[Unit.ELEMENT],
            words=self._allocation.sizes[Unit.WORD],
            constants=tuple(self._constants),
            scalars=None if self._scalars is None else self._region(self._scalars),
            points=None if self._points is None else self._region(self._points),
            outputs=outputs,
            offline=offline,
        )

    def _region(self, span: Span) -> Region:
        return Region(self._address(span), span.size)

    def _address(self, span: Span) -> Address:
        block, start, _, stride = span.resolved()
        if block not in self._places:
            assert block.words is not None
            self._places[block] = Memory.CONSTANT_WORDS, len(self._constants)
            self._constants += block.words
        memory, offset = self._places[block]
        return Address(memory, offset + start, stride)

    def _body(self, scope: Scope) -> Body:
        nodes: list[Step | Repeat | Choice] = []
        for node in scope.nodes:
            match node:
                case Call():
                    blocks = tuple([self._address(each) for each in node.outputs + node.inputs])
                    if not _is_needless_copy(node.operation, blocks):
                        nodes.append(Step(node.operation, blocks))
                case Loop():
                    is_indexed = node.body.is_indexed and not scope.is_indexed
                    body = self._body(node.body)
                    nodes.append(Repeat(self._address(node.rounds), body, is_indexed))
                case Branch():
                    arms = self._body(node.if_set), self._body(node.if_clear)
                    nodes.append(Choice(self._address(node.flag), *arms))
        return rolled(nodes, may_index=not scope.is_indexed)


def _is_needless_copy(operation: str | Primitive, blocks: tuple[Address, ...]) -> bool:
    return isinstance(operation, Primitive) and operation.name == "copy" and blocks[0] == blocks[1]
