"""One matrix over every algorithm with stacked models and its variants, then the faults known from published versions.

test_matrix.py has the matrix of whole trainings, which the published methods are in too.
"""

import math
from pathlib import Path

import numpy as np
import pytest
import torch
import toy
from helpers import checkpoint, long, same_arrays

from tsc import TorchAlgorithm, plugins
from tsc.algorithms.base import Exploration
from tsc.nn.device import to_device
from tsc.policies.config import find
from tsc.replay.buffer import record_type, unpack
from tsc.replay.collector import Collector
from tsc.store.checkpoints import write_checkpoint
from tsc.store.migrate import upgrade_replay

ON_POLICY = [
    {"action": "duration"},
    {"asynchronous": True},
    {"gae_lambda": 1},
    {"model": "conv"},
    {"model": "gru"},
    {"model": "lstm"},
    {"model": "gru", "action": "duration", "asynchronous": True},
]
VARIANTS = [
    *((name, {}) for name in plugins.built_in("tsc.algorithms") if not issubclass(find(name), TorchAlgorithm)),
    *(
        ("dqn", options)
        for options in ({"dueling": True}, {"prioritised": True}, {"model": "conv"}, {"conservative": 0.05})
    ),
    *(("ddpg", options) for options in ({"noise": "ou"}, {"prioritised": True}, {"model": "conv"})),
    *((name, options) for name in ("a2c", "ppo") for options in ON_POLICY),
    ("ddpg", {"model": "scorer"}),
    ("a2c", {"model": "scorer", "action": "duration"}),
]
IDS = [f"{name}{options or ''}" for name, options in VARIANTS]
every_variant = pytest.mark.parametrize(("name", "options"), VARIANTS, ids=IDS)
FEW_STEPS = {"epochs": 2, "minibatches": 2}


@pytest.mark.parametrize(("name", "options"), [long(*case) if case[1] else case for case in VARIANTS], ids=IDS)
def test_learns_a_toy_task_with_no_masked_action_and_reloads(name, options):
    algorithm = toy.make(
        name, {"epsilon": 0.3, "lr": {"ppo": 0.004, "ddpg": 0.003}.get(name, 0.01), **FEW_STEPS, **options}
    )
    assert toy.accuracy(algorithm, algorithm.weights()).mean() < 0.9
    toy.learn(algorithm, {"ppo": 60, "a2c": 100, "ddpg": 400}.get(name, 200))
    assert toy.accuracy(algorithm, algorithm.weights()).min() > 0.95

    write_checkpoint(Path(), [("weights", algorithm.weights())], {})
    logs = [
        toy.episode(policy, weights, np.random.default_rng(1), explore=False)[0].transitions(1, final=True)
        for policy, weights in (
            (algorithm, algorithm.weights()),
            (toy.make(name, options, seed=5), checkpoint(".").load("weights")),
        )
    ]
    assert same_arrays(*logs)


@every_variant
def test_repeats_with_a_seed_and_goes_on_exactly_from_its_state(name, options):
    options = FEW_STEPS | options
    first, same, other = (toy.learn(toy.make(name, options, seed=seed), 4) for seed in (0, 0, 1))
    assert same_arrays(first.weights(), same.weights()) and not same_arrays(first.weights(), other.weights())
    other.start(first.weights())
    other.set_state(first.get_state())
    assert same_arrays(toy.learn(first, 3).weights(), toy.learn(other, 3).weights())


@every_variant
def test_a_stacked_update_equals_separate_ones(name, options):
    options = {"max_grad_norm": 0.5, "lr": 0.001, "target_freq": 2, **FEW_STEPS, **options}
    stacked, separate = toy.make(name, options), [toy.make(name, options, range(row, row + 1)) for row in range(2)]
    for batch in toy.batches(stacked, np.random.default_rng(0), 4):
        batch["reward"][1] *= 50  # so that a clip or a normalisation across signals would show
        toy.update(stacked, batch)
        for row, alone in enumerate(separate):
            toy.update(alone, {key: array[row : row + 1] for key, array in batch.items()})
    for key, array in stacked.weights().items():
        assert array == pytest.approx(np.concatenate([alone.weights()[key] for alone in separate]), abs=2e-4)


@pytest.mark.long
@pytest.mark.parametrize(("model", "solves"), [("gru", True), ("lstm", True), ("mlp", False)])
def test_only_memory_solves_a_task_that_needs_it(model, solves):
    algorithm = toy.learn(toy.make("a2c", {"model": model}), 250, remember=True)
    scores = toy.accuracy(algorithm, algorithm.weights(), remember=True)
    assert scores.min() > 0.95 if solves else scores.max() < 0.7


