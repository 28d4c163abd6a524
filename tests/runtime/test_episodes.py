"""A test episode runs inside SUMO's process, and gives what it gives beside a plain SUMO."""

from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from helpers import alive, policy_of, site_of, until

from tsc import InputError, lifetime
from tsc.residents import launcher
from tsc.residents.resident import settle
from tsc.runtime.episodes import RecordingOptions, run_episode
from tsc.runtime.recorder import QueueSeries
from tsc.sim.sumo.launch import Launch

GREEDY = policy_of({"controller": "greedy"})


def test_an_episode_is_the_same_in_sumos_process_and_over_a_socket():
    """On this junction SUMO's result depends on where in memory it loaded the network."""

    def outcome(how):
        site = site_of({"scenario": "cologne1", "end": 25700, "sumo": how})
        result = run_episode(site, GREEDY, 1, RecordingOptions(series_period=100), queues := QueueSeries())
        return result.metrics, result.series, queues.values

    inside = outcome("libsumo")
    assert len(inside[2]) == 17
    assert outcome("libsumo") == inside
    assert outcome("traci") == inside


def test_a_users_rule_can_print(capsys):
    Path("mine.py").write_text(
        "import tsc\nclass A(tsc.Controller):\n def decide(self, t): print('hi'); return t.phase"
    )
    policy = policy_of({"controller": "mine.py:A"})
    run_episode(site_of({"scenario": "single", "end": 60}), policy, 1, RecordingOptions())
    assert "hi" in capsys.readouterr().out


def test_bad_input_comes_back_as_itself():
    site = site_of({"scenario": "single", "end": 60})
    with pytest.raises(InputError, match="No vehicles were due"):
        run_episode(replace(site, scenario=replace(site.scenario, scale=0)), GREEDY, 1, RecordingOptions())


def test_an_interrupted_episode_ends_its_process_and_leaves_no_files(monkeypatch, tmp_path):
    running = []

    def interrupt():
        launchers = [
            child for child in alive(psutil.Process().children()) if launcher.__name__ in " ".join(child.cmdline())
        ]
        running.extend(child for parent in launchers for child in parent.children())
        if running:
            raise KeyboardInterrupt

    monkeypatch.setattr(Launch, "scratch", str(tmp_path))
    site = site_of({"scenario": "cologne8", "end": 10**6})
    monkeypatch.setattr(lifetime, "listeners", [interrupt])
    with pytest.raises(KeyboardInterrupt):
        run_episode(site, GREEDY, 1, RecordingOptions())
    until(lambda: not alive(running))
    assert running and not list(tmp_path.iterdir())


def test_an_error_of_sumo_keeps_its_words():
    with pytest.raises(RuntimeError, match="no such lane"):
        settle(exec, "import libsumo; raise libsumo.TraCIException('no such lane')", seed=1)
