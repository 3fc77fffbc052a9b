"""Finds a curve in each family that could win, measures those, and picks the winner."""

import time
from collections.abc import Callable, Mapping
from itertools import islice

import ecfast
from curvesearch.auditing.audit import Audit, audit
from curvesearch.designing.brief import Brief
from curvesearch.designing.contenders import Contender, Fate, noting_refusal
from curvesearch.designing.fitting import Estimator
from curvesearch.designing.margins import could_beat, is_tied
from curvesearch.designing.workloads import Estimate
from curvesearch.finding.search import Search
from ecfast.exact.session import within
from ecfast.native import timings
from ecfast.native.stopwatch import YARDSTICK, Work, quiet_seconds

# It is told of each step as that begins: its name, and what it works on.
Progress = Callable[[str, str], None]
_ROUNDS = 160
# The seconds for which a busy machine is given the chance of quiet rounds.
_PATIENCE = 3


def careful_seconds(work: Mapping[str, Work]) -> dict[str, float]:
    """Time work well enough to tell a tie."""
    seconds = quiet_seconds(work, _ROUNDS, timings.quiet_pace(), _PATIENCE)
    # If these rounds were quieter than the calibration's, the cache drops that.
    timings.keep({YARDSTICK: seconds[YARDSTICK]}, seconds[YARDSTICK])
    return seconds


