"""SUMO seeds. Tests use those below a million; validation, recording and training each have a range above."""

from hashlib import blake2b

import numpy as np

MAX_SEED = 2**31 - 1
VALIDATION = 1_000_000
RECORDING = 1_500_000
TRAINING = 2_000_000
_PER_LAUNCH = 1_000_003


def training_seed(run_seed: int, launch: int, number: int) -> int:
    """Choose SUMO's seed for the training episode `number` of a run's `launch`.

    Each launch draws from a separate stretch, so a resumed run repeats no seed, even that of a lost episode.
    """
    span = MAX_SEED - TRAINING
    start = int(np.random.default_rng(run_seed).integers(span))
    return TRAINING + (start + launch * _PER_LAUNCH + number) % span


def uniform(*keys: object) -> float:
    """Draw a number from 0 to 1 that depends on the `keys` alone, and not on what else has been drawn."""
    return int.from_bytes(blake2b(repr(keys).encode(), digest_size=6).digest()) / 2**48
