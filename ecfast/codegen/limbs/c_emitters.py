"""The emitters of limb code: each prints routines as C, and wraps them as a kernel needs them."""

from ecfast.codegen.contract import Emitter, Plan
from ecfast.codegen.limbs.arithmetic import scalar_arithmetic
from ecfast.codegen.limbs.c_printers import ScalarPrinter, VectorPrinter, VectorUnit
from ecfast.codegen.limbs.convolution import vector_step
from ecfast.codegen.limbs.lanes import LaneFold
from ecfast.codegen.limbs.routines import pack_statements, schedule_statements, unpack_statements
from ecfast.codegen.syntax import PACK_HEAD, UNPACK_HEAD, c_function
from ecfast.program.instructions import Op
from ecfast.program.merging import Schedule

# A column adds its carry last, for a short dependency chain; reordering it costs gcc a third.
KEEP_ORDER = """#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("no-tree-reassoc", "no-strict-aliasing", "no-tree-vectorize")
#endif"""


class LimbEmitter(Emitter):
    """Writes scalar code for one element."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.input_bits = plan.prime.bits
        self._printer = ScalarPrinter(plan.word_bits, plan.checking)

    def prelude(self) -> str:
        pack = c_function(PACK_HEAD, self._printer.lines(pack_statements(self.plan)))
        unpack = c_function(UNPACK_HEAD, self._printer.lines(unpack_statements(self.plan)))
        return "\n".join([self._printer.definitions, pack, unpack])

    def body(self, schedule: Schedule) -> str:
        statements = schedule_statements(scalar_arithmetic(self.plan), schedule)
        return "\n".join(self._printer.lines(statements))


class ConvolutionEmitter(Emitter):
    """Writes vector code for one element of an optimal extension, or else scalar code."""

    def __init__(self, plan: Plan, unit: VectorUnit) -> None:
        self.plan = plan
        self._scalar = LimbEmitter(plan)
        self._printer = VectorPrinter(unit)
        self.input_bits = self._scalar.input_bits

    def prelude(self) -> str:
        return "\n".join([self._scalar.prelude(), self._printer.definitions])

    def body(self, schedule: Schedule) -> str:
        (step,) = schedule.steps
        statements = vector_step(self.plan, self._printer.lanes, step.action)
        if statements is None:
            return self._scalar.body(schedule)
        return "\n".join(self._printer.lines(statements))


class LaneEmitter(Emitter):
    """Writes vector code with an element in each lane.

    Conversions and tests for zero are rare, and go lane by lane through the scalar code.
    """

    def __init__(self, plan: Plan, unit: VectorUnit) -> None:
        self.plan = plan
        self._scalar = LimbEmitter(plan)
        self._printer = VectorPrinter(unit)
        self._each_lane = f"for (int lane = 0; lane < {unit.lanes}; lane++) {{"
        self.input_bits = self._scalar.input_bits

    def prelude(self) -> str:
        stride = self.plan.field.words
        one_lane = f"    limb one[{self.plan.limbs}];"
        each_limb = f"    for (int i = 0; i < {self.plan.limbs}; i++)"
        pack = [
            self._each_lane,
            one_lane,
            each_limb,
            "        one[i] = (limb)b1[i][lane];",
            f"    pack(b0 + {stride} * lane, one);",
            "}",
        ]
        unpack = [
            self._each_lane,
            one_lane,
            f"    unpack(one, b1 + {stride} * lane);",
            each_limb,
            "        b0[i][lane] = one[i];",
            "}",
        ]
        return "\n".join(
            [
                self._scalar.prelude(),
                self._printer.definitions,
                c_function("static void pack_lanes(uint64_t *b0, const lanes *b1)", pack),
                c_function("static void unpack_lanes(lanes *b0, const uint64_t *b1)", unpack),
                "/* From here on, a limb is a vector. */",
                "#define limb lanes\n#define pack pack_lanes\n#define unpack unpack_lanes\n",
            ]
        )

    def body(self, schedule: Schedule) -> str:
        (step,) = schedule.steps
        if step.action is Op.IS_ZERO:
            return "\n".join(self._is_zero())
        return "\n".join(self._printer.lines(schedule_statements(LaneFold(self.plan), schedule)))

    def _is_zero(self) -> list[str]:
        """Test the least residues. Unless `any` is 0, it or its negation has the top bit set."""
        plan = self.plan
        words = plan.field.words
        packs = [
            f"pack(words + {i * plan.prime.words}, (const lanes *)b1 + {i * plan.limbs});"
            for i in range(plan.coefficients)
        ]
        return [
            f"uint64_t words[{plan.lanes} * {words}];",
            *packs,
            self._each_lane,
            "    uint64_t any = 0;",
            f"    for (int i = 0; i < {words}; i++)",
            f"        any |= words[{words} * lane + i];",
            "    ((uint64_t *)b0)[lane] = ((any | -any) >> 63) ^ 1;",
            "}",
        ]
