"""What each field operation costs on a platform, scaled to any field by its size in words."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from ecfast.arithmetic.field import Field
from ecfast.codegen.requirements import listed
from ecfast.cost.calibration import measured_weights
from ecfast.cost.counting import Weights, base_costs
from ecfast.devices.base import Device
from ecfast.errors import InvalidTypeError
from ecfast.model.extension import ExtensionField
from ecfast.model.field import FiniteField
from ecfast.model.inversion import original_chain, products
from ecfast.model.limits import ceil_div
from ecfast.model.tower import BinaryTower
from ecfast.program.tracer import is_small
from ecfast.report.table import Table

# The inversion of a prime field in its multiplications, where a platform does not say.
USUAL_INVERSION = 100


@dataclass(frozen=True)
class Reference:
    """Costs in a field of one size. A product grows as the words to the power `growth`."""

    bits: int
    weights: Weights
    growth: float = 2
    # Those of S, A and I that the platform does not give, and that have the usual ratio to M.
    guessed: tuple[str, ...] = ()


@dataclass(frozen=True)
class Platform:
    """Make one with `ecfast.cost.platform`. With no references or device, it is this machine."""

    name: str
    # "ns", "cycles", "instructions", or "M" for multiplications in the reference field.
    unit: str = "ns"
    word_bits: int = 64
    # By the kind of field.
    references: Mapping[str, Reference] = field(default_factory=dict, hash=False)
    # A reduction of one word, in word multiplications.
    reduction: float = 2
    description: str = ""
    # It measures each field's costs, from the code that is generated for it.
    device: Device | None = None

    @property
    def is_host(self) -> bool:
        return not self.references and self.device is None

    def weights(self, over: Any) -> Weights:
        """The cost of M, S, A, I and C in a field, or a curve's field."""
        model = _model_of(over)
        if self.device is not None:
            return self.device.weights(self.device.plan(model))
        if self.is_host:
            return measured_weights(Field(model).kernel().recipe)
        if isinstance(model, BinaryTower):
            return self._tower(model)
        if reference := self.references.get(model.kind):
            return self._scaled(reference, model.bits)
        if isinstance(model, ExtensionField):
            prime = self._prime(model.prime.bits)
            costs = {name: prime.of(counts) for name, counts in base_costs(model).items()}
            return Weights(**costs, scan=prime.scan * model.degree)
        return self._binary(model.degree) if model.is_binary else self._prime(model.bits)

    def derivation(self, over: Any) -> str:
        """Say how `weights` derives a field's costs. It is empty if they are measured or given."""
        model = _model_of(over)
        if not self.references:
            return ""
        steps = []
        if isinstance(model, BinaryTower):
            steps.append("built from the base field's costs")
            model = model.base
        kind = model.kind
        bits = model.bits
        if kind not in self.references:
            # `weights` falls back on the prime field, and `_prime` on any field that is given.
            kind = "prime" if "prime" in self.references else next(iter(self.references))
            steps.append(f"built from {'an' if kind == 'extension' else 'a'} {kind} field's costs")
            if isinstance(model, ExtensionField):
                bits = model.prime.bits
        reference = self.references[kind]
        if self._words(bits) != self._words(reference.bits):
            steps.append(f"scaled from {reference.bits} bits")
        if reference.guessed:
            steps.append(f"{listed(list(reference.guessed))} guessed")
        return "; ".join(steps)

    def _words(self, bits: int) -> int:
        return ceil_div(bits, self.word_bits)

    def _scaled(self, reference: Reference, bits: int) -> Weights:
        ratio = self._words(bits) / self._words(reference.bits)
        linear = ratio ** min(reference.growth, 1)
        product = ratio**reference.growth
        costs = asdict(reference.weights)
        return Weights(
            **{n: cost * (product if n in "MSI" else linear) for n, cost in costs.items()}
        )

    def _prime(self, bits: int) -> Weights:
        if reference := self.references.get("prime"):
            return self._scaled(reference, bits)
        weights = self._scaled(next(iter(self.references.values())), bits)
        return replace(weights, I=USUAL_INVERSION * weights.M)

    def _binary(self, n: int) -> Weights:
        """With no carryless multiplier: Han et al.'s comb, at half a modular addition a pass."""
        prime = self._prime(n)
        addition = prime.A / 2 or prime.M / 20
        multiply = addition * (3 * (self.word_bits - 1) + n / 2)
        square = addition * 8
        invert = (n - 1) * square + products(original_chain(n)) * multiply
        return Weights(multiply, square, addition, invert, C=square, scan=prime.scan)

    def _tower(self, tower: BinaryTower) -> Weights:
        """Karatsuba's product and an inversion by the norm, at the costs of the base field."""
        base = self.weights(tower.base)
        # Reducing u^2 takes a product by each of the modulus's coefficients that is not 1.
        wraps = sum(base.C if is_small(each) else base.M for each in tower.tail if each != 1)
        return Weights(
            M=3 * base.M + 4 * base.A + wraps,
            S=2 * base.S + base.A + wraps,
            A=2 * base.A,
            I=base.I + 3 * base.M + base.S + 2 * base.A + wraps,
            C=2 * base.C,
            scan=2 * base.scan,
        )

    def _repr_html_(self) -> str:
        rows = [
            {"field": f"{kind}, {each.bits} bits", **asdict(each.weights), "growth": each.growth}
            for kind, each in self.references.items()
        ]
        headings = {"field": f"{self.name} ({self.unit})"}
        headings |= {name: name for name in (*"MSAIC", "growth")}
        return Table(headings, rows or [{"field": self.description}]).to_html()


def _model_of(over: Any) -> FiniteField:
    owner = getattr(over, "field", over)
    model = owner.model if isinstance(owner, Field) else owner
    if not isinstance(model, FiniteField):
        raise InvalidTypeError(f"weights are for a curve or a field, not {type(over).__name__}")
    return model


def shown_unit(platform: Platform) -> str:
    return "us" if platform.unit == "ns" else platform.unit


def in_shown_unit(platform: Platform, cost: float) -> float:
    return cost / 1e3 if platform.unit == "ns" else cost


def unit_symbol(unit: str) -> str:
    """Give a unit as print has it, where it need not be ASCII."""
    return "\N{MICRO SIGN}s" if unit == "us" else unit
