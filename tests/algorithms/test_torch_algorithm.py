"""An algorithm in plain torch: what tsc keeps of it, and what it refuses."""

from importlib.metadata import EntryPoint
from pathlib import Path

import numpy as np
import pytest
import torch
from helpers import (
    COMMAND,
    QUICK,
    checkpoint,
    job_of,
    long,
    namespace,
    output,
    progress,
    record,
    same_arrays,
    started,
    weights,
)

import tsc
from tsc.nn.state import flatten, unflatten
from tsc.plugins import registry

MINE = """
import torch, tsc
from torch import nn

@tsc.Features({"queue": ["movement"]})
def queues(traffic):
    return traffic.per_movement(traffic.queued)

def standing(traffic):
    return -traffic.per_signal(traffic.queued)

class Mine(tsc.TorchAlgorithm):
    run_defaults = {"observation": queues, "reward": standing, "validate_every": 1, "validation_episodes": 1}

    def build(self):
        inputs, phases = self.spaces.inputs, self.spaces.phases
        self.model = nn.Sequential(nn.Linear(inputs, 8), nn.BatchNorm1d(8), nn.Dropout(0.5))
        self.model.register_buffer("never", torch.tensor(-torch.inf))
        self.heads = {"q": [nn.Linear(8, phases)]}
        self.log_scale = torch.zeros((), requires_grad=True)
        self.optimisers = [
            torch.optim.RMSprop([*self.model.parameters(), *self.heads["q"][0].parameters()], lr=0.004),
            torch.optim.SGD([self.log_scale], lr=0.01, momentum=0.9),
        ]
        self.decay = torch.optim.lr_scheduler.MultiStepLR(self.optimisers[0], [2, 1000], gamma=0.5)

    def values(self, observation):
        return self.heads["q"][0](self.model(observation)) * self.log_scale.exp()

    def choose(self, observation, mask, state, explore):
        assert not self.model.training and not torch.is_grad_enabled()
        logits = self.values(observation).masked_fill(~mask, -1e9)
        return tsc.Act(torch.distributions.Categorical(logits=logits).sample())

    def update(self, batch):
        assert self.model.training and batch["reward"].shape[:1] == (2,)
        values = self.values(batch["observation"].flatten(0, 1))
        self.last_loss = (values - batch["reward"].reshape(-1, 1)).square().mean()
        for optimiser in self.optimisers:
            optimiser.zero_grad()
        self.last_loss.backward()
        for stepper in (*self.optimisers, self.decay):
            stepper.step()
        return {"loss": self.last_loss}
"""
TRAIN = ("train", "--scenario", "double", "--end", 60, "--controller", "mine.py:Mine")


def write(more=""):
    Path("mine.py").write_text(MINE + more)


def test_it_goes_on_exactly_from_its_state():
    write()
    job = job_of({"scenario": "double", "controller": "mine.py:Mine"})
    one, other = job.algorithm(), job.algorithm()
    batch = {"observation": torch.rand(2, 9, one.spaces.inputs), "reward": torch.rand(2, 9)}

    def learn(algorithm, count):
        torch.manual_seed(0)
        for _ in range(count):
            algorithm.update(batch)
        return algorithm.weights()

    one.start(first := one.initial_weights(3, range(1)))
    assert not same_arrays(first, other.weights()) and same_arrays(first, other.initial_weights(3, range(1)))
    other.start(learned := learn(one, 1))
    assert learned["model.1.num_batches_tracked"] == [1] and learned["log_scale"] != [0]
    assert "last_loss" not in learned and "heads.q.0.weight" in learned
    other.set_state(one.get_state())
    assert same_arrays(learn(one, 3), learn(other, 3)) and other.reported_lr() == 0.002


def test_a_state_of_any_depth_comes_back_as_it_was():
    state = {
        0: {"step": torch.tensor(2.0)},
        "list": [(0.9, float("inf")), None, "a", True, np.float32(0.5)],
        "dict": {},
    }
    assert unflatten("x", flatten("x", state)) == state
    with pytest.raises(tsc.RunError, match=r"self\.x holds a function"):
        flatten("x", {"rule": write})


@pytest.mark.long
def test_a_seed_repeats_its_dropout_and_its_draws_and_it_runs_without_its_file():
    write()
    before = torch.get_rng_state()
    one, same = (tsc.train("double", "mine.py:Mine", end=60, episodes=2, **QUICK) for _ in range(2))
    assert same_arrays(weights(one.path), weights(same.path)) and torch.equal(before, torch.get_rng_state())
    assert record(one.path)["signature"]["observation"] == ["mine.py:queues"]
    assert record(one.path)["signature"]["reward"] == ["mine.py:standing"]
    assert one.progress["lr"].iloc[-1] == 0.002
    Path("mine.py").unlink()
    tests = [
        tsc.evaluate(controller=run, episodes=1, workers=1, quiet=True).episodes["delay"][0] for run in (one, same)
    ]
    assert tests[0] == tests[1]


@pytest.mark.parametrize("backend", [long("processes"), long("ray")])
def test_it_trains_and_resumes_on_every_backend(backend):
    write()
    prefix = [*namespace(), *COMMAND] if backend == "ray" else COMMAND
    for words in (
        (*TRAIN, "--episodes", 2, "--backend", backend, "--out", "run"),
        ("train", "--resume", "run", "--episodes", 4),
    ):
        with started(*words, "--actors", 2, "--learners", 2, prefix=prefix) as process:
            assert process.wait(200) == 0, output()
        updates = checkpoint("run").facts["updates"]
        assert weights("run")["model.1.num_batches_tracked"] == [updates] == [progress("run")["updates"].iloc[-1]]
    assert checkpoint("run").facts["episodes"] == 4 and record("run")["options"]["learners"] == 1


