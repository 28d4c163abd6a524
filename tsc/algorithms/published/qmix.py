"""QMIX, with its shared agent and its mixer."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from tsc import JointReplayOptions, Spaces, option
from tsc.algorithms.published._q_learning import DEFAULTS, QLearning, QOptions, allowed, pick

__all__ = ["QMIX"]


class Team(nn.Module):
    """The agent that all signals share, [..., S, inputs] to [..., S, P], and the mixer of their values."""

    def __init__(self, spaces: Spaces, hidden: Sequence[int], mixing: int) -> None:
        super().__init__()
        signals = spaces.layout.count
        width = hidden[-1]
        self.first = nn.Linear(spaces.inputs, hidden[0])
        self.identity = nn.Parameter(torch.zeros(signals, hidden[0]))  # the weights of a one-hot input
        layers = [layer for pair in itertools.pairwise(hidden) for layer in (nn.Linear(*pair), nn.ReLU())]
        self.agent = nn.Sequential(nn.ReLU(), *layers, nn.Linear(width, spaces.phases))

        def hypernetwork(between: int, outputs: int) -> nn.Module:
            return nn.Sequential(nn.Linear(signals * spaces.inputs, between), nn.ReLU(), nn.Linear(between, outputs))

        self.weights_in = hypernetwork(width, signals * mixing)
        self.bias_in = nn.Linear(signals * spaces.inputs, mixing)
        self.weights_out = hypernetwork(width, mixing)
        self.bias_out = hypernetwork(mixing, 1)

    def forward(self, observation: Tensor) -> Tensor:
        return self.agent(self.first(observation) + self.identity)

    def mix(self, values: Tensor, state: Tensor) -> Tensor:
        """Mix the signals' `values` [B, S] into the team's [B], with weights that depend on the global `state`.

        No weight is negative, so each signal's best phase is the team's.
        """
        weights = self.weights_in(state).abs().unflatten(1, (values.shape[1], -1))
        hidden = nn.functional.elu((values[..., None] * weights).sum(1) + self.bias_in(state))
        return (hidden * self.weights_out(state).abs()).sum(1) + self.bias_out(state)[:, 0]


class QMIX(QLearning):
    """QMIX (Rashid et al., ICML 2018): each signal acts alone, on values that are mixed into one for the team's reward.

    The paper has no traffic task, so this takes tsc's plain observation, and the mean of the signals' delays as reward.

    It departs from the paper in that the agent has no recurrent cell and learns from single steps, not whole episodes;
    `--frame-stack` gives it a past. It is trained like the other Q-learning methods (see `_q_learning.py`).
    """

    @dataclass(frozen=True)
    class Options(QOptions, JointReplayOptions):
        mixing: int = option(32, "width of the mixer's hidden layer", low=1, high=8192)

    run_defaults: ClassVar[Mapping[str, Any]] = {**DEFAULTS, "observation": ("counts", "phases", "waiting", "changing")}
    q: Team
    target: Team

    def network(self) -> nn.Module:
        return Team(self.spaces, self.options.hidden, self.options.mixing)

    def td_errors(self, batch: Mapping[str, Tensor]) -> Tensor:
        with torch.no_grad():
            following = batch["next_observation"]
            onward = pick(self.target(following), allowed(self.q(following), batch["next_mask"]).argmax(-1))
            team_value = self.target.mix(onward, batch["next_global_state"])
            target = batch["reward"].mean(1) + batch["discount"][:, 0] * team_value
        taken = self.q.mix(pick(self.q(batch["observation"]), batch["action"]), batch["global_state"])
        return (taken - target)[:, None].expand_as(batch["weight"])
