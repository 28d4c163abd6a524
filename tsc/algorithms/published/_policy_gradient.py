"""What MA2C and MAPPO share: a policy over the allowed phases, and advantages from the whole network's trajectories.

Both depart from their papers alike. The discount is 0.97 per second, not 0.99 per step, and GAE's lambda is lower, so
that minutes of training suffice. The learning rate and the entropy bonus start higher and fall. Each signal's
advantages are standardised, and its current phase has a bonus, without which an untrained policy flickers and jams.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import torch
from torch import Tensor

from tsc import Act, InputError, JointTrajectoryOptions, Schedule, TorchAlgorithm, option

Batch = Mapping[str, Tensor]


@dataclass(frozen=True)
class PolicyOptions(JointTrajectoryOptions):
    """The options that MA2C and MAPPO share."""

    model: str = option("mlp", "does not apply: the method builds its models itself")
    max_grad_norm: float = option(10.0, "limit on the norm of the whole gradient", above=0)
    asynchronous: bool = option(False, "does not apply: the method does not correct for old weights")
    gae_lambda: float = option(0.8, "GAE's lambda; 1 gives n-step returns", low=0, high=1, search=(0.5, 1))
    stay_seconds: float = option(15.0, "how much longer an untrained policy keeps one of two greens", above=0)
    entropy: Schedule = option("linear:0.02:0.002", "weight of the entropy bonus", low=0, search=(1e-4, 0.05))

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.asynchronous:
            raise InputError("This method does not correct for old weights. Leave out --asynchronous, or use ppo.")


def mean(values: Tensor, counted: Tensor, over: tuple[int, ...] | None = None) -> Tensor:
    """Average the `counted` values, along the axes `over` or along all."""
    assert values.shape == counted.shape
    return (values * counted).sum(over) / counted.sum(over).clamp(min=1)


def deciding(batch: Batch) -> Tensor:
    """Find the steps [B, T, S] at which a signal really chose its action."""
    return batch["due"][:, :-1] & batch["valid"]


class PolicyGradient(TorchAlgorithm):
    """The base of MA2C and MAPPO: it turns logits into a policy, draws from it, and estimates advantages."""

    def build(self) -> None:
        interval = self.spaces.layout.describe(0).timing.interval
        self.shown = self.spaces.columns("shown")
        self.stay_bonus = math.log(self.options.stay_seconds / interval)

    def policy(self, logits: Tensor, observation: Tensor, mask: Tensor) -> Tensor:
        """Turn logits into the log probabilities of the allowed phases, with a bonus for the phase that is shown."""
        logits = logits + self.stay_bonus * observation[..., self.shown]
        return logits.masked_fill(~mask, -1e9).log_softmax(-1)  # finite, so that an entropy has no 0 * inf

    @staticmethod
    def draw(policy: Tensor, state: Tensor | None, sample: bool) -> Act:
        """Pick each signal's phase from log probabilities [S, P]: by chance if `sample`, or else the likeliest."""
        action = torch.multinomial(policy.exp(), 1) if sample else policy.argmax(1, keepdim=True)
        return Act(action[:, 0], state, policy.gather(1, action)[:, 0], policy)

    def estimate(self, batch: Batch, rewards: Tensor, values: Tensor) -> tuple[Tensor, Tensor]:
        """Estimate value targets and standardised advantages [B, T, S], from `values` that have one step more."""
        targets, advantages = self.advantages({**batch, "reward": rewards}, values, self.options.gae_lambda)
        counted = deciding(batch)
        centred = advantages - mean(advantages, counted, over=(0, 1))
        return targets, centred / (mean(centred**2, counted, over=(0, 1)).sqrt() + 1e-6)

    @staticmethod
    def taken(policy: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        """Return the log probabilities [B, T, S] of the batch's actions, and the policy's mean entropy."""
        entropy = mean(-(policy.exp() * policy).sum(-1), deciding(batch))
        return policy.gather(-1, batch["action"].long()[..., None])[..., 0], entropy

    @staticmethod
    def explained_variance(values: Tensor, targets: Tensor, valid: Tensor) -> Tensor:
        """Compute the share of the targets' variance that the values explain, from -1 to 1."""
        missed, whole = (mean((x - mean(x, valid)) ** 2, valid) for x in (targets - values.detach(), targets))
        return torch.clamp(1 - missed / (whole + 1e-8), min=-1)
