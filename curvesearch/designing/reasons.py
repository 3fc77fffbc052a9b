"""Why the winner won: the ranking as a table, and the verdict in sentences."""

from collections.abc import Iterable

from curvesearch.designing.contenders import Contender, Fate
from curvesearch.designing.margins import TIE
from curvesearch.designing.workloads import Check, Estimate
from ecfast.cost import Platform
from ecfast.cost.platforms import in_shown_unit, shown_unit
from ecfast.model.field import FiniteField
from ecfast.model.limits import ceil_div
from ecfast.report.table import Table


def _words(field: FiniteField, platform: Platform) -> tuple[int, int]:
    """Give an element's coefficients, and the words of each."""
    bits = (field.coefficient_size - 1).bit_length()
    return field.relative_degree, ceil_div(bits, platform.word_bits)


def _shown_words(field: FiniteField, platform: Platform) -> str:
    coefficients, words = _words(field, platform)
    return str(words) if coefficients == 1 else f"{coefficients} x {words}"


def word_products(estimate: Estimate, platform: Platform) -> int:
    """Count the products of two words in the multiplications and squarings, before reduction.

    On w words, a schoolbook product takes w^2. A square takes w (w + 1) / 2, or just w without
    carries. An extension's operation is so many in its base field, by Karatsuba at degree 2.
    """
    field = estimate.contents.plan.field
    coefficients, words = _words(field, platform)
    counts = estimate.counts.base
    if not field.is_binary:
        return round(counts.M * words**2 + counts.S * words * (words + 1) / 2)
    products = 3 if coefficients == 2 else 1
    return round(counts.M * products * words**2 + counts.S * coefficients * words)


def ranking_table(contenders: Iterable[Contender], platform: Platform) -> Table:
    """Tabulate the families with their counts, and their predicted beside their measured cost."""
    unit = shown_unit(platform)
    rows = []
    for each in contenders:
        row: dict[str, object] = {"family": each.label}
        if estimate := each.estimate:
            field = estimate.contents.plan.field
            row |= {
                "bits": field.bits,
                "words": _shown_words(field, platform),
                "cofactor": estimate.contents.curve.group.cofactor,
                "method": estimate.ladder.method.name,
                **{name: round(getattr(estimate.counts, name)) for name in "MSI"},
                "word_products": word_products(estimate, platform),
                "predicted": in_shown_unit(platform, estimate.cost),
            }
        if each.measured is not None:
            row["measured"] = in_shown_unit(platform, each.measured)
        rows.append(row | {"status": each.status})
    headings = {"family": "Family", "predicted": f"Predicted ({unit})"}
    if any("measured" in row for row in rows):
        headings["measured"] = f"Measured ({unit})"
    headings |= {"method": "Method", "bits": "Bits", "words": "Words", "cofactor": "Cofactor"}
    headings |= {"M": "M", "S": "S", "I": "I", "word_products": "Word products"}
    return Table(headings | {"status": "Status"}, rows)


