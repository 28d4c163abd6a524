"""Toy tasks on the two signals of `double`, in place of SUMO. All else of a training is real.

At each step every signal has a queue for one of its first two phases, its cue, and shows a random one of them.
"""

from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from helpers import QUICK, InThisProcess, site_of, truth_of

import tsc
from tsc.config.policy import parse_trained_policy
from tsc.config.settings import Settings
from tsc.options import fields
from tsc.policies.config import find
from tsc.policies.trained import load_weights
from tsc.runtime.episodes import RecordingOptions, run_episode
from tsc.sim.episode import Outcome
from tsc.store.runs import SavedRun

STEPS = 40
REWARD = """
import numpy as np
class Payoff:
    since_last_call = True
    def __call__(self, traffic):
        return np.array([traffic.time_lost.get(signal, 0.0) for signal in traffic.layout.ids])
"""
OTHER = [1, 0]
# From the cues and the phases taken: who was right, and whose being right pays each signal.
TASKS = {
    "own": lambda cues, taken: (taken == cues, [0, 1]),
    "other's cue": lambda cues, taken: (taken == cues[OTHER], [0, 1]),
    # The cue 1 has a longer queue. So a model that tells no direction from another can hear it.
    "other's load": lambda cues, taken: ((taken == cues) == cues[OTHER], [0, 1]),
    "other's reward": lambda cues, taken: (taken == cues, OTHER),
}


class ToyEpisode:
    """Its `delay` is the share of wrong answers."""

    task, time = "own", 0.0
    sumo_seconds, reader = 0.0, SimpleNamespace(seconds=0.0)

    def __init__(self, site, setup, *observers):
        self.site, self.rng, self.right, self.payoff = site, np.random.default_rng(setup.seed), [], {}

    def advance(self):
        return self.look() if len(self.right) < STEPS else None

    def look(self):
        layout, self.cues = self.site.layout, self.rng.integers(2, size=2)
        own = layout.service[layout.rows, self.cues] > layout.service[layout.rows, 1 - self.cues]
        lengths = (1 + 5 * self.cues if self.task == "other's load" else np.full(2, 3)).repeat(layout.links)
        queues = {f"{link}.{n}": (link, 5 + 7 * n, 0, 20) for link in np.flatnonzero(own) for n in range(lengths[link])}
        truth = truth_of(layout, len(self.right), queues, self.payoff)
        mask = layout.valid & (np.arange(layout.phases) < 2)
        truth.signals = truth.signals._replace(phase=self.rng.integers(2, size=2), mask=mask)
        return truth

    def request(self, phases, durations=None):
        assert max(phases) < 2
        right, payers = TASKS[self.task](self.cues, phases)
        self.right.append(right)
        self.payoff = dict(zip(self.site.layout.ids, right[payers] - 1.0, strict=True))

    def finish(self, outputs=None, pack=False, with_trips=False):
        return Outcome({"delay": 1 - np.mean(self.right), "gridlock": 0}, "", {}, [], None, None)

    def seconds(self):
        return {}

    def close(self):
        pass

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass


def install(monkeypatch, task="own"):
    Path("payoff.py").write_text(REWARD)
    monkeypatch.setattr(ToyEpisode, "task", task)
    monkeypatch.setattr("tsc.backends.hosts.Hosts.copy", lambda hosts, files: None)  # a host would run SUMO
    monkeypatch.setattr("tsc.sim.sumo.fresh.AVAILABLE", False)  # so would an episode's process
    for module in ("acting", "episodes"):
        monkeypatch.setattr(f"tsc.runtime.{module}.Episode", ToyEpisode)


def train(name, episodes, **options):
    """A step lasts a second, so the discount leaves little but the next payoff."""
    known = dict(fields(find(name).Options))
    small = {"warmup_rule": "none", "epsilon": 0.5, "rollout": 10, "trajectories": 2, "lr": 0.005, "stay_seconds": 2}
    if name == "ppo":  # with its several epochs, that rate can fix a choice before both cues are learned
        del small["lr"]
    if name == "phase-ppo":
        small = {"warmup": 0, "rollout": 10, "batch_size": 40, "lr": 0.002, "observation": "forecast"}
        known |= {"observation": None}
    options = {key: value for key, value in small.items() if key in known} | options
    return tsc.train("double", name, reward="payoff.py:Payoff", gamma=0.1, episodes=episodes, **QUICK, **options)


def mistakes(run):
    """Of the last weights, opened from the run's folder."""
    saved, site = SavedRun.open(Path(run)), site_of({"scenario": "double"})
    policy = replace(parse_trained_policy(saved, Settings(), (), InThisProcess()).policy, guard=False)
    policy = replace(policy, weights=load_weights(saved, site, policy, "last")[0])
    return np.mean([run_episode(site, policy, seed, RecordingOptions()).metrics["delay"] for seed in (1, 2, 3)])
