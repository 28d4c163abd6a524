"""Deep deterministic policy gradient."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from tsc.algorithms._options import ReplayOptions
from tsc.algorithms.base import Act, Algorithm, Exploration
from tsc.arrays import Array, Arrays
from tsc.nn import ops
from tsc.nn.models import Model, Parameters
from tsc.nn.ops import Tensor
from tsc.options import option
from tsc.schedule import Schedule

__all__ = ["DDPG"]

_SATURATION_PENALTY = 1e-3


@dataclass(frozen=True)
class DDPGOptions(ReplayOptions):
    """The replay options, with those of DDPG's two models and its exploration noise."""

    n_step: int = 2
    update_ratio: float = 2.0
    actor_lr_factor: float = option(
        0.3, "the policy's learning rate, as a multiple of the critic's", above=0, search=(0.03, 1)
    )
    tau: float = option(0.01, "how far the target models move in each update", above=0, high=1, search=(0.002, 0.05))
    noise: str = option("gaussian", "independent or Ornstein-Uhlenbeck exploration", choices=("gaussian", "ou"))
    sigma: Schedule = option("linear:0.4:0.1", "size of the noise; actions run from -1 to 1", low=0)
    ou_theta: float = option(0.15, "how fast Ornstein-Uhlenbeck noise returns to zero", above=0, high=1)


class DDPG(Algorithm):
    """Deep deterministic policy gradient (Lillicrap et al., 2016): a policy picks each green's length, led by a critic.

    It departs from the paper in using n-step returns and no batch normalisation. The action enters the critic's first
    dense layer, and a small penalty keeps the policy's tanh from saturating.
    """

    Options = DDPGOptions

    @staticmethod
    def picks_durations(options: DDPGOptions) -> bool:
        return True

    @property
    def state_size(self) -> int:
        return 1  # the last noise

    def build(self) -> list[Model]:
        self.policy = self.model("policy", 1, head_gain=0.01)
        self.critic = self.model("critic", 1, extra_inputs=1)
        return [self.policy, self.critic]

    def act(self, weights: Arrays, observation: Array, mask: Array, state: Array, explore: Exploration | None) -> Act:
        action = np.tanh(self.policy(weights, observation[:, None])[:, 0, 0])
        if explore is None:
            return Act(action)
        kept = 1 - self.options.ou_theta if self.options.noise == "ou" else 0.0
        fresh = self.options.sigma(explore.progress) * (1 - kept**2) ** 0.5  # the noise's deviation settles at sigma
        noise = kept * state + fresh * explore.rng.standard_normal(state.shape)
        return Act((action + noise[:, 0]).clip(-1, 1), noise)

    def _value(self, critic: Parameters, observation: Tensor, action: Tensor) -> Tensor:
        """Compute the critic's value [S, B] of an `action` [S, B, 1]."""
        return self.critic(critic, ops.concatenate([observation, action]))[..., 0]

    def _errors(self, critic: Parameters, targets: Parameters, batch: Mapping[str, Tensor]) -> Tensor:
        """Compute the critic's temporal-difference errors [S, B]. `targets` holds both target models' weights."""
        following = ops.tanh(self.policy(targets, batch["next_observation"]))
        target = batch["reward"] + batch["discount"] * self._value(targets, batch["next_observation"], following)
        return self._value(critic, batch["observation"], batch["action"][..., None]) - target

    def errors(self, weights: Arrays, batch: Arrays) -> Array:
        return self._errors(weights, weights, batch)

    def update(self, batch: Mapping[str, Tensor]) -> dict[str, Tensor]:
        policy, critic = self.trainables["policy"], self.trainables["critic"]
        errors = self._errors(critic.parameters, policy.target | critic.target, batch)
        assert errors.shape == batch["weight"].shape
        loss = (errors**2 * batch["weight"]).mean(1)
        norm = self.step("critic", loss)

        raw = self.policy(policy.parameters, batch["observation"])
        gain = self._value(critic.frozen, batch["observation"], raw.tanh()) - _SATURATION_PENALTY * raw[..., 0] ** 2
        policy_loss = -(gain * batch["weight"]).mean(1)
        policy_norm = self.step("policy", policy_loss, self.options.actor_lr_factor)
        policy.follow(self.options.tau)
        critic.follow(self.options.tau)
        return {
            "loss": loss,
            "policy_loss": policy_loss,
            "grad_norm": norm,
            "policy_grad_norm": policy_norm,
            "sigma": self.options.sigma(self.progress),
            "errors": errors,
        }
