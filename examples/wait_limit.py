"""A constrained method: the least delay at which no unbroken stand exceeds a limit, with a learned multiplier.

tsc-run train --scenario cologne8 --timing resco --controller examples/wait_limit.py:WaitLimit --limit 70
"""

import copy
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn

import tsc


def longest_wait(traffic):
    return -traffic.approach_wait.max(1)  # seconds, for each signal


@tsc.Features({"wait": ["phase"]})
def waits(traffic):  # the longest that each phase would end, in minutes
    longest = np.zeros(traffic.mask.shape)
    np.maximum.at(longest, traffic.signal, traffic.wait[:, None] * traffic.layout.flat_service[traffic.link])
    return np.minimum(longest / 60, 2)


class Scorer(nn.Module):
    """Values each phase by its part of the observation, beside the other phases."""

    def __init__(self, spaces, width):
        super().__init__()
        self.columns = [spaces.columns(name) for name in ("served", "wait", "shown")]
        self.phases = spaces.phases
        self.embed = nn.Sequential(nn.Linear(len(spaces.prior) + 2, width), nn.ReLU())
        self.head = nn.Sequential(nn.Linear(2 * width, width), nn.ReLU(), nn.Linear(width, 1))

    def forward(self, observation):
        each = self.embed(torch.cat([observation[..., at].unflatten(-1, (self.phases, -1)) for at in self.columns], -1))
        return self.head(torch.cat([each, each.amax(-2, keepdim=True).expand_as(each)], -1))[..., 0]


class WaitLimit(tsc.TorchAlgorithm):
    """Q-learning on a Lagrangian. Its multiplier rises while waits come near the limit, and falls while none do."""

    @dataclass(frozen=True)
    class Options(tsc.ReplayOptions):
        n_step: int = 1
        batch_size: int = 64
        warmup: int | None = 1000
        update_ratio: float = 0.5
        limit: float = tsc.option(70.0, "seconds for which nobody should have to stand at a signal", above=0)
        margin: float = tsc.option(35.0, "seconds before the limit over which a wait's cost rises from 0 to 1", above=0)
        tolerance: float = tsc.option(0.0001, "mean cost that is allowed", low=0)
        multiplier_lr: float = tsc.option(1.0, "learning rate of the multiplier; 0 drops the constraint", low=0)

    run_defaults = {  # noqa: RUF012
        "observation": ("forecast", waits),
        "reward": ("delay", longest_wait),
        "reward_weights": (1, 0),  # so batch["reward"] is the delay alone
        "lr": "linear:0.002:0.00002",
        "validate_every": 0,
    }

    def build(self):
        self.q = Scorer(self.spaces, self.options.hidden[0])
        self.target = copy.deepcopy(self.q).requires_grad_(False)
        self.optimiser = torch.optim.Adam(self.q.parameters())
        self.multiplier = torch.zeros(())  # a tensor, so that it is saved and resumed

    def cost(self, wait):  # 0 until the margin, and 1 at the limit
        return (1 - (self.options.limit - wait) / self.options.margin).clamp(min=0)

    def values(self, network, observation):
        """Charge each phase for the wait that it leaves. Long waits are too rare to learn that from."""
        ended = self.cost(60 * observation[..., self.spaces.columns("wait")])
        return network(observation) - self.multiplier * (ended.amax(-1, keepdim=True) - ended)

    def choose(self, observation, mask, state, explore):
        values = self.values(self.q, observation)
        noise = -0.03 * torch.empty_like(values).exponential_().log() if explore else 0
        return tsc.Act((values + noise).masked_fill(~mask, -1e9).argmax(1), scores=values)

    def update(self, batch):  # [S, B, ...]
        options = self.options
        wait = -batch["rewards"][..., 1] / batch["seconds"].clamp(min=0.01)  # the mean of longest_wait, in seconds
        cost = self.cost(wait).clamp(max=1)
        self.multiplier.add_(options.multiplier_lr * (cost.mean() - options.tolerance)).clamp_(min=0)

        taken = self.values(self.q, batch["observation"]).gather(-1, batch["action"].long()[..., None])[..., 0]
        onward = self.values(self.target, batch["next_observation"]).masked_fill(~batch["next_mask"], -1e9).amax(-1)
        loss = nn.functional.huber_loss(taken, batch["reward"] - self.multiplier * cost + batch["discount"] * onward)
        self.descend(self.optimiser, loss)
        if self.updates % 50 == 0:
            self.target.load_state_dict(self.q.state_dict())
        return {"loss": loss, "cost": cost.mean(), "multiplier": self.multiplier.clone()}
