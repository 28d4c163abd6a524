"""Steps of the whole network, against what the PettingZoo environment shows of the same episode."""

import math
from pathlib import Path

import numpy as np
import pytest
from helpers import QUICK, checkpoint, episodes, long, progress, replay

import tsc
from tsc.envs import ParallelEnv
from tsc.runtime.scaling import RewardScale

pytestmark = pytest.mark.usefixtures("no_hosts")
GAMMA, END = 0.9, 150
EVEN = "time-loss"  # it gives one mean for a whole step, so its discounted sum follows from the plain one
SPY = """
import numpy as np, torch, tsc

class Steps(tsc.TorchAlgorithm):
    Options = tsc.JointReplayOptions
    state_size = 1

    def build(self):
        self.unused = torch.nn.Linear(1, 1)

    def choose(self, observation, mask, state, explore):
        wanted = (observation.sum(1) * 7).long() % 2
        return tsc.Act((mask * (1 + torch.eye(mask.shape[1])[wanted])).argmax(1), state + 1, torch.zeros(len(mask)))

    def update(self, batch):
        np.savez(f"batch{self.updates}.npz", **{name: tensor.numpy() for name, tensor in batch.items()})
        return {"errors": batch["reward"]} if "weight" in batch else {}

class Trajectories(Steps):
    Options = tsc.JointTrajectoryOptions
"""


def train(kind, timing, **options):
    Path("spy.py").write_text(SPY)
    known = {"end": END, "timing": timing, "reward": EVEN, "gamma": GAMMA, "episodes": 1, "validate_every": 0}
    return tsc.train("corridor", f"spy.py:{kind}", **known, **QUICK, **options).path


def watched(run, timing):
    """The same episode, as columns with a row for each moment."""
    env = ParallelEnv("corridor", end=END, timing=timing, reward=EVEN)
    seen, infos = env.reset(seed=int(episodes(run)["seed"][0]))
    rows, phases = [], max(space.n for space in env.action_spaces.values())
    while env.agents:
        observation = np.array(list(seen.values()))
        mask = np.array(
            [np.pad(info["action_mask"], (0, phases - len(info["action_mask"]))) for info in infos.values()]
        )
        action = (mask * (1 + np.eye(phases)[(observation.sum(1) * 7).astype(int) % 2])).argmax(1)
        due, start = [info["due"] for info in infos.values()], next(iter(infos.values()))["time"]
        seen, rewards, _, _, infos = env.step(dict(zip(infos, action, strict=True)))
        seconds = next(iter(infos.values()))["time"] - start
        discounted = np.array(list(rewards.values())) * (GAMMA**seconds - 1) / (seconds * math.log(GAMMA))
        rows.append((observation, mask, due, action, discounted, GAMMA**seconds))
    return dict(
        zip(
            ("observation", "mask", "due", "action", "reward", "discount"),
            map(np.array, zip(*rows, strict=True)),
            strict=True,
        )
    )


@pytest.mark.parametrize("timing", ["network", long("resco")])
def test_a_step_holds_every_signal_at_one_moment(timing):
    run = train("Steps", timing, warmup_rule="none", update_ratio=0.1, batch_size=5, prioritised=True)
    stored, expected = replay(run), watched(run, timing)
    assert expected["due"].all() == (timing == "resco")
    stored["reward"] = stored["reward"][..., 0]
    for name, column in expected.items():
        assert stored[name].astype(float) == pytest.approx(column.astype(float), rel=1e-3, abs=1e-5), name
    assert all((stored[f"next_{name}"][:-1] == stored[name][1:]).all() for name in ("observation", "mask", "due"))
    last = progress(run).groupby("signal", sort=False).last()
    assert last["transitions"].tolist() == expected["due"].sum(0).tolist()
    assert set(last["updates"]) == {int(0.1 * expected["due"].sum(0).mean())}

    batch, signals = np.load("batch0.npz"), expected["due"].shape[1]
    assert {batch[name].shape for name in ("action", "reward", "discount", "weight", "due", "next_due")} == {
        (5, signals)
    }
    for row in range(5):
        (at,) = np.flatnonzero((stored["next_observation"] == batch["next_observation"][row]).all((1, 2)))
        assert batch["global_state"][row].tolist() == stored["observation"][at].ravel().tolist()
        assert batch["reward"][row] == pytest.approx(stored["reward"][at] * last["reward_scale"].iloc[0], rel=1e-4)


def test_a_return_of_several_steps_is_their_discounted_sum(monkeypatch):
    monkeypatch.setattr("tsc.runtime.experience.replay._FILE_BYTES", 50_000)
    run = train("Steps", "network", warmup_rule="none", warmup=90, update_ratio=1e-3, replay_size=90, n_step=2)
    stored, one = replay(run), {name: column[-90:] for name, column in watched(run, "network").items()}
    assert len(list(checkpoint(run).replay())) > 2
    summed = one["reward"][:-1] + one["discount"][:-1, None] * one["reward"][1:]
    assert stored["reward"][:-1, :, 0] == pytest.approx(summed, rel=1e-4, abs=1e-6)
    assert (stored["next_due"][:-2] == one["due"][2:]).all()


def test_trajectories_hold_the_same_steps_and_the_state_at_each():
    run = train("Trajectories", "network", rollout=25, trajectories=100)
    batch, expected = np.load("batch0.npz"), watched(run, "network")
    valid = batch["valid"][..., 0]
    assert batch["valid"].shape == (math.ceil(len(expected["due"]) / 25), 25, expected["due"].shape[1])
    scale = progress(run)["reward_scale"].iloc[-1]
    expected |= {"reward": expected["reward"] * scale, "discount": expected["discount"][:, None] + 0 * expected["due"]}
    for name, column in expected.items():
        assert batch[name][:, :25][valid].astype(float) == pytest.approx(column.astype(float), rel=1e-4, abs=1e-6), name
    assert (np.arange(valid.sum()) == batch["states"][:, :25][valid][..., 0].T).all()
    assert (batch["global_state"] == batch["observation"].reshape(len(valid), 26, -1)).all()


@pytest.mark.long
def test_a_replay_serves_only_its_own_kind(refused, trained):
    run = train("Steps", "network", warmup=10_000)
    offline = {"end": END, "reward": EVEN, "gamma": GAMMA, "actors": 0, "updates": 1, "load_replay": run}
    again = tsc.train("corridor", "spy.py:Steps", **offline, **QUICK)
    assert set(again.progress["replay_size"]) == {len(replay(run)["due"])}
    words = ("train", "--episodes", 1, "--load-replay")
    assert "holds steps of the whole network" in refused(*words, run, "--scenario", "corridor", "--controller", "dqn")
    assert "holds each signal's own" in refused(*words, trained.path, "--scenario", "double", "--controller", "qmix")


def test_one_reward_scale_waits_for_a_thousand_samples_of_each_signal():
    scale, steps = RewardScale(1, 0.5, together=8), np.ones((1, 500, 8))
    for size in (1, 3, 100):
        scale.observe(-size * steps, steps / 2, steps > 0)
    assert scale.scale == pytest.approx([3 / (2 / 0.5)])
