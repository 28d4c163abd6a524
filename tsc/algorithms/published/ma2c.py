"""MA2C, with its observation, its reward and its recurrent model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from tsc import Act, Array, Exploration, Features, InputError, Schedule, Traffic, option
from tsc.algorithms.published._layers import Dense
from tsc.algorithms.published._policy_gradient import Batch, PolicyGradient, PolicyOptions, deciding, mean

__all__ = ["MA2C"]

_WAVE_METRES = 50.0  # an approach's wave is its vehicles within this distance of the stop line
_WAIT_WEIGHT = 0.2  # vehicles that a second of waiting is worth in the reward
_MOST_NEIGHBOURS = 4


@Features({"wave": ["approach"], "wait": ["approach"]})
def waves(traffic: Traffic) -> Array:
    """Observe each approach's vehicles near the stop line, and its wait."""
    wave = traffic.per_approach(traffic.distance < _WAVE_METRES)
    return np.hstack([wave / 5, traffic.approach_wait / 100]).clip(0, 2)


def queue_and_wait(traffic: Traffic) -> Array:
    """Compute MA2C's reward [S]: minus the queues and the weighted waits of the approaches."""
    return -traffic.per_signal(traffic.queued) - _WAIT_WEIGHT * traffic.approach_wait.sum(1)


class Recurrent(nn.Module):
    """A model for each signal: a dense layer for each kind of input, then an LSTM and a linear head."""

    def __init__(self, signals: int, inputs: Sequence[int], hidden: Sequence[int], outputs: int, gain: float) -> None:
        super().__init__()
        *widths, cell = hidden
        self.first = nn.ModuleList(Dense(signals, *pair, gain=2) for pair in zip(inputs, widths, strict=True))
        self.driven, self.recalled = Dense(signals, sum(widths), 4 * cell, gain=2), Dense(signals, cell, 4 * cell)
        self.head = Dense(signals, cell, outputs, gain)

    def forward(self, inputs: Sequence[Tensor], state: Tensor) -> tuple[Tensor, Tensor]:
        """Run inputs [S, B, T, ...] from a state [S, B, 2 * cell]. Returns all outputs, and the last state."""
        features = torch.cat([layer(x) for layer, x in zip(self.first, inputs, strict=True)], -1).relu()
        output, memory = state.chunk(2, -1)
        outputs = []
        for driven in self.driven(features).unbind(2):
            enter, forget, leave, fresh = (driven + self.recalled(output)).chunk(4, -1)
            memory = forget.sigmoid() * memory + enter.sigmoid() * fresh.tanh()
            output = leave.sigmoid() * memory.tanh()
            outputs.append(output)
        return self.head(torch.stack(outputs, 2)), torch.cat([output, memory], -1)


