"""A user's method whose weights fit any network, and those whose weights do not."""

from pathlib import Path

import pytest
from helpers import (
    QUICK,
    ROOT,
    checkpoint,
    episodes,
    job_of,
    long,
    progress,
    record,
    replay,
    same_arrays,
    scenario,
    weights,
)

import tsc
from tsc.policies.portability import tie_to_network

# It checks in each call that an observation comes with the structure of the junction that it was made at.
METHODS = """
import numpy as np, torch, tsc

@tsc.Features({"service": ["movement"], "exists": ["movement"], "neighbours": [], "signals": []})
def facts(traffic):
    layout = traffic.layout
    counts = np.stack([layout.adjacent.sum(1), np.full(layout.count, layout.count)], 1)
    return np.hstack([layout.movements.service[layout.rows, traffic.phase], layout.movements.valid, counts])

def one(traffic):
    return np.ones(traffic.layout.count)

class Replay(tsc.TorchAlgorithm):
    by_entity, joint = True, False
    run_defaults = {"observation": facts, "reward": one}

    def build(self):
        self.net = torch.nn.Linear(self.spaces.widths.movement, 1)
        self.optimiser = torch.optim.Adam(self.net.parameters())

    def check(self, seen, graph):
        real = seen.signal_mask & (seen.signal[..., 1] > 0)  # the steps that pad a trajectory are zeros
        shown = (seen.phases[..., -1:] * seen.service).sum(-2)
        assert torch.equal(shown[real], seen.movements[..., 0][real])
        assert torch.equal(seen.movement_mask[real], seen.movements[..., 1][real] > 0)
        if graph:
            assert torch.equal(seen.adjacent.sum(-1)[real].float(), seen.signal[..., 0][real])
            assert torch.equal(seen.signal_mask.sum(-1, True).expand_as(real)[real].float(), seen.signal[..., 1][real])
            assert not seen.adjacent[~seen.signal_mask].any()
        return real

    def choose(self, observation, mask, state, explore):
        self.check(observation, True)
        return tsc.Act((mask * torch.rand(mask.shape)).argmax(1), log_probability=torch.zeros(len(mask)))

    def update(self, batch):
        seen = batch["observation"]
        real = self.check(seen, self.joint)
        self.check(batch.get("next_observation", seen), self.joint)
        counted = batch["weight"] > 0 if "weight" in batch else batch["valid"]
        exists = seen.signal_mask if "weight" in batch else seen.signal_mask.narrow(2 - self.joint, 0, 1)
        assert not (counted & ~exists).any() and not (batch["reward"] * ~exists).any()
        assert "weight" not in batch or torch.equal(counted, exists)
        self.descend(self.optimiser, self.net(seen.movements).square().mean())
        return {"networks": len(seen.signal[..., 1][real].unique()), "errors": batch["reward"]}

class Trajectories(Replay):
    Options = tsc.TrajectoryOptions

class JointReplay(Replay):
    Options, joint = tsc.JointReplayOptions, True

class JointTrajectories(Replay):
    Options, joint = tsc.JointTrajectoryOptions, True

class Sized(Replay):
    def build(self):
        self.net = torch.nn.Linear(self.spaces.widths.movement, 1)
        self.optimiser = torch.optim.Adam(self.net.parameters())
        self.names = torch.nn.Embedding(self.spaces.layout.count, self.options.hidden[0])

class Hidden(Replay):
    def build(self):
        self.net = torch.nn.Linear(self.spaces.widths.movement, self.options.hidden[0])

class Graph(Replay):
    def build(self):
        self.net = torch.nn.Linear(2, 1)
        self.net.register_buffer("adjacent", torch.tensor(self.spaces.layout.adjacent), persistent=False)

class Flat(JointReplay):
    by_entity = False

class Named(Replay):
    def build(self):
        self.nets = torch.nn.ModuleDict({name: torch.nn.Linear(2, 1) for name in self.spaces.layout.ids})

class Indexed(Hidden):
    def build(self):
        super().build()
        self.age_at = torch.tensor(self.spaces.columns("age").start)

class Unseeded(Replay):
    def build(self):
        print("Building for", self.spaces.layout.count)
        self.noise = torch.tensor(np.random.default_rng().random(3))

class Local(Hidden):
    def build(self):
        super().build()
        if self.spaces.layout.count != 2:
            raise SystemExit

class Busiest(Replay):
    def build(self):
        self.net = torch.nn.Linear(int(self.spaces.layout.adjacent.sum(1).max()), 1)
"""
PLACES = [scenario("plain_cross"), "corridor"]
SHORT = {"end": 60, "timing": "resco", "validate_every": 0, **QUICK}


@pytest.fixture(autouse=True)
def methods():
    Path("mine.py").write_text(METHODS)


@pytest.mark.parametrize("places", [PLACES, long(["corridor"])], ids=["many", "one"])
@pytest.mark.parametrize("kind", [long("Replay"), long("Trajectories"), "JointReplay", long("JointTrajectories")])
def test_every_call_gets_the_structure_of_its_own_network(kind, places):
    is_replay = "Replay" in kind
    few = {"warmup": 5, "prioritised": True} if is_replay else {"rollout": 4}
    run = tsc.train(places, f"mine.py:{kind}", episodes=4, **few, **SHORT).path
    assert checkpoint(run).facts["updates"] > 0
    if is_replay:
        assert (progress(run)["networks"].max() > 1) == (len(places) > 1)


