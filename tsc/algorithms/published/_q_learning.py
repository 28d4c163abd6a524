"""The deep Q-learning that PressLight, FRAP, MPLight and CoLight share.

Their code simulates an hour, fixes targets for a sample of it from a model five such rounds old, and fits those for up
to 100 epochs. Here updates follow the simulation step by step, with fresh batches, a target model 25 updates old, the
Huber loss, and Adam at a falling rate. Forbidden phases are masked in the targets too. Exploration starts lower, with
a coin for each signal, after a warm-up under `greedy`. Rewards are summed over time and scaled by the run; the
discount, 0.8 per decision there, is 0.98 per second. The gradient is clipped over all signals together.
"""

import copy
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from tsc import Act, Array, Exploration, Schedule, TorchAlgorithm, option

DEFAULTS = {"gamma": 0.98, "validate_every": 0}


@dataclass(frozen=True)
class QOptions:
    """The options that the published Q-learning methods share."""

    model: str = option("mlp", "does not apply: the method builds its models itself")
    max_grad_norm: float = option(10.0, "limit on the norm of the whole gradient", above=0)
    lr: Schedule = Schedule("linear:0.002:0.0001")
    n_step: int = 1
    batch_size: int = 20
    target_freq: int = option(25, "updates between copies to the target model", low=1, search=(10, 500))
    epsilon: Schedule = option("linear:0.2:0.01:0.6", "chance of a random action", low=0, high=1)


def allowed(values: Tensor, mask: Tensor) -> Tensor:
    """Give the phases that `mask` forbids a value so low that they are never the best."""
    return values.masked_fill(~mask, -1e9)  # finite: the batch of a signal with no experience yet allows nothing


def pick(values: Tensor, phases: Tensor) -> Tensor:
    """Take from `values` [..., P] the value of each of the `phases` [...]."""
    return values.gather(-1, phases.long()[..., None])[..., 0]


class QLearning(TorchAlgorithm):
    """Deep Q-learning with a target model and epsilon-greedy exploration. A subclass gives the model."""

    def network(self) -> nn.Module:
        """Build the model that maps observations, with or without a batch's axis, to a value for each phase."""
        raise NotImplementedError

    def build(self) -> None:
        self.q = self.network()
        self.target = copy.deepcopy(self.q).requires_grad_(False)
        self.optimiser = torch.optim.Adam(self.q.parameters(), fused=True)

    def choose(self, observation: Tensor, mask: Tensor, state: Tensor, explore: Exploration | None) -> Act:
        values = self.q(observation)
        action = allowed(values, mask).argmax(1).numpy()
        return Act(self._epsilon_greedy(action, mask.numpy(), explore) if explore else action, scores=values)

    def warm_up_phases(self, advice: Array, mask: Array, explore: Exploration) -> Array:
        return self._epsilon_greedy(advice, mask, explore)

    def _epsilon_greedy(self, action: Array, mask: Array, explore: Exploration) -> Array:
        """Replace each signal's `action` by a random allowed phase, with the chance epsilon."""
        strays = explore.rng.random(len(mask)) < self.options.epsilon(explore.progress)
        return np.where(strays, (mask * explore.rng.random(mask.shape)).argmax(1), action)

    def td_errors(self, batch: Mapping[str, Tensor]) -> Tensor:
        """Compute the temporal-difference errors, in the shape of `batch["weight"]`."""
        onward = allowed(self.target(batch["next_observation"]), batch["next_mask"]).amax(-1)
        return pick(self.q(batch["observation"]), batch["action"]) - batch["reward"] - batch["discount"] * onward

    def update(self, batch: Mapping[str, Tensor]) -> dict[str, Tensor]:
        errors = self.td_errors(batch)
        assert errors.shape == batch["weight"].shape
        loss = (nn.functional.huber_loss(errors, torch.zeros_like(errors), reduction="none") * batch["weight"]).mean()
        norm = self.descend(self.optimiser, loss)
        if (self.updates + 1) % self.options.target_freq == 0:
            self.target.load_state_dict(self.q.state_dict())
        return {"loss": loss, "grad_norm": norm, "epsilon": self.options.epsilon(self.progress), "errors": errors}
