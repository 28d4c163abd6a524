"""Steps of the whole network: one for each moment at which any signal decides.

They are collected and kept as the transitions or trajectories of a single signal would be, with all signals in each.
"""

import numpy as np

from tsc.algorithms.base import Algorithm
from tsc.arrays import Array, Arrays
from tsc.mdp.decisions import Moment
from tsc.replay.collector import Collector
from tsc.runtime.experience.base import Writer
from tsc.runtime.experience.replay import ReplayKind, ReplayWriter
from tsc.runtime.experience.trajectories import TrajectoryKind, TrajectoryWriter


def log_step(log: Collector, moment: Moment, **columns: Array) -> None:
    """Log a moment of all signals as one step of a single signal. They all have the same discount."""
    columns |= {"observation": moment.observation, "mask": moment.mask, "reward": moment.reward, "due": moment.deciding}
    log.add(np.ones(1, bool), discount=moment.discount[:1], **{name: column[None] for name, column in columns.items()})


def by_signal(batches: Arrays) -> Arrays:
    """Reshape [updates, 1, B, ...] to [updates, B, ...], repeat for each signal what all share, and add the state."""
    arrays = {name: array[:, 0] for name, array in batches.items()}
    for name in arrays.keys() & {"discount", "weight", "valid"}:
        arrays[name] = arrays[name][..., None].repeat(arrays["action"].shape[-1], -1)
        if name != "discount" and "signal_mask" in arrays:  # padding counts for nothing
            arrays[name] *= arrays["signal_mask"]
    for prefix in ("", "next_"):
        if (seen := arrays.get(f"{prefix}observation")) is not None:
            arrays[f"{prefix}global_state"] = seen.reshape(*seen.shape[:-2], -1)
    return arrays


class JointReplayKind(ReplayKind):
    """Transitions of the whole network, in one replay."""

    def writer(self, algorithm: Algorithm | None, actor: int) -> ReplayWriter:
        return JointReplayWriter(self, algorithm, actor)

    def unpack(self, batches: Arrays) -> tuple[Arrays, Array]:
        arrays = by_signal(super().unpack(batches)[0])
        return arrays, arrays["weight"] > 0


class JointReplayWriter(ReplayWriter):
    """Writes a transition for each step of the whole network."""

    def add(self, moment: Moment, action: Array, state: Array, log_probability: Array | None) -> None:
        log_step(self._log, moment, action=action)

    def _signals_and_actions(self, columns: Arrays) -> tuple[Array, Array]:
        return columns["due"].nonzero()[1], columns["action"][columns["due"]]


class JointTrajectoryKind(TrajectoryKind):
    """Fresh trajectories of the whole network."""

    def writer(self, algorithm: Algorithm, actor: int) -> Writer:
        return JointTrajectoryWriter(self.job, algorithm)

    def unpack(self, batches: Arrays) -> tuple[Arrays, Array]:
        arrays = by_signal(batches)
        return arrays, arrays["valid"]


class JointTrajectoryWriter(TrajectoryWriter):
    """Cuts the steps of the whole network into trajectories."""

    def _log_moment(self, moment: Moment, **columns: Array) -> None:
        log_step(self._log, moment, **columns, states=columns["state"])

    def _signals_and_actions(self, arrays: Arrays) -> tuple[Array, Array]:
        made = arrays["due"][:, :, :-1] & arrays["valid"][..., None]
        return made.nonzero()[-1], arrays["action"][made]
