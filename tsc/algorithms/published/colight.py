"""CoLight, and its graph attention model."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from tsc import JointReplayOptions, Spaces, option
from tsc.algorithms.published._q_learning import DEFAULTS, QLearning, QOptions
from tsc.algorithms.published._traffic import vehicles

__all__ = ["CoLight"]


@dataclass(frozen=True)
class CoLightOptions(QOptions, JointReplayOptions):
    """The Q-learning options, with those of the attention layer."""

    hidden: tuple[int, ...] = (32, 32)
    heads: int = option(5, "attention heads", low=1, high=64)
    neighbourhood: int = option(5, "the nearest signals, itself included, that each attends to", low=1)
    residual: bool = option(True, "add a signal's features to the result of its attention; the paper does not")


class GraphAttention(nn.Module):
    """A model in which each signal attends to its nearest signals, from [..., S, inputs] to values [..., S, P]."""

    distant: Tensor
    service: Tensor

    def __init__(self, spaces: Spaces, options: CoLightOptions) -> None:
        super().__init__()
        layout = spaces.layout
        width = options.hidden[-1]
        metres = np.linalg.norm(layout.position[:, None] - layout.position, axis=-1) - np.eye(layout.count)
        distant = metres.argsort(1, kind="stable").argsort(1) >= options.neighbourhood
        self.register_buffer("distant", torch.tensor(distant), persistent=False)
        self.register_buffer("service", torch.tensor(layout.movements.service).float(), persistent=False)
        self.heads, self.residual = options.heads, options.residual
        pairs = itertools.pairwise((spaces.inputs, *options.hidden))
        self.embed = nn.Sequential(*(layer for pair in pairs for layer in (nn.Linear(*pair), nn.ReLU())))
        self.project = nn.Linear(width, 3 * options.heads * width)
        self.merge = nn.Linear(width, width)
        self.head = nn.Linear(width, 1 + layout.movements.count)

    def forward(self, observation: Tensor) -> Tensor:
        embedded = self.embed(observation)
        projected = self.project(embedded).relu().unflatten(-1, (3 * self.heads, -1)).transpose(-2, -3)
        query, key, value = projected.chunk(3, -3)  # [..., heads, S, width]
        attention = (query @ key.mT).masked_fill(self.distant, -torch.inf).softmax(-1)
        attended = (attention @ value).mean(-3)
        outputs = self.head(self.merge(attended + embedded if self.residual else attended).relu())
        return outputs[..., :1] + (self.service * outputs[..., None, 1:]).sum(-1)


class CoLight(QLearning):
    """CoLight (Wei et al., CIKM 2019): Q-learning with one model for all junctions, each attending to its nearest.

    It departs from the paper in its training, which follows the simulation step by step (see `_q_learning.py`), and in
    a residual connection. The head values movements, and a phase is the sum of those that it serves: with the paper's
    four phases that is its linear head, and it fits any other shape too. The model also sees the age of the green, and
    whether it is changing.
    """

    Options = CoLightOptions
    run_defaults: ClassVar[Mapping[str, Any]] = {**DEFAULTS, "observation": (vehicles, "changing"), "reward": "queue"}

    def network(self) -> nn.Module:
        return GraphAttention(self.spaces, self.options)