class Contest:
    """One design's families, from their predicted order to a winner that the audit accepts."""

    def __init__(
        self, brief: Brief, estimator: Estimator, contenders: list[Contender], progress: Progress
    ) -> None:
        self._brief = brief
        self._estimator = estimator
        self._contenders = contenders
        self._progress = progress
        self._seconds_left = brief.search_seconds
        # For each family that has a curve, the kernels that could be its quickest.
        self._finalists: dict[Contender, list[Estimate]] = {}

    def decide(self) -> tuple[Contender, Audit] | None:
        """Give the winner and its audit, or None. Each contender then has its fate."""
        while True:
            self._gather()
            if not self._finalists:
                return None
            self._measure()
            winner = self._best()
            assert winner.curve is not None
            self._progress("Audit", f"{winner.curve.equation} over {winner.curve.field!r}")
            if findings := self._audited(winner, winner.curve, self._brief.factor_seconds):
                self._settle(winner)
                return winner, findings
            winner.settle(Fate.RULED_OUT, f"ruled out: the audit rejects {winner.curve.name}")
            del self._finalists[winner]

    def _could_win(self, contender: Contender) -> bool:
        """Tell whether no finalist is ahead of it by more than the model's error."""
        rival = contender.predicted
        platform = self._brief.platform
        return all(could_beat(rival, each.predicted, platform) for each in self._finalists)

    def _waiting(self) -> list[Contender]:
        """List the families that are still to be searched, in the order of their turns."""
        unsearched = [
            each
            for each in self._contenders
            if each.fate is Fate.OPEN and each not in self._finalists
        ]
        if not self._finalists:
            return unsearched
        if not self._brief.can_measure:
            return []
        # Counting points can take all the time that it is given, so those searches come last.
        return sorted(filter(self._could_win, unsearched), key=lambda each: each.counts_points)

    def _gather(self) -> None:
        """Search for the leader's curve, and then in each family that could beat it."""
        while waiting := self._waiting():
            contender, *successors = waiting
            start = time.monotonic()
            # Half of the time is kept for the families that follow.
            is_found = self._find(contender, self._seconds_left / (2 if successors else 1))
            self._seconds_left -= time.monotonic() - start
            if is_found:
                with noting_refusal(contender, Fate.TOO_LARGE):
                    self._finalists[contender] = self._kernels(contender)

    def _find(self, contender: Contender, seconds: float) -> bool:
        """Give it the first curve that the audit accepts, or else settle its fate."""
        assert contender.query
        deadline = time.monotonic() + seconds
        # Factoring decides only the twist's verdict, so a finalist is otherwise spared it.
        factoring = self._brief.factor_seconds if self._brief.twist_secure else 0
        if (curve := contender.curve) and self._audited(contender, curve, factoring):
            self._progress("Find", f"{contender.label}: {curve.name}, from the catalogue")
            contender.weighed_as = None
            return True
        self._progress("Find", f"{contender.label} at {contender.query.bits[0]} bits")
        search = Search(contender.query)
        while hits := within(deadline - time.monotonic(), lambda: list(islice(search, 1))):
            if self._audited(contender, hits[0], factoring):
                contender.curve = hits[0]
                return True
        outcome = "no curve in its range" if hits == [] else "out of time"
        status = f"{outcome}, after {search.summary}" if search.tried else outcome
        contender.curve = None
        contender.settle(Fate.NOT_FOUND, status)
        return False

    def _audited(self, contender: Contender, curve: ecfast.Curve, seconds: float) -> Audit | None:
        """Give a curve's audit, unless the brief does not accept it."""
        brief = self._brief
        findings = audit(
            curve,
            security=brief.level.bits,
            strict=brief.level.strict,
            chains=contender.family == "eac",
            time_limit=seconds,
        )
        verdicts = {name: each["verdict"] for name, each in findings.criteria.items()}
        # Every point is checked before use, so a weak twist counts only on demand.
        if verdicts.pop("twist") != "pass" and brief.twist_secure:
            return None
        warnings = {name for name, verdict in verdicts.items() if verdict == "warn"}
        if "fail" in verdicts.values() or not brief.tolerates(contender.family, warnings):
            return None
        return findings

    def _kernels(self, contender: Contender) -> list[Estimate]:
        """Cost the curve that was found, which may need another kernel than its sketch did."""
        assert contender.curve is not None
        platform = self._brief.platform
        curve = contender.curve.description
        if self._brief.limits.are_set:
            estimates = [self._estimator.fitted(curve, contender.family)]
        else:
            estimates = self._estimator.estimates(curve, contender.family, contender.weighed_as)
        contender.estimate = estimates[0]
        if not platform.is_host:
            return estimates[:1]
        # Here a curve's methods share their compiled code, so one more costs little to time.
        return [each for each in estimates if could_beat(each, estimates[0], platform)]

    def _measure(self) -> None:
        """Measure every finalist in the same rounds, and keep each one's quickest kernel."""
        brief = self._brief
        device = brief.platform.device
        if not brief.can_measure:
            self._progress("Measure", f"nothing, as {brief.platform.name} is only a table of costs")
            return
        labels = ", ".join(each.label for each in self._finalists)
        self._progress("Measure", f"{brief.task.name} on {labels}")
        if device is not None:
            estimates = [each.predicted for each in self._finalists]
            functions = [brief.task.function(each) for each in estimates]
            measurements = device.measure([each.contents for each in estimates], functions)
            for contender, measurement in zip(self._finalists, measurements, strict=True):
                contender.measured = measurement.cost
            return
        work = {}
        for contender, estimates in self._finalists.items():
            assert contender.curve is not None
            for each in estimates:
                kernel = contender.curve.kernel(each.method)
                work[f"{contender.label} {each.method}"] = brief.task.work(kernel, each)
        seconds = careful_seconds(work)
        for contender, estimates in self._finalists.items():
            assert contender.curve is not None
            times = [(1e9 * seconds[f"{contender.label} {e.method}"], e) for e in estimates]
            best = min(nanoseconds for nanoseconds, _ in times)
            tied = [pair for pair in times if is_tied(pair[0], best)]
            # A tie goes to the method that k * P runs.
            default = contender.curve.kernel().method
            contender.measured, contender.estimate = min(
                tied, key=lambda pair: (pair[1].method != default, pair[0])
            )

    def _tied(self) -> list[Contender]:
        """List the finalists that are as quick as the quickest."""
        costs = {each: each.measured or each.predicted.cost for each in self._finalists}
        return [each for each, cost in costs.items() if is_tied(cost, min(costs.values()))]

    def _best(self) -> Contender:
        """Break a tie by what no timing can change, so that every run has the same winner."""
        return min(
            self._tied(),
            key=lambda each: (each.predicted.contents.curve.group.cofactor, each.precedence),
        )

    def _settle(self, winner: Contender) -> None:
        tied = self._tied()
        for each in self._contenders:
            name = each.curve.name if each.curve else ""
            if each is winner:
                each.settle(Fate.WINNER, f"winner: {name}")
            elif each in tied:
                each.settle(Fate.TIED, f"tied with the winner: {name}")
            elif each in self._finalists:
                each.settle(Fate.MEASURED_SLOWER, f"measured slower: {name}")
            elif each.fate is Fate.OPEN and self._could_win(each):
                each.settle(Fate.TOO_CLOSE, "not searched: too close to call without measuring")
            elif each.fate is Fate.OPEN:
                each.settle(Fate.PREDICTED_SLOWER, "not searched: predicted slower")
