"""Four field elements at once in AVX2: each limb is a vector of four 64-bit lanes.

The ranges are those of 32-bit limbs, so that a product is one vpmuldq. AVX2 has no signed shift
of 64 bits, so a multiple of p first makes every column non-negative.
"""

from collections.abc import Sequence

from ecfast.codegen.emitter import c_function
from ecfast.codegen.limbs.arithmetic import Arithmetic, Fold, Span
from ecfast.codegen.limbs.bounded import Bounded, Statements
from ecfast.codegen.limbs.columns import Columns, Limbs
from ecfast.codegen.limbs.emitter import LimbEmitter
from ecfast.codegen.plan import Plan
from ecfast.program.instructions import Op
from ecfast.program.merging import Schedule, Sum

_PRELUDE = """typedef long long lanes __attribute__((vector_size(32), aligned(8)));
typedef unsigned long long ulanes __attribute__((vector_size(32), aligned(8)));
typedef int halves __attribute__((vector_size(32)));
#define ALL(value) ((lanes){0} + (value))
#define PRODUCT(a, b) ((lanes)__builtin_ia32_pmuldq256((halves)ALL(a), (halves)ALL(b)))
"""


def _number(value: int) -> Bounded:
    return Bounded(f"({value:#x}ll)", value, value, abs(value) >= 1 << 31)


class LaneStatements(Statements):
    def _type(self, wide: bool) -> str:
        return "lanes"

    def _assertion(self, text: str, least: int, most: int) -> str:
        return f"for (int i = 0; i < 4; i++) {{ ECFAST_WITHIN({text}[i], {least}, {most}); }}"

    def let(self, text: str, least: int, most: int) -> Bounded:
        return _number(least) if least == most else super().let(f"ALL({text})", least, most)

    def times(self, first: Bounded, second: Bounded) -> Bounded:
        product = super().times(first, second)
        if product.least == product.most:
            return _number(product.least)
        if product is first:
            return first
        if first.least == first.most:
            first, second = second, first
        if second.least == second.most:
            second = _number(second.most)
        is_shift = second.least == second.most and abs(second.most).bit_count() == 1
        text = f"PRODUCT({first.text}, {second.text})"
        if is_shift or first.wide or second.wide:
            text = f"{first.text} * {second.text}"
        return Bounded(text, product.least, product.most, product.wide)

    def total(self, terms: Sequence[Bounded]) -> Bounded:
        terms = [term for term in terms if not term.is_zero]
        if len(terms) == 1 and terms[0].text.isidentifier():
            return terms[0]
        if not self.can_add(terms, words=2):
            raise OverflowError("a column does not fit a lane")
        least, most = sum(term.least for term in terms), sum(term.most for term in terms)
        constant = sum(term.most for term in terms if term.least == term.most)
        parts = [term.text for term in terms if term.least != term.most]
        return self.let(" + ".join(parts + [_number(constant).text] * bool(constant)), least, most)

    def low_bits(self, value: Bounded, count: int) -> Bounded:
        mask = (1 << count) - 1
        if value.least == value.most:
            return _number(value.least & mask)
        if value.least >= 0 and value.most <= mask:
            return value
        return self.let(f"{value.text} & {mask:#x}", 0, mask)

    def shifted(self, value: Bounded, count: int) -> Bounded:
        least, text = value.least >> count, f"(lanes)((ulanes){value.text} >> {count})"
        if least < 0:
            raised = f"((ulanes){value.text} + {-least << count:#x}ull)"
            text = f"(lanes)({raised} >> {count}) - {-least:#x}ll"
        return self.let(text, least, value.most >> count)

    def mask(self, text: str) -> str:
        name = f"t{len(self.lines)}"
        self.lines.append(f'lanes {name} = ALL({text}); __asm__("" : "+x"({name}));')
        return name


class LaneFold(Fold):
    def __init__(self, plan: Plan, code: Statements) -> None:
        super().__init__(plan, code)
        self.limb_spans = [Span(0, span.most) for span in self.limb_spans]
        self.digits = plan.split(self.p)

    def evaluate(self, total: Sum, operands: Sequence[Limbs]) -> Limbs:
        """A sum is halved before it is carried, which saves a pass."""
        columns = self._products(total, operands)
        for term in total.linear:
            columns.add_scaled(operands[term.factors[0]], term.coefficient)
        for _ in range(total.halvings):
            self._make_non_negative(columns)
            while len(columns.terms) > self.plan.limbs:
                self._fold_high(columns)
            columns = self._halve([columns.gather(i) for i in range(self.plan.limbs)])
        self._make_non_negative(columns)
        return self._settle(columns)

    def _make_non_negative(self, columns: Columns) -> None:
        sums = [columns.gather(i) for i in range(len(columns.terms))]
        lifts = [max(-each.least, 0) for each in sums]
        rest = -sum(lift << (self.plan.radix * i) for i, lift in enumerate(lifts)) % self.p
        for digits in (lifts, self.plan.split(rest)):
            for i, digit in enumerate(digits):
                columns.add(i, _number(digit))


class LaneEmitter(LimbEmitter):
    """Conversions and tests for zero are rare, and go lane by lane through the scalar code."""

    _LIMB = _FLAG = "lanes"

    def _start(self) -> Arithmetic:
        return LaneFold(self.plan, LaneStatements(self.plan.word_bits, self.plan.checking))

    def _stored(self, kind: str, limb: Bounded) -> str:
        return f"ALL({limb.text})"

    def prelude(self) -> str:
        limbs, stride = self.plan.limbs, self.plan.field.words
        scalar = LimbEmitter(self.plan).prelude()
        loop = ["for (int lane = 0; lane < 4; lane++) {", f"    limb one[{limbs}];"]
        each_limb = f"    for (int i = 0; i < {limbs}; i++)"
        pack = [
            each_limb,
            "        one[i] = (limb)b1[i][lane];",
            f"    pack(b0 + {stride} * lane, one);",
        ]
        unpack = [
            f"    unpack(one, b1 + {stride} * lane);",
            each_limb,
            "        b0[i][lane] = one[i];",
        ]
        return "\n".join(
            [
                scalar,
                _PRELUDE,
                c_function(
                    "static void pack_lanes(uint64_t *b0, const lanes *b1)", [*loop, *pack, "}"]
                ),
                c_function(
                    "static void unpack_lanes(lanes *b0, const uint64_t *b1)", [*loop, *unpack, "}"]
                ),
                "/* From here on, a limb is a vector. */",
                "#define limb lanes\n#define pack pack_lanes\n#define unpack unpack_lanes\n",
            ]
        )

    def body(self, schedule: Schedule) -> str:
        if [step.action for step in schedule.steps] != [Op.IS_ZERO]:
            return super().body(schedule)
        plan, words = self.plan, self.plan.field.words
        places = ((i * plan.prime.words, i * plan.limbs) for i in range(plan.coefficients))
        return "\n".join(
            [
                f"uint64_t words[4 * {words}];",
                *(f"pack(words + {word}, (const lanes *)b1 + {limb});" for word, limb in places),
                "for (int lane = 0; lane < 4; lane++) {",
                "    uint64_t any = 0;",
                f"    for (int i = 0; i < {words}; i++)",
                f"        any |= words[{words} * lane + i];",
                "    ((uint64_t *)b0)[lane] = ((any | -any) >> 63) ^ 1;",
                "}",
            ]
        )
