"""Built-in controllers run inside SUMO's process, and give what they give outside it."""

from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from helpers import alive, policy_of, site_of, until

from tsc import InputError, lifetime
from tsc.policies.config import PolicyConfig
from tsc.runtime.episodes import RecordingOptions, run_episode
from tsc.runtime.recorder import QueueSeries
from tsc.sim.sumo import fresh, remote
from tsc.sim.sumo.launch import Launch

GREEDY = policy_of({"controller": "greedy"})


def test_an_episode_is_the_same_wherever_its_controller_runs(monkeypatch):
    """On this junction SUMO's result depends on where in memory it loaded the network."""
    site, starts = site_of({"scenario": "cologne1", "end": 25700}), []
    start = remote.start
    monkeypatch.setattr(remote, "start", lambda *arguments: starts.append(1) or start(*arguments))

    def outcome(site):
        result = run_episode(site, GREEDY, 1, RecordingOptions(series_period=100), queues := QueueSeries())
        return result.metrics, result.series, queues.values

    inside = outcome(site)
    assert outcome(site) == inside and not starts and len(inside[2]) == 17
    monkeypatch.setattr(PolicyConfig, "is_light", False)
    assert outcome(site) == inside and starts


def test_a_users_rule_stays_where_it_can_print(capsys):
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
            child for child in alive(psutil.Process().children()) if fresh.__name__ in " ".join(child.cmdline())
        ]
        running.extend(child for launcher in launchers for child in launcher.children())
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
        fresh.call(exec, "import libsumo; raise libsumo.TraCIException('no such lane')")
