"""MAPPO, and the model that is its actor and its critic."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from tsc import Act, Exploration, Schedule, Spaces, option
from tsc.algorithms.published._policy_gradient import Batch, PolicyGradient, PolicyOptions, deciding, mean

__all__ = ["MAPPO"]

_HUBER_DELTA = 10.0


def _linear(inputs: int, outputs: int, gain: float = 2**0.5) -> nn.Linear:
    """Make a linear layer with orthogonal weights and no initial bias."""
    layer = nn.Linear(inputs, outputs)
    nn.init.orthogonal_(layer.weight, gain)
    nn.init.zeros_(layer.bias)
    return layer


class Shared(nn.Module):
    """One model for all signals, told which it serves: [..., S, inputs] to [..., S, outputs]."""

    def __init__(self, spaces: Spaces, hidden: Sequence[int], outputs: int, gain: float, central: bool) -> None:
        super().__init__()
        signals = spaces.layout.count
        # The first layer reads the signal's observation, its one-hot identity and, if central, the global state.
        # These names are keys of stored weights.
        self.own = _linear(spaces.inputs, hidden[0])
        self.identity = nn.Parameter(torch.zeros(signals, hidden[0]))
        self.whole = _linear(signals * spaces.inputs, hidden[0], signals**-0.5) if central else None
        layers: list[nn.Module] = [nn.ReLU(), nn.LayerNorm(hidden[0])]
        for inputs, width in itertools.pairwise(hidden):
            layers += [_linear(inputs, width), nn.ReLU(), nn.LayerNorm(width)]
        self.rest = nn.Sequential(*layers, _linear(hidden[-1], outputs, gain))

    def forward(self, observation: Tensor, state: Tensor | None = None) -> Tensor:
        first = self.own(observation) + self.identity
        if self.whole is not None:
            first = first + self.whole(state)[..., None, :]
        return self.rest(first)


class MAPPO(PolicyGradient):
    """MAPPO (Yu et al., NeurIPS 2022): PPO with one actor for all signals, and a critic that sees the whole network.

    The paper has no traffic task, so this takes tsc's plain observation and its delay reward.

    It departs from the paper in a shorter horizon, falling rates and a bonus for staying (see `_policy_gradient.py`),
    and only `--team-share` of a signal's reward is the team's. There are fewer epochs, in minibatches, and no recurrent
    cell. The run's fixed reward scale replaces the running one, the value loss is not clipped, and inputs are not
    normalised, since that would hide how much traffic there is.
    """

    @dataclass(frozen=True)
    class Options(PolicyOptions):
        lr: Schedule = Schedule("linear:0.001:0.0001")
        rollout: int = 30
        trajectories: int = 6
        team_share: float = option(0.5, "share of each signal's reward that is the mean of all", low=0, high=1)
        clip: Schedule = option("0.2", "how far a probability ratio may leave 1", above=0, search=(0.05, 0.4))
        epochs: int = option(5, "passes over each batch", low=1, search=(2, 15))
        minibatches: int = option(3, "steps in each pass, each on whole trajectories", low=1)

    run_defaults: ClassVar[Mapping[str, Any]] = {
        "observation": ("counts", "phases", "waiting", "changing"),
        "validate_every": 0,
    }

    def build(self) -> None:
        super().build()
        self.actor = Shared(self.spaces, self.options.hidden, self.spaces.phases, gain=0.01, central=False)
        self.critic = Shared(self.spaces, self.options.hidden, 1, gain=0.1, central=True)
        self.optimisers = [
            torch.optim.Adam(model.parameters(), eps=1e-5, fused=True) for model in (self.actor, self.critic)
        ]

    def choose(self, observation: Tensor, mask: Tensor, state: Tensor, explore: Exploration | None) -> Act:
        return self.draw(self.policy(self.actor(observation), observation, mask), None, sample=explore is not None)

    def update(self, batch: Batch) -> dict[str, Tensor]:
        rewards = torch.lerp(batch["reward"], batch["reward"].mean(-1, keepdim=True), self.options.team_share)
        with torch.no_grad():
            values = self.critic(batch["observation"], batch["global_state"])[..., 0]
        targets, advantages = self.estimate(batch, rewards, values)
        whole = {**batch, "target": targets, "advantage": advantages}
        steps = [
            self._minibatch({name: tensor[chosen] for name, tensor in whole.items()})
            for _ in range(self.options.epochs)
            for chosen in torch.randperm(len(targets)).tensor_split(min(self.options.minibatches, len(targets)))
        ]
        means = {name: torch.stack([step[name].detach() for step in steps]).mean() for name in steps[0]}
        return means | {"explained_variance": self.explained_variance(values[:, :-1], targets, batch["valid"])}

    def _minibatch(self, batch: Batch) -> dict[str, Tensor]:
        """Take one step of the actor and one of the critic. Returns the metrics."""
        observation = batch["observation"][:, :-1]
        counted = deciding(batch)
        clip = self.options.clip(self.progress)
        taken, entropy = self.taken(self.policy(self.actor(observation), observation, batch["mask"][:, :-1]), batch)
        log_ratio = (taken - batch["log_probability"]) * counted
        ratio = log_ratio.exp()
        advantage = batch["advantage"]
        policy_loss = -mean(torch.minimum(ratio * advantage, ratio.clamp(1 - clip, 1 + clip) * advantage), counted)
        values = self.critic(observation, batch["global_state"][:, :-1])[..., 0]
        misses = nn.functional.huber_loss(values, batch["target"], reduction="none", delta=_HUBER_DELTA)
        value_loss = mean(misses, batch["valid"])
        actor_loss = policy_loss - self.options.entropy(self.progress) * entropy
        return {
            "loss": actor_loss + value_loss,
            "policy_loss": policy_loss,
            "value_loss": value_loss,
            "entropy": entropy,
            "kl": mean(ratio - 1 - log_ratio, counted),
            "clip_fraction": mean(((ratio - 1).abs() > clip).float(), counted),
            "grad_norm": self.descend(self.optimisers[0], actor_loss),
            "value_grad_norm": self.descend(self.optimisers[1], value_loss),
        }
