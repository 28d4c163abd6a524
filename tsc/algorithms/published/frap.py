"""FRAP, and its model of phases that compete in pairs."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from tsc import InputError, ReplayOptions, Spaces
from tsc.algorithms.published._layers import Dense
from tsc.algorithms.published._q_learning import DEFAULTS, QLearning, QOptions
from tsc.algorithms.published._traffic import vehicles

__all__ = ["FRAP"]

_EMBEDDING, _MOVEMENT = 4, 16  # widths


class PhaseCompetition(nn.Module):
    """A model that values each phase by scoring it against every other, from [S, ..., inputs] to [S, ..., P].

    The same weights serve every movement and every pair of phases.
    """

    service: Tensor
    related: Tensor
    rivals: Tensor

    def __init__(self, spaces: Spaces, hidden: Sequence[int], copies: int) -> None:
        super().__init__()
        layout = spaces.layout
        self.columns = (spaces.columns("demand"), spaces.columns("green"))
        if spaces.inputs != 2 * layout.movements.count + layout.phases + 1:  # the rest is the green and its age
            raise InputError(
                "FRAP reads only each movement's demand and green. Leave out --frame-stack, --neighbours and any "
                "further --observation."
            )
        service = layout.movements.service
        # A movement that every phase serves alike, such as a free right turn, takes no part.
        service = service * ((service != service[:, :1]) & layout.valid[..., None]).any(1, keepdims=True)
        rivals = layout.valid[:, None] & ~np.eye(layout.phases, dtype=bool)
        constants = {
            "service": service,  # [S, P, M]
            "related": (service @ service.swapaxes(1, 2) > 0)[..., None],  # [S, P, P, 1]
            "rivals": rivals / rivals.sum(2, keepdims=True),  # [S, P, P]
        }
        for name, array in constants.items():
            self.register_buffer(name, torch.tensor(array, dtype=torch.float32)[:, None], persistent=False)
        self.demand, self.green = Dense(copies, 1, _EMBEDDING), Dense(copies, 1, _EMBEDDING)
        self.movement = Dense(copies, 2 * _EMBEDDING, _MOVEMENT)
        # One layer on a pair of phases, as the sum of its two halves. Their names are keys of stored weights.
        self.own, self.rival = Dense(copies, _MOVEMENT, hidden[0]), Dense(copies, _MOVEMENT, hidden[0])
        self.relation = Dense(copies, 1, hidden[0])
        layers = [layer for pair in itertools.pairwise(hidden) for layer in (Dense(copies, *pair), nn.ReLU())]
        self.score = nn.Sequential(*layers, Dense(copies, hidden[-1], 1))

    def forward(self, observation: Tensor) -> Tensor:
        rows = observation.reshape(len(observation), -1, observation.shape[-1])
        demand, shown = (rows[..., columns, None] for columns in self.columns)  # [S, B, M, 1]
        movements = self.movement(torch.cat([self.demand(demand), self.green(shown)], -1).sigmoid() - 0.5).relu()
        phases = self.service @ movements  # [S, B, P, width]
        pairs = (self.own(phases)[:, :, :, None] + self.rival(phases)[:, :, None]).relu()
        wins = self.score(pairs * (1 + self.relation(self.related)))[..., 0]  # [S, B, P, P]
        return (wins * self.rivals).sum(-1).reshape(*observation.shape[:-1], -1)


class FRAP(QLearning):
    """FRAP (Zheng et al., CIKM 2019): Q-learning in which phases compete in pairs, by the demand of their movements.

    Each junction has a model.

    It departs from the paper in its training, which follows the simulation step by step (see `_q_learning.py`). A phase
    has any number of movements, a yielding one counting half, and two phases are related if they share one. Its value
    is the mean, not the sum, of its scores against its rivals. The embeddings are centred, and the relation's is one
    layer that starts near 1, so that no unit starts dead.
    """

    @dataclass(frozen=True)
    class Options(QOptions, ReplayOptions):
        hidden: tuple[int, ...] = (20, 20)

    run_defaults: ClassVar[Mapping[str, Any]] = {**DEFAULTS, "observation": vehicles, "reward": "queue"}

    def network(self) -> nn.Module:
        return PhaseCompetition(self.spaces, self.options.hidden, copies=self.spaces.layout.count)