@pytest.mark.parametrize("name", ["dqn", "ddpg"])
def test_importance_weights_apply_to_each_sample(name):
    batch = next(toy.batches(toy.make(name, {}), np.random.default_rng(0), 1))
    batch["weight"] = np.tile(np.float32([1, 0]), (2, 16))
    spoiled = batch | {"reward": batch["reward"] + 100 * (1 - batch["weight"])}
    first, other = toy.make(name, {}), toy.make(name, {})
    assert toy.update(first, batch)["loss"].tolist() == toy.update(other, spoiled)["loss"].tolist()
    assert same_arrays(first.weights(), other.weights())


def test_dqn_errors_use_double_targets_and_the_next_mask():
    algorithm = toy.make("dqn", {"target_freq": 1000})
    target = algorithm.weights()
    *_, batch = toy.batches(toy.learn(algorithm, 20), np.random.default_rng(1), 8)
    online, numbers = (
        algorithm.weights(),
        {k: v.astype(np.float32) if v.dtype == np.float16 else v for k, v in batch.items()},
    )
    now, choices = (algorithm.q(online, numbers[key]) for key in ("observation", "next_observation"))
    judged, errors = algorithm.q(target, numbers["next_observation"]), toy.update(algorithm, batch)["errors"]
    for at in np.ndindex(errors.shape):
        best = max(np.flatnonzero(batch["next_mask"][at]), key=choices[at].__getitem__)
        expected = now[at][int(batch["action"][at])] - batch["reward"][at] - batch["discount"][at] * judged[at][best]
        assert errors[at].item() == pytest.approx(expected, abs=1e-5)


def test_without_double_targets_the_target_model_picks_too_and_huber_bounds_the_loss():
    algorithm = toy.make("dqn", {"target_freq": 1000, "double_q": False, "huber_delta": 0.05})
    target = algorithm.weights()
    *_, batch = toy.batches(toy.learn(algorithm, 20), np.random.default_rng(1), 8)
    now = algorithm.q(algorithm.weights(), batch["observation"].astype(np.float32))
    best = np.where(batch["next_mask"], algorithm.q(target, batch["next_observation"].astype(np.float32)), -9).max(2)
    taken = np.take_along_axis(now, batch["action"].astype(int)[..., None], 2)[..., 0]
    errors = np.abs(taken - batch["reward"] - batch["discount"] * best)
    losses = np.where(errors < 0.05, errors**2 / 2, 0.05 * (errors - 0.025))
    assert toy.update(algorithm, batch)["loss"].tolist() == pytest.approx(losses.mean(1), rel=1e-3)


def test_the_conservative_penalty_counts_allowed_phases_only():
    plain, cautious = toy.make("dqn", {}), toy.make("dqn", {"conservative": 0.5})
    *_, batch = toy.batches(plain, np.random.default_rng(1), 8)
    batch["action"][:, 0], batch["mask"][:, 0, 2] = 2, False  # a user's controller may ask for a masked phase
    values = plain.q(plain.weights(), batch["observation"].astype(np.float32))
    penalties = np.zeros(batch["action"].shape)
    for at in np.ndindex(penalties.shape):
        taken = int(batch["action"][at])
        counted = {taken, *np.flatnonzero(batch["mask"][at])}
        penalties[at] = math.log(sum(math.exp(values[at][phase]) for phase in counted)) - values[at][taken]
    added = toy.update(cautious, batch)["loss"] - toy.update(plain, batch)["loss"]
    assert (batch["mask"] != batch["next_mask"]).any()
    assert added.tolist() == pytest.approx(0.5 * penalties.mean(1), rel=1e-4)


def test_a_transition_keeps_the_mask_of_its_own_observation():
    log = Collector(1)
    for step, mask in enumerate(np.eye(4, dtype=bool)):
        known = {"observation": np.full((1, 1), step), "reward": np.zeros((1, 1)), "discount": np.ones(1)}
        log.add(np.ones(1, bool), **known, mask=mask[None], action=np.zeros(1))
    rows = log.transitions(2, final=True)
    assert rows["mask"].argmax(1).tolist() == [0, 1, 2] and rows["next_mask"].argmax(1).tolist() == [2, 3, 3]


def test_a_replay_stored_without_masks_allows_each_signal_its_own_phases():
    record = record_type(inputs=1, phases=3, rewards=1)
    columns = unpack(np.zeros(3, record)) | {"signal": np.array([4, 4, 5])}
    del columns["mask"]
    columns["next_mask"] = np.array([[0, 1, 0], [1, 0, 0], [1, 1, 1]], bool)
    assert upgrade_replay(columns)["mask"].tolist() == [[1, 1, 0], [1, 1, 0], [1, 1, 1]]


