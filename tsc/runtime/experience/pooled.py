"""Experience from several scenarios. The hub and the learner see it as that of one signal."""

import numpy as np

from tsc.runtime.messages import Experience


def pooled(experience: Experience) -> Experience:
    """Relabel the experience of all signals as that of one."""
    arrays = experience.arrays
    if "signal" in arrays:  # transitions, a row each
        arrays = arrays | {"signal": np.zeros_like(arrays["signal"])}
    else:  # trajectories [S, B, ...]
        arrays = {name: np.concatenate(array)[None] for name, array in arrays.items()}
    counts = (experience.transitions.sum(keepdims=True), experience.actions.sum(0, keepdims=True))
    return Experience(arrays, *counts, experience.version)
