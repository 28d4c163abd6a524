"""The entries `rewards` and `seconds` of a batch."""

from pathlib import Path

import numpy as np
import pytest
from helpers import QUICK, long, progress

import tsc

SPY = """
import numpy as np, torch, tsc

def steady(traffic):
    return np.full(traffic.layout.count, -7.0)

class Spy(tsc.TorchAlgorithm):
    Options = tsc.{kind}Options
    by_entity = {by_entity}
    run_defaults = dict(reward=("queue", steady), reward_weights=(2, 0))

    def build(self):
        self.unused = torch.nn.Linear(1, 1)

    def choose(self, observation, mask, state, explore):
        return tsc.Act((mask * torch.rand(mask.shape)).argmax(1), log_probability=torch.zeros(len(mask)))

    def update(self, batch):
        np.savez("batch.npz", **{{name: batch[name].numpy() for name in ("reward", "rewards", "seconds")}})
        with open("rates.txt", "a") as file:
            print(float(batch["rewards"][..., 1].sum() / batch["seconds"].sum()), file=file)
        return {{}}
"""


@pytest.mark.usefixtures("no_hosts")
@pytest.mark.parametrize("kind", ["Replay", "Trajectory", "JointReplay", "JointTrajectory"])
def test_each_reward_comes_in_its_own_unit(kind):
    Path("spy.py").write_text(SPY.format(kind=kind, by_entity=False))
    options = {"n_step": 3, "update_ratio": 0.1} if "Replay" in kind else {"rollout": 50}
    run = tsc.train("double", "spy.py:Spy", end=120, episodes=1, validate_every=0, **options, **QUICK)
    batch = np.load("batch.npz")
    queue, steady = np.moveaxis(batch["rewards"], -1, 0)
    assert queue.min() < 0
    assert steady == pytest.approx(-7 * batch["seconds"], rel=1e-4)
    scale = progress(run.path).groupby("signal", sort=False)["reward_scale"].last().to_numpy()
    signals = -1 if "Joint" in kind else 0
    scaled = 2 * scale * np.moveaxis(queue, signals, -1)
    assert np.moveaxis(batch["reward"], signals, -1) == pytest.approx(scaled, rel=1e-3)


@pytest.mark.usefixtures("no_hosts")
@pytest.mark.parametrize("kind", [long("Replay"), long("Trajectory"), "JointReplay", long("JointTrajectory")])
def test_padding_does_not_lower_a_mean_rate_over_several_scenarios(kind):
    Path("spy.py").write_text(SPY.format(kind=kind, by_entity=True))
    options = {"n_step": 3, "warmup": 5} if "Replay" in kind else {"rollout": 4}
    places = ["single", "double"]
    tsc.train(places, "spy.py:Spy", timing="resco", end=60, episodes=2, validate_every=0, **options, **QUICK)
    assert np.loadtxt("rates.txt", ndmin=1) == pytest.approx(-7, rel=1e-4)
