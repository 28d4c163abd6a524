"""The entries `rewards` and `seconds` of a batch."""

from pathlib import Path

import numpy as np
import pytest
from helpers import QUICK, progress

import tsc

SPY = """
import numpy as np, torch, tsc

def steady(traffic):
    return np.full(traffic.layout.count, -7.0)

class Spy(tsc.TorchAlgorithm):
    Options = tsc.{kind}Options
    run_defaults = dict(reward=("queue", steady), reward_weights=(2, 0))

    def build(self):
        self.unused = torch.nn.Linear(1, 1)

    def choose(self, observation, mask, state, explore):
        return tsc.Act((mask * torch.rand(mask.shape)).argmax(1), log_probability=torch.zeros(len(mask)))

    def update(self, batch):
        np.savez("batch.npz", **{{name: tensor.numpy() for name, tensor in batch.items()}})
        return {{}}
"""


@pytest.mark.usefixtures("no_hosts")
@pytest.mark.parametrize("kind", ["Replay", "Trajectory", "JointReplay", "JointTrajectory"])
def test_each_reward_comes_in_its_own_unit(kind):
    Path("spy.py").write_text(SPY.format(kind=kind))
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
