"""An algorithm is refused if a checkpoint would lack something that it learns."""

from collections import deque
from functools import partial
from types import SimpleNamespace

import pytest
import torch
from helpers import job_of
from torch import nn
from torch.optim import Adam
from torch.optim.lr_scheduler import StepLR

import tsc
from tsc.algorithms.dqn import DQN


@pytest.fixture(scope="module")
def spaces():
    return job_of({"scenario": "single", "controller": "dqn"}).task.spaces


def algorithm(spaces, attributes, **class_attributes):
    """One with a module `net`, and with the further attributes that `attributes(net)` gives."""

    def build(self):
        self.net = layer()
        vars(self).update(attributes(self.net))

    kind = type("Mine", (tsc.TorchAlgorithm,), {"build": build, **class_attributes})
    return kind(tsc.ReplayOptions(lr=tsc.Schedule("0.001")), spaces)


def layer():
    return nn.Linear(2, 2)


def closure(module):
    return lambda x: module(x)


def with_optimiser(module):
    module.optimiser = Adam(module.parameters())
    return module


class Checkpointed:
    def __init__(self, module):
        self.optimiser = Adam(module.parameters())
        self.state_dict, self.load_state_dict = self.optimiser.state_dict, self.optimiser.load_state_dict


UNSAVED = {
    "module in an object": (lambda net: SimpleNamespace(q=layer()), "a module"),
    "frozen target in an object": (lambda net: SimpleNamespace(q=layer().requires_grad_(False)), "a module"),
    "running statistics in an object": (lambda net: SimpleNamespace(q=nn.BatchNorm1d(2, affine=False)), "a module"),
    "deep in containers": (lambda net: {"all": [deque([{layer()}])]}, "a module"),
    "closure": (lambda net: closure(layer()), "a module"),
    "bound method": (lambda net: partial(layer().forward), "a module"),
    "tensor in an object": (lambda net: SimpleNamespace(alpha=torch.zeros(1, requires_grad=True)), "a parameter"),
    "optimiser of a lost module": (lambda net: Adam(layer().parameters()), "a parameter"),
    "optimiser in an object": (lambda net: SimpleNamespace(optimiser=Adam(net.parameters())), "an optimiser"),
    "optimiser in a module": (lambda net: with_optimiser(layer()), "an optimiser"),
    "optimiser in a scheduler": (lambda net: StepLR(Adam(net.parameters()), 1), "an optimiser"),
    "module that is only checkpointed": (lambda net: Checkpointed(layer()), "a parameter"),
}


@pytest.mark.parametrize("name", UNSAVED)
def test_what_would_not_be_saved_is_refused_when_it_is_built(spaces, name):
    make, kind = UNSAVED[name]
    with pytest.raises(tsc.InputError, match=rf"self\.agent of Mine holds {kind}"):
        algorithm(spaces, lambda net: {"agent": make(net)})


def test_a_module_on_the_class_is_refused(spaces):
    with pytest.raises(tsc.InputError, match=r"self\.shared of Mine holds a module"):
        algorithm(spaces, lambda net: {}, shared=layer())


def test_objects_may_refer_to_what_is_saved(spaces):
    def attributes(net):
        agent = SimpleNamespace(q=net, wrapped=nn.Sequential(net), loss=nn.MSELoss(), seen=torch.zeros(3))
        return {"agent": agent, "stepper": Checkpointed(net)}

    assert algorithm(spaces, attributes).weights().keys() == {"net.weight", "net.bias"}


@pytest.mark.parametrize("method", ["weights", "get_state"])
def test_a_module_that_an_update_makes_is_refused_before_anything_is_saved(spaces, method):
    made = algorithm(spaces, lambda net: {})
    made.critic, made.updates = layer(), 1
    with pytest.raises(tsc.InputError, match=r"self\.critic of Mine holds a module"):
        getattr(made, method)()


def test_descend_refuses_to_train_a_module_that_the_algorithm_does_not_keep(spaces):
    made, elsewhere = algorithm(spaces, lambda net: {}), layer()
    with pytest.raises(tsc.InputError, match="optimiser of Mine holds a parameter"):
        made.descend(Adam(elsewhere.parameters()), elsewhere.bias.sum())


def test_an_algorithm_of_stacked_models_may_hold_no_module_beside_them(spaces):
    class Encoded(DQN):
        def build(self):
            self.encoder = layer()
            return super().build()

    with pytest.raises(tsc.InputError, match=r"self\.encoder of Encoded holds a module.*tsc\.TorchAlgorithm"):
        Encoded(DQN.Options(), spaces)
