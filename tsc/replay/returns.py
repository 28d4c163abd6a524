"""Returns and advantages over trajectories. Time is the last dimension, and `values` has one step more.

A trajectory is cut, never ended, so each bootstraps from the value after its last valid step.
"""

import numpy as np

from tsc.arrays import Array


def _accumulate(terms: Array, carry: Array) -> Array:
    """Sum backwards in time: sums[t] = terms[t] + carry[t] * sums[t + 1]."""
    sums = terms.copy()
    for step in range(terms.shape[-1] - 2, -1, -1):
        sums[..., step] += carry[..., step] * sums[..., step + 1]
    return sums


def gae(rewards: Array, discounts: Array, values: Array, valid: Array, lam: float) -> tuple[Array, Array]:
    """Estimate value targets and advantages (Schulman et al., 2016). With `lam` 1 the targets are n-step returns."""
    errors = (rewards + discounts * values[..., 1:] - values[..., :-1]) * valid
    advantages = _accumulate(errors, discounts * lam)
    return advantages + values[..., :-1], advantages


def vtrace(
    rewards: Array, discounts: Array, values: Array, valid: Array, lam: float, ratios: Array
) -> tuple[Array, Array]:
    """Estimate value targets and advantages from an older policy's steps (Espeholt et al., 2018), truncated at 1.

    `ratios` are the current policy's probabilities over the acting one's. The advantages are not yet weighted by
    them. They look ahead as `gae` does, and equal its advantages when every ratio is 1.
    """
    truncated = np.minimum(ratios, 1)
    errors = (rewards + discounts * values[..., 1:] - values[..., :-1]) * valid
    corrections = _accumulate(truncated * errors, discounts * lam * truncated)
    following = np.concatenate([corrections[..., 1:], np.zeros_like(corrections[..., :1])], -1)
    return corrections + values[..., :-1], errors + discounts * lam * following
