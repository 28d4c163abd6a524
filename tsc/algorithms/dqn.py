"""Deep Q-learning."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from tsc.algorithms._options import ReplayOptions
from tsc.algorithms.base import Act, Algorithm, Exploration
from tsc.arrays import Array, Arrays
from tsc.nn import ops
from tsc.nn.lazy import torch
from tsc.nn.models import Model, Parameters
from tsc.nn.ops import Tensor
from tsc.nn.packed import PackedScorer
from tsc.nn.scorer import Scorer
from tsc.options import option
from tsc.schedule import Schedule

__all__ = ["DQN"]

_OFFLINE_PENALTY = 0.01
_WIDEST_GAP = 1.0  # --action-gap counts no gap as wider than this; values are about 3


@dataclass(frozen=True)
class DQNOptions(ReplayOptions):
    """The replay options, with those of DQN's targets, loss and exploration."""

    target_freq: int = option(100, "updates between copies to the target model", low=1, search=(25, 500))
    epsilon: Schedule = option("linear:0.1:0.01:0.7", "chance of a random action, for the first actor", low=0, high=1)
    epsilon_ladder: float = option(
        0.5, "spread of exploration over the actors: the last one's chance is epsilon ** (1 + this)", low=0
    )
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
    dueling: bool = option(False, "learn a state's value and each phase's advantage separately")
    conservative: float | None = option(
        None, f"penalty on valuing untried phases highly (default: 0; with --actors 0: {_OFFLINE_PENALTY})", low=0
    )


