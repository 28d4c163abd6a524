"""Torch modules as users write them, for `--model`."""

from dataclasses import dataclass

import torch
from torch import nn

import tsc


class Everything(nn.Module):
    """Each kind of parameter and buffer."""

    def __init__(self, inputs, outputs, dropout=0.1):
        super().__init__()
        self.tokens, self.places = nn.Linear(inputs, 3 * 8), nn.Embedding(3, 8)
        self.attention = nn.MultiheadAttention(8, 2, dropout=dropout, batch_first=True)
        self.layer_norm, self.batch_norm, self.dropout = nn.LayerNorm(8), nn.BatchNorm1d(8), nn.Dropout(dropout)
        self.one, self.tied, self.head = nn.Linear(8, 8), nn.Linear(8, 8), nn.Linear(8, outputs)
        self.tied.weight, self.again = self.one.weight, self.one
        self.gain, self.cube = nn.Parameter(torch.tensor(1.0)), nn.Parameter(torch.zeros(2, 2, 2))
        self.frozen, self.unused = nn.Parameter(torch.rand(8), requires_grad=False), nn.Parameter(torch.rand(3))
        self.register_buffer("order", torch.randperm(3))
        self.register_buffer("mask", torch.full((3, 3), -torch.inf).triu(1), persistent=False)
        self.register_buffer("kept", torch.arange(8) > 0)
        self.register_buffer("level", torch.zeros(()))

    def forward(self, x):
        if self.training:
            self.level = 0.9 * self.level + 0.1 * x.mean().detach()
        x = self.tokens(x - self.level).unflatten(-1, (3, 8)) + self.places(self.order)
        x = self.layer_norm(x + self.attention(x, x, x, attn_mask=self.mask, need_weights=False)[0]).tanh().mean(-2)
        x = self.batch_norm(x) * self.kept + self.frozen + self.cube.flatten()
        return self.gain * self.head(self.dropout(x + self.again(self.tied(self.one(x).tanh()).tanh())))


class Small(nn.Sequential):
    @dataclass(frozen=True)
    class Options:
        width: int = tsc.option(16, "units in the first layer", low=1, search=(4, 32))
        hidden: int = 16  # the algorithms have one too

    def __init__(self, inputs, outputs, options):
        one, two = options.width, options.hidden
        super().__init__(nn.Linear(inputs, one), nn.LayerNorm(one), nn.Linear(one, two), nn.ReLU())
        self.append(nn.Linear(two, outputs))
