"""What the on-policy algorithms share: a policy, a value model, and advantages from trajectories."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from tsc.algorithms._options import TrajectoryOptions
from tsc.algorithms.base import Act, Algorithm, Exploration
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
    """The options that A2C and PPO share."""

    model: str = option(
        "mlp",
        "the model: dense layers, convolutions over cells, a phase scorer, recurrent, or a torch module as file.py:Net",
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
    """Average `values` [S, ...] to [S], over the steps that are not padding."""
    assert values.shape == valid.shape
    return (values * valid).flatten(1).sum(1) / valid.flatten(1).sum(1).clamp(min=1)


def variance(values: Tensor, valid: Tensor) -> Tensor:
    """Compute the variance [S] of `values` [S, B, T], over the steps that are not padding."""
    return mean((values - mean(values, valid)[:, None, None]) ** 2, valid)


def averaged(steps: list[dict[str, Tensor]]) -> dict[str, Tensor]:
    """Average the metrics of some gradient steps."""
    return {name: sum(step[name] for step in steps) / len(steps) for name in steps[0]}


class ActorCritic(Algorithm):
    """The base of A2C and PPO: a policy model and a value model, which share no layers.

    With a recurrent cell each has a state, and both are stored with a trajectory.
    """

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
        """Turn the policy's outputs into a distribution over lengths of green, or over the allowed phases."""
        if self.picks_durations(self.options):
            return Gaussian(outputs, mask)
        if (start := self.spaces.phase_at) is not None:
            outputs = outputs + self.options.stay_bonus * observation[..., start : start + self.spaces.phases]
        return Categorical(outputs, mask)

    def act(self, weights: Arrays, observation: Array, mask: Array, state: Array, explore: Exploration | None) -> Act:
        size = self.policy.state_size
        step = observation[:, None, None]
        outputs, policy_state = self.policy.unroll(weights, step, state[:, None, :size])
        if size:
            _, value_state = self.value.unroll(weights, step, state[:, None, size:])
            state = np.concatenate([policy_state, value_state], 2)[:, 0]
        choices = self._choices(outputs[:, 0, 0], observation, mask)
        if explore is None:
            return Act(choices.mode(), state, scores=getattr(choices, "log_probabilities", None))
        action = choices.sample(explore.rng)
        return Act(action, state, choices.log_probability(action))

    def forward(self, parameters: Parameters, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        """Compute the log probabilities of the actions taken, the entropies, and the values (with one step more)."""
        size = self.policy.state_size
        observation = batch["observation"]
        outputs, _ = self.policy.unroll(parameters, observation[:, :, :-1], batch["state"][..., :size])
        values, _ = self.value.unroll(parameters, observation, batch["state"][..., size:])
        choices = self._choices(outputs, observation[:, :, :-1], batch["mask"][:, :, :-1])
        return choices.log_probability(batch["action"]), choices.entropy(), values[..., 0]

    @property
    def parameters(self) -> Parameters:
        """The trained parameters of both models."""
        return self.trainables["policy"].parameters | self.trainables["value"].parameters

    def estimate(self, batch: Batch, log_probability: Tensor, values: Tensor) -> tuple[Tensor, Tensor]:
        """Estimate value targets and advantages [S, B, T]. Each signal's advantages are standardised."""
        valid = batch["valid"]
        rewards, discounts, estimates, real = (
            tensor.detach().cpu().numpy() for tensor in (batch["reward"], batch["discount"], values, valid)
        )
        if self.options.asynchronous:
            ratios = (log_probability - batch["log_probability"]).exp().detach().cpu().numpy()
            pair = vtrace(rewards, discounts, estimates, real, self.options.gae_lambda, ratios)
        else:
            pair = gae(rewards, discounts, estimates, real, self.options.gae_lambda)
        targets, advantages = (torch.from_numpy(array).to(values.device) for array in pair)
        centred = advantages - mean(advantages, valid)[:, None, None]
        return targets, centred / (variance(advantages, valid).sqrt() + 1e-6)[:, None, None]

    def descend(
        self, gain: Tensor, entropy: Tensor, values: Tensor, targets: Tensor, valid: Tensor
    ) -> dict[str, Tensor]:
        """Step the policy up its `gain` and entropy bonus, and the value model down its error. Returns the metrics."""
        weight = self.options.entropy(self.progress)
        errors = values[:, :, :-1] - targets
        policy_loss = -mean(gain, valid)
        value_loss = mean(errors**2, valid) / 2
        entropy = mean(entropy, valid)
        unexplained = variance(errors.detach(), valid) / (variance(targets, valid) + 1e-8)
        return {
            "loss": policy_loss - weight * entropy + value_loss,
            "policy_loss": policy_loss,
            "value_loss": value_loss,
            "entropy": entropy,
            "entropy_weight": weight,
            "explained_variance": (1 - unexplained).clamp(min=-1),
            "grad_norm": self.step("policy", policy_loss - weight * entropy),
            "value_grad_norm": self.step("value", value_loss),
        }


def approximate_kl(log_ratio: Tensor, valid: Tensor) -> Tensor:
    """Estimate the KL divergence [S] between the acting policy and the current one, from their log ratios."""
    log_ratio = log_ratio.detach() * valid
    return mean(log_ratio.exp() - 1 - log_ratio, valid)
