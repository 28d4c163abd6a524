from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from tsc.algorithms.base import Act, Algorithm, Exploration, ReplayOptions
from tsc.arrays import Array, Arrays
from tsc.nn import ops
from tsc.nn.lazy import torch
from tsc.nn.models import Model, Parameters
from tsc.nn.ops import Tensor
from tsc.nn.scorer import Scorer
from tsc.options import option
from tsc.schedule import Schedule

__all__ = ["DQN"]

_OFFLINE_PENALTY = 0.01
_WIDEST_GAP = 1.0  # that --action-gap widens further; values are about 3


@dataclass(frozen=True)
class DQNOptions(ReplayOptions):
    target_freq: int = option(100, "updates between copies to the target model", low=1, search=(25, 500))
    epsilon: Schedule = option("linear:0.1:0.01:0.7", "chance of a random action, for the first actor", low=0, high=1)
    epsilon_ladder: float = option(0.5, "the last actor's chance is epsilon ** (1 + this)", low=0)
    boltzmann: Schedule = option("0", "temperature of softmax exploration, in units of reward", low=0)
    double_q: bool = option(True, "let the current model pick the next phase that the target model values")
    huber_delta: float = option(1.0, "error beyond which the loss grows only linearly; values are about 3", above=0)
    calm_weight: float = option(
        0.0,
        "divide each loss by (1 + the state's cost) ** this, so that jams do not drown out light traffic",
        low=0,
        high=2,
    )
    action_gap: float = option(
        0.0, "lower a phase's target by this share of its gap to the best, which widens small gaps", low=0, high=0.99
    )
    dueling: bool = option(False, "learn a state's value and each phase's advantage apart")
    conservative: float | None = option(
        None, f"penalty on valuing untried phases highly (default: 0; with --actors 0: {_OFFLINE_PENALTY})", low=0
    )


class DQN(Algorithm):
    """Deep Q-learning (Mnih et al., 2015) with double targets (van Hasselt et al., 2016), picking the next phase.

    Departures: n-step returns, masked actions, a discount per transition, and Adam. Without actors it adds the
    penalty of conservative Q-learning (Kumar et al., 2020), since nothing would correct a phase that is overrated.
    `--action-gap` is advantage learning (Bellemare et al., 2016), with the gap from the current model and clipped.
    """

    Options: ClassVar[Any] = DQNOptions

    def build(self) -> list[Model]:
        self.q = self.model("q", self.spaces.phases + self.options.dueling)
        return [self.q]

    def values(self, parameters: Parameters, observation: Tensor) -> Tensor:
        outputs = self.q(parameters, observation)
        if not self.options.dueling:
            return outputs
        advantages = outputs[..., 1:]
        if isinstance(self.q, Scorer):  # a mean would count padding, which differs between networks
            return outputs[..., :1] + advantages
        return outputs[..., :1] + advantages - advantages.mean(-1)[..., None]

    def epsilon(self, progress: float, rank: float) -> float:
        return float(self.options.epsilon(progress) ** (1 + self.options.epsilon_ladder * rank))

    def act(self, weights: Arrays, observation: Array, mask: Array, state: Array, explore: Exploration | None) -> Act:
        values = self.values(weights, observation[:, None])[:, 0]
        exploring = explore if explore is not None and explore.advice is None else None
        if exploring and (temperature := self.options.boltzmann(exploring.progress)):
            values = values + temperature * weights["reward_scale"][:, None] * exploring.rng.gumbel(size=mask.shape)
        action = np.where(mask, values, -np.inf).argmax(1)
        return Act(self._stray(action, mask, exploring) if exploring else action, scores=values)

    def warm_up_phases(self, advice: Array, mask: Array, explore: Exploration) -> Array:
        return self._stray(advice, mask, explore)

    def _stray(self, action: Array, mask: Array, explore: Exploration) -> Array:
        """With the chance epsilon, a random allowed phase in place of `action`."""
        stray = explore.rng.random(len(mask)) < self.epsilon(explore.progress, explore.rank)
        if not stray.any():
            return action
        return np.where(stray, np.where(mask, explore.rng.random(mask.shape), -1).argmax(1), action)

    def _targets(self, chooser: Parameters, judge: Parameters, batch: Mapping[str, Tensor]) -> Tensor:
        judged = self.values(judge, batch["next_observation"])
        chosen = self.values(chooser, batch["next_observation"]) if self.options.double_q else judged
        best = ops.where(batch["next_mask"], chosen, ops.MASKED).argmax(-1)
        return batch["reward"] + batch["discount"] * ops.pick(judged, best)

    def errors(self, weights: Arrays, batch: Arrays) -> Array:
        return ops.pick(self.values(weights, batch["observation"]), batch["action"]) - self._targets(
            weights, weights, batch
        )

    def update(self, batch: Mapping[str, Tensor]) -> dict[str, Tensor]:
        q = self.trainables["q"]
        values, targets = self.values(q.parameters, batch["observation"]), self._targets(q.frozen, q.target, batch)
        taken = ops.pick(values, batch["action"])
        if self.options.action_gap or self.options.calm_weight:
            best = ops.where(batch["mask"], values.detach(), ops.MASKED).amax(-1)
            targets = targets + self.options.action_gap * (taken.detach() - best).clamp(-_WIDEST_GAP, 0)
        losses = torch.nn.functional.huber_loss(taken, targets, reduction="none", delta=self.options.huber_delta)
        if self.options.calm_weight:
            weights = (1 + best.abs()) ** -self.options.calm_weight
            losses = losses * weights / weights.mean(1, keepdim=True)
        penalty = _OFFLINE_PENALTY * self.offline if self.options.conservative is None else self.options.conservative
        if penalty:
            # The phase taken always counts: without it the penalty would have no lower bound.
            allowed = batch["mask"].scatter(-1, batch["action"].long()[..., None], True)
            losses = losses + penalty * (ops.where(allowed, values, ops.MASKED).logsumexp(-1) - taken)
        assert losses.shape == batch["weight"].shape
        loss = (losses * batch["weight"]).mean(1)
        norm = self.step("q", loss)
        if (self.updates + 1) % self.options.target_freq == 0:
            q.follow()
        return {
            "loss": loss,
            "grad_norm": norm,
            "epsilon": self.epsilon(self.progress, 0),
            "errors": taken.detach() - targets,
        }
