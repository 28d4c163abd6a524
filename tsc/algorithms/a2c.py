"""Advantage actor-critic."""

from tsc.algorithms._actor_critic import ActorCritic, ActorCriticOptions, Batch, approximate_kl, mean
from tsc.nn.ops import Tensor

__all__ = ["A2C"]


class A2C(ActorCritic):
    """Advantage actor-critic (Mnih et al., 2016): one policy-gradient step on each batch of fresh trajectories.

    With `--asynchronous` it is IMPALA (Espeholt et al., 2018), which corrects for the actors' older weights.

    It departs from the papers in using Adam, GAE by default, standardised advantages, and separate policy and value
    models.
    """

    Options = ActorCriticOptions

    def update(self, batch: Batch) -> dict[str, Tensor]:
        valid = batch["valid"]
        log_probability, entropy, values = self.forward(self.parameters, batch)
        targets, advantages = self.estimate(batch, log_probability, values)
        log_ratio = (log_probability - batch["log_probability"]).detach()
        if self.options.asynchronous:
            advantages = advantages * log_ratio.exp().clamp(max=1)
        metrics = self.descend(advantages * log_probability, entropy, values, targets, valid)
        truncated = (log_ratio > 1e-3) & self.options.asynchronous
        return metrics | {"kl": approximate_kl(log_ratio, valid), "clip_fraction": mean(truncated.float(), valid)}
