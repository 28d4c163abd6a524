"""The mathematics of phase-ppo, against plain loops."""

import numpy as np
import pytest
import torch
import toy
from helpers import same_arrays

from tsc.algorithms.base import Exploration
from tsc.nn.device import to_device

OPTIONS = {"epochs": 1, "lr": 0}


def trained_batch(options=OPTIONS):
    """A policy that is not uniform, and a batch from other weights with a short trajectory and forced decisions."""
    learned = toy.learn(toy.make("phase-ppo", {}), 5)
    algorithm = toy.make("phase-ppo", options)
    batch = next(toy.batches(algorithm, np.random.default_rng(1), 1))
    algorithm.start(learned.weights())
    batch["valid"][:, 0, 2:] = False
    batch["mask"][:, 1, 0] = np.arange(toy.PHASES) == batch["action"][:, 1, :1]
    batch["reward"] *= 30
    return algorithm, batch


def test_its_losses_are_those_of_the_formulas():
    algorithm, batch = trained_batch()
    weights, seen = algorithm.weights(), batch["observation"]
    values, scores = np.sinh(algorithm.value(weights, seen)[..., 0]), algorithm.policy(weights, seen)
    found = toy.update(algorithm, batch)
    for signal in range(toy.SIGNALS):
        errors, advantages, ratios = [], [], []
        for number, valid in enumerate(batch["valid"][signal]):
            advantage = 0
            for step in reversed(np.flatnonzero(valid)):
                at, discount = (signal, number, step), batch["discount"][signal, number, step]
                surprise = batch["reward"][at] + discount * values[signal, number, step + 1] - values[at]
                advantage = surprise + discount * 0.85 * advantage
                errors.append(advantage / (0.7 + abs(values[at])))
                if batch["mask"][at].sum() > 1:
                    odds = np.exp(scores[at]) * batch["mask"][at]
                    ratios.append(odds[int(batch["action"][at])] / odds.sum() / np.exp(batch["log_probability"][at]))
                    advantages.append(errors[-1])
        assert len(errors) == 14 and len(advantages) == 13 and np.abs(np.subtract(ratios, 1)).max() > 0.2
        standard = (advantages - np.mean(advantages)) / np.std(advantages)
        gain = np.minimum(ratios * standard, np.clip(ratios, 0.8, 1.2) * standard).mean()
        assert found["value_loss"][signal].item() == pytest.approx(np.square(errors).mean(), rel=1e-3)
        assert found["policy_loss"][signal].item() == pytest.approx(-gain, abs=1e-3)


def test_padding_and_the_last_few_decisions_of_a_rule_do_not_move_the_policy():
    (one, batch), (other, spoiled) = (trained_batch({"epochs": 1}) for _ in range(2))
    batch["taught"][:, 2, 0] = spoiled["taught"][:, 2, 0] = True
    spoiled["action"][:, 2, 0] = (spoiled["action"][:, 2, 0] + 1) % 2
    spoiled["reward"][~spoiled["valid"]] = 999
    spoiled["log_probability"][~spoiled["valid"]] = -50
    toy.update(one, batch), toy.update(other, spoiled)
    assert same_arrays(one.weights(), other.weights())


def test_each_pass_deals_every_chosen_step_once():
    algorithm, rng = toy.make("phase-ppo", {"minibatch_size": 3}), np.random.default_rng(0)
    for _ in range(20):
        chosen = rng.random((2, 3, 5)) < rng.random((2, 1, 1))
        steps = to_device({"number": np.arange(30, dtype=np.float32).reshape(2, 3, 5), "chosen": chosen}, "cpu")
        dealt = [part["number"][part["counts"]] for part in algorithm._minibatches(steps, steps["chosen"], 2)]
        assert sorted(torch.cat(dealt).tolist()) == np.flatnonzero(chosen).repeat(2).tolist()


def test_it_imitates_a_rule_whatever_that_earns():
    algorithm = toy.make("phase-ppo", {"lr": 0.002})
    for batch in toy.batches(algorithm, np.random.default_rng(0), 10):
        batch["action"][:], batch["taught"][:], batch["reward"][:] = 1, True, -1
        toy.update(algorithm, batch)
    seen = (algorithm.weights(), batch["observation"][:, 0, 0], batch["mask"][:, 0, 0], np.zeros((2, 0)))
    drawn = algorithm.act(*seen, Exploration(np.random.default_rng(0), 0, 0))
    assert algorithm.act(*seen, None).action.tolist() == [1, 1] and drawn.log_probability.min() > -0.05