class Verdict:
    """The sentences on a design's families. Each is empty where there is nothing to say."""

    def __init__(self, contenders: list[Contender], platform: Platform) -> None:
        self._contenders = contenders
        self._platform = platform
        (self._winner,) = self._with_fate(Fate.WINNER)

    def _with_fate(self, *fates: Fate) -> list[Contender]:
        return [each for each in self._contenders if each.fate in fates]

    def _ratio(self, rival: Contender) -> float:
        """Give its cost over the winner's: as measured, if it was."""
        if rival.measured and self._winner.measured:
            return rival.measured / self._winner.measured
        return rival.predicted.cost / self._winner.predicted.cost

    def _shown(self, cost: float) -> str:
        platform = self._platform
        decimals = 0 if platform.unit == "instructions" else 1
        return f"{in_shown_unit(platform, cost):,.{decimals}f} {shown_unit(platform)}"

    @property
    def _runner_up(self) -> Contender | None:
        """The quickest family that does not tie. A measured one comes before any other."""
        rivals = self._with_fate(Fate.MEASURED_SLOWER)
        rivals = rivals or self._with_fate(Fate.TOO_CLOSE, Fate.PREDICTED_SLOWER)
        return min(rivals, key=self._ratio, default=None)

    def remarks(self) -> dict[str, str]:
        """Give what there is to say beside `why`, by heading."""
        remarks = {
            "Tie": self._tie(),
            "Cause": self._cause(),
            "Not measured": self._undecided(),
            "Too large": self._too_large(),
            "Passed over": self._passed_over(),
        }
        return {heading: text for heading, text in remarks.items() if text}

    @property
    def why(self) -> str:
        winner = self._winner
        cost = f"a predicted {self._shown(winner.predicted.cost)}"
        if winner.measured is not None:
            cost = f"a measured {self._shown(winner.measured)}, against {cost},"
        text = f"{winner.label} takes {cost} on {self._platform.name}"
        if rival := self._runner_up:
            basis = "predicted" if rival.measured is None else "measured"
            text += f"; next is {rival.label}, at a {basis} {self._ratio(rival):.2f} times that"
        return text

    def _tie(self) -> str:
        if not (tied := self._with_fate(Fate.TIED)):
            return ""
        return (
            f"{self._listed(tied)}. Within {TIE:.0%} of the quickest is a tie, which goes to the "
            "smaller cofactor and then to a fixed order"
        )

    def _undecided(self) -> str:
        """Name the families that could be quicker than the winner, and were not measured."""
        parts = []
        if close := self._with_fate(Fate.TOO_CLOSE):
            parts.append(
                f"{self._listed(close)}: within the model's error, and {self._platform.name} "
                "cannot be measured"
            )
        if missing := self._with_fate(Fate.NOT_FOUND):
            parts.append(f"{self._listed(missing)}: no curve was found in the range and the time")
        return "; ".join(parts)

    def _too_large(self) -> str:
        """Name the families that would be quicker, and have no kernel within the limits."""
        quicker = [each for each in self._with_fate(Fate.TOO_LARGE) if self._ratio(each) < 1]
        return self._listed(quicker)

    def _listed(self, rivals: list[Contender]) -> str:
        parts = [f"{each.label} at {self._ratio(each):.2f}" for each in rivals]
        return f"{', '.join(parts)} times the winner's cost" if parts else ""

    def _passed_over(self) -> str:
        """Name the families that could be quicker, and that only a warning rules out."""
        return "; ".join(
            f"{each.label}, at a predicted {self._ratio(each):.2f} times the cost: its audit warns "
            f"of {each.concern}, which --family {each.family} accepts"
            for each in self._contenders
            if each.concern and self._ratio(each) < 1
        )

    @property
    def not_searched(self) -> str:
        return ", ".join(each.label for each in self._with_fate(Fate.PREDICTED_SLOWER))

    def _cause(self) -> str:
        """Set the winner's operations and words against the runner-up's."""
        text = self._work_of(self._winner)
        if not (rival := self._runner_up):
            return text
        own, other = (each.predicted.counts for each in (self._winner, rival))
        operations = (own.M + own.S) / (other.M + other.S)
        price = 1 / (self._ratio(rival) * operations)
        return (
            f"{text}. {self._work_of(rival)}. So the winner has {operations:.2f} times the "
            f"multiplications and squarings, at {price:.2f} times the whole cost for each"
        )

    def _work_of(self, contender: Contender) -> str:
        estimate = contender.predicted
        counts = estimate.counts
        words = _shown_words(estimate.contents.plan.field, self._platform)
        text = (
            f"{contender.label} does {counts.M:.0f}M + {counts.S:.0f}S + {counts.I:.0f}I on "
            f"{words}-word elements, or {word_products(estimate, self._platform):,} word products"
        )
        if estimate.check in (Check.CLEARING, Check.TEST):
            share = estimate.check_cost / estimate.cost
            return f"{text}, and {estimate.check.value} in {share:.0%} of its cost"
        return f"{text}, and {estimate.check.value}" if estimate.check else text
