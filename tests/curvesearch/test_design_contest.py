"""The choice of a winner. The stopwatch is scripted, so nothing here depends on a timing."""

import pytest

import ecfast
from curvesearch.designing import finalists
from curvesearch.designing.brief import NO_LIMITS, Brief
from curvesearch.designing.contenders import Fate, rank
from curvesearch.designing.fitting import Estimator
from curvesearch.designing.reasons import Verdict, ranking_table, word_products
from curvesearch.designing.workloads import TASKS, Check
from curvesearch.security import Level
from ecfast.codegen.plan import make_plan
from ecfast.cost.selection import PRESETS
from ecfast.export.contents import Contents

EDWARDS, WEIERSTRASS = "j1728 (edwards)", "j1728 (weierstrass)"


def contest(monkeypatch, microseconds, families=("j0", "j1728", "eac")):
    """Rank by fixed weights in which words count for much, and take the times from a table."""
    measured = set()

    def scripted(work):
        labels = {name: name.rpartition(" ")[0] for name in work}
        measured.update(labels.values())
        for each in work.values():
            each(2)
        return {name: 1e-6 * microseconds[label] for name, label in labels.items()}

    def weights(self, plan, like):
        return ecfast.cost.platform("t60").weights(plan.field)

    monkeypatch.setattr(finalists, "careful_seconds", scripted)
    monkeypatch.setattr(Estimator, "_weights", weights)
    monkeypatch.setattr(Estimator, "calibrate", lambda self, fields: None)
    brief = Brief(
        level=Level(32),
        platform=ecfast.cost.platform("host"),
        task=TASKS["mul"],
        families=families,
        twist_secure=False,
        variable_time=False,
        allow_warnings=False,
        catalogue=True,
        max_c=None,
        limits=NO_LIMITS,
        search_seconds=100,
        factor_seconds=0,
    )
    estimator = Estimator(brief)
    contenders = rank(brief, estimator)
    winner, _ = finalists.Contest(brief, estimator, contenders, lambda *_: None).decide()
    assert measured == set(microseconds)
    return winner, {each.label: each for each in contenders}, Verdict(contenders, brief.platform)


@pytest.mark.parametrize("quickest", ["j0", EDWARDS])
def test_the_measurement_decides_among_those_within_the_error(quickest, monkeypatch):
    times = {"j0": 6, EDWARDS: 6, WEIERSTRASS: 9} | {quickest: 5}
    winner, contenders, verdict = contest(monkeypatch, times)
    assert winner.label == quickest
    assert contenders["eac"].fate is Fate.PREDICTED_SLOWER
    assert "a measured 5.0 us" in verdict.why and "at a measured 1.20 times" in verdict.why
    assert set(verdict.remarks()) == {"Cause"}
    counts = ecfast.cost.expected(winner.curve, winner.estimate.method)
    assert f"{quickest} does {counts.M:.0f}M + {counts.S:.0f}S" in verdict.remarks()["Cause"]
    table = ranking_table(contenders.values(), ecfast.cost.platform("host"))
    shown = {row["family"]: row["measured"] for row in table if "measured" in row}
    assert shown == pytest.approx(times)


@pytest.mark.parametrize("edwards", [4.9, 5.1])
def test_a_tie_is_called_and_noise_cannot_move_it(edwards, monkeypatch):
    winner, contenders, verdict = contest(monkeypatch, {"j0": 5, EDWARDS: edwards, WEIERSTRASS: 9})
    assert winner.label == "j0" and contenders[EDWARDS].fate is Fate.TIED
    assert verdict.remarks()["Tie"].startswith(f"{EDWARDS} at {edwards / 5:.2f} times")
    assert f"next is {WEIERSTRASS}" in verdict.why


def test_the_runner_up_wins_if_the_full_audit_rejects_the_quickest(monkeypatch):
    audited = finalists.Contest._audited
    seen = []

    def rejecting(self, contender, curve, seconds):
        seen.append(contender.label)
        if contender.label == "j0" and seen.count("j0") > 1:
            return None
        return audited(self, contender, curve, seconds)

    monkeypatch.setattr(finalists.Contest, "_audited", rejecting)
    times = {"j0": 5, EDWARDS: 6, WEIERSTRASS: 9}
    winner, contenders, _ = contest(monkeypatch, times, ("j0", "j1728"))
    assert winner.label == EDWARDS and "the audit rejects" in contenders["j0"].status


def estimate_on(name, workload, in_python=True):
    curve = ecfast.curve(name)
    contents = Contents(curve.kernel().settings, make_plan(curve.field.model, "portable"))
    return TASKS[workload].estimate(contents, PRESETS[curve.field.model.kind], in_python=in_python)


@pytest.mark.parametrize(
    ("name", "check", "function", "inversions"),
    [
        ("secp256k1", Check.NOT_NEEDED, "ecdh", 0),
        ("Ted127-glv4", Check.CLEARING, "ecdh_cofactor", 1),
        ("GLS254", Check.TRACE, "ecdh", 0),
    ],
)
def test_an_exchange_pays_for_its_check(name, check, function, inversions):
    exchange, product = (estimate_on(name, each) for each in ("ecdh", "mul"))
    assert exchange.check is check and TASKS["ecdh"].function(exchange) == function
    assert exchange.counts.M > product.counts.M
    assert inversions == exchange.counts.I - product.counts.I
    assert exchange.cost == pytest.approx(product.cost + exchange.check_cost)
    assert estimate_on(name, "fixed-base").cost < 0.7 * product.cost


def test_a_test_is_taken_where_it_costs_less_than_clearing():
    """This cofactor is twice as long as the order, and an endomorphism shortens the test."""
    assert estimate_on("BLS12-381-G2", "ecdh").check is Check.TEST


@pytest.mark.parametrize(
    ("name", "product", "square"), [("secp256k1", 16, 10), ("FourQ", 12, 8), ("GLS254", 12, 4)]
)
def test_word_products(name, product, square):
    estimate = estimate_on(name, "mul")
    expected = product * estimate.counts.M + square * estimate.counts.S
    # An inversion in an extension has a few products too.
    assert word_products(estimate, ecfast.cost.platform("host")) == pytest.approx(expected, abs=50)
