"""Runs a schedule as straight-line C."""

from ecfast.codegen.coefficients import Coefficients
from ecfast.codegen.emitter import c_function, input_places, steps_with_writes
from ecfast.codegen.limbs.arithmetic import Arithmetic, Fold, Montgomery
from ecfast.codegen.limbs.bounded import Bounded, Statements, literal
from ecfast.codegen.limbs.columns import Limbs
from ecfast.codegen.plan import Plan
from ecfast.program.instructions import Op
from ecfast.program.merging import Schedule, Step

_TYPES = {
    32: "typedef int32_t limb, digit;\ntypedef uint32_t ulimb;\ntypedef int64_t wide;\n",
    64: "typedef int64_t limb, digit;\ntypedef uint64_t ulimb;\n"
    "__extension__ typedef __int128 wide;\n",
}


class LimbEmitter:
    _LIMB, _FLAG = "limb", "uint64_t"

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.input_bits = plan.prime.bits

    def _start(self) -> Arithmetic:
        kind = Fold if self.plan.reduction == "fold" else Montgomery
        return kind(self.plan, Statements(self.plan.word_bits, self.plan.checking))

    def _read(self, arithmetic: Arithmetic, block: int, slot: int, coefficients: int) -> Limbs:
        spans = arithmetic.limb_spans * coefficients
        return [
            arithmetic.code.let(f"((const {self._LIMB} *)b{block})[{index}]", *span)
            for index, span in enumerate(spans, slot * len(spans))
        ]

    def _overlaps(self) -> list[tuple[int, int, int]]:
        """Each (limb, word, offset of the limb within the word) that shares a bit."""
        radix = self.plan.radix
        return [
            (limb, word, radix * limb - 64 * word)
            for limb in range(self.plan.limbs)
            for word in range(self.plan.prime.words)
            if -radix < radix * limb - 64 * word < 64
        ]

    def prelude(self) -> str:
        arithmetic = self._start()
        limbs = arithmetic.canonical(self._read(arithmetic, 1, 0, coefficients=1))
        words: list[list[str]] = [[] for _ in range(self.plan.prime.words)]
        parts: list[list[str]] = [[] for _ in limbs]
        for limb, word, offset in self._overlaps():
            into, out_of = ("<<", ">>") if offset >= 0 else (">>", "<<")
            words[word].append(f"(uint64_t){limbs[limb].text} {into} {abs(offset)}")
            parts[limb].append(f"b1[{word}] {out_of} {abs(offset)}")
        mask = (1 << self.plan.radix) - 1
        arithmetic.code.lines += [f"b0[{i}] = {' | '.join(each)};" for i, each in enumerate(words)]
        unpacking = [
            f"b0[{i}] = (limb)(({' | '.join(each) or 0}) & {mask:#x});"
            for i, each in enumerate(parts)
        ]
        return "\n".join(
            [
                _TYPES[self.plan.word_bits],
                c_function(
                    "static void pack(uint64_t *b0, const limb *b1)",
                    arithmetic.code.text(),
                ),
                c_function("static void unpack(limb *b0, const uint64_t *b1)", unpacking),
            ]
        )

    def body(self, schedule: Schedule) -> str:
        arithmetic = self._start()
        code = arithmetic.code
        blocks = schedule.outputs + schedule.inputs
        values: dict[int, Limbs] = {
            value: [literal(limb) for limb in self.plan.encode(number)]
            for value, number in schedule.constants
        }
        unread = {place.value: place for place in input_places(schedule)}
        for step, writes in steps_with_writes(schedule):
            for value, block, slot in [unread.pop(v) for v in step.operands if v in unread]:
                if blocks[block].is_flag:
                    values[value] = [code.let(f"*(const {self._FLAG} *)b{block}", 0, 1)]
                else:
                    values[value] = self._read(arithmetic, block, slot, self.plan.coefficients)
            values[step.result] = _run(arithmetic, step, [values[v] for v in step.operands])
            for value, block, slot in writes:
                kind = self._FLAG if blocks[block].is_flag else self._LIMB
                for index, limb in enumerate(values[value], slot * self.plan.element_limbs):
                    code.lines.append(
                        f"(({kind} *)b{block})[{index}] = {self._stored(kind, limb)};"
                    )
        return code.text()

    def _stored(self, kind: str, limb: Bounded) -> str:
        return f"({kind}){limb.text}"


def _run(arithmetic: Arithmetic, step: Step, operands: list[Limbs]) -> Limbs:
    code = arithmetic.code
    coefficients = Coefficients(arithmetic.plan, arithmetic.evaluate, literal)
    if not isinstance(step.action, Op):
        return coefficients.run(step.action, operands)
    if step.action is Op.AND:
        return [code.let(f"{operands[0][0].text} & {operands[1][0].text}", 0, 1)]
    if step.action is Op.SELECT:
        (flag,), if_set, if_clear = operands
        mask = code.mask(f"-{flag.text}")
        return [_select(code, mask, *pair) for pair in zip(if_set, if_clear, strict=True)]
    assert step.action is Op.IS_ZERO
    parts = coefficients.split(operands[0])
    union = " | ".join(limb.text for part in parts for limb in arithmetic.canonical(part))
    return [code.let(f"(ulimb)(({union}) - 1) >> {code.word_bits - 1}", 0, 1)]


def _select(code: Statements, mask: str, if_set: Bounded, if_clear: Bounded) -> Bounded:
    return code.let(
        f"{if_clear.text} ^ ({mask} & ({if_set.text} ^ {if_clear.text}))",
        min(if_set.least, if_clear.least),
        max(if_set.most, if_clear.most),
    )
