"""All signals' copies of a user's module in one call, against the loop over them."""

import pickle
from functools import partial

import numpy as np
import pytest
import torch
from helpers import long, same_arrays
from modules import Everything
from torch import nn

from tsc.nn.module import ModuleModel
from tsc.nn.trainable import Trainable
from tsc.runtime.carrying import Carried

SIGNALS = 4
CALLS = []  # the weight that a `Counted` had in each call
X = torch.rand(SIGNALS, 6, 5, generator=torch.Generator().manual_seed(0))


class Counted(nn.Linear):
    """A layer that notes each call. Subclasses do something further to its output."""

    def forward(self, x):
        CALLS.append(self.weight)
        return self.further(super().forward(x), x)

    def further(self, y, x):
        return y


class Varied(Counted):
    def __init__(self, inputs, outputs):
        super().__init__(inputs, outputs)
        self.everything = Everything(inputs, outputs, dropout=0)

    def further(self, y, x):
        return y + self.everything(x)


class Transformer(Counted):
    def __init__(self, inputs, outputs, dropout=0.0):
        super().__init__(inputs, outputs)
        self.encoder = nn.TransformerEncoderLayer(8, 2, 8, dropout, batch_first=True)

    def further(self, y, x):
        return y + self.encoder((x[..., None] * torch.arange(8)).sin())[:, 0, :2]


class InPlace(Counted):
    def further(self, y, x):
        with torch.no_grad():
            self.bias.mul_(0.5)
        return y.relu_() + self.bias


class Recurrent(Counted):
    def __init__(self, inputs, outputs):
        super().__init__(inputs, outputs)
        self.cell = nn.LSTM(1, outputs, batch_first=True)

    def further(self, y, x):
        return y + self.cell(x[..., None])[0][:, -1]


class Branching(Counted):
    def further(self, y, x):
        return y if self.bias.sum() > 0 else -y


class ClippingHook(Counted):
    """Under vmap it runs, but never registers its hook."""

    def further(self, y, x):
        if y.requires_grad:
            y.register_hook(lambda gradient: gradient.clamp(-0.01, 0.01))
        return y


class FailingLater(Counted):
    """Only a batch larger than that of the trial makes it read a number, after it has changed a buffer."""

    def __init__(self, inputs, outputs):
        super().__init__(inputs, outputs)
        self.register_buffer("seen", torch.zeros(()))

    def further(self, y, x):
        if self.training:
            self.seen += 1
        return y + 0 * x.sum().item() if len(x) > 5 else y


def stacked(make, signals=SIGNALS):
    model = ModuleModel("m", 5, 2, make, "Net")
    rows = [model.initial(np.random.default_rng(signal)) for signal in range(signals)]
    return model, {key: np.stack([row[key] for row in rows]) for key in rows[0]}


def calls_of(action):
    CALLS.clear()
    action()
    return len(CALLS)


def learned_and_acted(make):
    """The gradients, buffers and outputs after two updates, and the module's calls in an update and in acting."""
    model, weights = stacked(make)
    part = Trainable("m", weights, "cpu", False, model.untrained)

    def update():
        part.step((model(part.parameters, X) - X[..., :2]).square().mean((1, 2)), 0, 1e9)

    update(), model(weights, X.numpy())
    calls = calls_of(update), calls_of(lambda: model(weights, X.numpy()))
    return (part.gradients, part.frozen, model(part.weights(), X.numpy())), calls


@pytest.mark.parametrize(
    ("make", "calls"),
    [
        (Varied, (1, 1)),
        (Transformer, (1, 1)),
        (InPlace, (1, 1)),
        (Branching, (SIGNALS, SIGNALS)),
        (ClippingHook, (SIGNALS, 1)),
        (FailingLater, (1 + SIGNALS, 1 + SIGNALS)),
        long(Recurrent, (SIGNALS, SIGNALS)),
    ],
)
def test_a_module_gives_the_loops_results_in_as_few_calls_as_it_allows(make, calls, monkeypatch, recwarn):
    found, made = learned_and_acted(make)
    monkeypatch.setattr("tsc.nn.module._FEWEST_MAPPED", 99)
    expected, looped = learned_and_acted(make)
    torch.testing.assert_close(found, expected, rtol=1e-4, atol=1e-5)
    assert (made, looped) == (calls, (SIGNALS, SIGNALS))
    assert not [warning for warning in recwarn if "performance drop" in str(warning.message)]


@pytest.mark.parametrize(("make", "calls"), [(Counted, 1), (ClippingHook, SIGNALS)])
def test_the_gradient_by_the_input_is_the_loops(make, calls, monkeypatch):
    model, weights = stacked(make)
    frozen, x = Trainable("m", weights, "cpu", False).frozen, X.clone().requires_grad_()
    found = torch.autograd.grad(model(frozen, x).sum(), x)
    assert calls_of(lambda: model(frozen, x)) == calls
    monkeypatch.setattr("tsc.nn.module._FEWEST_MAPPED", 99)
    torch.testing.assert_close(found, torch.autograd.grad(model(frozen, x).sum(), x))


def test_in_one_call_each_signal_drops_other_units_and_a_seed_repeats_them():
    model, weights = stacked(partial(Transformer, dropout=0.5), signals=1)
    part = Trainable("m", {key: row.repeat(SIGNALS, 0) for key, row in weights.items()}, "cpu", False)
    x, outputs = X[:1].repeat(SIGNALS, 1, 1), []
    for _ in range(2):  # only the first has the trial before it
        torch.manual_seed(0)
        outputs.append(model(part.parameters, x))
    assert torch.equal(*outputs)
    assert not torch.allclose(outputs[0][0], outputs[0][1])
    assert calls_of(lambda: model(part.parameters, x)) == 1


def test_acting_converts_weights_only_when_they_are_new():
    model, weights = stacked(Counted, signals=1)
    newer = {key: value * 2 for key, value in weights.items()}
    outputs = [model(dict(given), X.numpy()) for given in (weights, weights, newer)]
    assert CALLS[-3] is CALLS[-2]
    assert np.allclose(outputs[2], 2 * outputs[0])
    with pytest.raises(ValueError, match="read-only"):
        newer["m.bias"] += 1


class Keeping(Counted):
    def further(self, y, x):
        self.last = y.detach()
        return y


def test_a_module_that_keeps_a_tensor_of_a_call_can_be_carried_to_the_next_episode():
    model, weights = stacked(Keeping)
    before = model(weights, X.numpy())
    carried = pickle.loads(pickle.dumps(Carried(model))).value
    assert np.array_equal(carried(weights, X.numpy()), before)


class WritingData(Counted):
    def further(self, y, x):
        self.bias.data += 1
        return y


class WritingLater(Counted):
    def further(self, y, x):
        if len(x) > 5:
            self.bias.add_(1)
        return y


@pytest.mark.parametrize("signals", [1, SIGNALS])
@pytest.mark.parametrize("make", [WritingData, WritingLater])
def test_what_a_module_does_to_its_weights_while_acting_is_forgotten(make, signals):
    model, weights = stacked(make, signals)
    before = {key: value.copy() for key, value in weights.items()}
    with torch.inference_mode():
        first, second = model(weights, X.numpy()), model(weights, X.numpy())
    assert np.array_equal(first, second)
    assert same_arrays(weights, before)
