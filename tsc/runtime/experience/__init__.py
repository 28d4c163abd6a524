"""The kinds of experience that algorithms learn from. A new kind is a file here, and a line in `experience_of`."""

from tsc.algorithms.base import ReplayOptions
from tsc.runtime.experience.base import ExperienceKind
from tsc.runtime.experience.joint import JointReplayKind, JointTrajectoryKind
from tsc.runtime.experience.replay import ReplayKind
from tsc.runtime.experience.trajectories import TrajectoryKind
from tsc.runtime.job import Job


def experience_of(job: Job) -> ExperienceKind:
    """The class of an algorithm's options says what it learns from."""
    if isinstance(job.options, ReplayOptions):
        return (JointReplayKind if job.policy.joint else ReplayKind)(job)
    return (JointTrajectoryKind if job.policy.joint else TrajectoryKind)(job)
