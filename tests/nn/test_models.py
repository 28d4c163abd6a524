"""Our models, optimiser and distributions against torch's own."""

import numpy as np
import pytest
import torch
import toy
from helpers import same_arrays

from tsc.nn.device import in_one_transfer
from tsc.nn.distributions import Categorical, Gaussian
from tsc.nn.models import Convolution, Model
from tsc.nn.trainable import Trainable


def test_our_step_equals_torchs_adam_with_clipping():
    model, x = Model("m", 5, 2, (8,)), torch.randn(1, 7, 5, generator=torch.Generator().manual_seed(0))
    weights = {key: value[None] for key, value in model.initial(np.random.default_rng(0)).items()}
    tested, expected = (
        Trainable("m", weights, "cpu", False),
        {key: torch.tensor(value, requires_grad=True) for key, value in weights.items()},
    )
    optimiser = torch.optim.Adam(expected.values(), 0.01, foreach=False)
    for _ in range(70):
        norm = tested.step((model(tested.parameters, x) - 3).square().mean((1, 2)), 0.01, 1.0)
        optimiser.zero_grad()
        (model(expected, x) - 3).square().mean().backward()
        assert norm.item() == pytest.approx(torch.nn.utils.clip_grad_norm_(expected.values(), 1.0).item(), rel=1e-3)
        optimiser.step()
    assert all(np.allclose(tested.weights()[key], value.detach(), atol=1e-4) for key, value in expected.items())


@pytest.mark.parametrize("cell", ["gru", "lstm"])
def test_recurrent_cells_equal_torchs_in_numpy_and_in_torch(cell):
    model, rng = Model("m", 5, 2, (6,), cell), np.random.default_rng(0)
    weights = {key: rng.normal(size=(1, *value.shape)).astype(np.float32) for key, value in model.initial(rng).items()}
    tensors, x = (
        {key: torch.tensor(value) for key, value in weights.items()},
        rng.normal(size=(1, 3, 4, 5)).astype(np.float32),
    )
    reference = (torch.nn.GRU if cell == "gru" else torch.nn.LSTM)(5, 6, batch_first=True)
    order = torch.arange(18) if cell == "gru" else torch.arange(24).view(4, 6)[[0, 1, 3, 2]].ravel()
    for layer, suffix in (("cell_input", "ih"), ("cell_state", "hh")):
        getattr(reference, f"weight_{suffix}_l0").data = tensors[f"m.{layer}.weight"][0].T[order]
        getattr(reference, f"bias_{suffix}_l0").data = tensors[f"m.{layer}.bias"][0, 0][order]
    expected = (reference(torch.tensor(x[0]))[0] @ tensors["m.head.weight"] + tensors["m.head.bias"]).detach()
    state = np.zeros((1, 3, model.state_size), np.float32)
    assert np.allclose(model.unroll(weights, x, state)[0][0], expected, atol=1e-5)
    assert np.allclose(model.unroll(tensors, torch.tensor(x), torch.tensor(state))[0][0], expected, atol=1e-5)


def test_the_convolution_equals_torchs():
    model, rng = (
        Model("m", 2 * (96 + 3), 2, (4,), convolution=Convolution(frames=2, approaches=3, cells=16)),
        np.random.default_rng(0),
    )
    weights = {key: rng.normal(size=(1, *value.shape)).astype(np.float32) for key, value in model.initial(rng).items()}
    w, x = (
        {key[2:]: torch.tensor(value[0]) for key, value in weights.items()},
        rng.normal(size=(2, 99)).astype(np.float32),
    )
    grid = torch.tensor(x[:, :96]).view(2, 3, 16, 2).permute(1, 3, 0, 2).reshape(3, 4, 16)  # approach, channel, cell
    for layer, kernel in (("conv0", 4), ("conv1", 2)):
        filters = w[f"{layer}.weight"].view(kernel, -1, 8).permute(2, 1, 0)
        grid = torch.nn.functional.conv1d(grid, filters, w[f"{layer}.bias"][0], stride=kernel).relu()
    features = torch.cat([grid.transpose(1, 2).ravel(), torch.tensor(x[:, 96:]).ravel()])
    expected = (features @ w["dense0.weight"] + w["dense0.bias"]).relu() @ w["head.weight"] + w["head.bias"]
    assert np.allclose(model(weights, x.reshape(1, 1, -1))[0], expected, rtol=1e-4)


def test_distributions_equal_torchs():
    outputs, mask = torch.tensor([[0.3, -1.0, 2.0]]), torch.tensor([[True, True, False]])
    tested, expected = Categorical(outputs, mask), torch.distributions.Categorical(logits=outputs[:, :2])
    gaussian = Gaussian(outputs, mask)
    normal = torch.distributions.Normal(gaussian.mean, gaussian.log_deviation.exp())
    for found, wanted in ((tested, expected), (gaussian, normal)):
        assert found.log_probability(torch.ones(1)).item() == pytest.approx(wanted.log_prob(torch.ones(1)).item())
        assert found.entropy().item() == pytest.approx(wanted.entropy().item())
    drawn = Categorical(outputs.numpy().repeat(20_000, 0), mask.numpy()).sample(np.random.default_rng(0))
    assert np.bincount(drawn) / 20_000 == pytest.approx(expected.probs[0].numpy(), abs=0.01)


def test_one_transfer_delivers_the_same_tensors():
    batch = next(toy.batches(toy.make("dqn", {}), np.random.default_rng(0), 1))
    assert same_arrays({name: tensor.numpy() for name, tensor in in_one_transfer(batch, "cpu").items()}, batch)