@pytest.mark.parametrize(
    ("words", "more", "message"),
    [
        (("--model", "conv"), "", "Mine builds its own models"),
        (("--share",), "", "--share is not an option"),
        ((), "    def build(self): pass", "Mine.build keeps no torch module"),
        (("--controller", "frap", "--observation", "counts"), "", "a block named 'demand'"),
        (("--controller", "dqn", "--observation", "frap:nothing"), "", "Unknown --observation"),
        (("--controller", "mappo", "--asynchronous"), "", "Leave out --asynchronous"),
        (("--controller", "qmix", "--prioritised", "--actor-priorities"), "", "--no-actor-priorities"),
        (("--controller", "ma2c", "--hidden", 8), "", "four widths"),
        (("--controller", "mplight", "--frame-stack", 2), "", "FRAP reads only"),
        ((), "    def build(self): self.reward_scale = torch.ones(1)", "a name that checkpoints use"),
        ((), "    def build(self): self.edges = torch.eye(2).to_sparse()", "self.edges of Mine cannot be stored"),
        ((), "    def build(self): self.net = nn.LazyLinear(2)", "has no shape yet"),
        ((), "    run_defaults = {'reward': lambda traffic: 0}", "has no name of its own"),
    ],
)
@pytest.mark.usefixtures("no_hosts")
def test_what_cannot_work_is_refused_before_it_starts(refused, words, more, message):
    write(more)
    assert message in refused(*TRAIN, *words, "--out", "run") and not Path("run").exists()


CHOOSE = "    def choose(self, observation, mask, state, explore): return tsc.Act"


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (f"{CHOOSE}(mask)", "as its action"),
        (f"    state_size = 3\n{CHOOSE}(mask.long().argmax(1), (state, state))", "a state of shape [2, 3]"),
        (f"    state_size = 3\n{CHOOSE}(mask.long().argmax(1))", "the next state"),
        ("    Options = tsc.JointTrajectoryOptions", "a log_probability"),
    ],
)
@pytest.mark.usefixtures("no_hosts")
def test_a_wrong_answer_names_the_method(cli, more, message):
    write(more)
    assert f"Mine.choose must return {message}" in cli(*TRAIN, "--backend", "inline", status=1).err


def test_descend_follows_the_flags_and_discards_no_rate_silently():
    algorithm = job_of(
        {"scenario": "double", "controller": "frap", "lr": "linear:0.4:0.2", "max_grad_norm": 2}
    ).algorithm()
    algorithm.progress, weight = 0.5, algorithm.q.score[-1].bias
    weight.data = torch.zeros(2)
    norm = algorithm.descend(torch.optim.SGD([weight]), weight @ torch.tensor([3.0, 4.0]), lr_factor=0.5)
    assert norm == 5 and weight.tolist() == pytest.approx([-0.15 * 1.2, -0.15 * 1.6])
    with pytest.raises(tsc.InputError, match=r"would discard the rate 0\.05 of your SGD"):
        algorithm.descend(torch.optim.SGD([weight], lr=0.05), weight.sum())
    decay = torch.optim.lr_scheduler.ExponentialLR(optimiser := torch.optim.SGD([weight]), 0.5)
    algorithm.descend(optimiser, weight.sum())
    decay.step()
    with pytest.raises(tsc.InputError, match=r"would discard the rate 0\.15"):
        algorithm.descend(optimiser, weight.sum())


def test_a_tensor_that_changes_its_shape_is_not_published():
    algorithm = job_of({"scenario": "double", "controller": "ma2c"}).algorithm()
    algorithm.real = torch.zeros(7)
    with pytest.raises(tsc.RunError, match=r"self\.real of MA2C has the shape \[7\], and had \[2, 2\]"):
        algorithm.weights()


@pytest.mark.long
def test_a_published_method_can_be_extended_and_its_weights_name_the_option_that_differs(cli, refused):
    Path("mine.py").write_text("from tsc.algorithms.published.colight import CoLight\nclass Mine(CoLight): pass")
    cli(*TRAIN, "--episodes", 1, "--backend", "inline", "--out", "colight")
    assert record("colight")["options"]["observation"] == ["colight:lane_vehicles", "changing"]
    assert "trained with heads 5" in refused(*TRAIN, "--load-weights", "colight", "--heads", 1)
    Path("mine.py").write_text("")
    assert "goes on with its own copy" in cli("train", "--resume", "colight").out


def test_an_entry_point_with_a_built_in_name_is_refused(monkeypatch, refused):
    offered = {"colight": EntryPoint("colight", "theirs:Net", "tsc.algorithms")}
    monkeypatch.setattr(registry, "entry_points", lambda group: offered if group == "tsc.algorithms" else {})
    assert "also the name of theirs:Net" in refused(*TRAIN, "--controller", "colight")


def test_advantages_run_along_time_for_each_signal():
    algorithm = job_of({"scenario": "double", "controller": "mappo"}).algorithm()
    rewards, discounts, values = torch.rand(3, 4, 2), torch.rand(3, 4, 2), torch.rand(3, 5, 2)
    batch = {"reward": rewards, "discount": discounts, "valid": rewards < 2, "mask": values[..., None]}
    targets, advantages = algorithm.advantages(batch, values, 0.7)
    ahead = torch.zeros(3, 2)
    for step in (3, 2, 1, 0):
        ahead = rewards[:, step] + discounts[:, step] * (values[:, step + 1] + 0.7 * ahead) - values[:, step]
        assert torch.allclose(advantages[:, step], ahead, atol=1e-6)
    assert torch.allclose(targets, advantages + values[:, :-1], atol=1e-6)
    with pytest.raises(tsc.RunError, match=r"shape \[3, 5, 2\]"):
        algorithm.advantages(batch, values[:, :-1], 0.7)
