"""FRAP, and its model of phases that compete in pairs."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from tsc import Entities, InputError, ReplayOptions, Spaces
from tsc.algorithms.published._layers import Dense
from tsc.algorithms.published._q_learning import DEFAULTS, QLearning, QOptions
from tsc.algorithms.published._traffic import vehicles

__all__ = ["FRAP"]

_EMBEDDING, _MOVEMENT = 4, 16  # widths


class PhaseCompetition(nn.Module):
    """A model that values each phase by scoring it against every other, from entities [S, ...] to [S, ..., P].

    The same weights serve every movement and every pair of phases.
    """

    def __init__(self, spaces: Spaces, hidden: Sequence[int], copies: int) -> None:
        super().__init__()
        self.columns = (spaces.row_columns("demand"), spaces.row_columns("green"))
        if spaces.widths != (2, 1, 0, 1):  # the rest is the green and its age
            raise InputError(
                "FRAP reads only each movement's demand and green. Leave out --frame-stack, --neighbours and any "
                "further --observation."
            )
        self.demand, self.green = Dense(copies, 1, _EMBEDDING), Dense(copies, 1, _EMBEDDING)
        self.movement = Dense(copies, 2 * _EMBEDDING, _MOVEMENT)
        # One layer on a pair of phases, as the sum of its two halves. Their names are keys of stored weights.
        self.own, self.rival = Dense(copies, _MOVEMENT, hidden[0]), Dense(copies, _MOVEMENT, hidden[0])
        self.relation = Dense(copies, 1, hidden[0])
        layers = [layer for pair in itertools.pairwise(hidden) for layer in (Dense(copies, *pair), nn.ReLU())]
        self.score = nn.Sequential(*layers, Dense(copies, hidden[-1], 1))

    def forward(self, observation: Entities) -> Tensor:
        demand, shown = (observation.movements[..., columns] for columns in self.columns)  # [..., M, 1]
        movements = self.movement(torch.cat([self.demand(demand), self.green(shown)], -1).sigmoid() - 0.5).relu()
        service, exists = observation.service, observation.phase_mask
        # A movement that every phase serves alike, such as a free right turn, takes no part.
        service = service * ((service != service[..., :1, :]) & exists[..., None]).any(-2, keepdim=True)
        phases = service @ movements  # [..., P, width]
        pairs = (self.own(phases)[..., :, None, :] + self.rival(phases)[..., None, :, :]).relu()
        related = (service @ service.mT > 0).float()[..., None]
        wins = self.score(pairs * (1 + self.relation(related)))[..., 0]  # [..., P, P]
        rivals = exists[..., None, :] & ~torch.eye(exists.shape[-1], dtype=torch.bool, device=exists.device)
        return (wins * rivals).sum(-1) / rivals.sum(-1)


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

    by_entity = True
    run_defaults: ClassVar[Mapping[str, Any]] = {**DEFAULTS, "observation": vehicles, "reward": "queue"}

    def network(self) -> nn.Module:
        return PhaseCompetition(self.spaces, self.options.hidden, copies=self.spaces.layout.count)
