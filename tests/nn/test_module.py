"""A user's module, stacked, against the same module trained by torch alone."""

from functools import partial

import numpy as np
import pytest
import torch
from helpers import same_arrays
from modules import Everything
from torch import nn

from tsc.nn.module import ModuleModel
from tsc.nn.trainable import Trainable

X = torch.rand(2, 4, 3, 5, generator=torch.Generator().manual_seed(0))


def stacked(make, signals=2):
    model = ModuleModel("m", 5, 2, make, "Net")
    rows = [model.initial(np.random.default_rng(signal)) for signal in range(signals)]
    weights = {key: np.stack([row[key] for row in rows]) for key in rows[0]}
    return model, weights, Trainable("m", weights, "cpu", True, model.untrained)


def tensors(module):
    return {f"m.{name}": tensor for name, tensor in (*module.named_parameters(), *module.named_buffers())}


def learn(model, part, steps):
    for _ in range(steps):
        part.step((model(part.parameters, X) - X[..., :2]).square().mean((1, 2, 3)), 0.01, 0.5)


def test_each_signal_learns_and_acts_as_a_module_of_its_own_would():
    make = partial(Everything, dropout=0)
    model, first, part = stacked(make)
    learn(model, part, 5)
    last = part.weights()
    for signal, x in enumerate(X.flatten(1, 2)):
        module = make(5, 2)
        for key, tensor in tensors(module).items():
            tensor.detach().copy_(torch.tensor(first[key][signal]))
        optimiser = torch.optim.Adam(module.parameters(), 0.01)
        for _ in range(5):
            optimiser.zero_grad()
            (module(x) - x[:, :2]).square().mean().backward()
            nn.utils.clip_grad_norm_(module.parameters(), 0.5)
            optimiser.step()
        assert last.keys() == tensors(module).keys()
        for key, tensor in tensors(module).items():
            noisy = key == "m.attention.in_proj_bias"  # softmax cancels the keys' bias, so Adam follows rounding errors
            assert last[key].dtype == tensor.detach().numpy().dtype
            assert np.allclose(last[key][signal], tensor.detach(), atol=0.1 if noisy else 1e-4), key
            tensor.detach().copy_(torch.tensor(last[key][signal]))
        assert np.allclose(model(last, X.numpy())[signal].reshape(-1, 2), module.eval()(x).detach(), atol=1e-5)
    unchanged = {key[2:] for key in first if np.array_equal(first[key], last[key])}
    assert unchanged == {"frozen", "unused", "order", "mask", "kept"}
    assert last["m.batch_norm.num_batches_tracked"].tolist() == [5, 5]


def test_dropout_and_running_statistics_work_only_while_learning():
    model, first, part = stacked(Everything)
    with torch.no_grad():
        quiet = [model(part.parameters, X)]
    quiet += [model(part.frozen, X), model(part.target, X)]
    assert all(np.allclose(output, model(first, X.numpy()), atol=1e-6) for output in quiet)
    assert same_arrays(first, part.weights())
    assert not torch.allclose(model(part.parameters, X), model(part.parameters, X), atol=1e-3)


def test_a_target_keeps_its_buffers_until_it_follows_and_is_saved_with_them():
    model, first, part = stacked(Everything)
    learn(model, part, 2)
    assert same_arrays(part.target, first)
    part.follow(0.25)
    followed = part.weights()
    assert all(np.array_equal(part.target[key], followed[key]) for key in model.untrained)
    assert np.allclose(part.target["m.gain"], 0.75 + 0.25 * followed["m.gain"])
    learn(model, part, 1)
    again = Trainable("m", part.weights(), "cpu", True, model.untrained)
    again.set_state(part.get_state())
    assert same_arrays(again.target, part.target) and not same_arrays(again.target, again.frozen)


def test_a_shared_module_serves_every_signal():
    model, weights, _ = stacked(Everything, signals=1)
    copies = {key: value.repeat(2, 0) for key, value in weights.items()}
    assert np.allclose(model(weights, X.numpy()), model(copies, X.numpy()), atol=1e-6)


def test_rows_that_are_not_the_signals_are_never_dealt_out_among_them():
    model, weights, _ = stacked(nn.Linear)
    with pytest.raises(AssertionError, match="2 signals"):
        model(weights, X.numpy().swapaxes(0, 1))


def test_first_weights_follow_the_seed_and_leave_torchs_generator_alone():
    before = torch.get_rng_state()
    first, same = stacked(Everything)[1], stacked(Everything)[1]
    assert same_arrays(first, same) and not np.array_equal(*first["m.head.weight"])
    assert torch.equal(before, torch.get_rng_state())


class Recurrent(nn.GRU):
    def forward(self, x):
        return super().forward(x[None])[0][0]


@pytest.mark.parametrize(
    "make",
    [
        lambda inputs, outputs: nn.Sequential(nn.Threshold(0.5, 0, inplace=True), nn.Linear(inputs, outputs)),
        lambda inputs, outputs: nn.LazyLinear(outputs),
        lambda inputs, outputs: nn.Linear(inputs, outputs).double(),
        lambda inputs, outputs: nn.utils.parametrizations.spectral_norm(nn.Linear(inputs, outputs)),
        Recurrent,
    ],
    ids=["in place", "lazy", "double", "parametrised", "recurrent"],
)
def test_other_kinds_of_layer_learn_and_leave_the_observation_alone(make):
    (model, first, part), x = stacked(make), X.numpy().copy()
    learn(model, part, 10)
    before, after = (np.square(model(weights, x) - x[..., :2]).mean((1, 2, 3)) for weights in (first, part.weights()))
    assert (after < before).all() and np.array_equal(x, X)
