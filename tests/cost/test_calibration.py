"""Calibration on a simulated machine, whose clock is advanced by the work and by its load."""

import json
import random
from math import inf

import pytest

from ecfast.cost.calibration import remembered
from ecfast.native import cache, stopwatch, timings

CALL = 1e-6
TRUE = {"product": 2e-8, "square": 1.5e-8, "inversion": 2e-6}


class Machine:
    """Its thread's clock never ticks, so only the wall clock can be used."""

    def __init__(self):
        self.now = 0
        self.calls = 0
        # The factor on the work's time until `busy_until`. The yardstick's is its square.
        self.load = 1
        self.busy_until = inf
        # The mean seconds between pauses of 4 ms.
        self.between_pauses = None
        self._source = random.Random(0)

    @property
    def slowdown(self):
        return self.load if self.now < self.busy_until else 1

    def perf_counter(self):
        return self.now

    def thread_time(self):
        return 0

    def run(self, seconds):
        self.now += seconds
        if self.between_pauses and self._source.random() < max(seconds / self.between_pauses, 0.1):
            self.now += 0.004

    def yardstick(self, times):
        self.run(times * 3e-6 * self.slowdown**2)

    def probes(self, *names):
        def probe(name):
            def work(times):
                self.calls += 1
                self.run(CALL + times * TRUE[name] * self.slowdown)

            return work

        return {name: probe(name) for name in names or TRUE}


@pytest.fixture
def machine(monkeypatch, tmp_path):
    machine = Machine()
    monkeypatch.setenv("ECFAST_CACHE", str(tmp_path))
    monkeypatch.setattr(timings, "_unsaved", {})
    monkeypatch.setattr(stopwatch, "time", machine)
    monkeypatch.setattr(stopwatch, "_yardstick", machine.yardstick)
    return machine


def stored_file():
    (path,) = cache.directory().glob("timings-*.json")
    return path


def test_pauses_do_not_move_a_timing(machine):
    machine.between_pauses = 0.002
    for _ in range(20):
        cache.clear()
        assert remembered(machine.probes()) == pytest.approx(TRUE, rel=0.02)


def test_a_quiet_timing_is_kept_through_load(machine):
    remembered(machine.probes())
    machine.load, machine.calls = 2, 0
    assert remembered(machine.probes()) == pytest.approx(TRUE, rel=0.02)
    assert machine.calls == 0


def test_a_timing_under_load_is_dropped_once_the_machine_is_quiet(machine):
    machine.load = 1.3
    assert remembered(machine.probes())["square"] > 1.25 * TRUE["square"]
    machine.load = 1
    assert remembered(machine.probes("product")) == pytest.approx({"product": 2e-8}, rel=0.02)
    assert list(json.loads(stored_file().read_text())) == ["product"]


def test_a_timing_under_known_load_is_scaled_and_not_kept(machine):
    remembered(machine.probes("product"))
    before = stored_file().read_text()
    machine.load = 1.3
    assert remembered(machine.probes("square"))["square"] == pytest.approx(1.5e-8, rel=0.02)
    assert stored_file().read_text() == before


def test_a_spell_of_load_is_waited_out(machine):
    remembered(machine.probes("product"))
    machine.load, machine.busy_until = 1.3, machine.now + 0.06
    remembered(machine.probes("square"))
    assert json.loads(stored_file().read_text())["square"][0] == pytest.approx(1.5e-8, rel=0.02)


@pytest.mark.parametrize(
    "text", ['{"product": 2e-07}', '{"product": [0, 3e-6]}', '{"product": ["a", "b"]}', "[", "[1]"]
)
def test_a_cache_without_paces_or_a_damaged_one_is_timed_anew(text, machine):
    remembered(machine.probes())
    stored_file().write_text(text)
    assert remembered(machine.probes("product")) == pytest.approx({"product": 2e-8}, rel=0.02)
