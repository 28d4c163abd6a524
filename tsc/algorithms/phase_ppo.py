"""The learner that made the shipped model."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from tsc.algorithms._actor_critic import Batch, approximate_kl, averaged, mean, variance
from tsc.algorithms._options import TaughtOptions
from tsc.algorithms.base import Act, Algorithm, Exploration
from tsc.arrays import Array, Arrays
from tsc.nn import ops
from tsc.nn.distributions import Categorical
from tsc.nn.lazy import torch
from tsc.nn.models import Model, Parameters
from tsc.nn.ops import Tensor
from tsc.options import option
from tsc.replay.returns import gae
from tsc.schedule import Schedule

__all__ = ["PhasePPO"]

_CALM = 0.7  # the size of a value in light traffic, where the mean over all traffic is about 3
_LARGEST_OUTPUT = 6.0  # of the value model, whose sinh is the value
_LARGEST_ADVANTAGE = 6.0  # in standard deviations
_VALUE_RATE, _IMITATION_RATE = 2.5, 8.0  # factors on the learning rate
_IMITATION_PASSES = 3  # a factor on the epochs


@dataclass(frozen=True)
class PhasePPOOptions(TaughtOptions):
    """The options of large batches and of the warm-up, with those of the clipped objective."""

    model: str = "scorer"
    hidden: tuple[int, ...] = (96, 96)
    lr: Schedule = option("linear:0.0004:0.00003", "learning rate, or its schedule", low=0)  # tune would make it flat
    max_grad_norm: float = 1.0
    rollout: int = 64
    minibatch_size: int = option(256, "decisions per model in a gradient step", low=1, search=(128, 2048))
    epochs: int = option(3, "passes over each batch", low=1, search=(1, 6))
    gae_lambda: float = option(0.85, "GAE's lambda; 1 gives n-step returns", low=0, high=1, search=(0.5, 1))
    clip: float = option(0.2, "how far a probability ratio may leave 1", above=0, search=(0.05, 0.4))
    entropy: Schedule = option("0.005", "weight of the entropy bonus", low=0, search=(1e-4, 0.05))


class PhasePPO(Algorithm):
    """PPO (Schulman et al., 2017) with one phase scorer for all signals, which first imitates rules.

    It departs from the paper where light and heavy traffic share a batch, since values in a jam are a hundred times
    as large. The value model gives the inverse sinh of a value, and advantages and errors count in proportion to the
    value's size. Decisions with one allowed phase train only the value model. The guard is on by default.
    """

    Options = PhasePPOOptions
    uses_targets = False
    run_defaults: ClassVar[Mapping[str, Any]] = {
        "share": True,
        "observation": "prospect",
        "reward": ["time-loss", "spillback"],
        "gamma": 0.98,
        "validate_every": 0,
        "guard": True,
    }

    def build(self) -> list[Model]:
        self.policy = self.model("policy", self.spaces.phases, head_gain=0.1)
        self.value = self.model("value", 1, head_gain=0.1)
        return [self.policy, self.value]

    def act(self, weights: Arrays, observation: Array, mask: Array, state: Array, explore: Exploration | None) -> Act:
        scores = self.policy(weights, observation[:, None])[:, 0]
        if explore is None:
            return Act(np.where(mask, scores, ops.MASKED).argmax(1), scores=scores)
        choices = Categorical(scores, mask)
        action = choices.sample(explore.rng)
        return Act(action, log_probability=choices.log_probability(action))

    def values(self, parameters: Parameters, observation: Tensor) -> Tensor:
        """Estimate the value of each observation [S, ..., inputs]."""
        return self.value(parameters, observation)[..., 0].clamp(-_LARGEST_OUTPUT, _LARGEST_OUTPUT).sinh()

    def update(self, batch: Batch) -> dict[str, Tensor]:
        valid = batch["valid"]
        has_choice = valid & (batch["mask"][:, :, :-1].sum(-1) > 1)
        steps = {name: batch[name][:, :, :-1] for name in ("observation", "mask")}
        steps |= {name: batch[name] for name in ("action", "log_probability")}
        steps["target"], steps["advantage"] = self.estimate(batch, has_choice)
        epochs = self.options.epochs
        metrics = averaged([self._fit_values(part) for part in self._minibatches(steps, valid, epochs)])
        taught = valid & batch["taught"]
        if 2 * taught.sum() > valid.sum():  # the batch in which the warm-up ends has both kinds
            parts = self._minibatches(steps, has_choice & taught, epochs * _IMITATION_PASSES)
            metrics |= averaged([self._imitate(part) for part in parts])
        else:
            parts = self._minibatches(steps, has_choice & ~taught, epochs)
            metrics |= averaged([self._improve(part) for part in parts])
        return metrics | {"loss": metrics["policy_loss"] + metrics["value_loss"]}

    def estimate(self, batch: Batch, has_choice: Tensor) -> tuple[Tensor, Tensor]:
        """Estimate value targets and advantages [S, B, T]. Advantages are standardised over the real choices."""
        values = self.values(self.trainables["value"].frozen, batch["observation"])
        arrays = (tensor.cpu().numpy() for tensor in (batch["reward"], batch["discount"], values, batch["valid"]))
        rewards, discounts, estimates, valid = arrays
        targets, advantages = map(values.new_tensor, gae(rewards, discounts, estimates, valid, self.options.gae_lambda))
        advantages = advantages / (_CALM + values[:, :, :-1].abs())
        centred = advantages - mean(advantages, has_choice)[:, None, None]
        deviation = variance(advantages, has_choice).sqrt()[:, None, None]
        return targets, (centred / (deviation + 1e-6)).clamp(-_LARGEST_ADVANTAGE, _LARGEST_ADVANTAGE)

    def _minibatches(self, steps: Batch, chosen: Tensor, epochs: int) -> Iterator[Batch]:
        """Deal each model's `chosen` [S, B, T] steps into parts [S, n, ...]. `counts` marks what is not padding."""
        models, length, size = len(chosen), chosen.shape[2], chosen[0].numel()
        rng = np.random.default_rng(self.updates)
        most = max(int(chosen.flatten(1).sum(1).max()), 1)
        parts = max(most // self.options.minibatch_size, 1)
        rows = torch.arange(models, device=chosen.device)[:, None]
        for _ in range(epochs):
            keys = torch.from_numpy(rng.permutation(size)).to(chosen.device) + size * chosen.flatten(1)
            order = keys.argsort(1, descending=True)[:, :most]
            for places in (order[:, part::parts] for part in range(parts)):
                at = (rows, places // length, places % length)
                yield {"counts": chosen[at]} | {name: tensor[at] for name, tensor in steps.items()}

    def _choices(self, part: Batch) -> Categorical:
        return Categorical(self.policy(self.trainables["policy"].parameters, part["observation"]), part["mask"])

    def _fit_values(self, part: Batch) -> dict[str, Tensor]:
        """Step the value model down its relative error."""
        values = self.values(self.trainables["value"].parameters, part["observation"])
        loss = mean(((values - part["target"]) / (_CALM + values.detach().abs())) ** 2, part["counts"])
        return {"value_loss": loss, "value_grad_norm": self.step("value", loss, _VALUE_RATE)}

    def _imitate(self, part: Batch) -> dict[str, Tensor]:
        """Step the policy towards the rules' choices."""
        choices = self._choices(part)
        loss = -mean(choices.log_probability(part["action"]), part["counts"])
        entropy = mean(choices.entropy(), part["counts"])
        return {"policy_loss": loss, "entropy": entropy, "grad_norm": self.step("policy", loss, _IMITATION_RATE)}

    def _improve(self, part: Batch) -> dict[str, Tensor]:
        """Step the policy up the clipped objective and the entropy bonus."""
        choices, counts, advantage, clip = self._choices(part), part["counts"], part["advantage"], self.options.clip
        log_ratio = (choices.log_probability(part["action"]) - part["log_probability"]) * counts
        ratio = log_ratio.exp()
        loss = -mean(torch.minimum(ratio * advantage, ratio.clamp(1 - clip, 1 + clip) * advantage), counts)
        entropy = mean(choices.entropy(), counts)
        return {
            "policy_loss": loss,
            "entropy": entropy,
            "kl": approximate_kl(log_ratio, counts),
            "grad_norm": self.step("policy", loss - self.options.entropy(self.progress) * entropy),
        }
