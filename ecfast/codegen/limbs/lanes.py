"""Four field elements at once in AVX2: each limb is a vector of four 64-bit lanes.

AVX2 has no signed shift of 64 bits, so a multiple of p first makes every column non-negative.
"""

from collections.abc import Sequence

from ecfast.codegen.emitter import c_function
from ecfast.codegen.limbs.arithmetic import Arithmetic, Fold, Span
from ecfast.codegen.limbs.bounded import Bounded, Statements
from ecfast.codegen.limbs.columns import Columns, Limbs
from ecfast.codegen.limbs.emitter import LimbEmitter
from ecfast.codegen.limbs.vectors import PRELUDE, VectorStatements, number
from ecfast.codegen.plan import Plan
from ecfast.program.instructions import Op
from ecfast.program.merging import Schedule, Sum, Term


class LaneFold(Fold):
    def __init__(self, plan: Plan, code: Statements) -> None:
        super().__init__(plan, code)
        self.limb_spans = [Span(0, span.most) for span in self.limb_spans]
        self.digits = plan.split(self.p)

    def evaluate(self, total: Sum, operands: Sequence[Limbs]) -> Limbs:
        """A sum is halved before it is carried, which saves a pass."""
        if any(abs(term.coefficient) > 2 for term in total.products) and len(total.products) == 1:
            # Such a multiple of a limb would not fit a factor's 32 bits.
            (term,) = total.products
            product = self.evaluate(Sum((Term(1, term.factors),)), operands)
            terms = (Term(term.coefficient, (len(operands),)), *total.linear)
            return self.evaluate(Sum(terms, total.halvings), [*operands, product])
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
        """A column's constant comes first, so that no partial sum is negative either."""
        lifts = [-sum(min(term.least, 0) for term in terms) for terms in columns.terms]
        rest = -sum(lift << (self.plan.radix * i) for i, lift in enumerate(lifts)) % self.p
        for terms, lift in zip(columns.terms, lifts, strict=True):
            terms.insert(0, number(lift))
        for i, digit in enumerate(self.plan.split(rest)):
            columns.add(i, number(digit))


class LaneEmitter(LimbEmitter):
    """Conversions and tests for zero are rare, and go lane by lane through the scalar code."""

    _LIMB = _FLAG = "lanes"

    def _start(self) -> Arithmetic:
        return LaneFold(self.plan, VectorStatements(self.plan.word_bits, self.plan.checking))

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
                PRELUDE,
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
