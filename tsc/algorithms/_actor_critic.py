"""What the on-policy algorithms share: a policy, a value model, and advantages from trajectories."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from tsc.algorithms.base import Act, Algorithm, Exploration, TrajectoryOptions
from tsc.arrays import Array, Arrays
from tsc.nn.distributions import Categorical, Gaussian
from tsc.nn.lazy import torch
from tsc.nn.models import Model, Parameters
from tsc.nn.ops import Tensor
from tsc.options import option
from tsc.replay.returns import gae, vtrace
from tsc.schedule import Schedule

Batch = Mapping[str, Tensor]


@dataclass(frozen=True)
class ActorCriticOptions(TrajectoryOptions):
    model: str = option(
        "mlp",
        "dense, convolutional, a phase scorer, recurrent, or a torch module as file.py:Net",
        choices=("mlp", "conv", "scorer", "gru", "lstm"),
        or_file=True,
    )
    max_grad_norm: float = 1.0
    action: str = option(
        "phase", "pick phases (discrete) or greens' lengths (continuous)", choices=("phase", "duration")
    )
    gae_lambda: float = option(0.8, "GAE's lambda; 1 gives n-step returns", low=0, high=1, search=(0.5, 1))
    stay_bonus: float = option(2.5, "added to the current phase's logit, so that an untrained policy does not flicker")
    entropy: Schedule = option("linear:0.03:0.003", "weight of the entropy bonus", low=0, search=(1e-4, 0.05))


def mean(values: Tensor, valid: Tensor) -> Tensor:
    """[S, B, T] to [S], over the steps that are not padding."""
    assert values.shape == valid.shape
    return (values * valid).sum((1, 2)) / valid.sum((1, 2)).clamp(min=1)


def variance(values: Tensor, valid: Tensor) -> Tensor:
    return mean((values - mean(values, valid)[:, None, None]) ** 2, valid)


class ActorCritic(Algorithm):
    """The two models share no layers. With a recurrent cell each has a state, and both are stored with a trajectory."""

    uses_targets = False

    @staticmethod
    def picks_durations(options: ActorCriticOptions) -> bool:
        return options.action == "duration"

    @property
    def state_size(self) -> int:
        return 2 * self.policy.state_size

    def build(self) -> list[Model]:
        durations = self.picks_durations(self.options)
        self.policy = self.model("policy", 2 if durations else self.spaces.phases, head_gain=0.01)
        self.value = self.model("value", 1)
        return [self.policy, self.value]

    def _choices(self, outputs: Tensor, observation: Tensor, mask: Tensor) -> Categorical | Gaussian:
        if self.picks_durations(self.options):
            return Gaussian(outputs, mask)
        if (at := self.spaces.phase_at) is not None:
            outputs = outputs + self.options.stay_bonus * observation[..., at : at + self.spaces.phases]
        return Categorical(outputs, mask)

    def act(self, weights: Arrays, observation: Array, mask: Array, state: Array, explore: Exploration | None) -> Act:
        size, step = self.policy.state_size, observation[:, None, None]
        outputs, memory = self.policy.unroll(weights, step, state[:, None, :size])
        if size:
            state = np.concatenate([memory, self.value.unroll(weights, step, state[:, None, size:])[1]], 2)[:, 0]
        choices = self._choices(outputs[:, 0, 0], observation, mask)
        if explore is None:
            return Act(choices.mode(), state, scores=getattr(choices, "log_probabilities", None))
        action = choices.sample(explore.rng)
        return Act(action, state, choices.log_probability(action))

    def forward(self, parameters: Parameters, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        """The log probabilities of the actions taken, the entropies, and the values, which have one step more."""
        size, observation = self.policy.state_size, batch["observation"]
        outputs, _ = self.policy.unroll(parameters, observation[:, :, :-1], batch["state"][..., :size])
        values, _ = self.value.unroll(parameters, observation, batch["state"][..., size:])
        choices = self._choices(outputs, observation[:, :, :-1], batch["mask"][:, :, :-1])
        return choices.log_probability(batch["action"]), choices.entropy(), values[..., 0]

    @property
    def parameters(self) -> Parameters:
        return self.trainables["policy"].parameters | self.trainables["value"].parameters

    def estimate(self, batch: Batch, log_probability: Tensor, values: Tensor) -> tuple[Tensor, Tensor]:
        """Value targets, and advantages scaled to unit variance for each signal."""
        valid, lam = batch["valid"], self.options.gae_lambda
        rewards, discounts, known, real, ratios = (
            tensor.detach().cpu().numpy()
            for tensor in (
                batch["reward"],
                batch["discount"],
                values,
                valid,
                (log_probability - batch["log_probability"]).exp(),
            )
        )
        if self.options.asynchronous:
            pair = vtrace(rewards, discounts, known, real, lam, ratios)
        else:
            pair = gae(rewards, discounts, known, real, lam)
        targets, advantages = (torch.from_numpy(array).to(values.device) for array in pair)
        centred = advantages - mean(advantages, valid)[:, None, None]
        return targets, centred / (variance(advantages, valid).sqrt() + 1e-6)[:, None, None]

    def descend(
        self, gain: Tensor, entropy: Tensor, values: Tensor, targets: Tensor, valid: Tensor
    ) -> dict[str, Tensor]:
        """One step for each model: up the policy's `gain` with its entropy bonus, and down the values' error."""
        weight, misses = self.options.entropy(self.progress), values[:, :, :-1] - targets
        policy_loss, value_loss, entropy = -mean(gain, valid), mean(misses**2, valid) / 2, mean(entropy, valid)
        return {
            "loss": policy_loss - weight * entropy + value_loss,
            "policy_loss": policy_loss,
            "value_loss": value_loss,
            "entropy": entropy,
            "entropy_weight": weight,
            "explained_variance": (1 - variance(misses.detach(), valid) / (variance(targets, valid) + 1e-8)).clamp(
                min=-1
            ),
            "grad_norm": self.step("policy", policy_loss - weight * entropy),
            "value_grad_norm": self.step("value", value_loss),
        }


def approximate_kl(log_ratio: Tensor, valid: Tensor) -> Tensor:
    log_ratio = log_ratio.detach() * valid
    return mean(log_ratio.exp() - 1 - log_ratio, valid)
