"""CoLight, and its graph attention model."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from tsc import Entities, InputError, JointReplayOptions, Spaces, option
from tsc.algorithms.published._q_learning import DEFAULTS, QLearning, QOptions
from tsc.algorithms.published._traffic import lane_vehicles, vehicles  # noqa: F401 (stored runs name it)

__all__ = ["CoLight"]

_USUAL_MOVEMENTS = 4  # that carry traffic; it keeps sums over movements near 1


@dataclass(frozen=True)
class CoLightOptions(QOptions, JointReplayOptions):
    """The Q-learning options, with those of the attention layer."""

    hidden: tuple[int, ...] = (32, 32)
    heads: int = option(5, "attention heads", low=1, high=64)
    neighbourhood: int = option(5, "the nearest signals, itself included, that each attends to", low=1)
    residual: bool = option(True, "add a signal's features to the result of its attention; the paper does not")
    slots: bool = option(False, "give each movement's place its own weights, as the paper does; they fit one network")


class Attention(nn.Module):
    """Dense layers, and CoLight's attention of each signal to its nearest. A subclass joins them, and adds a head."""

    def __init__(self, inputs: int, options: CoLightOptions) -> None:
        super().__init__()
        width = options.hidden[-1]
        self.heads, self.neighbourhood, self.residual = options.heads, options.neighbourhood, options.residual
        self.embed = _dense(inputs, *options.hidden)  # stored optimisers know the layers by their order
        self.project = nn.Linear(width, 3 * options.heads * width)
        self.merge = nn.Linear(width, width)

    def attend(self, embedded: Tensor, distant: Tensor) -> Tensor:
        """Mix the features [..., S, width] of each signal with those of all that are not `distant` [..., S, S]."""
        projected = self.project(embedded).relu().unflatten(-1, (3 * self.heads, -1)).transpose(-2, -3)
        query, key, value = projected.chunk(3, -3)  # [..., heads, S, width]
        attention = (query @ key.mT).masked_fill(distant.unsqueeze(-3), -torch.inf).softmax(-1)
        attended = (attention @ value).mean(-3)
        return self.merge(attended + embedded if self.residual else attended).relu()

    def distant(self, position: Tensor, exists: Tensor) -> Tensor:
        """Mark [..., S, S] what lies outside each signal's neighbourhood. Of two as near, the first is inside."""
        metres = (position[..., :, None, :] - position[..., None, :, :]).square().sum(-1).sqrt()
        metres = metres - torch.eye(metres.shape[-1], device=metres.device)
        padding = ~exists[..., None, :]
        return (metres.masked_fill(padding, torch.inf).argsort(stable=True).argsort() >= self.neighbourhood) | padding


class MovementAttention(Attention):
    """A model whose weights serve every movement, and so any junction. It maps entities [..., S] to [..., S, P]."""

    def __init__(self, spaces: Spaces, options: CoLightOptions) -> None:
        widths, width = spaces.widths, options.hidden[-1]
        if not widths.movement or widths.approach:
            raise InputError(
                "CoLight reads movements, and no approaches. Leave out --observation, or give --slots to read any."
            )
        super().__init__(widths.movement, options)
        self.phase = _dense(width + widths.phase, width)
        self.junction = _dense(2 * width + widths.signal, width)
        self.value = nn.Linear(width, 1)
        self.advantage = nn.Sequential(_dense(2 * width, width), nn.Linear(width, 1))

    def forward(self, observation: Entities) -> Tensor:
        movements = self.embed(observation.movements) * observation.movement_mask[..., None] / _USUAL_MOVEMENTS
        phases = self.phase(torch.cat([observation.service @ movements, observation.phases], -1))
        strongest = (phases * observation.phase_mask[..., None]).amax(-2)
        junction = self.junction(torch.cat([movements.sum(-2), strongest, observation.signal], -1))
        attended = self.attend(junction, self.distant(observation.position, observation.signal_mask))
        pairs = torch.cat([phases, attended[..., None, :].expand_as(phases)], -1)
        return self.value(attended) + self.advantage(pairs)[..., 0]


class SlotAttention(Attention):
    """A model with weights for each movement's place in the observation, as in the paper. It fits one network."""

    outside: Tensor

    def __init__(self, spaces: Spaces, options: CoLightOptions) -> None:
        super().__init__(spaces.inputs, options)
        position = torch.tensor(spaces.layout.position)
        self.register_buffer(
            "outside", self.distant(position, torch.ones(len(position), dtype=torch.bool)), persistent=False
        )
        self.head = nn.Linear(options.hidden[-1], 1 + spaces.layout.movements.count)

    def forward(self, observation: Entities) -> Tensor:
        outputs = self.head(self.attend(self.embed(observation.flat), self.outside))
        return outputs[..., :1] + (observation.service * outputs[..., None, 1:]).sum(-1)


def _dense(*widths: int) -> nn.Module:
    """Build dense layers from the first of the `widths` to the last, each with a ReLU."""
    return nn.Sequential(*(layer for pair in itertools.pairwise(widths) for layer in (nn.Linear(*pair), nn.ReLU())))


class CoLight(QLearning):
    """CoLight (Wei et al., CIKM 2019): Q-learning with one model for all junctions, each attending to its nearest.

    It departs from the paper in its training, which follows the simulation step by step (see `_q_learning.py`), and in
    a residual connection. The paper's junctions all have twelve lanes and four phases, so its dense layers fit them
    all. Here the same weights read every movement, and value every phase from the movements that it serves. The model
    also sees the age of the green, and whether it is changing.
    """

    Options = CoLightOptions
    by_entity = True
    run_defaults: ClassVar[Mapping[str, Any]] = {
        **DEFAULTS,
        "observation": (lane_vehicles, "changing"),
        "reward": "queue",
    }

    def network(self) -> nn.Module:
        return (SlotAttention if self.options.slots else MovementAttention)(self.spaces, self.options)