class DQN(Algorithm):
    """Deep Q-learning (Mnih et al., 2015): learns each phase's value from a replay, and picks the best allowed phase.

    By default its targets are those of double Q-learning (van Hasselt et al., 2016).

    It departs from the papers in using n-step returns, masked actions, a discount per transition, and Adam. Without
    actors it adds the penalty of conservative Q-learning (Kumar et al., 2020), since nothing would correct a phase that
    is overrated. `--action-gap` is advantage learning (Bellemare et al., 2016), with the gap taken from the current
    model and clipped.
    """

    Options: ClassVar[Any] = DQNOptions
    _packed: PackedScorer | None = None  # in a learner whose model `_compiled_step` can train

    def build(self) -> list[Model]:
        outputs = self.spaces.phases
        if self.options.dueling:
            outputs += 1  # the state's value comes first
        self.q = self.model("q", outputs)
        return [self.q]

    def values(self, parameters: Parameters, observation: Tensor) -> Tensor:
        """Compute each phase's value [S, ..., P]. With `--dueling` that is the state's value plus an advantage."""
        outputs = self.q(parameters, observation)
        if not self.options.dueling:
            return outputs
        advantages = outputs[..., 1:]
        if isinstance(self.q, Scorer):  # a mean would count padding, which differs between networks
            return outputs[..., :1] + advantages
        return outputs[..., :1] + advantages - advantages.mean(-1)[..., None]

    def epsilon(self, progress: float, rank: float) -> float:
        """Compute the chance of a random action for the actor of this `rank`, from 0 to 1."""
        return float(self.options.epsilon(progress) ** (1 + self.options.epsilon_ladder * rank))

    def act(self, weights: Arrays, observation: Array, mask: Array, state: Array, explore: Exploration | None) -> Act:
        values = self.values(weights, observation[:, None])[:, 0]
        if explore is None or explore.advice is not None:  # during warm-up, `warm_up_phases` explores
            return Act(np.where(mask, values, -np.inf).argmax(1), scores=values)
        if temperature := self.options.boltzmann(explore.progress):
            values = values + temperature * weights["reward_scale"][:, None] * explore.rng.gumbel(size=mask.shape)
        action = np.where(mask, values, -np.inf).argmax(1)
        return Act(self._epsilon_greedy(action, mask, explore), scores=values)

    def warm_up_phases(self, advice: Array, mask: Array, explore: Exploration) -> Array:
        return self._epsilon_greedy(advice, mask, explore)

    def _epsilon_greedy(self, action: Array, mask: Array, explore: Exploration) -> Array:
        """Replace each signal's `action` by a random allowed phase, with the chance epsilon."""
        stray = explore.rng.random(len(mask)) < self.epsilon(explore.progress, explore.rank)
        if not np.count_nonzero(stray):
            return action
        return np.where(stray, np.where(mask, explore.rng.random(mask.shape), -1).argmax(1), action)

    def _targets(self, chooser: Parameters, judge: Parameters, batch: Mapping[str, Tensor]) -> Tensor:
        """Compute the value targets [S, B]. `judge` values the next phase, which `chooser` picks under `--double-q`."""
        judged = self.values(judge, batch["next_observation"])
        chosen = self.values(chooser, batch["next_observation"]) if self.options.double_q else judged
        best = ops.where(batch["next_mask"], chosen, ops.MASKED).argmax(-1)
        return batch["reward"] + batch["discount"] * ops.pick(judged, best)

    def errors(self, weights: Arrays, batch: Arrays) -> Array:
        taken = ops.pick(self.values(weights, batch["observation"]), batch["action"])
        return taken - self._targets(weights, weights, batch)

    def start(self, weights: Arrays, device: str = "cpu") -> None:
        super().start(weights, device)
        if not type(self).__module__.startswith("tsc.algorithms."):  # a user's subclass may value phases otherwise
            return
        if isinstance(self.q, Scorer) and self.options.dueling and device == "cpu" and len(weights["q.head.bias"]) == 1:
            self._packed = PackedScorer(self.q, self.trainables["q"])

    def update(self, batch: Mapping[str, Tensor]) -> dict[str, Tensor]:
        if self._packed and not self._penalty:
            loss, norm, errors = self._compiled_step(batch, self._packed)
        else:
            loss, norm, errors = self._plain_step(batch)
        if (self.updates + 1) % self.options.target_freq == 0:
            self.trainables["q"].follow()
        return {"loss": loss, "grad_norm": norm, "epsilon": self.epsilon(self.progress, 0), "errors": errors}

    @property
    def _penalty(self) -> float:
        """The weight of the conservative penalty."""
        if self.options.conservative is None:
            return _OFFLINE_PENALTY if self.offline else 0.0
        return float(self.options.conservative)

    def _plain_step(self, batch: Mapping[str, Tensor]) -> tuple[Tensor, Tensor, Tensor]:
        """Lower the loss by one step. Returns the loss [S], the norm of its gradient [S], and the errors [S, B]."""
        q = self.trainables["q"]
        values = self.values(q.parameters, batch["observation"])
        targets = self._targets(q.frozen, q.target, batch)
        taken = ops.pick(values, batch["action"])
        if self.options.action_gap or self.options.calm_weight:
            best = ops.where(batch["mask"], values.detach(), ops.MASKED).amax(-1)
            targets = targets + self.options.action_gap * (taken.detach() - best).clamp(-_WIDEST_GAP, 0)
        losses = torch.nn.functional.huber_loss(taken, targets, reduction="none", delta=self.options.huber_delta)
        if self.options.calm_weight:
            weights = (1 + best.abs()) ** -self.options.calm_weight
            losses = losses * weights / weights.mean(1, keepdim=True)
        if penalty := self._penalty:
            # The phase taken always counts: without it the penalty would have no lower bound.
            allowed = batch["mask"].scatter(-1, batch["action"].long()[..., None], True)
            losses = losses + penalty * (ops.where(allowed, values, ops.MASKED).logsumexp(-1) - taken)
        assert losses.shape == batch["weight"].shape
        loss = (losses * batch["weight"]).mean(1)
        return loss, self.step("q", loss), taken.detach() - targets

    def _compiled_step(self, batch: Mapping[str, Tensor], q: PackedScorer) -> tuple[Tensor, Tensor, Tensor]:
        """Do the work of `_plain_step` for a shared scorer, with the loss's derivative written out."""
        options = self.options
        columns = {name: tensor.numpy()[0] for name, tensor in batch.items()}
        rows, action = np.arange(len(columns["action"])), columns["action"].astype(np.uintp)
        judged = q.target(columns["next_observation"]).values
        chosen = q.current(columns["next_observation"]).values if options.double_q else judged
        following = judged[rows, np.where(columns["next_mask"], chosen, ops.MASKED).argmax(1)]
        forward = q.current(columns["observation"])
        taken = forward.values[rows, action]
        errors = taken - (columns["reward"] + columns["discount"] * following)
        shares = columns["weight"] / len(rows)  # of each transition in the loss
        if options.action_gap or options.calm_weight:
            best = np.where(columns["mask"], forward.values, ops.MASKED).max(1)
            errors -= options.action_gap * (taken - best).clip(-_WIDEST_GAP, 0)
            calm = (1 + np.abs(best)) ** -options.calm_weight
            shares *= calm / calm.mean()
        slopes = errors.clip(-options.huber_delta, options.huber_delta)  # of Huber's loss
        loss = (shares * slopes * (errors - slopes / 2)).sum(keepdims=True)
        norm = q.step(forward, action, shares * slopes, options.lr(self.progress), options.max_grad_norm)
        return torch.from_numpy(loss), norm, torch.from_numpy(errors[None])