def test_a_temperature_explores_by_the_softmax_of_unscaled_values():
    dqn, rng = toy.make("dqn", {"epsilon": 0, "boltzmann": 2}), np.random.default_rng(0)
    weights = dqn.weights() | {"q.head.bias": np.float32([[[0, 1, 5]]] * 2), "reward_scale": np.float32([0.5, 0.25])}
    inputs = (weights, np.zeros((2, 35), np.float32), np.array([[True, True, False]] * 2), np.zeros((2, 0)))
    actions = [dqn.act(*inputs, Exploration(rng, 0, 0)).action for _ in range(3000)]
    assert np.mean(actions, 0) == pytest.approx(1 / (1 + np.exp([-1, -2])), abs=0.025)
    assert dqn.act(*inputs, None).action.tolist() == [1, 1]


def test_targets_follow_the_update_count():
    def synchronised(algorithm):
        return all(
            torch.equal(part.target[key], part.frozen[key])
            for part in algorithm.trainables.values()
            for key in part.frozen
        )

    dqn = toy.make("dqn", {"target_freq": 3})
    assert [synchronised(toy.learn(dqn, 1)) for _ in range(6)] == [False, False, True] * 2
    ddpg = toy.make("ddpg", {"tau": 0.25})
    before, after = ddpg.weights()["critic.head.bias"], toy.learn(ddpg, 1).weights()["critic.head.bias"]
    assert ddpg.trainables["critic"].target["critic.head.bias"].numpy() == pytest.approx(0.75 * before + 0.25 * after)


def test_the_exploration_ladder():
    apex = toy.make("apex", {})
    assert [apex.epsilon(0, rank) for rank in (0, 0.5, 1)] == pytest.approx([0.4, 0.4**4.5, 0.4**8])
    rng, inputs = (
        np.random.default_rng(0),
        (apex.weights(), np.zeros((2, 35), np.float32), np.ones((2, 3), bool), np.zeros((2, 0))),
    )
    for rank, share in ((0, 0.4 * 2 / 3), (1, 0)):
        strays = [
            apex.act(*inputs, Exploration(rng, 0, rank)).action != apex.act(*inputs, None).action for _ in range(1000)
        ]
        assert np.mean(strays) == pytest.approx(share, abs=0.03)


@pytest.mark.parametrize(("noise", "correlation"), [("gaussian", 0), ("ou", 0.85)])
def test_ddpg_noise(noise, correlation):
    ddpg, rng, state, actions = (
        toy.make("ddpg", {"noise": noise, "sigma": 0.2}),
        np.random.default_rng(0),
        np.zeros((2, 1)),
        [],
    )
    weights = ddpg.weights()
    for _ in range(4000):
        action, state, *_ = ddpg.act(weights, np.zeros((2, 35), np.float32), None, state, Exploration(rng, 0, 0))
        actions.append(action[0])
    assert (np.std(actions), np.corrcoef(actions[1:], actions[:-1])[0, 1]) == pytest.approx(
        (0.2, correlation), abs=0.04
    )


def test_ppo_takes_no_step_along_a_clipped_ratio():
    ppo = toy.make("ppo", {"entropy": 0, "epochs": 1, "minibatches": 1})
    batch = next(toy.batches(ppo, np.random.default_rng(0), 1))
    tensors = to_device(batch, "cpu")
    log_probability, _, values = ppo.forward(ppo.parameters, tensors)
    batch["log_probability"] -= ppo.estimate(tensors, log_probability, values)[1].sign().numpy()
    figures = toy.update(ppo, batch)
    assert figures["clip_fraction"].tolist() == [1, 1] and figures["grad_norm"].tolist() == [0, 0]


@pytest.mark.parametrize(("gap", "calm"), [(0.8, 0), (0, 1), (0.5, 1.5)])
def test_the_gap_lowers_targets_and_calm_states_weigh_more(gap, calm):
    plain, tried = toy.make("dqn", {}), toy.make("dqn", {"action_gap": gap, "calm_weight": calm})
    *_, batch = toy.batches(plain, np.random.default_rng(1), 8)
    batch["action"] = np.random.default_rng(2).integers(2, size=batch["action"].shape)  # it took only the best
    values = plain.q(plain.weights(), batch["observation"].astype(np.float32))
    errors, losses = toy.update(plain, batch)["errors"].numpy(), []
    for signal, rows in enumerate(values):
        best = np.array([row[allowed].max() for row, allowed in zip(rows, batch["mask"][signal], strict=True)])
        behind = np.minimum(best - rows[range(len(rows)), batch["action"][signal].astype(int)], 1)
        size, share = np.abs(errors[signal] + gap * behind), (1 + np.abs(best)) ** -calm
        assert behind.any()
        losses.append(np.average(np.where(size < 1, size**2 / 2, size - 0.5) * batch["weight"][signal], weights=share))
    assert toy.update(tried, batch)["loss"].tolist() == pytest.approx(losses, rel=1e-4)
