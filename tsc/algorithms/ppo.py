"""Proximal policy optimisation."""

from dataclasses import dataclass

import numpy as np

from tsc.algorithms._actor_critic import ActorCritic, ActorCriticOptions, Batch, approximate_kl, averaged, mean
from tsc.nn.lazy import torch
from tsc.nn.ops import Tensor
from tsc.options import option
from tsc.schedule import Schedule

__all__ = ["PPO"]


@dataclass(frozen=True)
class PPOOptions(ActorCriticOptions):
    """The actor-critic options, with those of the clipped objective and its epochs."""

    rollout: int = 32
    trajectories: int = 8
    clip: Schedule = option("0.2", "how far a probability ratio may leave 1", above=0, search=(0.05, 0.4))
    epochs: int = option(4, "passes over each batch", low=1, search=(2, 10))
    minibatches: int = option(4, "steps in each pass, each on whole trajectories", low=1)


class PPO(ActorCritic):
    """Proximal policy optimisation (Schulman et al., 2017): several passes over each batch, with a clipped objective.

    One update is all of those passes.

    It departs from the paper in that minibatches are whole trajectories, and that with `--asynchronous` the targets
    come from V-trace (Espeholt et al., 2018).
    """

    Options = PPOOptions

    def update(self, batch: Batch) -> dict[str, Tensor]:
        with torch.no_grad():
            log_probability, _, values = self.forward(self.parameters, batch)
            targets, advantages = self.estimate(batch, log_probability, values)
        clip = self.options.clip(self.progress)
        count = batch["valid"].shape[1]
        rng = np.random.default_rng(self.updates)
        steps = []
        for _ in range(self.options.epochs):
            for chosen in np.array_split(rng.permutation(count), min(self.options.minibatches, count)):
                part = {name: tensor[:, chosen] for name, tensor in batch.items()}
                log_probability, entropy, values = self.forward(self.parameters, part)
                log_ratio = (log_probability - part["log_probability"]) * part["valid"]
                ratio = log_ratio.exp()
                advantage = advantages[:, chosen]
                gain = torch.minimum(ratio * advantage, ratio.clamp(1 - clip, 1 + clip) * advantage)
                metrics = self.descend(gain, entropy, values, targets[:, chosen], part["valid"])
                clipped = mean(((ratio - 1).abs() > clip).float(), part["valid"])
                steps.append(metrics | {"kl": approximate_kl(log_ratio, part["valid"]), "clip_fraction": clipped})
        return averaged(steps) | {"clip": clip}