class MA2C(PolicyGradient):
    """MA2C (Chu et al., T-ITS 2019): A2C for each signal, which sees its neighbours' traffic and latest policies.

    As in the authors' code, the spatial discount stops at the neighbours: here the four nearest by road. As in the
    paper, tests sample phases too.

    It departs from the paper in a shorter horizon, falling rates and a bonus for staying (see `_policy_gradient.py`).
    It uses Adam with one clip for all signals' gradients, GAE over shorter trajectories, and the run's reward scale
    with no clipping. A signal also sees the green that it shows.
    """

    @dataclass(frozen=True)
    class Options(PolicyOptions):
        hidden: tuple[int, ...] = option(
            (128, 32, 64, 64), "widths for the waves, the waits, the policies and the LSTM", low=1, high=8192
        )
        lr: Schedule = Schedule("linear:0.001:0.0001")
        max_grad_norm: float = 40.0
        rollout: int = 20
        gae_lambda: float = 0.6
        spatial_discount: float = option(
            0.9, "weight of the neighbours' waves and rewards", low=0, high=1, search=(0, 1)
        )

        def __post_init__(self) -> None:
            super().__post_init__()
            if len(self.hidden) != 4:
                raise InputError("ma2c needs four widths in --hidden, as in --hidden 128,32,64,64.")

    run_defaults: ClassVar[Mapping[str, Any]] = {
        "observation": (waves, "changing"),
        "reward": queue_and_wait,
        "validate_every": 0,
    }

    def build(self) -> None:
        super().build()
        spaces, layout, hidden = self.spaces, self.spaces.layout, self.options.hidden
        self.wave = spaces.columns("wave")
        nearest = layout.road_distance.argsort(1, kind="stable")[:, :_MOST_NEIGHBOURS]
        self.nearest = torch.tensor(nearest)  # [S, N]
        self.real = torch.tensor(np.take_along_axis(layout.adjacent, nearest, 1)).float()
        count = nearest.shape[1]
        inputs = ((1 + count) * layout.approaches, spaces.inputs - layout.approaches, count * spaces.phases)
        self.actor = Recurrent(layout.count, inputs, hidden, spaces.phases, gain=0.01)
        self.critic = Recurrent(layout.count, inputs, hidden, 1, gain=1.0)
        self.optimiser = torch.optim.Adam([*self.actor.parameters(), *self.critic.parameters()], fused=True)
        self.state_parts = (2 * hidden[-1], 2 * hidden[-1], spaces.phases)  # the two LSTMs, and the latest policy
        self.state_size = sum(self.state_parts)

    def _neighbours(self, values: Tensor) -> Tensor:
        """Gather each signal's neighbours' values, from [..., S, F] to [..., S, N * F]. A missing neighbour gives 0."""
        return (values[..., self.nearest, :] * self.real[..., None]).flatten(-2)

    def _unroll(self, observation: Tensor, states: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Run both models on [B, T, S, ...]. Returns the logits, the values, and the LSTMs' last states [S, B, ...]."""
        actor_states, critic_states, policies = states.split(self.state_parts, -1)
        wave = observation[..., self.wave]
        waves = torch.cat([wave, self.options.spatial_discount * self._neighbours(wave)], -1)
        rest = torch.cat([observation[..., : self.wave.start], observation[..., self.wave.stop :]], -1)
        inputs = [x.movedim(2, 0) for x in (waves, rest, self._neighbours(policies))]
        logits, actor_state = self.actor(inputs, actor_states[:, 0].transpose(0, 1))
        values, critic_state = self.critic(inputs, critic_states[:, 0].transpose(0, 1))
        return logits.movedim(0, 2), values.movedim(0, 2)[..., 0], torch.cat([actor_state, critic_state], -1)

    def choose(self, observation: Tensor, mask: Tensor, state: Tensor, explore: Exploration | None) -> Act:
        logits, _, memory = self._unroll(observation[None, None], state[None, None])
        policy = self.policy(logits[0, 0], observation, mask)
        latest = torch.where(mask.sum(1, keepdim=True) > 1, policy.exp(), state.split(self.state_parts, -1)[2])
        return self.draw(policy, torch.cat([memory[:, 0], latest], -1), sample=True)

    def update(self, batch: Batch) -> dict[str, Tensor]:
        logits, values, _ = self._unroll(batch["observation"], batch["states"])
        policy = self.policy(logits, batch["observation"], batch["mask"])[:, :-1]
        valid = batch["valid"]
        rewards = batch["reward"] + self.options.spatial_discount * self._neighbours(batch["reward"][..., None]).sum(-1)
        shares = 1 + self.options.spatial_discount * self.real.sum(1)
        targets, advantages = self.estimate(batch, rewards / shares, values)
        taken, entropy = self.taken(policy, batch)
        policy_loss = -mean(advantages * taken, deciding(batch))
        value_loss = mean((values[:, :-1] - targets) ** 2, valid)
        loss = policy_loss - self.options.entropy(self.progress) * entropy + 0.25 * value_loss
        return {
            "loss": loss,
            "policy_loss": policy_loss,
            "value_loss": value_loss,
            "entropy": entropy,
            "explained_variance": self.explained_variance(values[:, :-1], targets, valid),
            "grad_norm": self.descend(self.optimiser, loss),
        }
