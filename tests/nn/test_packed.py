"""The default learner's compiled update, against the same update under autograd."""

import numpy as np
import pytest
import torch

from tsc.algorithms.phase_dqn import PhaseDQN
from tsc.mdp.spaces import Spaces
from tsc.nn.device import to_device
from tsc.options import build

PHASES, FEATURES, BATCH = 5, 4, 37
SPACES = Spaces(inputs=30, phases=PHASES, layout=None, grid=None, phase_at=23, prior=(1, 0, 0, 0))


class Subclass(PhaseDQN):
    pass


def started(kind, options, signals=1, **attributes):
    algorithm = kind(build(kind.Options, {"target_freq": 2, "max_grad_norm": 1, "lr": 0.001} | options), SPACES)
    vars(algorithm).update(attributes)
    rng, first = np.random.default_rng(0), algorithm.initial_weights(0, range(signals))
    algorithm.start({key: rng.normal(0, 0.2, value.shape).astype(np.float32) for key, value in first.items()})
    return algorithm


def random_batch(rng, signals=1):
    """Its first transition is all zeros, as that of a signal with nothing stored yet."""
    shape = (signals, BATCH)
    real = np.arange(PHASES) < rng.integers(1, PHASES + 1, (*shape, 1))
    batch = {"reward": rng.normal(0, 3, shape), "discount": rng.random(shape), "weight": rng.random(shape)}
    for prefix in ("", "next_"):
        observation = rng.uniform(0.1, 1, (*shape, SPACES.inputs))
        observation[..., : PHASES * FEATURES] *= real.repeat(FEATURES, -1)
        current = (rng.random(real.shape) * real).argmax(-1)
        observation[..., 23:28] = np.eye(PHASES)[current]
        batch[f"{prefix}observation"] = observation
        batch[f"{prefix}mask"] = (real & (rng.random(real.shape) < 0.6)) | np.eye(PHASES, dtype=bool)[current]
    batch["action"] = (rng.random(real.shape) * batch["mask"]).argmax(-1).astype(float)
    for column in batch.values():
        column[:, 0] = 0
    return to_device(batch, "cpu")


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"hidden": "19", "double_q": True, "huber_delta": 0.5},
        {"hidden": "70,8,64", "action_gap": 0.85, "calm_weight": 1},
    ],
    ids=str,
)
def test_the_compiled_update_equals_autograds(options, monkeypatch):
    compiled, plain, rng = started(PhaseDQN, options), started(Subclass, options), np.random.default_rng(1)
    monkeypatch.setattr(compiled, "_plain_step", None)
    monkeypatch.setattr(plain, "_compiled_step", None)
    for update in range(5):
        batch, compiled.updates, plain.updates = random_batch(rng), update, update
        found, expected = compiled.update(batch), plain.update(batch)
        for name in ("loss", "grad_norm"):
            torch.testing.assert_close(found[name], expected[name].detach(), rtol=1e-4, atol=0)
        torch.testing.assert_close(found["errors"][:, 1:], expected["errors"][:, 1:], rtol=0, atol=1e-4)
        for part in ("gradients", "frozen", "target"):
            pair = (getattr(algorithm.trainables["q"], part) for algorithm in (compiled, plain))
            torch.testing.assert_close(*pair, rtol=1e-3, atol=2e-5)


@pytest.mark.parametrize(
    ("options", "signals", "offline"),
    [({"conservative": 0.5}, 1, False), ({}, 1, True), ({"dueling": False}, 1, False), ({}, 2, False)],
    ids=["conservative", "offline", "not dueling", "not shared"],
)
def test_what_the_compiled_update_lacks_is_learned_under_autograd(options, signals, offline):
    batch = random_batch(np.random.default_rng(1), signals)
    found, expected = (started(kind, options, signals, offline=offline).update(batch) for kind in (PhaseDQN, Subclass))
    assert torch.equal(found["loss"], expected["loss"])