@pytest.mark.long
@pytest.mark.parametrize("kind", ["Replay", "JointReplay"])
def test_many_networks_resume_in_processes_with_their_replay(kind):
    options = SHORT | {"backend": "processes", "validate_every": 2}
    run = tsc.train(PLACES, f"mine.py:{kind}", validate_on="grid", episodes=4, warmup=5, **options).path
    before = replay(run)
    tsc.train(resume=run, episodes=6, quiet=True)
    after = replay(run)
    assert same_arrays(before, {name: column[: len(before["signal"])] for name, column in after.items()})
    assert set(episodes(run, "validation")["scenario"]) == {"grid"}


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("mine.py:Sized", "'names.weight' of mine.py:Sized is of shape [1, 64] here, and of shape [2, 64] on a larger"),
        ("mine.py:Graph", "no one spaces.layout, but the algorithm reads its 'adjacent'"),
        long("mine.py:Flat", "could not tell padding from signals"),
        long(f"{ROOT}/examples/graph_attention.py:GraphQ", "'net.strangers' of graph_attention.py:GraphQ"),
        long("frap", "'q.demand.weight' of frap"),
    ],
)
def test_a_method_that_is_tied_to_its_network_is_refused_several(refused, name, message):
    assert message in refused("train", "--scenario", *PLACES, "--controller", name, "--out", "run")
    assert not Path("run").exists()


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Named", "is missing here, and of shape [1, 2] on a larger network"),
        ("Indexed", "'age_at' of mine.py:Indexed is built with other values"),
        ("Local", "cannot be built for a larger network"),
    ],
)
def test_weights_that_keep_their_shapes_may_still_belong_to_one_network(name, message):
    job = job_of({"scenario": "double", "controller": f"mine.py:{name}"})
    assert message in tie_to_network(job.policy, job.site)


def test_the_trial_on_a_larger_network_is_silent_and_allows_for_unseeded_weights(capsys):
    job = job_of({"scenario": "double", "controller": "mine.py:Unseeded"})
    capsys.readouterr()
    assert tie_to_network(job.policy, job.site) is None
    assert not capsys.readouterr().out


def test_conditions_can_be_mixed_for_a_shared_model_of_one_network():
    run = tsc.train("double", frame_stack=2, mix=["", "scale=1.2"], updates=0, **SHORT).path
    assert not record(run)["portable"]


def test_held_out_networks_add_no_signals_to_a_step():
    assert job_of({"scenario": "double", "validate_on": "corridor", "controller": "colight"}).most_signals == 2


@pytest.mark.long
def test_a_study_tries_the_model_on_each_network_before_it_trains(refused):
    Path("study.toml").write_text("[entries.Mine]\ncontroller = 'mine.py:Busiest'\ntrain-on = 'double'\n")
    assert "[1, 2] on corridor" in refused("compare", "--scenario", "corridor", "--config", "study.toml")


@pytest.mark.long
def test_weights_that_do_not_fit_are_refused_by_the_name_of_their_tensor(refused):
    sized, hidden = (tsc.train("double", f"mine.py:{name}", updates=0, **QUICK).path for name in ("Sized", "Hidden"))
    assert "'names.weight'" in refused("evaluate", "--controller", sized, "--scenario", "corridor")
    words = ("train", "--scenario", "corridor", "--controller", "mine.py:Hidden", "--load-weights", hidden)
    assert "'net.weight' is of shape [64, 2] there and of shape [8, 2] here" in refused(*words, "--hidden", 8)
    Path("study.toml").write_text("[entries.Mine]\ncontroller = 'mine.py:Sized'\ntrain-on = 'double'\n")
    assert "'names.weight'" in refused("compare", "--scenario", "corridor", "--config", "study.toml")


@pytest.mark.parametrize(
    "name", [long("mplight"), long("colight"), "advanced-colight", long(f"{ROOT}/examples/any_network.py:Anywhere")]
)
def test_weights_go_from_several_networks_to_one_with_larger_junctions(name):
    run = tsc.train([scenario("plain_cross"), "single"], name, episodes=2, warmup=5, **SHORT).path
    assert record(run)["portable"]
    assert tsc.evaluate("grid", run, end=60, episodes=1, quiet=True).episodes["refused"][0] == 0
    tuned = tsc.train("grid", name, load_weights=run, updates=0, **SHORT).path
    assert same_arrays(weights(tuned), weights(run))


@pytest.mark.long
@pytest.mark.usefixtures("no_pictures")
def test_a_study_trains_on_one_network_and_tests_on_another():
    Path("study.toml").write_text(
        "[entries.Mine]\ncontroller = 'mine.py:JointReplay'\ntrain-on = 'double'\nwarmup = 5\n"
    )
    budget = {"train_episodes": 1, "train_seeds": 1, "episodes": 1, "end": 60}
    assert tsc.compare("corridor", config="study.toml", **budget, quiet=True).episodes["controller"].tolist() == [
        "Mine"
    ]
