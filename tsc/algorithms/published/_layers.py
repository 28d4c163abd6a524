"""A dense layer with separate weights for each signal."""

import torch
from torch import Tensor, nn


class Dense(nn.Module):
    """A linear layer for each signal, from [S, ..., inputs] to [S, ..., outputs]. With one copy, all share it."""

    def __init__(self, copies: int, inputs: int, outputs: int, gain: float = 1.0) -> None:
        super().__init__()
        bound = gain / inputs**0.5
        self.weight = nn.Parameter(torch.empty(copies, inputs, outputs).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.zeros(copies, 1, outputs))

    def forward(self, x: Tensor) -> Tensor:
        rows = x.reshape(len(self.weight), -1, x.shape[-1])
        return torch.baddbmm(self.bias, rows, self.weight).reshape(*x.shape[:-1], -1)
