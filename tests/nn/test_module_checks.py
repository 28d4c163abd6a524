"""Which torch modules are refused as a model, because tsc would train or save them wrongly, and which are not."""

import random

import numpy as np
import pytest
import torch
from torch import nn
from torch.utils.checkpoint import checkpoint

from tsc import InputError
from tsc.nn.module import ModuleModel

WIDTH = 8


class Net(nn.Module):
    """Two layers around `inner`, which `call(net, hidden)` applies."""

    def __init__(self, inputs, outputs, inner, call, zero_head):
        super().__init__()
        self.first, self.inner, self.head = nn.Linear(inputs, WIDTH), inner(), nn.Linear(WIDTH, outputs)
        self.call = call
        if zero_head:
            nn.init.zeros_(self.head.weight)

    def forward(self, x):
        return self.head(self.call(self, self.first(x)))


def model(inner, call=lambda net, x: net.inner(x), zero_head=False):
    return ModuleModel("q", 4, 3, lambda inputs, outputs: Net(inputs, outputs, inner, call, zero_head), "Net")


def dense():
    return nn.Linear(WIDTH, WIDTH)


def block():
    return nn.Sequential(dense(), nn.Tanh(), dense())


def lstm():
    return nn.LSTM(WIDTH, WIDTH, batch_first=True)


def transformer():
    return nn.TransformerEncoderLayer(WIDTH, 2, 16, batch_first=True)


def clipped():
    layer = dense()
    layer.weight.register_hook(lambda gradient: gradient.clamp(-10, 10))
    return layer


def hidden_zeros():
    return [nn.Parameter(torch.zeros(WIDTH))]


def centre_by_attribute(net, x):
    if net.training:
        net.inner = 0.9 * net.inner + 0.1 * x.detach().mean(0)
    return x - net.inner


def make_layer_late(net, x):
    net.inner = net.inner or dense()
    return net.inner(x)


def recomputed(reentrant):
    return lambda net, x: checkpoint(net.inner, x, use_reentrant=reentrant)


MIXES = "another output in a batch than alone"
REFUSED = {
    "checkpoint": (block, recomputed(False), "other gradients in tsc than in plain torch"),
    "re-entrant checkpoint": (block, recomputed(True), "use_reentrant=True"),
    "hook on a parameter": (clipped, lambda net, x: net.inner(x), "other gradients"),
    "lstm over the rows": (lstm, lambda net, x: net.inner(x)[0], MIXES),
    "attention over the rows": (transformer, lambda net, x: net.inner(x), MIXES),
    "mean over the rows": (dense, lambda net, x: x - x.detach().mean(0), MIXES),
    "parameter in a list": (hidden_zeros, lambda net, x: x + net.inner[0], "neither train nor save"),
    "running mean in an attribute": (float, centre_by_attribute, "neither parameters nor buffers"),
    "layer made in forward": (lambda: None, make_layer_late, "Make its layers in __init__"),
}


@pytest.mark.filterwarnings("ignore:None of the inputs have requires_grad")
@pytest.mark.parametrize("zero_head", [False, True])
@pytest.mark.parametrize("name", REFUSED)
def test_a_module_that_would_go_wrong_is_refused_with_the_reason(name, zero_head):
    inner, call, reason = REFUSED[name]
    with pytest.raises(InputError, match=reason):
        model(inner, call, zero_head)


def with_backward_hook():
    layer = dense()
    layer.register_full_backward_hook(lambda layer, inward, outward: (inward[0] / 2,))
    return layer


def drop_at_random(net, x):
    return x * (random.random() + np.random.rand()) if net.training else x


ACCEPTED = {
    "batch norm": (lambda: nn.BatchNorm1d(WIDTH),),
    "lazy batch norm": (lambda: nn.LazyBatchNorm1d(affine=False),),
    "dropout": (nn.Dropout,),
    "noise from Python and NumPy": (dense, drop_at_random),
    "attention within a row": (transformer, lambda net, x: net.inner(torch.stack([x, x.tanh()], 1)).mean(1)),
    "lstm within a row": (lstm, lambda net, x: net.inner(torch.stack([x, x.tanh()], 1))[0][:, -1]),
    "tied weights": (lambda: nn.Sequential(*[dense(), nn.Tanh()] * 2),),
    "weight norm": (lambda: nn.utils.parametrizations.weight_norm(dense()),),
    "spectral norm by a hook": (lambda: nn.utils.spectral_norm(dense()),),
    "orthogonal": (lambda: nn.utils.parametrizations.orthogonal(dense()),),
    "hook on a layer": (with_backward_hook,),
    "deep": (lambda: nn.Sequential(*(nn.Sequential(block(), nn.LayerNorm(WIDTH)) for _ in range(12))),),
}


@pytest.mark.parametrize("name", ACCEPTED)
def test_a_sound_module_is_accepted_and_no_generator_moves(name):
    def generators():
        return torch.get_rng_state().tolist(), np.random.get_state()[2], random.getstate()

    before = generators()
    model(*ACCEPTED[name])
    assert generators() == before
